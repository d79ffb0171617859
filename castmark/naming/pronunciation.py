"""Roughly how a word is said, as an English-speaking listener would write it down."""

import re
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

_LETTER_NAMES = (
    "ay bee see dee ee ef jee aych igh jay kay el em en oh pee kyoo ar es tee yoo vee dubelyoo ex "
    "wigh zee"
)
LETTER_NAMES = dict(zip("abcdefghijklmnopqrstuvwxyz", _LETTER_NAMES.split(), strict=True))

# In order. C stands for the sounds of "ch" and "sh".
RESPELLINGS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        (r"^ma?c", "mak"),
        (r"eaux?$", "o"),
        (r"^[kg]n", "n"),
        (r"^wr", "r"),
        (r"^geo(?=ff)", "je"),
        (r"^sean$", "shawn"),
        (r"(?<=^ste)ph(?=en$)", "v"),
        (r"ph", "f"),
        (r"(?<=[aeiou])gh", ""),
        (r"ch(?=[rl]|ael|ol)|ck|que$", "k"),
        (r"t?s?ch|sh", "C"),
        (r"c(?=[eiy])|t?z", "s"),
        (r"d?g(?=e$|eo)|^g(?=ene|er[aor]|in)", "j"),
        (r"qu", "kw"),
        (r"[cq]", "k"),
        (r"x", "ks"),
        (r"(?<=.)h", ""),
        (r"(?<=[aeo])w", "u"),
        (r"(?<=[^aeiou])(ey|ie)$|ee|y", "i"),
        (r"([aeiou][^aeiou]{2,})e$", r"\1"),
        (r"([aeiou])([^aeiou])e$", r"\1e\2"),
        (r"(.)\1+", r"\1"),
    )
]
# Sounds that a listener takes for each other.
KIN = str.maketrans("eioubdgvmCj", "aaaaptkfnss")


@dataclass(frozen=True, slots=True)
class Sound:
    fine: str
    coarse: str
    """With one sign for all vowels, and one for each set of kindred consonants."""

    @classmethod
    def of(cls, words: tuple[str, ...]) -> "Sound":
        """The same however the words are split or joined."""
        fine = _once("".join(map(pronounce, words)))
        # English spells one vowel in many ways, so a run of vowels counts as its first.
        fine = re.sub("([aeiou])[aeiou]+", r"\1", fine)
        return cls(fine, _once(fine.translate(KIN)))

    def distance(self, other: "Sound") -> float:
        """In edits, where one between kindred sounds counts a half."""
        fine = Levenshtein.distance(self.fine, other.fine)
        return (fine + Levenshtein.distance(self.coarse, other.coarse)) / 2


@lru_cache(maxsize=20_000)
def pronounce(word: str) -> str:
    """`word` is in lower case, with no accents. Other scripts come back as they are."""
    if re.fullmatch(r"[a-z]|(?!mc|ng|st)[b-df-hj-np-tv-xz]{2,3}|[aeo]j", word):
        return "".join(_respell(LETTER_NAMES[letter]) for letter in word)
    return _respell(word)


def _respell(word: str) -> str:
    for pattern, sound in RESPELLINGS:
        word = pattern.sub(sound, word)
    return word


def _once(sounds: str) -> str:
    return re.sub(r"([a-zC])\1+", r"\1", sounds)
