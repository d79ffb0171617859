"""What is asked about a face's speaking, what is filmed of it, and the answer."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from castmark.arrays import Floats, Times

SAME_VOICE = 0.5
"""The cosine from which an utterance is taken for a speaker. Lower, strangers pass more often."""

IN_STEP = 0.3
"""Most speakers' synchrony is higher, and that of most who talk under another's voice is lower."""


@dataclass(frozen=True, eq=False)
class Stretch:
    """A few seconds of one track."""

    start: float
    end: float
    boxes: Times
    """The track's (samples, 5) boxes."""
    turn: float = 0.0
    """The face's `Look.turn` at about this time, where it is known."""


@dataclass(frozen=True, eq=False)
class Mouth:
    """How a face changed shape during a stretch. It holds no picture."""

    start: float
    end: float
    size: float
    """The face's usual height, in pixels as filmed."""
    turn: float
    times: Times
    """(frames,)"""
    opening: Floats
    """(frames,): how far the lower lip left the nose since the frame before, in face heights."""
    stirring: Floats
    """The same for the nose and the eyes, which only a moving head or noise can part."""


@dataclass(frozen=True)
class Speaking:
    intervals: list[tuple[float, float]]
    """On the title's timeline, in order."""
    judged: bool
    """If False, `intervals` is empty because nothing can be told, not because the face is quiet."""
    synchrony: float = 0.0
    """How well lips and sound agree while the face speaks, from -1 to 1. Compare with IN_STEP."""


def mouths_to_bytes(mouths: Sequence[Mouth]) -> bytes:
    buffer = io.BytesIO()
    heads = [(m.start, m.end, m.size, m.turn, len(m.times)) for m in mouths]
    nothing = np.empty(0, np.float32)
    np.savez(
        buffer,
        allow_pickle=False,
        heads=np.array(heads, np.float64),
        times=np.concatenate([np.empty(0), *(mouth.times for mouth in mouths)]),
        opening=np.concatenate([nothing, *(mouth.opening for mouth in mouths)]),
        stirring=np.concatenate([nothing, *(mouth.stirring for mouth in mouths)]),
    )
    return buffer.getvalue()


def mouths_from_bytes(data: bytes) -> list[Mouth]:
    with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
        heads, times, opening, stirring = (
            arrays[name] for name in ("heads", "times", "opening", "stirring")
        )
    mouths, rows = [], slice(0, 0)
    for start, end, size, turn, frames in heads.tolist():
        rows = slice(rows.stop, rows.stop + int(frames))
        mouths.append(Mouth(start, end, size, turn, times[rows], opening[rows], stirring[rows]))
    return mouths
