"""Pictures of the sample programme's two people."""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from tests.videos import scenery

PHOTOS = Path(__file__).parent.parent / "examples" / "photos"
COLLINS, HOPPER = "Eileen Collins", "Grace Hopper"


@cache
def portrait(name, height):
    image = Image.open(PHOTOS / f"{name.replace(' ', '_')}.jpg").convert("RGB")
    return np.asarray(image.resize((height * image.width // image.height, height)))[..., ::-1]


def scene(*people, seed=0, width=640, height=360, size=200):
    """Each of `people` is a name and how far from the left edge their portrait stands."""
    picture = scenery(seed, width, height)
    for name, left in people:
        own = portrait(name, size)
        picture[40 : 40 + size, left : left + own.shape[1]] = own
    return picture
