"""Add corrections."""

import sqlalchemy as sa
from alembic import op

revision = "d22aec3c97ba"
down_revision = "28bc86d2ddb0"


def upgrade() -> None:
    op.create_table(
        "saved_comments",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("question", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["courses.id"], name=op.f("fk_saved_comments_course_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_saved_comments")),
    )
    with op.batch_alter_table("saved_comments", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_saved_comments_course_id_question"), ["course_id", "question"], unique=False
        )

    op.create_table(
        "quiz_overrides",
        sa.Column("quiz_id", sa.Integer(), nullable=False),
        sa.Column("membership_id", sa.Integer(), nullable=False),
        sa.Column("share", sa.String(), nullable=True),
        sa.ForeignKeyConstraint(
            ["membership_id"],
            ["memberships.id"],
            name=op.f("fk_quiz_overrides_membership_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["quiz_id"], ["quizzes.id"], name=op.f("fk_quiz_overrides_quiz_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("quiz_id", "membership_id", name=op.f("pk_quiz_overrides")),
    )
    with op.batch_alter_table("quiz_overrides", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_quiz_overrides_membership_id"), ["membership_id"], unique=False)

    op.create_table(
        "regrades",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("quiz_id", sa.Integer(), nullable=True),
        sa.Column("question", sa.String(), nullable=True),
        sa.Column("change", sa.JSON(), nullable=False),
        sa.Column("summary", sa.String(), nullable=False),
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("may_lower", sa.Boolean(), nullable=False),
        sa.Column(
            "stage",
            sa.Enum(
                "draft",
                "proposed",
                "declined",
                "applied",
                "undone",
                name="stage",
                native_enum=False,
                length=16,
            ),
            nullable=False,
        ),
        sa.Column("author_id", sa.Integer(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("decider_id", sa.Integer(), nullable=True),
        sa.Column("decided_at", sa.DateTime(), nullable=True),
        sa.Column("passes", sa.Integer(), nullable=False),
        sa.Column("began_at", sa.DateTime(), nullable=False),
        sa.Column("reached", sa.Integer(), nullable=True),
        sa.Column("problem", sa.String(), nullable=False),
        sa.Column("warning", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["author_id"], ["memberships.id"], name=op.f("fk_regrades_author_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["course_id"], ["courses.id"], name=op.f("fk_regrades_course_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["decider_id"], ["memberships.id"], name=op.f("fk_regrades_decider_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["quiz_id"], ["quizzes.id"], name=op.f("fk_regrades_quiz_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_regrades")),
    )
    with op.batch_alter_table("regrades", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_regrades_author_id"), ["author_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_regrades_course_id"), ["course_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_regrades_decider_id"), ["decider_id"], unique=False)

    op.create_table(
        "forecasts",
        sa.Column("regrade_id", sa.Integer(), nullable=False),
        sa.Column("sitting_id", sa.Integer(), nullable=False),
        sa.Column("before", sa.String(), nullable=False),
        sa.Column("after", sa.String(), nullable=False),
        sa.Column("if_lowering", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["regrade_id"], ["regrades.id"], name=op.f("fk_forecasts_regrade_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["sitting_id"], ["sittings.id"], name=op.f("fk_forecasts_sitting_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("regrade_id", "sitting_id", name=op.f("pk_forecasts")),
    )
    with op.batch_alter_table("forecasts", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_forecasts_sitting_id"), ["sitting_id"], unique=False)

    op.create_table(
        "mark_queries",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("sitting_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("asked_at", sa.DateTime(), nullable=False),
        sa.Column("reply", sa.String(), nullable=False),
        sa.Column("replier_id", sa.Integer(), nullable=True),
        sa.Column("replied_at", sa.DateTime(), nullable=True),
        sa.Column("is_seen", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["replier_id"], ["memberships.id"], name=op.f("fk_mark_queries_replier_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["sitting_id"], ["sittings.id"], name=op.f("fk_mark_queries_sitting_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_mark_queries")),
    )
    with op.batch_alter_table("mark_queries", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_mark_queries_replier_id"), ["replier_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_mark_queries_sitting_id"), ["sitting_id"], unique=False)

    op.create_table(
        "score_changes",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("quiz_id", sa.Integer(), nullable=False),
        sa.Column("membership_id", sa.Integer(), nullable=False),
        sa.Column("sitting_id", sa.Integer(), nullable=True),
        sa.Column("position", sa.Integer(), nullable=True),
        sa.Column(
            "cause",
            sa.Enum(
                "override",
                "excuse",
                "restore",
                "mark",
                "regrade",
                "undo",
                name="cause",
                native_enum=False,
                length=16,
            ),
            nullable=False,
        ),
        sa.Column("before", sa.String(), nullable=True),
        sa.Column("after", sa.String(), nullable=True),
        sa.Column("out_of", sa.String(), nullable=False),
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("regrade_id", sa.Integer(), nullable=True),
        sa.Column("by_id", sa.Integer(), nullable=True),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("is_seen", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["by_id"], ["memberships.id"], name=op.f("fk_score_changes_by_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["membership_id"],
            ["memberships.id"],
            name=op.f("fk_score_changes_membership_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["quiz_id"], ["quizzes.id"], name=op.f("fk_score_changes_quiz_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["regrade_id"], ["regrades.id"], name=op.f("fk_score_changes_regrade_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["sitting_id"], ["sittings.id"], name=op.f("fk_score_changes_sitting_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_score_changes")),
    )
    with op.batch_alter_table("score_changes", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_score_changes_by_id"), ["by_id"], unique=False)
        batch_op.create_index(
            batch_op.f("ix_score_changes_membership_id_quiz_id"), ["membership_id", "quiz_id"], unique=False
        )
        batch_op.create_index(batch_op.f("ix_score_changes_quiz_id"), ["quiz_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_score_changes_regrade_id"), ["regrade_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_score_changes_sitting_id"), ["sitting_id"], unique=False)

    op.create_table(
        "hand_marks",
        sa.Column("grade_id", sa.Integer(), nullable=False),
        sa.Column("met", sa.JSON(), nullable=False),
        sa.Column("comment", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["grade_id"], ["grades.id"], name=op.f("fk_hand_marks_grade_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("grade_id", name=op.f("pk_hand_marks")),
    )
    with op.batch_alter_table("grades", schema=None) as batch_op:
        batch_op.add_column(sa.Column("regrade_id", sa.Integer(), nullable=True))
        batch_op.create_foreign_key(
            batch_op.f("fk_grades_regrade_id"), "regrades", ["regrade_id"], ["id"], ondelete="SET NULL"
        )

    with op.batch_alter_table("sitting_questions", schema=None) as batch_op:
        batch_op.add_column(sa.Column("waiting", sa.JSON(), server_default="[]", nullable=False))
        batch_op.add_column(sa.Column("override", sa.String(), nullable=True))
        batch_op.add_column(sa.Column("is_excused", sa.Boolean(), server_default=sa.false(), nullable=False))
        batch_op.add_column(
            sa.Column(
                "void",
                sa.Enum("full-marks", "left-out", "better-of", name="void", native_enum=False, length=16),
                nullable=True,
            )
        )
        batch_op.add_column(sa.Column("drawn_variant_id", sa.Uuid(), nullable=True))
        batch_op.create_index(
            batch_op.f("ix_sitting_questions_drawn_variant_id"), ["drawn_variant_id"], unique=False
        )
        batch_op.create_foreign_key(
            batch_op.f("fk_sitting_questions_drawn_variant_id"), "variants", ["drawn_variant_id"], ["id"]
        )
