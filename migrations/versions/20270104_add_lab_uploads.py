"""Add lab uploads"""

import sqlalchemy as sa
from alembic import op

revision = "7c41e0b95d2a"
down_revision = "dfa6915ad0a0"


def upgrade() -> None:
    op.create_table(
        "lab_uploads",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id"], ["users.id"], name=op.f("fk_lab_uploads_user_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lab_uploads")),
    )
    op.create_index(op.f("ix_lab_uploads_created_at"), "lab_uploads", ["created_at"])
    op.create_index(op.f("ix_lab_uploads_user_id"), "lab_uploads", ["user_id"])
