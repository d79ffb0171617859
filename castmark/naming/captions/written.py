"""Every person's name that is written anywhere: candidates, which say nothing of who is shown."""

import re
from collections.abc import Sequence

from castmark.naming.captions.capitals import recase
from castmark.naming.captions.caption import FindPeople
from castmark.naming.captions.joining import join_readings
from castmark.naming.captions.vocabulary import GRAMMAR, NEWS_VERBS
from castmark.naming.captions.wording import parse
from castmark.perception.text.lines import TextLine

TWO_WORDS = re.compile(r"[^\W\d_]\.?\s+[^\W\d_]{2}")


def written_names(
    lines: Sequence[TextLine], find_people: FindPeople
) -> list[tuple[str, float, float]]:
    """Each name of two words or more, with a start and an end for each line that shows it."""
    shown = [(_as_sentence(writing.text), writing) for writing in join_readings(lines)]
    texts = sorted({text for text, _ in shown if TWO_WORDS.search(text) and not text.islower()})
    spans = dict(zip(texts, find_people(texts) if texts else [], strict=True))
    return [
        (wording.name, writing.start, writing.end)
        for text, writing in shown
        for start, end in spans.get(text, ())
        if (wording := parse(text[start:end], {})) and " " in wording.name
    ]


def _as_sentence(text: str) -> str:
    """With a capital on every word, the tagger takes a headline's verb for part of the name."""
    small = GRAMMAR | NEWS_VERBS
    return " ".join(w.lower() if w.lower() in small else w for w in recase(text).split())
