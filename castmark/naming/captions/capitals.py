"""Gives names that are written in capitals their ordinary form."""

import re
import unicodedata

LETTERS = re.compile(r"[^\W\d_]+")
NUMERALS = {"II", "III", "IV"}
# With no vowel, or as AJ and OJ, a short word can only be initials.
INITIALS = re.compile(r"[B-DF-HJ-NP-TV-XZ]{2,3}|[AEO]J")
SOUNDED = {"NG", "JR", "SR", "ST", "DR", "MR", "MRS", "MS", "LT", "SGT"}
APOSTROPHES = "'`\u2018\u2019\u02bb"


def recase(text: str) -> str:
    """`SAM McCOWN` is `Sam McCown`, and `JD VANCE` is `JD Vance`. Other words stay as they are."""
    return LETTERS.sub(_recased, unicodedata.normalize("NFC", text))


def _recased(found: re.Match[str]) -> str:
    word, before = found[0], found.string[: found.start()]
    if before.endswith(tuple(APOSTROPHES)) and before[-2:-1].isalpha() and word.isupper():
        # O'Brien and D'Arcy, but Ka'uhane and Brown's.
        return word.lower() if before[-3:-2].isalpha() else word.capitalize()
    if word in NUMERALS or (INITIALS.fullmatch(word) and word not in SOUNDED):
        return word
    if word.startswith("MC") and word.isupper():
        return "Mc" + word[2:].capitalize()
    # Small letters ahead of the capitals are meant: McCOWN, DeSOTO, deMEURERS.
    kept = max((place + 1 for place, letter in enumerate(word) if letter.islower()), default=0)
    return word[:kept] + word[kept:].capitalize()
