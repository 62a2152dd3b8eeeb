"""Add handouts"""

import sqlalchemy as sa
from alembic import op

revision = "5e8a17c4b903"
down_revision = "7b4f5c6248c4"


def upgrade() -> None:
    op.create_table(
        "handouts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("quiz_id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("format", sa.String(), nullable=False),
        sa.Column("versions", sa.Integer(), nullable=False),
        sa.Column("essays", sa.Boolean(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("instructions", sa.String(), nullable=False),
        sa.Column("style", sa.String(), nullable=False),
        sa.Column("accept", sa.String(), nullable=False),
        sa.Column("questions", sa.JSON(), nullable=False),
        sa.Column("written", sa.Integer(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("error", sa.String(), nullable=True),
        sa.Column("code", sa.String(), nullable=True),
        sa.Column("findings", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["quiz_id"], ["quizzes.id"], name=op.f("fk_handouts_quiz_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_handouts")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_handouts_quiz_id"), "handouts", ["quiz_id"])
    op.create_table(
        "handout_pieces",
        sa.Column("handout_id", sa.Integer(), nullable=False),
        sa.Column("place", sa.Integer(), nullable=False),
        sa.Column("fingerprint", sa.String(), nullable=False),
        sa.Column("content", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["handout_id"], ["handouts.id"], name=op.f("fk_handout_pieces_handout_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("handout_id", "place", name=op.f("pk_handout_pieces")),
    )
