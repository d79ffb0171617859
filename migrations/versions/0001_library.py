"""The library's first tables."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "casts",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("members", JSONB(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="casts_pk"),
    )
    op.create_table(
        "galleries",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("recipe", JSONB(), nullable=False),
        sa.Column("photos", JSONB(), nullable=False),
        sa.Column("batches", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="galleries_pk"),
    )
    op.create_table(
        "paces",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("next_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("key", name="paces_pk"),
    )
    op.create_table(
        "people",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.Text()),
        sa.Column("aliases", JSONB(), nullable=False),
        sa.Column("outside_ids", JSONB(), nullable=False),
        sa.Column("characters", JSONB(), nullable=False),
        sa.Column("merged_into", sa.Uuid()),
        sa.ForeignKeyConstraint(["merged_into"], ["people.id"], name="people_merged_into_fk"),
        sa.PrimaryKeyConstraint("id", name="people_pk"),
    )
    op.create_index("people_merged_into_ix", "people", ["merged_into"])
    op.create_index("people_outside_ids_ix", "people", ["outside_ids"], postgresql_using="gin")
    op.create_table(
        "preferences",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="preferences_pk"),
    )
    op.create_table(
        "readings",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("embeddings", sa.LargeBinary(), nullable=False),
        sa.Column("sizes", sa.LargeBinary(), nullable=False),
        sa.Column("qualities", sa.LargeBinary(), nullable=False),
        sa.Column("error", sa.Text()),
        sa.PrimaryKeyConstraint("digest", "model", name="readings_pk"),
    )
    op.create_table(
        "searches",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("holder", sa.Uuid()),
        sa.Column("error", sa.Text()),
        sa.Column("lasting", sa.Boolean(), nullable=False),
        sa.Column("count", sa.Integer(), nullable=False),
        sa.Column("agreeing", sa.Integer(), nullable=False),
        sa.Column("model", sa.LargeBinary()),
        sa.Column("best", JSONB()),
        sa.Column("top", JSONB(), nullable=False),
        sa.Column("faces", sa.LargeBinary(), nullable=False),
        sa.Column(
            "made_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False
        ),
        sa.PrimaryKeyConstraint("id", name="searches_pk"),
    )
    op.create_index("searches_holder_ix", "searches", ["holder"])
    op.create_table(
        "titles",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("asset_id", sa.Text()),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("series", sa.Text()),
        sa.Column("season", sa.Integer()),
        sa.Column("episode", sa.Integer()),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("error", sa.Text()),
        sa.Column("generation", sa.Integer(), nullable=False),
        sa.Column("probed", sa.Boolean(), nullable=False),
        sa.Column("version_id", sa.Uuid()),
        sa.Column("recipe", JSONB(), nullable=False),
        sa.Column("task_seconds", sa.Double(), nullable=False),
        sa.Column("sources", JSONB(), nullable=False),
        sa.Column("clues", JSONB(), nullable=False),
        sa.Column("lookups", JSONB(), nullable=False),
        sa.Column("questions", JSONB(), nullable=False),
        sa.Column("warnings", JSONB(), nullable=False),
        sa.Column("holder", sa.Uuid()),
        sa.Column("held_at", sa.DateTime(timezone=True)),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint("id", name="titles_pk"),
    )
    op.create_index("titles_holder_ix", "titles", ["holder"])
    op.create_index("titles_series_season_ix", "titles", ["series", "season"])
    op.create_index("titles_state_ix", "titles", ["state"])
    op.create_index("titles_version_id_ix", "titles", ["version_id"])
    op.create_table(
        "units",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("owner", sa.Uuid(), nullable=False),
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("arguments", JSONB(), nullable=False),
        sa.Column("needs", sa.ARRAY(sa.Uuid()), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("sent_to", sa.Text()),
        sa.Column("sent_at", sa.DateTime(timezone=True)),
        sa.Column("lease", sa.Uuid()),
        sa.Column(
            "touched_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("output", JSONB(), nullable=False),
        sa.Column("error", sa.Text()),
        sa.PrimaryKeyConstraint("id", name="units_pk"),
    )
    op.create_index("units_owner_ix", "units", ["owner"])
    op.create_table(
        "versions",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("title_id", sa.Uuid(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("probe", JSONB(), nullable=False),
        sa.Column("recipe", JSONB(), nullable=False),
        sa.Column("analysis", sa.Uuid(), nullable=False),
        sa.Column("frames", JSONB()),
        sa.Column("batches", JSONB()),
        sa.Column("sound", sa.Text()),
        sa.Column("clustered", sa.Boolean(), nullable=False),
        sa.Column("warnings", JSONB(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["title_id"], ["titles.id"], name="versions_title_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="versions_pk"),
        sa.UniqueConstraint("title_id", "fingerprint", name="versions_title_id_fingerprint_uq"),
    )
    op.create_table(
        "clusters",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("version_id", sa.Uuid(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("embedding", sa.LargeBinary(), nullable=False),
        sa.Column("quality", sa.Double(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("prominent", sa.Boolean(), nullable=False),
        sa.Column("headshot", sa.Uuid(), nullable=False),
        sa.Column("poor", sa.Boolean(), nullable=False),
        sa.Column("candidate", JSONB()),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("evidence", JSONB(), nullable=False),
        sa.Column("person_id", sa.Uuid()),
        sa.Column(
            "listed",
            sa.Boolean(),
            sa.Computed("prominent OR candidate IS NOT NULL", persisted=True),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name="clusters_person_id_fk", ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["version_id"], ["versions.id"], name="clusters_version_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="clusters_pk"),
    )
    op.create_index("clusters_person_id_ix", "clusters", ["person_id"])
    op.create_index("clusters_version_id_ix", "clusters", ["version_id"])
    op.create_table(
        "decisions",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("version_id", sa.Uuid(), nullable=False),
        sa.Column("time", sa.Double(), nullable=False),
        sa.Column("box", JSONB(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("person_id", sa.Uuid()),
        sa.Column("operator", sa.Text(), nullable=False),
        sa.Column(
            "made_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False
        ),
        sa.Column("undone_at", sa.DateTime(timezone=True)),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name="decisions_person_id_fk"),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name="decisions_version_id_fk"),
        sa.PrimaryKeyConstraint("id", name="decisions_pk"),
    )
    op.create_index("decisions_person_id_ix", "decisions", ["person_id"])
    op.create_index("decisions_version_id_ix", "decisions", ["version_id"])
    op.create_table(
        "shots",
        sa.Column("version_id", sa.Uuid(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("start", sa.Double(), nullable=False),
        sa.Column("end", sa.Double(), nullable=False),
        sa.Column("samples", JSONB(), nullable=False),
        sa.ForeignKeyConstraint(
            ["version_id"], ["versions.id"], name="shots_version_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("version_id", "number", name="shots_pk"),
    )
    op.create_table(
        "texts",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("version_id", sa.Uuid(), nullable=False),
        sa.Column("start", sa.Double(), nullable=False),
        sa.Column("end", sa.Double(), nullable=False),
        sa.Column("box", JSONB(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("confidence", sa.Double(), nullable=False),
        sa.Column("picture", JSONB(), nullable=False),
        sa.ForeignKeyConstraint(
            ["version_id"], ["versions.id"], name="texts_version_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="texts_pk"),
    )
    op.create_index("texts_version_id_ix", "texts", ["version_id"])
    op.create_table(
        "words",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("version_id", sa.Uuid(), nullable=False),
        sa.Column("start", sa.Double(), nullable=False),
        sa.Column("end", sa.Double(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("words", JSONB(), nullable=False),
        sa.ForeignKeyConstraint(
            ["version_id"], ["versions.id"], name="words_version_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="words_pk"),
    )
    op.create_index("words_version_id_ix", "words", ["version_id"])
    op.create_table(
        "tracks",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("version_id", sa.Uuid(), nullable=False),
        sa.Column("shot", sa.Integer(), nullable=False),
        sa.Column("start", sa.Double(), nullable=False),
        sa.Column("end", sa.Double(), nullable=False),
        sa.Column("boxes", sa.LargeBinary(), nullable=False),
        sa.Column("portrait", JSONB(), nullable=False),
        sa.Column("picture", JSONB(), nullable=False),
        sa.Column("from_source", sa.Boolean(), nullable=False),
        sa.Column("cluster_id", sa.Uuid()),
        sa.Column("confidence", sa.Double()),
        sa.ForeignKeyConstraint(
            ["cluster_id"], ["clusters.id"], name="tracks_cluster_id_fk", ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["version_id", "shot"],
            ["shots.version_id", "shots.number"],
            name="tracks_version_id_shot_fk",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name="tracks_pk"),
    )
    op.create_index("tracks_cluster_id_ix", "tracks", ["cluster_id"])
    op.create_index("tracks_version_id_shot_ix", "tracks", ["version_id", "shot"])
    op.create_table(
        "assignments",
        sa.Column("track_id", sa.Uuid(), nullable=False),
        sa.Column("person_id", sa.Uuid(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("evidence", JSONB(), nullable=False),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name="assignments_person_id_fk", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["track_id"], ["tracks.id"], name="assignments_track_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("track_id", name="assignments_pk"),
    )
    op.create_index("assignments_person_id_ix", "assignments", ["person_id"])
    op.create_index("assignments_status_ix", "assignments", ["status"])
    op.create_table(
        "faces",
        sa.Column("track_id", sa.Uuid(), nullable=False),
        sa.Column("time", sa.Double(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("look", JSONB(), nullable=False),
        sa.Column("embedding", sa.LargeBinary(), nullable=False),
        sa.Column("quality", sa.Double(), nullable=False),
        sa.Column("outfit", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["track_id"], ["tracks.id"], name="faces_track_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("track_id", "time", name="faces_pk"),
    )
    op.create_table(
        "turns",
        sa.Column("track_id", sa.Uuid(), nullable=False),
        sa.Column("start", sa.Double(), nullable=False),
        sa.Column("end", sa.Double(), nullable=False),
        sa.Column("speaking", JSONB(), nullable=False),
        sa.Column("voice", sa.LargeBinary()),
        sa.ForeignKeyConstraint(
            ["track_id"], ["tracks.id"], name="turns_track_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("track_id", "start", "end", name="turns_pk"),
    )
    op.create_foreign_key(
        "titles_version_id_fk", "titles", "versions", ["version_id"], ["id"], ondelete="SET NULL"
    )
