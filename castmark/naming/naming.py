"""Naming from end to end: a season's figures and clues in, a verdict on each figure out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from castmark.arrays import Floats, unit
from castmark.naming.boosting import Seed, expand_query, fuse, mean_face
from castmark.naming.captioning import label_captioned
from castmark.naming.claims import Claim, Strength, Verdicts, settle
from castmark.naming.corroborating import corroborate
from castmark.naming.listening import Listener
from castmark.naming.matching import Bars
from castmark.naming.recognising import label_famous, label_from_photos
from castmark.naming.season import Episode, Question


@dataclass(frozen=True)
class Named:
    verdicts: Verdicts
    questions: list[Question]
    """With these answered, another call may name more."""


def name_people(
    season: Sequence[Episode], confirmed: Mapping[str, Floats], bars: Bars
) -> list[Named]:
    """`confirmed` holds, by candidate key, the faces that operators have named in the library."""
    listeners = [Listener(episode) for episode in season]
    photographed = _photographed(season)
    chosen = photographed | dict(confirmed)
    models = _famous(season) | chosen
    faces = np.array([f.subject.embedding for episode in season for f in episode.figures])
    claims = [
        [*label_from_photos(episode, bars), *_searched(episode, faces, chosen, bars)]
        for episode in season
    ]

    def verdicts() -> list[Verdicts]:
        return [settle(*pair, bars.same_person) for pair in zip(season, claims, strict=True)]

    owners: dict[str, list[Floats]] = defaultdict(list)
    for key, face in [*models.items(), *photographed.items()]:
        owners[key].append(face)
    for seed in _seeds(listeners, verdicts(), models):
        owners[seed.candidate.key] += [figure.subject.embedding for _, figure in seed.figures]
    for listener, own in zip(listeners, claims, strict=True):
        own += label_captioned(listener, owners, confirmed, bars)

    stage_1 = verdicts()
    seeds = _seeds(listeners, stage_1, models)
    for listener, own, so_far in zip(listeners, claims, stage_1, strict=True):
        if "expansion" not in listener.episode.skip:
            own += expand_query(listener.episode, so_far, seeds, bars)
    for listener, own, so_far in zip(listeners, claims, verdicts(), strict=True):
        if not {"voice", "fusion"} & listener.episode.skip:
            own += fuse(listener, so_far, seeds, bars)
    return [Named(v, list(own.unanswered)) for v, own in zip(verdicts(), listeners, strict=True)]


def _searched(
    episode: Episode, faces: Floats, chosen: Mapping[str, Floats], bars: Bars
) -> Iterator[Claim]:
    """Stage 1. A search cannot give a name to a face unlike the one that an operator gave it."""
    if not episode.figures:
        return
    for claim in [*label_famous(episode, bars), *corroborate(episode, faces, bars)]:
        own = chosen.get(claim.candidate.key)
        unlike = own is not None and own @ claim.figure.subject.embedding < bars.same_person
        yield replace(claim, strength=Strength.NONE) if unlike else claim


def _famous(season: Sequence[Episode]) -> dict[str, Floats]:
    return {
        candidate.key: results.model
        for episode in season
        for candidate, results in episode.searched.items()
        if results.famous and results.model is not None
    }


def _photographed(season: Sequence[Episode]) -> dict[str, Floats]:
    return {
        candidate.key: model
        for episode in season
        if episode.photos
        for candidate, model in zip(episode.photographed, episode.photos.models, strict=True)
    }


def _seeds(
    listeners: Sequence[Listener], verdicts: Sequence[Verdicts], models: Mapping[str, Floats]
) -> list[Seed]:
    sure: dict[str, list[tuple[Listener, Claim]]] = defaultdict(list)
    for listener, own in zip(listeners, verdicts, strict=True):
        for verdict in own.values():
            if verdict.claim and verdict.identified and not verdict.conflicts:
                sure[verdict.claim.candidate.key].append((listener, verdict.claim))
    seeds = []
    for key, claims in sure.items():
        figures = [(listener, claim.figure) for listener, claim in claims]
        footage = mean_face([figure for _, figure in figures])
        picture = next((claim.picture for _, claim in claims if claim.picture is not None), None)
        if picture is None:
            anchor, face = models.get(key, footage), footage
        else:
            # Any model of this name may be a namesake's.
            anchor = face = unit(footage + picture)
        seeds.append(Seed(claims[0][1].candidate, anchor, figures, face))
    return seeds
