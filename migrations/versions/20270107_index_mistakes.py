"""Index mistakes."""

import sqlalchemy as sa
from alembic import op

revision = "4ef6ac85d6ea"
down_revision = "55e46fc809b6"


def upgrade() -> None:
    op.create_index("ix_attempts_problem_id_created_at", "attempts", ["problem_id", "created_at"])
    diagnosed = sa.text("diagnosis IS NOT NULL")
    op.create_index(
        "ix_grades_attempt_id_diagnosis",
        "grades",
        ["attempt_id", "diagnosis"],
        sqlite_where=diagnosed,
        postgresql_where=diagnosed,
    )
