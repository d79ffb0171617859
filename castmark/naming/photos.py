"""The people of a folder of reference photos."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from castmark.arrays import Floats
from castmark.naming.matching import Bars
from castmark.naming.references import PhotoFaces, build_reference

# Well above what two people reach with either pack.
ONE_FACE = 0.65


@dataclass(frozen=True, eq=False)
class Known:
    """One model for each name."""

    names: list[str]
    models: Floats
    files: list[list[str]]
    """The photos that each model was made from."""
    warnings: list[str]


def learn_people(photos: Sequence[tuple[str, str, PhotoFaces | str]], bars: Bars) -> Known:
    """Takes each photo's person, its file, and its faces or why it has none."""
    folders: dict[str, dict[str, PhotoFaces]] = defaultdict(dict)
    warnings = []
    for name, file, faces in photos:
        if isinstance(faces, str):
            warnings.append(f"photo {file}: {faces}")
        else:
            folders[name][file] = faces
    names, models, files = [], [], []
    for name, folder in folders.items():
        if reference := build_reference(list(folder.values()), bars.same_person):
            names.append(name)
            models.append(reference.embedding)
            files.append([list(folder)[place] for place in reference.photos])
        else:
            warnings.append(
                f"photos of {name}: they show several people and none stands out, so nobody gets "
                "this name; add a photo of that person alone"
            )
    means = np.array(models, np.float32)
    for place, face in enumerate(means):
        warnings += [
            f"photos of {names[other]} and of {names[place]} show one face, so it may get neither "
            "name; put all of a person's photos in one folder with their name"
            for other in np.flatnonzero(means[:place] @ face >= ONE_FACE)[:1]
        ]
    return Known(names, means, files, warnings)
