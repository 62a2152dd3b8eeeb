"""Add tallies and session times"""

import sqlalchemy as sa
from alembic import op

revision = "9c1d4e7a52f0"
down_revision = "733e2d2491e7"


def upgrade() -> None:
    op.drop_table("password_tries")
    op.create_table(
        "tallies",
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("count", sa.Integer(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_tallies")),
    )
    op.execute("DELETE FROM browser_sessions")
    with op.batch_alter_table("browser_sessions") as batch_op:
        batch_op.add_column(sa.Column("device", sa.String(), nullable=False))
        batch_op.add_column(sa.Column("began_at", sa.DateTime(), nullable=False))
        batch_op.add_column(sa.Column("seen_at", sa.DateTime(), nullable=False))
    op.create_index(op.f("ix_grades_marker_id"), "grades", ["marker_id"])
