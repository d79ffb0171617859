"""Gathers a finished title's result from the library."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from castmark.addresses import printable
from castmark.exports import result
from castmark.exports.file_names import PictureNames
from castmark.library import Library
from castmark.models.packs import PACKS
from castmark.naming.claims import Evidence
from castmark.store import clusters, people, titles, tracks, versions
from castmark.store.tables import Assignment, Cluster, Person

EVIDENCE_A_KIND = 3


@dataclass(frozen=True)
class Gathered:
    result: result.Result
    pictures: dict[str, bytes]
    """The JPEG of each path that the result names."""
    tracks: list[tracks.Stored]
    """In the order of the result's."""


def gather(library: Library, title_id: UUID, source: str, folder: str) -> Gathered:
    """`source` is the name to show for the video; headshots are said to lie in `folder`."""
    with library.database.transaction() as session:
        title = titles.load(session, title_id)
        version = versions.current(session, title)
        shots = versions.shot_times(session, version.id)
        stored = tracks.load(session, version.id)
        assigned = people.assignments(session, version.id)
        groups = clusters.load(session, version.id)

    seen: dict[UUID, list[tracks.Stored]] = defaultdict(list)
    for track in stored:
        if track.id in assigned:
            seen[assigned[track.id][1].id].append(track)
    portraits = {track.id: track.picture for track in stored}
    clusters_of: dict[UUID | None, list[Cluster]] = defaultdict(list)
    for group in groups:
        clusters_of[group.person_id].append(group)
    files = PictureNames(folder)
    listed = []
    for key in sorted(seen, key=lambda key: -sum(own.track.seconds for own in seen[key])):
        # A person's longest cluster speaks for them.
        headshot = clusters_of[key][0].headshot
        assignment, person = assigned[headshot]
        evidence = dict.fromkeys(item for group in clusters_of[key] for item in group.evidence)
        appearances = _unite((own.track.start, own.track.end) for own in seen[key])
        # A suggested name stays out of file names, which cannot show a status.
        files.turn_to(None if assignment.status == "suggested" else person.name)
        listed.append(
            result.Person(
                id=str(person.id),
                name=person.name,
                status=assignment.status,
                screen_time=round(sum(end - start for start, end in appearances), 3),
                headshot=files.add(portraits[headshot]),
                appearances=[_interval(*appearance) for appearance in appearances],
                evidence=[_evidence(item, files) for item in _most_telling(evidence)],
                character=person.characters.get(str(title.id)),
                aliases=person.aliases,
                outside_ids=person.outside_ids,
            )
        )
    pack = PACKS[version.recipe.pack]
    return Gathered(
        result=result.Result(
            title=result.Title(
                id=str(title.id),
                source=printable(source),
                duration=round(version.probe.duration, 3),
                series=title.series,
                season=title.season,
                episode=title.episode,
            ),
            pack=result.Pack(name=pack.name, licence=pack.licence, models=version.recipe.models),
            shots=[_interval(*shot) for shot in shots],
            people=listed,
            tracks=[_track(track, assigned.get(track.id)) for track in stored],
            warnings=version.warnings + title.warnings,
        ),
        pictures={path: library.blobs.read(extent) for path, extent in files.extents.items()},
        tracks=stored,
    )


def _most_telling(evidence: Iterable[Evidence]) -> list[Evidence]:
    """The first few of each kind: a presenter may be captioned fifty times."""
    kinds: dict[str, list[Evidence]] = defaultdict(list)
    for item in evidence:
        kinds[item.kind].append(item)
    return [item for same in kinds.values() for item in same[:EVIDENCE_A_KIND]]


def _evidence(item: Evidence, files: PictureNames) -> result.Evidence:
    return result.Evidence(
        kind=item.kind,
        detail=item.detail,
        time=None if item.time is None else round(item.time, 3),
        score=None if item.score is None else round(item.score, 3),
        picture=files.add(item.picture) if item.picture else None,
    )


def _track(stored: tracks.Stored, assigned: tuple[Assignment, Person] | None) -> result.Track:
    boxes = stored.track.boxes.round(4)
    boxes[:, 0] = stored.track.boxes[:, 0].round(3)
    return result.Track(
        start=round(stored.track.start, 3),
        end=round(stored.track.end, 3),
        person=str(assigned[1].id) if assigned else None,
        boxes=boxes.tolist(),
        confidence=round(stored.confidence or 0, 3) if assigned else None,
    )


def _interval(start: float, end: float) -> result.Interval:
    return result.Interval(start=round(start, 3), end=round(end, 3))


def _unite(intervals: Iterable[tuple[float, float]]) -> list[list[float]]:
    """Joins intervals that touch, given in order of their start."""
    united: list[list[float]] = []
    for start, end in intervals:
        if united and start <= united[-1][1]:
            united[-1][1] = max(united[-1][1], end)
        else:
            united.append([start, end])
    return united
