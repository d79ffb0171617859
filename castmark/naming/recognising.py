"""Names from a model of a face, as sole evidence: reference photos, and famous people."""

from collections.abc import Iterator, Sequence

import numpy as np

from castmark.arrays import Floats
from castmark.naming.claims import Claim, Evidence, Strength, first_few
from castmark.naming.fame import Hit
from castmark.naming.matching import Bars, Match, nearest_models, safe_matches
from castmark.naming.season import Episode, Figure


def label_from_photos(episode: Episode, bars: Bars) -> Iterator[Claim]:
    if episode.photos is None:
        return
    for figure, match, strength in match_figures(episode, episode.photos.models, bars.identified):
        detail = first_few(episode.photos.files[match.model])
        evidence = Evidence("photo", detail, score=match.likeness)
        yield Claim(
            figure,
            episode.photographed[match.model],
            strength and Strength.PHOTOGRAPHED,
            (evidence,),
        )


def label_famous(episode: Episode, bars: Bars) -> Iterator[Claim]:
    famous = [(who, results) for who, results in episode.searched.items() if results.famous]
    models = np.array([results.model for _, results in famous], np.float32)
    for figure, match, strength in match_figures(episode, models, bars.identified):
        candidate, results = famous[match.model]
        assert results.best
        summary = f"{results.agreeing} of {results.count} results agree, such as "
        evidence = picture_evidence("famous", results.best, match.likeness, summary)
        yield Claim(figure, candidate, strength, (evidence,))


def match_figures(
    episode: Episode, models: Floats | Sequence[Floats], bars: tuple[float, float]
) -> Iterator[tuple[Figure, Match, Strength]]:
    """A match that is not safe has no strength, and is for an operator to see."""
    figures = episode.figures
    subjects = [figure.subject for figure in figures]
    nearest = nearest_models(subjects, np.asarray(models, np.float32), bars)
    nearest = {place: match for place, match in nearest.items() if not figures[place].poor}
    safe = safe_matches(subjects, nearest)
    for place, match in nearest.items():
        yield figures[place], match, Strength.IDENTIFIED if place in safe else Strength.NONE


def picture_evidence(kind: str, hit: Hit, likeness: float, lead: str = "") -> Evidence:
    detail = lead + hit.origin + (f" ({hit.licence})" if hit.licence else "")
    return Evidence(kind, detail, score=likeness, picture=hit.picture)
