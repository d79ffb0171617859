"""Gathers a finished title's result from the library."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from uuid import UUID

from castmark.addresses import printable
from castmark.exports import result
from castmark.library import Library
from castmark.models.packs import PACKS
from castmark.store import clusters, people, titles, tracks, versions
from castmark.store.tables import Assignment, Person

_SLUG_LETTERS = 48


@dataclass(frozen=True)
class Gathered:
    result: result.Result
    headshots: dict[str, bytes]
    """By person id."""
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
    # A person's longest cluster speaks for them.
    leading = {group.person_id: group.headshot for group in reversed(groups)}
    listed = [_person(*assigned[leading[key]], own) for key, own in seen.items()]
    listed.sort(key=lambda person: -person.screen_time)
    _name_headshots(listed, folder)
    pictures = {track.id: track.picture for track in stored}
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
        headshots={str(key): library.blobs.read(pictures[leading[key]]) for key in seen},
        tracks=stored,
    )


def _person(assignment: Assignment, person: Person, own: Sequence[tracks.Stored]) -> result.Person:
    appearances = _unite((stored.track.start, stored.track.end) for stored in own)
    return result.Person(
        id=str(person.id),
        name=person.name,
        status=assignment.status,
        screen_time=round(sum(end - start for start, end in appearances), 3),
        headshot="",
        appearances=[_interval(*appearance) for appearance in appearances],
        evidence=assignment.evidence,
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


def _name_headshots(listed: Sequence[result.Person], folder: str) -> None:
    used = set()
    for number, person in enumerate(listed, start=1):
        # A suggested name stays out, since a file name cannot show a status.
        name = person.name if person.name and person.status != "suggested" else ""
        words = re.findall(r"\w+", unicodedata.normalize("NFKC", name).casefold())
        slug = "-".join(words)[:_SLUG_LETTERS] or f"person-{number}"
        while slug in used:
            slug += f"-{number}"
        used.add(slug)
        person.headshot = f"{folder}/{slug}.jpg"
