"""Asks who is speaking, only where the answer can change a name."""

from dataclasses import dataclass, field

from castmark.arrays import Floats
from castmark.naming.season import Answer, Episode, Question, Shown
from castmark.perception.speaking.records import IN_STEP

# Seconds. Shorter tells too little, and longer costs more and judges speaking no better.
SHORTEST, LONGEST = 1.0, 4.0


@dataclass
class Listener:
    """Gives the answers that an episode has, and notes the questions that it lacks."""

    episode: Episode
    unanswered: dict[Question, None] = field(default_factory=dict)

    def ask(self, track: Shown, start: float, end: float) -> Answer | None:
        """None if nothing can be told, or not yet."""
        start = max(start, track.start)
        end = min(end, track.end, start + LONGEST)
        if "voice" in self.episode.skip or end - start < SHORTEST:
            return None
        question = Question(track.id, round(start, 3), round(end, 3))
        answer = self.episode.answers.get(question)
        if answer is None:
            self.unanswered[question] = None
        return answer if answer and answer.speaking.judged else None

    def share(self, track: Shown, start: float, end: float) -> float | None:
        """Of the time asked about, the part in which the face speaks."""
        answer = self.ask(track, start, end)
        if answer is None:
            return None
        asked = min(min(end, track.end) - max(start, track.start), LONGEST)
        return sum(last - first for first, last in answer.speaking.intervals) / asked

    def voice(self, track: Shown) -> Floats | None:
        """The voice of a track whose lips are in step with it."""
        answer = self.ask(track, track.start, track.end)
        return answer.voice if answer and answer.speaking.synchrony >= IN_STEP else None
