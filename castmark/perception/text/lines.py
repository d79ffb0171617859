"""A line of text that stayed in one place."""

from dataclasses import dataclass

from castmark.perception.track import Box

# Under this confidence, a reading often has a wrong letter.
SURE = 0.95


@dataclass(frozen=True, slots=True)
class TextLine:
    start: float
    end: float
    box: Box
    text: str
    confidence: float
    """The recogniser's, from 0 to 1."""
