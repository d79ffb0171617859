"""What was read and heard in a version."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert

from castmark.extent import Extent
from castmark.naming.clues import Perceived
from castmark.naming.season import Answer, Question
from castmark.perception.speech.words import Utterance
from castmark.perception.text.lines import TextLine
from castmark.recipe import Recipe
from castmark.store.database import Session
from castmark.store.tables import ScreenText, Track, Turn, Version, Words


def add_lines(session: Session, version_id: UUID, lines: Iterable[tuple[TextLine, Extent]]) -> None:
    session.add_all(
        ScreenText(version_id=version_id, picture=crop, **asdict(line)) for line, crop in lines
    )


def add_utterances(session: Session, version_id: UUID, utterances: Iterable[Utterance]) -> None:
    session.add_all(Words(version_id=version_id, **vars(utterance)) for utterance in utterances)


def load(session: Session, version: Version, recipe: Recipe) -> Perceived:
    """What the recipe skips is left out, even if the version has it."""
    texts = select(ScreenText).where(ScreenText.version_id == version.id)
    words = select(Words).where(Words.version_id == version.id).order_by(Words.start)
    rows = sorted(session.scalars(texts), key=lambda r: (r.start, r.box)) if recipe.text else []
    return Perceived(
        lines=[TextLine(r.start, r.end, r.box, r.text, r.confidence) for r in rows],
        crops=[row.picture for row in rows],
        aspect=version.probe.width / version.probe.height,
        utterances=[
            Utterance(row.start, row.end, row.language, row.words)
            for row in (session.scalars(words) if recipe.speech else [])
        ],
    )


def add_answers(session: Session, answers: Sequence[tuple[Question, Answer]]) -> None:
    rows = [
        {"track_id": question.track, "start": question.start, "end": question.end, **vars(answer)}
        for question, answer in answers
    ]
    if rows:
        session.execute(insert(Turn).on_conflict_do_nothing(), rows)


def answers(session: Session, version_id: UUID) -> dict[Question, Answer]:
    rows = session.scalars(select(Turn).join(Track).where(Track.version_id == version_id))
    return {Question(r.track_id, r.start, r.end): Answer(r.speaking, r.voice) for r in rows}
