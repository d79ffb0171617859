"""Naming from end to end: a season's figures and clues in, a verdict on each figure out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from castmark.arrays import Floats
from castmark.naming.boosting import Seed, expand_query, fuse, mean_face
from castmark.naming.captioning import label_captioned
from castmark.naming.claims import Verdicts, settle
from castmark.naming.corroborating import corroborate
from castmark.naming.listening import Listener
from castmark.naming.matching import Bars
from castmark.naming.recognising import label_famous, label_from_photos
from castmark.naming.season import Episode, Figure, Question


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
    models = _models(season)
    claims = [
        [
            *label_from_photos(episode, bars),
            *label_famous(episode, bars),
            *corroborate(episode, bars),
        ]
        for episode in season
    ]

    def verdicts() -> list[Verdicts]:
        return [settle(*pair, bars.same_person) for pair in zip(season, claims, strict=True)]

    owners: dict[str, list[Floats]] = defaultdict(list)
    for key, face in [*models.items(), *confirmed.items()]:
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


def _models(season: Sequence[Episode]) -> dict[str, Floats]:
    """The face that photos, or else fame, give a name."""
    models = {}
    for episode in season:
        for candidate, results in episode.searched.items():
            if results.famous and results.model is not None:
                models[candidate.key] = results.model
    for episode in season:
        if episode.photos:
            pairs = zip(episode.photographed, episode.photos.models, strict=True)
            models |= {candidate.key: model for candidate, model in pairs}
    return models


def _seeds(
    listeners: Sequence[Listener], verdicts: Sequence[Verdicts], models: Mapping[str, Floats]
) -> list[Seed]:
    figures: dict[str, list[tuple[Listener, Figure]]] = defaultdict(list)
    candidates = {}
    for listener, own in zip(listeners, verdicts, strict=True):
        for figure, verdict in own.items():
            if verdict.claim and verdict.identified and not verdict.conflicts:
                candidates[verdict.claim.candidate.key] = verdict.claim.candidate
                figures[verdict.claim.candidate.key].append((listener, figure))
    return [
        Seed(candidates[key], models.get(key, mean_face([figure for _, figure in own])), own)
        for key, own in figures.items()
    ]
