"""The optimal face representation (OFR): the face that best stands for a group of faces."""

from collections.abc import Sequence

from castmark.perception.track import Look

# The recogniser sees 112 pixels, and gains little from a face above about 80 or from detail
# beyond that of a well-focused one.
_FULL_SIZE = 80
_FULL_SHARPNESS = 0.1


def optimal_face(looks: Sequence[Look]) -> int:
    """The place in `looks` of the most frontal, large and sharp face."""
    return max(range(len(looks)), key=lambda index: _merit(looks[index]))


def _merit(look: Look) -> float:
    size = min(1.0, look.size / _FULL_SIZE)
    sharpness = min(1.0, look.sharpness / _FULL_SHARPNESS)
    return (1 - 0.7 * look.turn**2) * look.score * float((size * sharpness) ** 0.5)
