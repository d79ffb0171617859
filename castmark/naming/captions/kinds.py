"""Tells name captions from the other places where names are written."""

from collections.abc import Iterator, Sequence

from castmark.naming.captions.joining import Writing, same_place
from castmark.naming.captions.labels import Label
from castmark.naming.captions.layout import Layout, block, same_type
from castmark.naming.captions.vocabulary import CREDIT, LEAD_IN, is_prose, names_a_job, plain
from castmark.naming.captions.wording import continues_a_sentence

# Above this share of the height, a name with no job or title is a sign or a watermark.
CAPTION_TOP = 0.4
# A line this near to the picture's side is cut off by it.
EDGE = 0.003
# No caption stays this long; a programme's logo does.
LOGO_SECONDS = 120
# Subtitles follow each other within this time, and none stays for longer than that.
SUBTITLE_PAUSE_SECONDS = 1.5
SUBTITLE_SECONDS = 7
# The cards of a credit sequence follow each other within this time.
CREDIT_PAUSE_SECONDS = 8
LISTED_NAMES = 3


def name_captions(
    names: Sequence[Label], writings: Sequence[Writing], layout: Layout
) -> list[Label]:
    """Takes the labels that hold a person's name."""
    holders = {line: label for label in names for line in label.lines}
    credited = set(_in_credit_sequences(names, writings))
    return [
        label
        for label in names
        if label not in credited
        and not _is_credit(label, layout)
        and not _is_in_a_sentence(label, layout)
        and not _is_subtitle(label, layout)
        and not _is_sign(label, layout)
        and not _is_listed(label, layout, holders)
    ]


def _is_credit(label: Label, layout: Layout) -> bool:
    """Or a byline. A caption gives a job such as `Producer` after the name, and a credit before."""
    first = label.lines[0]
    ahead = [plain(line.text) for line in (layout.above(first), layout.before(first)) if line]
    headings = [plain(line.text) for line in block(first, layout.above)]
    role = plain(label.wording.role)
    if role and plain(first.text).startswith(role):
        headings.append(role)
    return any(map(LEAD_IN.search, ahead)) or any(map(CREDIT.search, ahead + headings))


def _in_credit_sequences(names: Sequence[Label], writings: Sequence[Writing]) -> Iterator[Label]:
    """Only the first card of a sequence may say `starring`; the rest are names alone."""
    roles = {line for label in names for line in label.role_lines if line.box[1] > label.box[1]}
    headings = [w for w in writings if w not in roles and CREDIT.search(plain(w.text))]
    cards: list[Label | Writing] = [*headings, *(label for label in names if label.bare)]
    sequences: list[list[Label | Writing]] = []
    end = float("-inf")
    for card in sorted(cards, key=lambda card: card.start):
        if card.start - end > CREDIT_PAUSE_SECONDS:
            sequences.append([])
        sequences[-1].append(card)
        end = max(end, min(card.end, card.start + CREDIT_PAUSE_SECONDS))
    for sequence in sequences:
        if any(isinstance(card, Writing) for card in sequence):
            yield from (card for card in sequence if isinstance(card, Label))


def _is_in_a_sentence(label: Label, layout: Layout) -> bool:
    """A headline or a subtitle that breaks at the name, or the source under a quotation."""
    first, last = label.lines[0], label.lines[-1]
    above, before = layout.above(first), layout.before(first)
    for line in (layout.below(last), layout.after(last)):
        with_name = line in label.role_lines or (line and same_type(line, last))
        if line and with_name and not label.wording.role and continues_a_sentence(line.text):
            return True
    for line in (above, before):
        if line and same_type(line, first) and " " in line.text:
            own_role = line in label.role_lines and not is_prose(line.text)
            if not own_role and (line in label.role_lines or not label.introduced):
                return True
    return label.bare and above is not None and is_prose(above.text)


def _is_subtitle(label: Label, layout: Layout) -> bool:
    """A name that takes its turn among sentences, in their place and their type."""
    line = label.lines[0]
    if names_a_job(" ".join(role.text for role in label.role_lines)):
        return False
    pause = SUBTITLE_PAUSE_SECONDS
    turns = [
        other
        for other in layout.during(line.start - pause, line.end + pause)
        if other is not line
        and other.seconds <= SUBTITLE_SECONDS
        and same_place(other.box, line.box)
        and same_type(other, line)
    ]
    # Capitals do not show what is a sentence, so it takes one on either side.
    phrases = [other for other in turns if other.text.count(" ") >= 2]
    between = {other.start < line.start for other in phrases} == {True, False}
    return any(is_prose(other.text) for other in turns) or (label.bare and between)


def _is_sign(label: Label, layout: Layout) -> bool:
    """A logo, a watermark or a brand, which may well be somebody's name."""
    left, top, right, bottom = label.box
    if left < EDGE or right > 1 - EDGE:
        return True
    if label.introduced or label.wording.titled:
        return False
    line = label.lines[0]
    repeated = any(
        plain(other.text) == plain(line.text) and not same_place(other.box, line.box)
        for other in layout.companions(line)
    )
    return repeated or (top + bottom) / 2 < CAPTION_TOP or label.end - label.start > LOGO_SECONDS


def _is_listed(label: Label, layout: Layout, holders: dict[Writing, Label]) -> bool:
    """One of a column of names, or a firm under the name of someone who works there."""
    if layout.above(label.lines[0]) in holders:
        return True
    last = label.lines[-1]
    under = [line for line in block(last, layout.below) if line in holders]
    next_is_peer = bool(under) and under[0] is layout.below(last) and same_type(under[0], last)
    return next_is_peer or len({holders[line] for line in under}) + 1 >= LISTED_NAMES
