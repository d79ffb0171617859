"""A name as a search engine's query, and as a key."""

import unicodedata

# Brave's limits, which no real name comes near.
MOST_WORDS = 50
MOST_LETTERS = 400
# Harmless inside a word: O'Neil, Jean-Luc, J.R.
JOINERS = "'\N{RIGHT SINGLE QUOTATION MARK}-.\N{ZERO WIDTH NON-JOINER}"
OPERATORS = {"AND", "OR", "NOT"}


def fold(name: str) -> str:
    """Equal for names that differ only in case, spacing or Unicode form."""
    lower = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return " ".join(lower.replace("_", " ").split())


def plain_query(name: str) -> str:
    """The name's words, with nothing left that an engine would read as an operator."""
    kept = "".join(
        letter if letter in JOINERS or unicodedata.category(letter)[0] in "LMN" else " "
        for letter in unicodedata.normalize("NFKC", name)
    )
    words = [word for part in kept.split() if (word := part.lstrip(JOINERS))]
    harmless = [word.lower() if word in OPERATORS else word for word in words]
    return " ".join(harmless[:MOST_WORDS])[:MOST_LETTERS]
