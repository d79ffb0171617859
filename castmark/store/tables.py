"""The library's tables. A change here needs a migration."""

from datetime import datetime
from typing import Any, ClassVar, Literal
from uuid import UUID, uuid4

from sqlalchemy import (
    ARRAY,
    Computed,
    DateTime,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    MetaData,
    Text,
    UniqueConstraint,
    Uuid,
    func,
)
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from castmark.arrays import Floats, Times
from castmark.exports.result import Status
from castmark.extent import Extent
from castmark.media.probe import Probe
from castmark.media.shots import Sample
from castmark.naming.candidates import Candidate
from castmark.naming.cast import CastMember
from castmark.naming.claims import Evidence
from castmark.naming.clues import Clues
from castmark.naming.fame import Hit
from castmark.naming.season import Question
from castmark.perception.speaking.records import Speaking
from castmark.perception.speech.words import Word
from castmark.perception.track import Box, Look, Portrait
from castmark.recipe import Recipe
from castmark.sources.photos import Photo
from castmark.store.columns import Packed, Record
from castmark.store.records import Lookup, Sources

TitleState = Literal["running", "gathered", "named", "done", "failed", "stopped"]
UnitState = Literal["waiting", "running", "done", "failed"]


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "%(table_name)s_pk",
            "fk": "%(table_name)s_%(column_0_N_name)s_fk",
            "uq": "%(table_name)s_%(column_0_N_name)s_uq",
            "ix": "%(table_name)s_%(column_0_N_name)s_ix",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: Text,
        float: Double,
        datetime: DateTime(timezone=True),
    }


def _owned_by(column: str, *, key: bool = False) -> Mapped[Any]:
    return mapped_column(ForeignKey(column, ondelete="CASCADE"), primary_key=key, index=not key)


class Preference(Base):
    """A setting that belongs to the library, not to a machine."""

    __tablename__ = "preferences"
    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class Gallery(Base):
    """One set of reference photos, to be read by one face pack."""

    __tablename__ = "galleries"
    id: Mapped[UUID] = mapped_column(primary_key=True)
    recipe: Mapped[Recipe] = mapped_column(Record(Recipe))
    photos: Mapped[list[Photo]] = mapped_column(Record(list[Photo]), deferred=True)
    batches: Mapped[int]
    """How many units read those of its photos that were new to the library."""


class Reading(Base):
    """The faces in one photo."""

    __tablename__ = "readings"
    digest: Mapped[str] = mapped_column(primary_key=True)
    model: Mapped[str] = mapped_column(primary_key=True)
    embeddings: Mapped[Floats] = mapped_column(Packed())
    sizes: Mapped[Floats] = mapped_column(Packed())
    qualities: Mapped[Floats] = mapped_column(Packed())
    error: Mapped[str | None]


class Cast(Base):
    __tablename__ = "casts"
    id: Mapped[UUID] = mapped_column(primary_key=True)
    members: Mapped[list[CastMember]] = mapped_column(Record(list[CastMember]))


class Search(Base):
    """One name's image search, as one face pack read it."""

    __tablename__ = "searches"
    id: Mapped[UUID] = mapped_column(primary_key=True)
    holder: Mapped[UUID | None] = mapped_column(index=True)
    """The run at whose end it goes: it failed, or the source's terms forbid keeping it."""
    error: Mapped[str | None]
    lasting: Mapped[bool] = mapped_column(default=False)
    """Other names would fail in the same way."""
    count: Mapped[int] = mapped_column(default=0)
    agreeing: Mapped[int] = mapped_column(default=0)
    model: Mapped[Floats | None] = mapped_column(Packed())
    best: Mapped[Hit | None] = mapped_column(Record(Hit))
    top: Mapped[list[Hit]] = mapped_column(Record(list[Hit]), default=list)
    faces: Mapped[Floats] = mapped_column(Packed(), default=list)
    made_at: Mapped[datetime] = mapped_column(server_default=func.now())


class Pace(Base):
    """When an outside service may next be called."""

    __tablename__ = "paces"
    key: Mapped[str] = mapped_column(primary_key=True)
    next_at: Mapped[datetime]


class Title(Base):
    __tablename__ = "titles"
    __table_args__ = (Index(None, "series", "season"),)
    id: Mapped[UUID] = mapped_column(primary_key=True)
    """Derived from the asset id, or else from the source's address."""
    asset_id: Mapped[str | None]
    source: Mapped[str]
    series: Mapped[str | None]
    season: Mapped[int | None]
    episode: Mapped[int | None]
    state: Mapped[TitleState] = mapped_column(Text, index=True)
    error: Mapped[str | None]
    generation: Mapped[int]
    """Counts its submissions."""
    probed: Mapped[bool]
    """In this generation."""
    version_id: Mapped[UUID | None] = mapped_column(
        ForeignKey("versions.id", ondelete="SET NULL", use_alter=True), index=True
    )
    recipe: Mapped[Recipe] = mapped_column(Record(Recipe))
    task_seconds: Mapped[float]
    sources: Mapped[Sources] = mapped_column(Record(Sources))
    clues: Mapped[Clues] = mapped_column(Record(Clues), default=Clues(), deferred=True)
    lookups: Mapped[list[Lookup]] = mapped_column(Record(list[Lookup]), default=list, deferred=True)
    questions: Mapped[list[Question]] = mapped_column(Record(list[Question]), default=list)
    warnings: Mapped[list[str]] = mapped_column(JSONB, default=list)
    holder: Mapped[UUID | None] = mapped_column(index=True)
    """The run that waits for its result; no other may submit it meanwhile."""
    held_at: Mapped[datetime | None]
    created_at: Mapped[datetime] = mapped_column(server_default=func.now())


class Version(Base):
    """One delivery of a title."""

    __tablename__ = "versions"
    __table_args__ = (UniqueConstraint("title_id", "fingerprint"),)
    id: Mapped[UUID] = mapped_column(primary_key=True, default=uuid4)
    title_id: Mapped[UUID] = mapped_column(ForeignKey("titles.id", ondelete="CASCADE"))
    fingerprint: Mapped[str]
    probe: Mapped[Probe] = mapped_column(Record(Probe))
    recipe: Mapped[Recipe] = mapped_column(Record(Recipe))
    analysis: Mapped[UUID] = mapped_column(default=uuid4)
    """Owns its units and blobs; replaced when the analysis starts afresh."""
    frames: Mapped[list[str] | None] = mapped_column(JSONB(none_as_null=True))
    """The blob of sampled frames of each span."""
    batches: Mapped[list[list[float]] | None] = mapped_column(JSONB(none_as_null=True))
    """The start and end of each run of shots that one task takes; null until planned."""
    sound: Mapped[str | None]
    """The blob of its 16 kHz sound, if it has any and the recipe needs it."""
    clustered: Mapped[bool] = mapped_column(default=False)
    warnings: Mapped[list[str]] = mapped_column(JSONB, default=list)
    created_at: Mapped[datetime] = mapped_column(server_default=func.now())


class Unit(Base):
    """One task's worth of work."""

    __tablename__ = "units"
    id: Mapped[UUID] = mapped_column(primary_key=True)
    """Derived from its owner, stage and key."""
    owner: Mapped[UUID] = mapped_column(index=True)
    """A title, a version's analysis, a gallery, or the run that looks names up."""
    stage: Mapped[str]
    arguments: Mapped[dict[str, Any]] = mapped_column(JSONB)
    needs: Mapped[list[UUID]] = mapped_column(ARRAY(Uuid))
    seconds: Mapped[float]
    """Of video."""
    state: Mapped[UnitState] = mapped_column(Text, default="waiting")
    attempts: Mapped[int] = mapped_column(default=0)
    sent_to: Mapped[str | None]
    """The life of the broker that holds its message."""
    sent_at: Mapped[datetime | None]
    lease: Mapped[UUID | None]
    touched_at: Mapped[datetime] = mapped_column(server_default=func.now())
    """Its last heartbeat, or when it ended."""
    output: Mapped[list[str]] = mapped_column(JSONB, default=list)
    """The blobs that it wrote."""
    error: Mapped[str | None]


class Shot(Base):
    __tablename__ = "shots"
    version_id: Mapped[UUID] = _owned_by("versions.id", key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    start: Mapped[float]
    end: Mapped[float]
    samples: Mapped[list[Sample]] = mapped_column(Record(list[Sample]))


class Track(Base):
    __tablename__ = "tracks"
    __table_args__ = (
        ForeignKeyConstraint(
            ["version_id", "shot"], ["shots.version_id", "shots.number"], ondelete="CASCADE"
        ),
        Index(None, "version_id", "shot"),
    )
    id: Mapped[UUID] = mapped_column(primary_key=True)
    version_id: Mapped[UUID]
    shot: Mapped[int]
    start: Mapped[float]
    end: Mapped[float]
    boxes: Mapped[Times] = mapped_column(Packed("<f8", (-1, 5)))
    portrait: Mapped[Portrait] = mapped_column(Record(Portrait))
    picture: Mapped[Extent] = mapped_column(Record(Extent))
    """The portrait's JPEG."""
    from_source: Mapped[bool] = mapped_column(default=False)
    """The picture was cut from the source, not from a sampled frame."""
    cluster_id: Mapped[UUID | None] = mapped_column(
        ForeignKey("clusters.id", ondelete="SET NULL"), index=True
    )
    confidence: Mapped[float | None]


class Face(Base):
    __tablename__ = "faces"
    track_id: Mapped[UUID] = _owned_by("tracks.id", key=True)
    time: Mapped[float] = mapped_column(primary_key=True)
    model: Mapped[str]
    look: Mapped[Look] = mapped_column(Record(Look))
    embedding: Mapped[Floats] = mapped_column(Packed())
    quality: Mapped[float]
    outfit: Mapped[Floats] = mapped_column(Packed())


class ScreenText(Base):
    """Text read from the picture."""

    __tablename__ = "texts"
    id: Mapped[UUID] = mapped_column(primary_key=True, default=uuid4)
    version_id: Mapped[UUID] = _owned_by("versions.id")
    start: Mapped[float]
    end: Mapped[float]
    box: Mapped[Box] = mapped_column(Record(Box))
    text: Mapped[str]
    confidence: Mapped[float]
    picture: Mapped[Extent] = mapped_column(Record(Extent))


class Words(Base):
    """A stretch of speech."""

    __tablename__ = "words"
    id: Mapped[UUID] = mapped_column(primary_key=True, default=uuid4)
    version_id: Mapped[UUID] = _owned_by("versions.id")
    start: Mapped[float]
    end: Mapped[float]
    language: Mapped[str]
    words: Mapped[list[Word]] = mapped_column(Record(list[Word]))


class Turn(Base):
    """Whether a track speaks in a stretch of time, and its voice by the version's recipe."""

    __tablename__ = "turns"
    track_id: Mapped[UUID] = _owned_by("tracks.id", key=True)
    start: Mapped[float] = mapped_column(primary_key=True)
    end: Mapped[float] = mapped_column(primary_key=True)
    speaking: Mapped[Speaking] = mapped_column(Record(Speaking))
    voice: Mapped[Floats | None] = mapped_column(Packed())


class Cluster(Base):
    """SnapFilm's grouping of one version's tracks."""

    __tablename__ = "clusters"
    id: Mapped[UUID] = mapped_column(primary_key=True)
    version_id: Mapped[UUID] = _owned_by("versions.id")
    model: Mapped[str]
    embedding: Mapped[Floats] = mapped_column(Packed())
    quality: Mapped[float]
    seconds: Mapped[float]
    prominent: Mapped[bool]
    """It is listed even with no name."""
    headshot: Mapped[UUID]
    """The track whose portrait stands for it."""
    poor: Mapped[bool]
    """One track that joined nobody, and is too poor to be named by its face alone."""
    candidate: Mapped[Candidate | None] = mapped_column(Record(Candidate))
    status: Mapped[Status] = mapped_column(Text, default="unnamed")
    evidence: Mapped[list[Evidence]] = mapped_column(Record(list[Evidence]), default=list)
    person_id: Mapped[UUID | None] = mapped_column(
        ForeignKey("people.id", ondelete="SET NULL"), index=True
    )
    listed: Mapped[bool] = mapped_column(
        Computed("prominent OR candidate IS NOT NULL", persisted=True)
    )


class Person(Base):
    __tablename__ = "people"
    __table_args__ = (Index(None, "outside_ids", postgresql_using="gin"),)
    id: Mapped[UUID] = mapped_column(primary_key=True)
    name: Mapped[str | None]
    aliases: Mapped[list[str]] = mapped_column(JSONB, default=list)
    outside_ids: Mapped[dict[str, str]] = mapped_column(JSONB, default=dict)
    characters: Mapped[dict[str, str]] = mapped_column(JSONB, default=dict)
    """By title id."""
    merged_into: Mapped[UUID | None] = mapped_column(ForeignKey("people.id"), index=True)


class Assignment(Base):
    __tablename__ = "assignments"
    track_id: Mapped[UUID] = _owned_by("tracks.id", key=True)
    person_id: Mapped[UUID] = _owned_by("people.id")
    status: Mapped[Status] = mapped_column(Text, index=True)
    evidence: Mapped[list[Evidence]] = mapped_column(Record(list[Evidence]))


class Decision(Base):
    """An operator's word, anchored to a face at a time and place, so it outlives every track."""

    __tablename__ = "decisions"
    id: Mapped[UUID] = mapped_column(primary_key=True, default=uuid4)
    version_id: Mapped[UUID] = mapped_column(ForeignKey("versions.id"), index=True)
    time: Mapped[float]
    box: Mapped[Box] = mapped_column(Record(Box))
    kind: Mapped[str]
    person_id: Mapped[UUID | None] = mapped_column(ForeignKey("people.id"), index=True)
    operator: Mapped[str]
    made_at: Mapped[datetime] = mapped_column(server_default=func.now())
    undone_at: Mapped[datetime | None]
