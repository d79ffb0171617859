"""What a title or a season needs next. Each step is one chord."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from castmark.store import clusters, galleries, versions
from castmark.store.database import Session
from castmark.store.tables import Title, Version
from castmark.store.units import Order

Chain = Sequence[Order]


@dataclass(frozen=True)
class Step:
    header: Sequence[Chain]
    callback: Order

    def orders(self) -> Iterator[tuple[Order, Sequence[Order]]]:
        """Each order, with those that must be done before it."""
        for chain in self.header:
            for place, order in enumerate(chain):
                yield order, chain[:place]
        yield self.callback, [chain[-1] for chain in self.header]


def title_step(session: Session, title: Title) -> Step:
    own = {"title_id": str(title.id)}
    this_time = {"generation": title.generation}
    if not title.probed:
        return Step([], Order(title.id, "probe", this_time, own))
    version = versions.current(session, title)
    if version.batches is None:
        return Step(_decoding(version, own), Order(version.analysis, "plan", {}, own))
    if not version.clustered:
        return Step(_tracking(version, own), Order(version.analysis, "cluster", {}, own))
    return Step(_reading(session, title), Order(title.id, "name", this_time, own))


def season_step(session: Session, titles: Sequence[Title]) -> Step:
    header = [
        [
            Order(
                title.id, "headshots", {"generation": title.generation}, {"title_id": str(title.id)}
            )
        ]
        for title in titles
        if clusters.reduced_headshots(session, versions.current(session, title))
    ]
    generations = {str(title.id): title.generation for title in titles}
    return Step(header, Order(titles[0].id, "season", {}, {"generations": generations}))


def _decoding(version: Version, own: dict[str, str]) -> list[Chain]:
    probe = version.probe
    edges = [0, *(probe.seconds(span.start or 0) for span in probe.spans[1:]), probe.duration]
    return [
        [Order(version.analysis, "decode", {}, own | {"span": span}, end - start)]
        for span, (start, end) in enumerate(pairwise(edges))
    ]


def _tracking(version: Version, own: dict[str, str]) -> list[Chain]:
    return [
        [
            Order(version.analysis, "detect", {}, own | {"start": start, "end": end}, end - start),
            Order(version.analysis, "embed", {"start": start}, own, end - start),
        ]
        for start, end in version.batches or []
    ]


def _reading(session: Session, title: Title) -> list[Chain]:
    if title.gallery_id is None:
        return []
    gallery = galleries.load(session, title.gallery_id)
    return [
        [Order(gallery.id, "read_photos", {}, {"batch": batch})] for batch in range(gallery.batches)
    ]
