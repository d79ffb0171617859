"""What is really on screen in a title, face by face."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from castmark.arrays import Times

NOT_A_FACE = "-"


@dataclass(frozen=True)
class Truth:
    """Columns of equal length, in order of time; a row is one face in one frame."""

    times: Times
    boxes: NDArray[np.float64]
    """(n, 4): left, top, right and bottom as fractions of the picture."""
    identities: list[str]
    """Each as `identity_of` spells it: a name, `pN` or `NOT_A_FACE`."""
    seconds: list[float]
    """The screen time that each row stands for."""


def identity_of(name: str) -> str:
    """One spelling for names that differ only in case, spacing or how accents are encoded."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def is_name(identity: str) -> bool:
    return identity != NOT_A_FACE and not re.fullmatch(r"p?\d+", identity)
