"""What was said. Times are seconds from the first picture, with exclusive ends."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Word:
    start: float
    end: float
    text: str
    """As the engine wrote it, with its case and punctuation, and no space around it."""


@dataclass(frozen=True)
class Utterance:
    """A run of words with no long pause. It may hold several sentences, and several speakers."""

    start: float
    end: float
    language: str
    words: list[Word]

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)
