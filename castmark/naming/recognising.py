"""Names from a model of a face, as sole evidence: reference photos, and famous people."""

from collections.abc import Iterator, Sequence

import numpy as np

from castmark.arrays import Floats
from castmark.naming.claims import Claim, Evidence, Strength
from castmark.naming.fame import Hit
from castmark.naming.matching import Bars, Match, match_models
from castmark.naming.season import Episode, Figure

FILES_SHOWN = 3


def label_from_photos(episode: Episode, bars: Bars) -> Iterator[Claim]:
    if episode.photos is None:
        return
    for figure, match in match_figures(episode, episode.photos.models, bars.identified):
        files = episode.photos.files[match.model]
        more = len(files) - FILES_SHOWN
        detail = ", ".join(files[:FILES_SHOWN]) + (f" and {more} more" if more > 0 else "")
        evidence = Evidence("photo", detail, score=match.likeness)
        yield Claim(figure, episode.photographed[match.model], Strength.PHOTOGRAPHED, (evidence,))


def label_famous(episode: Episode, bars: Bars) -> Iterator[Claim]:
    famous = [(who, results) for who, results in episode.searched.items() if results.famous]
    models = np.array([results.model for _, results in famous], np.float32)
    for figure, match in match_figures(episode, models, bars.identified):
        candidate, results = famous[match.model]
        assert results.best
        summary = f"{results.agreeing} of {results.count} results agree, such as "
        evidence = picture_evidence("famous", results.best, match.likeness, summary)
        yield Claim(figure, candidate, Strength.IDENTIFIED, (evidence,))


def match_figures(
    episode: Episode, models: Floats | Sequence[Floats], bars: tuple[float, float]
) -> Iterator[tuple[Figure, Match]]:
    figures = episode.figures
    poor = {place for place, figure in enumerate(figures) if figure.poor}
    subjects = [figure.subject for figure in figures]
    matches = match_models(subjects, np.asarray(models, np.float32), bars, leaving_out=poor)
    return ((figures[place], match) for place, match in matches.items())


def picture_evidence(kind: str, hit: Hit, likeness: float, lead: str = "") -> Evidence:
    detail = lead + hit.origin + (f" ({hit.licence})" if hit.licence else "")
    return Evidence(kind, detail, score=likeness, picture=hit.picture)
