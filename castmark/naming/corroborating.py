"""Less famous people: the name coincides with a face, and one of its top pictures matches."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from castmark.naming.captioning import caption_evidence, speech_evidence
from castmark.naming.claims import Claim, Evidence, Strength
from castmark.naming.matching import Bars, bar_for
from castmark.naming.recognising import picture_evidence
from castmark.naming.season import Episode, Figure, Spoken, Written

# A guest is often shown just before or after being named.
SPOKEN_REACH = 3.0
# With this many pictures of another face, a passing mention is about that person. A caption is
# not: it may be a namesake's.
OTHER_OWNER = 3


def corroborate(episode: Episode, bars: Bars) -> Iterator[Claim]:
    clues: dict[str, list[Written | Spoken]] = defaultdict(list)
    every: list[Written | Spoken] = [*episode.captions, *episode.mentions]
    for clue in every:
        clues[clue.candidate.key].append(clue)
    for candidate, results in episode.searched.items():
        if not results.top or candidate.key not in clues:
            continue
        claims: list[Claim] = []
        for figure, coinciding in _coinciding(episode, clues[candidate.key]).items():
            likenesses = results.faces @ figure.subject.embedding
            best = int(np.argmax(likenesses))
            someone_else = (
                results.agreeing >= OTHER_OWNER
                and results.model is not None
                and results.model @ figure.subject.embedding < bars.same_person
            )
            bar = bar_for([figure.subject], bars.corroborated, len(likenesses))[0]
            if likenesses[best] >= bar and (coinciding.kind == "caption" or not someone_else):
                picture = picture_evidence("search", results.top[best], float(likenesses[best]))
                claims.append(Claim(figure, candidate, Strength.IDENTIFIED, (coinciding, picture)))
        # The results for a name also show those whom its owner meets.
        faces = np.array([claim.figure.subject.embedding for claim in claims])
        agree = not claims or (faces @ faces.T).min() >= bars.same_person
        yield from (c if agree else replace(c, strength=Strength.NONE) for c in claims)


def _coinciding(episode: Episode, clues: list[Written | Spoken]) -> dict[Figure, Evidence]:
    """The figures on screen when the name is written or spoken, each with the first such clue."""
    found: dict[Figure, Evidence] = {}
    for clue in clues:
        written = isinstance(clue, Written)
        reach = 0 if written else SPOKEN_REACH
        evidence = caption_evidence(clue) if isinstance(clue, Written) else speech_evidence(clue)
        for figure, _ in episode.on_screen(clue.start - reach, clue.end + reach):
            if not figure.poor:
                found.setdefault(figure, evidence)
    return found
