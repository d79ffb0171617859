"""Less famous people: the name coincides with a face, and one of its top pictures matches."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from castmark.arrays import Floats
from castmark.naming.captioning import caption_evidence, speech_evidence
from castmark.naming.claims import Claim, Evidence, Strength
from castmark.naming.matching import Bars, bar_for
from castmark.naming.recognising import picture_evidence
from castmark.naming.season import Episode, Figure, Spoken, Written

# A guest is often shown just before or after being named.
SPOKEN_REACH = 3.0
# With this many pictures of another face, a passing mention is about that person. A caption is
# not, unless that person is shown too: it may be a namesake's.
OTHER_OWNER = 3


def corroborate(episode: Episode, season: Floats, bars: Bars) -> Iterator[Claim]:
    """`season` holds the faces of all the season's figures."""
    clues: dict[str, list[Written | Spoken]] = defaultdict(list)
    every: list[Written | Spoken] = [*episode.captions, *episode.mentions]
    for clue in every:
        clues[clue.candidate.key].append(clue)
    for candidate, results in episode.searched.items():
        if not results.top or candidate.key not in clues:
            continue
        claims: list[Claim] = []
        owner = results.model if results.agreeing >= OTHER_OWNER else None
        owner_shown = owner is not None and (season @ owner).max(initial=0) >= bars.identified[0]
        for figure, coinciding in _coinciding(episode, clues[candidate.key]).items():
            likenesses = results.faces @ figure.subject.embedding
            best = int(np.argmax(likenesses))
            someone_else = owner is not None and owner @ figure.subject.embedding < bars.same_person
            namesake = coinciding.kind == "caption" and not owner_shown
            bar = bar_for([figure.subject], bars.corroborated, len(likenesses))[0]
            if likenesses[best] >= bar and (namesake or not someone_else):
                picture = picture_evidence("search", results.top[best], float(likenesses[best]))
                claims.append(
                    Claim(
                        figure,
                        candidate,
                        Strength.IDENTIFIED,
                        (coinciding, picture),
                        results.faces[best],
                    )
                )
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
