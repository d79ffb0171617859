"""Whether a speaker gives a name as their own. In doubt they do not."""

import re
from dataclasses import dataclass

TITLE = (
    r"(?:dr|doctor|mr|mrs|ms|professor|senator|governor|mayor|judge|sheriff|representative|"
    r"congress(?:wo)?man|chef|coach|captain|reverend|pastor)\.? "
)
HOST = r"(?:your (?:co-)?host,? )?"


@dataclass(frozen=True)
class Phrases:
    """Patterns for a language's words, in lower case."""

    own: str
    """Right before one's own name."""
    doubt: str
    """Earlier in the sentence, these make it someone else's words, or a supposition."""
    belonging: str = "(?!)"
    """Right after the name, these make it someone else's."""


PHRASES = {
    "en": Phrases(
        rf"(?:i'm|i am|my name is|my name's|i'm called) {HOST}(?:{TITLE})?",
        r"say|says|said|saying|tells?|told|telling|asks?|asked|writes?|wrote|reads|goes|"
        r"(?:was|is|were|he's|she's|i'm) like|quote|if|unless|whether|thinks?|thought|believes?|"
        r"pretend\w*|imagine|suppose|assume[sd]?|claim\w*|(?:feel|feels|felt|it's|not|acts?) like|"
        r"as though|(?:film|movie|play|show|scene|role),?(?= $)",
        r"(?:fan|supporter|voter)s?\b",
    ),
    "es": Phrases(r"(?:soy|me llamo|mi nombre es|les habla) ", r"no|si|dij\w+|dice\w*|cree\w*"),
    "pt": Phrases(
        r"(?:sou|me chamo|chamo-me|meu nome é) (?:[oa] )?", r"não|se|diss\w+|diz\w*|ach\w+"
    ),
    "fr": Phrases(r"(?:je suis|je m'appelle|mon nom est|moi,? c'est) ", r"si|di[st]\w*|croi\w+"),
    "it": Phrases(r"(?:io sono|^sono|, sono|mi chiamo|mio nome è) ", r"non|se|detto|dice|disse"),
    "de": Phrases(
        r"(?:ich bin|ich hei(?:ß|ss)e|mein name ist) (?:der |die )?",
        r"wenn|sagt\w*|gesagt|denk\w+",
        r"(?:mutter|vater|frau|mann|sohn|tochter|bruder|schwester)\b",
    ),
    "nl": Phrases(r"(?:ik ben|ik heet|mijn naam is) ", r"als|zei|zegt|denk\w*"),
    "ru": Phrases(r"(?:меня зовут|мо[её] имя) ", r"если|сказал\w*|говори\w+"),
}
# `This is X` and `X here` are also said of a guest, so they count only in these forms.
GREETING = r"(?:(?:hi|hello|hey|what's up|good \w+)(?: (?:there|guys|folks|all|every\w+))?\W+)*"
FIXED_FORMS = [
    (re.compile(before), re.compile(after))
    for before, after in (
        (
            r"(?:^|, )this is $",
            r",? (?:reporting\b(?! for us)|signing off|speaking[.,!]|and i approve\b)",
        ),
        (
            rf"^{GREETING}(?:it's )?$",
            r",? here(?:[.!]?$|,? (?:(?:with|from|for)(?! (?:us|me|you)\b)"
            r"|again|and (?:i|today|welcome))\b)",
        ),
    )
]
QUOTATION_MARK = re.compile('["“”„«»]')
POSSESSIVE = re.compile(r"'(?:s\b|(?<=s')(?!\w))|-\w")


def is_introduction(before: str, name: str, after: str, language: str) -> bool:
    """`before` and `after` are the rest of the sentence that holds the name."""
    before, after = (text.replace("\u2019", "'") for text in (before.lower(), after))
    if _is_part_of_more(name, after) or after.startswith("?"):
        return False
    if _is_quoted(before, after):
        return False
    # Speech engines name one language for a whole title, and English turns up in any.
    for phrases in (PHRASES[code] for code in {language, "en"} & PHRASES.keys()):
        if own := re.search(rf"(?:^|\b)(?:{phrases.own})$", before):
            doubted = re.search(rf"\b(?:{phrases.doubt})(?!\w)", before[: own.start()])
            theirs = re.match(phrases.belonging, after.lower().lstrip())
            return not doubted and not theirs
    return any(start.search(before) and end.match(after.lower()) for start, end in FIXED_FORMS)


def _is_quoted(before: str, after: str) -> bool:
    """The quotation may have begun in an earlier sentence, or end in a later one."""
    return any(len(QUOTATION_MARK.findall(text)) % 2 for text in (before, after))


def _is_part_of_more(name: str, after: str) -> bool:
    """`I'm Ada Example's son`, `I'm Ada Example School's head`, `I'm Ada and Bob's mother`."""
    if POSSESSIVE.match(name[-1] + after, 1):
        return True
    more = re.match(r"(?: (?:and|&))?((?: \w+)+?)'s\b", after)
    return bool(
        more and more[1].istitle() and not re.search(r"(?:It|That|Here|Let|Today)$", more[1])
    )
