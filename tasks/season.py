"""A season's callbacks: its clusters get names, and become people with one id in the series."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from uuid import UUID

from castmark.naming.claims import Verdict
from castmark.naming.matching import BARS
from castmark.naming.naming import name_people
from castmark.naming.series import Appearance, link_people
from castmark.recipe import key_of
from castmark.store import clusters, people, titles, versions
from castmark.store.database import Session, lock
from castmark.store.tables import Cluster, Title
from tasks.episodes import load_season
from tasks.work import Work, stage


@stage
def name(work: Work, generations: dict[str, int]) -> None:
    """Names what can be named, and notes where it would help to know who is speaking."""
    with _season(work, generations) as (session, groups):
        for group in groups:
            _name(work, session, group)
            for title in group:
                title.state = "named"


@stage
def season(work: Work, generations: dict[str, int]) -> None:
    with _season(work, generations) as (session, groups):
        for group in groups:
            if any(title.questions for title in group):
                _name(work, session, group)
            _link(session, group)
            for title in group:
                failed = {need.error for need in work.needs if need.owner == title.id}
                title.warnings = title.warnings + [f"done without a step: {e}" for e in failed if e]
                title.state = "done"
        analyses = [versions.current(session, t).analysis for group in groups for t in group]
    for analysis in analyses:
        work.library.sweep(analysis)


@contextmanager
def _season(work: Work, generations: dict[str, int]) -> Iterator[tuple[Session, list[list[Title]]]]:
    """The titles that still wait for this callback, in groups whose faces can be compared."""
    with work.commit(*generations) as session:
        members = sorted(
            (titles.load(session, UUID(key)) for key in generations), key=lambda t: t.source
        )
        lock(session, key_of("people", titles.series_key(members[0])))
        groups: dict[tuple[str, str | None], list[Title]] = {}
        for title in members:
            if title.state in titles.IN_SEASON and title.generation == generations[str(title.id)]:
                groups.setdefault((title.recipe.model, title.recipe.voice), []).append(title)
        yield session, list(groups.values())


def _name(work: Work, session: Session, group: Sequence[Title]) -> None:
    recipe, loaded = group[0].recipe, load_season(work.library, session, group)
    candidates = [caption.candidate for title in group for caption in title.clues.captions]
    candidates += [lookup.candidate for title in group for lookup in title.lookups]
    confirmed = people.confirmed_faces(session, candidates, recipe.model)
    named = name_people([episode for episode, _, _ in loaded], confirmed, BARS[recipe.pack])
    for title, (episode, rows, warnings), outcome in zip(group, loaded, named, strict=True):
        verdicts = [outcome.verdicts[figure] for figure in episode.figures]
        for row, verdict in zip(rows, verdicts, strict=True):
            _record(row, verdict)
        conflicts = dict.fromkeys(c.detail for verdict in verdicts for c in verdict.conflicts)
        title.warnings = warnings + [f"to be checked: {conflict}" for conflict in conflicts]
        title.questions = sorted(outcome.questions, key=lambda question: question.start)


def _record(row: Cluster, verdict: Verdict) -> None:
    claim = verdict.claim
    row.candidate = claim.candidate if claim else None
    row.status = "unnamed" if not claim else "identified" if verdict.identified else "suggested"
    row.evidence = [*(claim.evidence if claim else ()), *verdict.conflicts]


def _link(session: Session, group: Sequence[Title]) -> None:
    recipe, series = group[0].recipe, group[0].series
    session.flush()
    own = [clusters.load(session, versions.current(session, title).id) for title in group]
    listed = [[cluster for cluster in title if cluster.listed] for title in own]
    known = people.known_in_series(session, series, recipe.model) if series else []
    linked = link_people(
        [_appearances(session, title) for title in listed], known, BARS[recipe.pack]
    )
    for title, everyone, shown, persons in zip(group, own, listed, linked, strict=True):
        people.assign(
            session, title, everyone, {c.id: p for c, p in zip(shown, persons, strict=True)}
        )


def _appearances(session: Session, listed: list[Cluster]) -> list[Appearance]:
    return [
        Appearance(
            figure.subject, people.id_for(session, cluster), named=cluster.candidate is not None
        )
        for cluster, figure in zip(listed, clusters.as_figures(session, listed), strict=True)
    ]
