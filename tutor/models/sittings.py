"""One student's go at a quiz: its questions, the answers saved so far and its score."""

from datetime import datetime
from enum import StrEnum
from fractions import Fraction
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.orm import Mapped, mapped_column, relationship

from tutor.models.base import Base, one_of
from tutor.models.courses import Membership
from tutor.models.quizzes import Quiz
from tutor.models.work import Problem


class Sitting(Base):
    """It keeps the questions, points and terms with which it began, however its quiz is edited."""

    __tablename__ = "sittings"
    __table_args__ = (
        sa.UniqueConstraint("membership_id", "quiz_id", "number"),
        sa.Index(None, "quiz_id", "ended_at"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    quiz_id: Mapped[int] = mapped_column(sa.ForeignKey("quizzes.id", ondelete="CASCADE"))
    membership_id: Mapped[int] = mapped_column(sa.ForeignKey("memberships.id", ondelete="CASCADE"))
    number: Mapped[int]  # from 1
    is_preview: Mapped[bool]  # by staff; it is deleted afterwards, and no report may count it

    checks: Mapped[bool]  # each answer is marked when it is checked, rather than all at the end
    tries: Mapped[int | None]
    hint_cost: Mapped[Fraction | None]

    # Worked out from the quiz's timetable, and again whenever that changes.
    due_at: Mapped[datetime | None]
    ends_at: Mapped[datetime | None]
    late_credit: Mapped[Fraction]
    time_factor: Mapped[Fraction]

    started_at: Mapped[datetime]
    worked_at: Mapped[datetime]
    changes: Mapped[int] = mapped_column(default=0)  # counts saves, checks and hints
    ended_at: Mapped[datetime | None]
    timed_out: Mapped[bool] = mapped_column(default=False)  # rather than handed in
    reopened_until: Mapped[datetime | None]
    solutions_seen_at: Mapped[datetime | None]

    # Only quizzes/scoring.py writes these. Show them to a student only once release.py allows.
    score: Mapped[Fraction] = mapped_column(default=Fraction(0))
    is_late: Mapped[bool] = mapped_column(default=False)
    undecided: Mapped[int] = mapped_column(default=0)  # parts that wait for a person to mark them
    points: Mapped[Fraction]

    quiz: Mapped[Quiz] = relationship()
    membership: Mapped[Membership] = relationship()
    questions: Mapped[list[SittingQuestion]] = relationship(
        order_by="SittingQuestion.position", passive_deletes="all"
    )

    @property
    def is_open(self) -> bool:
        return self.ended_at is None

    @property
    def share(self) -> Fraction:
        return self.score / self.points if self.points else Fraction(0)


class Void(StrEnum):
    """How a question that was voided is scored."""

    FULL_MARKS = "full-marks"
    LEFT_OUT = "left-out"
    BETTER_OF = "better-of"  # left out, unless it raises the student's mark


class SittingQuestion(Base):
    """A problem in its place in a sitting."""

    __tablename__ = "sitting_questions"

    problem_id: Mapped[int] = mapped_column(
        sa.ForeignKey("problems.id", ondelete="CASCADE"), primary_key=True
    )
    sitting_id: Mapped[int] = mapped_column(sa.ForeignKey("sittings.id", ondelete="CASCADE"), index=True)
    item_id: Mapped[int] = mapped_column(sa.ForeignKey("quiz_items.id", ondelete="CASCADE"), index=True)
    hand: Mapped[int | None]  # of the item's pool; a preview has none
    position: Mapped[int]  # from 1
    points: Mapped[Fraction]
    score: Mapped[Fraction] = mapped_column(default=Fraction(0))
    waiting: Mapped[list[str]] = mapped_column(sa.JSON, default=list, server_default="[]")  # unmarked parts

    # Only tutor/corrections writes these. An override or an excuse outranks a void.
    override: Mapped[Fraction | None]  # in points
    is_excused: Mapped[bool] = mapped_column(default=False, server_default=sa.false())
    void: Mapped[Void | None] = mapped_column(one_of(Void))
    # The variant as it was drawn, once the problem has moved to a copy with a mended key.
    drawn_variant_id: Mapped[UUID | None] = mapped_column(sa.ForeignKey("variants.id"), index=True)

    problem: Mapped[Problem] = relationship(lazy="joined", innerjoin=True)

    @property
    def variant_as_drawn(self) -> UUID:
        """It stays the same through any regrade, so addresses and stored files go by it."""
        return self.drawn_variant_id or self.problem.variant_id


class SavedAnswer(Base):
    """What is in one part's box, marked or not."""

    __tablename__ = "saved_answers"

    problem_id: Mapped[int] = mapped_column(
        sa.ForeignKey("problems.id", ondelete="CASCADE"), primary_key=True
    )
    part: Mapped[str] = mapped_column(primary_key=True)
    response: Mapped[str]
    # When it was typed, in milliseconds, as the page reckoned the server's clock. It only orders saves.
    stamp: Mapped[int] = mapped_column(sa.BigInteger)
    saved_at: Mapped[datetime]  # when the server got it, which decides whether it was late
