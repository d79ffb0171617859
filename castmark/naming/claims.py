"""Claims that a figure is somebody, and how claims that disagree are settled."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum

from castmark.arrays import Floats
from castmark.extent import Extent
from castmark.naming.candidates import Candidate
from castmark.naming.season import Episode, Figure


class Strength(IntEnum):
    NONE = 0
    """Something for an operator to see, which names nobody."""
    SUGGESTED = 1
    IDENTIFIED = 2
    PHOTOGRAPHED = 3
    """The operator chose the photos, so they outrank what was found without them."""


@dataclass(frozen=True)
class Evidence:
    kind: str
    detail: str
    time: float | None = None
    score: float | None = None
    picture: Extent | None = None


@dataclass(frozen=True, eq=False)
class Claim:
    figure: Figure
    candidate: Candidate
    strength: Strength
    evidence: tuple[Evidence, ...]
    picture: Floats | None = None
    """The face of the search result that corroborated it."""


@dataclass
class Verdict:
    """What a figure is called, if anything, and what speaks for and against it."""

    claim: Claim | None = None
    conflicts: list[Evidence] = field(default_factory=list)

    @property
    def identified(self) -> bool:
        return self.claim is not None and self.claim.strength >= Strength.IDENTIFIED

    def object(self, claim: Claim, why: str) -> None:
        first = claim.evidence[0]
        detail = f"{claim.candidate.name}, by {first.kind}: {why}"
        self.conflicts.append(replace(first, kind="conflict", detail=detail))


Verdicts = Mapping[Figure, Verdict]


def first_few(items: Sequence[str], shown: int = 3) -> str:
    """A long list in a line of evidence or a warning."""
    more = len(items) - shown
    return ", ".join(items[:shown]) + (f" and {more} more" if more > 0 else "")


def settle(episode: Episode, claims: Iterable[Claim], same_person: float) -> Verdicts:
    """One name for a face, and one face at a time for a name. What loses becomes a conflict."""
    verdicts = {figure: Verdict() for figure in episode.figures}
    by_figure: dict[Figure, dict[str, Claim]] = defaultdict(dict)
    for claim in claims:
        if claim.strength == Strength.NONE:
            verdicts[claim.figure].object(claim, "the evidence leaves it open")
            continue
        own, key = by_figure[claim.figure], claim.candidate.key
        own[key] = _together(own[key], claim) if key in own else claim

    by_name: dict[str, list[Claim]] = defaultdict(list)
    for figure, own in by_figure.items():
        if winner := _one_name(list(own.values()), verdicts[figure]):
            by_name[winner.candidate.key].append(winner)
    for rivals in by_name.values():
        _one_face(episode, rivals, verdicts, same_person)
    return verdicts


def _together(first: Claim, second: Claim) -> Claim:
    evidence = tuple(dict.fromkeys(first.evidence + second.evidence))
    return replace(first, strength=max(first.strength, second.strength), evidence=evidence)


def _one_name(claims: list[Claim], verdict: Verdict) -> Claim | None:
    best, *others = sorted(claims, key=lambda claim: -claim.strength)
    tied = bool(others) and others[0].strength == best.strength
    for claim in claims if tied else others:
        verdict.object(claim, "this face has another name too")
    return None if tied else best


def _one_face(episode: Episode, claims: list[Claim], verdicts: Verdicts, same: float) -> None:
    claims.sort(key=lambda claim: (-claim.strength, -claim.figure.subject.seconds))
    accepted: set[Figure] = set()
    for claim in claims:
        figure = claim.figure
        # A caption alone cannot add a face to an identified person, nor show that two unlike
        # faces are one.
        disputed = claim.strength == Strength.SUGGESTED and any(
            other.strength > Strength.SUGGESTED
            or other.figure.subject.embedding @ figure.subject.embedding < same
            for other in claims
            if other is not claim
        )
        if disputed or not accepted.isdisjoint(episode.beside(figure)):
            verdicts[figure].object(claim, "another face has this name too")
        else:
            verdicts[figure].claim = claim
            accepted.add(figure)
