"""Format 1: datasets with their values, labels and stars, and saved searches."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None

BYTES = sa.LargeBinary(2**24 - 1)
TEXT = sa.Text().with_variant(sa.Text(2**24), "mysql")


def create(name: str, *columns: sa.Column[Any]) -> None:
    op.create_table(
        name, *columns, mysql_engine="InnoDB", mysql_charset="utf8mb4", mysql_collate="utf8mb4_bin"
    )


def key(name: str, kind: Any, *references: sa.ForeignKey) -> sa.Column[Any]:
    return sa.Column(name, kind, *references, primary_key=True, autoincrement=False)


def matrix_key() -> sa.Column[Any]:
    return key("matrix", sa.BigInteger, sa.ForeignKey("kaosgui_matrices.id"))


def required(**kinds: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in kinds.items()]


def upgrade() -> None:
    create("kaosgui_state", key("id", sa.Integer), *required(retired_revision=sa.Integer))
    op.execute("INSERT INTO kaosgui_state (id, retired_revision) VALUES (1, 0)")
    create(
        "kaosgui_matrices",
        key("id", sa.BigInteger),
        *required(features=sa.Integer, samples=sa.Integer, features_per_block=sa.Integer),
        *required(softening=sa.Double, has_infinities=sa.Boolean, discarded=sa.Boolean),
        *required(checksum=sa.BigInteger, library_sizes=BYTES),
    )
    create(
        "kaosgui_blocks",
        matrix_key(),
        key("number", sa.Integer),
        *required(checksum=sa.BigInteger, data=BYTES),
    )
    create(
        "kaosgui_labels",
        matrix_key(),
        key("kind", sa.String(32)),
        key("place", sa.Integer),
        key("start", sa.Integer),
        *required(name=TEXT, checksum=sa.BigInteger, labels=TEXT),
    )
    create(
        "kaosgui_datasets",
        matrix_key(),
        sa.Column("name", sa.String(190), nullable=False, unique=True),
        *required(revision=sa.Integer, synthetic=sa.Boolean, transform=sa.String(32)),
        *required(group_by=TEXT, excluded=TEXT, report=TEXT),
    )
    create(
        "kaosgui_stars",
        matrix_key(),
        key("feature", sa.Integer),
        key("sample", sa.Integer),
        key("direction", sa.String(32)),
        *required(note=TEXT, criteria=TEXT),
    )
    create("kaosgui_searches", key("name", sa.String(190)), *required(criteria=TEXT))
