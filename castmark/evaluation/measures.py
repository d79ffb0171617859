"""Both papers' measures, counted face by face. docs/evaluate.md defines each."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import astuple, dataclass
from itertools import groupby

from castmark.evaluation.truth import NOT_A_FACE, Truth, identity_of, is_name

MAIN_CAST_SECONDS = 5.0
"""SnapFilm's bar for a person who is worth listing."""


@dataclass(frozen=True)
class Label:
    """What a result says of one track."""

    cluster: Hashable
    name: str | None = None
    suggested: bool = False
    confidence: float | None = None


@dataclass
class Tally:
    """Counts that add up over titles: `sum(tallies, Tally()).measures()` pools them."""

    faces: int = 0
    found: int = 0
    main_cast: int = 0
    clustered: int = 0
    clustered_non_faces: int = 0
    pure: int = 0
    covered: int = 0
    clusters: int = 0
    impure_clusters: int = 0
    actors: int = 0
    nameable: int = 0
    nameable_found: int = 0
    named: int = 0
    named_right: int = 0
    suggested: int = 0
    suggested_right: int = 0
    names: int = 0
    names_retrieved: int = 0
    average_precisions: float = 0.0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    def measures(self) -> dict[str, float | None]:
        """A ratio with nothing to count is None."""
        any_right = self.named_right + self.suggested_right
        return {
            "faces": self.faces,
            "clusters": self.clusters,
            "actors": self.actors,
            "found": _ratio(self.found, self.faces),
            "wcp": _ratio(self.pure, self.clustered + self.clustered_non_faces),
            "tc": _ratio(self.clustered, self.faces),
            "coverage": _ratio(self.covered, self.main_cast),
            "per_actor": _ratio(self.clusters, self.actors),
            "impurity": self.impure_clusters,
            "precision": _ratio(self.named_right, self.named),
            "recall": _ratio(self.named_right, self.nameable),
            "class_recall": _ratio(self.names_retrieved, self.names),
            "map": _ratio(self.average_precisions, self.names),
            "accuracy": _ratio(self.named_right, self.nameable_found),
            "precision_suggested": _ratio(any_right, self.named + self.suggested),
            "recall_suggested": _ratio(any_right, self.nameable),
        }


_Group = tuple[str, Label, int]
"""A true identity, a label, and the number of faces that have both."""


def measure(truth: Truth, paired: Sequence[int | None], labels: Sequence[Label | None]) -> Tally:
    """`paired` is what `pair` gave; `labels` has an entry for each track, None if unassigned."""
    tally = Tally()
    faces: Counter[str] = Counter()
    groups: list[_Group] = []
    for (identity, track), count in Counter(zip(truth.identities, paired, strict=True)).items():
        if identity != NOT_A_FACE:
            faces[identity] += count
            if track is not None:
                tally.found += count
                tally.nameable_found += count * is_name(identity)
        if track is not None and (label := labels[track]):
            groups.append((identity, label, count))
    main_cast = _main_cast(truth)
    tally.faces = faces.total()
    tally.main_cast = sum(faces[identity] for identity in main_cast)
    return tally + _clustering(groups, main_cast) + _naming(groups, faces)


def _main_cast(truth: Truth) -> set[str]:
    screen_time: defaultdict[str, float] = defaultdict(float)
    for identity, seconds in zip(truth.identities, truth.seconds, strict=True):
        screen_time[identity] += seconds
    return {who for who, time in screen_time.items() if time >= MAIN_CAST_SECONDS} - {NOT_A_FACE}


def _clustering(groups: Sequence[_Group], main_cast: set[str]) -> Tally:
    clusters: defaultdict[Hashable, Counter[str]] = defaultdict(Counter)
    for identity, label, count in groups:
        clusters[label.cluster][identity] += count
    tally, actors = Tally(clusters=len(clusters)), set()
    for members in clusters.values():
        [(owner, owned)] = members.most_common(1)
        tally.clustered_non_faces += members.pop(NOT_A_FACE, 0)
        tally.clustered += members.total()
        tally.impure_clusters += len(members) > 1
        if owner != NOT_A_FACE:
            actors.add(owner)
            tally.pure += owned
            tally.covered += owned * (owner in main_cast)
    tally.actors = len(actors)
    return tally


def _naming(groups: Sequence[_Group], faces: Counter[str]) -> Tally:
    tally = Tally()
    retrieved: defaultdict[str, list[tuple[float, int, int]]] = defaultdict(list)
    for identity, label, count in groups:
        if not label.name:
            continue
        name = identity_of(label.name)
        right = count * (name == identity and is_name(identity))
        if label.suggested:
            tally.suggested += count
            tally.suggested_right += right
        else:
            tally.named += count
            tally.named_right += right
            confidence = -math.inf if label.confidence is None else label.confidence
            retrieved[name].append((confidence, count, right))
    for name in filter(is_name, faces):
        tally.names += 1
        tally.nameable += faces[name]
        tally.names_retrieved += any(right for _, _, right in retrieved[name])
        tally.average_precisions += _average_precision(retrieved[name], faces[name])
    return tally


def _average_precision(retrieved: list[tuple[float, int, int]], relevant: int) -> float:
    """Takes (confidence, faces, right faces). Ties enter together, so their order cannot matter."""
    seen, hits, area = 0, 0, 0.0
    for _, tied in groupby(sorted(retrieved, reverse=True), key=lambda entry: entry[0]):
        hits_before = hits
        for _, count, right in tied:
            seen += count
            hits += right
        area += (hits - hits_before) * hits / seen
    return area / relevant


def _ratio(part: float, whole: int) -> float | None:
    return part / whole if whole else None
