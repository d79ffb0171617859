"""Lines of text laid out as on screen, and a tagger that knows a few people."""

import re

from castmark.naming.captions import find_captions
from castmark.perception.text.lines import TextLine

PEOPLE = (
    "Ada Example|Bo Sample|Cy Young|Sam McCown|JD Vance|José Núñez|Lisa Jordan-Smith|Bill Gates"
    "|Jean Van Damme|Kelly Dean|Julie Bishop|Morgan Stanley|Joan Smith|John Smith|Ana de la Cruz"
    "|Pat O'Brien|George W. Bush"
)


def find_people(texts):
    return [[found.span() for found in re.finditer(PEOPLE, text, re.I)] for text in texts]


def line(text, top=0.75, start=10, end=14, left=0.1, height=0.06, confidence=0.99):
    box = left, top, min(0.98, left + 0.25 * height * len(text)), top + height
    return TextLine(start, end, box, text, confidence)


def stack(*texts, top=0.65, **more):
    return [line(text, top + 0.07 * row, **more) for row, text in enumerate(texts)]


def captions(lines, **more):
    return find_captions(lines, 16 / 9, find_people, **more)


def names(lines, **more):
    return [caption.name for caption in captions(lines, **more)]
