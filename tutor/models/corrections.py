"""Putting grades right: overrides, regrades, queries, marks given by hand, and the log of them all."""

from datetime import datetime
from enum import StrEnum
from fractions import Fraction
from typing import Any

import sqlalchemy as sa
from sqlalchemy.orm import Mapped, mapped_column, relationship

from tutor.models.base import Base, one_of
from tutor.models.courses import Course, Membership
from tutor.models.quizzes import Quiz
from tutor.models.sittings import Sitting


def _member_of_staff() -> Mapped[int | None]:
    return mapped_column(sa.ForeignKey("memberships.id", ondelete="SET NULL"), index=True)


class QuizOverride(Base):
    """A mark for a whole quiz that stands in place of any sitting's. Its reason is in the log."""

    __tablename__ = "quiz_overrides"

    quiz_id: Mapped[int] = mapped_column(sa.ForeignKey("quizzes.id", ondelete="CASCADE"), primary_key=True)
    membership_id: Mapped[int] = mapped_column(
        sa.ForeignKey("memberships.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    share: Mapped[Fraction | None]  # of the quiz's points; none: excused


class Stage(StrEnum):
    DRAFT = "draft"
    PROPOSED = "proposed"
    DECLINED = "declined"
    APPLIED = "applied"
    UNDONE = "undone"


class Regrade(Base):
    """While it stays applied, every sitting that begins gets its change too."""

    __tablename__ = "regrades"

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(sa.ForeignKey("courses.id", ondelete="CASCADE"), index=True)
    quiz_id: Mapped[int | None] = mapped_column(sa.ForeignKey("quizzes.id", ondelete="CASCADE"))  # none: all
    question: Mapped[str | None]  # none: all
    change: Mapped[dict[str, Any]]
    summary: Mapped[str]  # of the change, for staff: it may give a key away
    reason: Mapped[str]  # for students
    may_lower: Mapped[bool] = mapped_column(default=False)
    stage: Mapped[Stage] = mapped_column(one_of(Stage), default=Stage.DRAFT)
    author_id: Mapped[int | None] = _member_of_staff()
    created_at: Mapped[datetime]
    decider_id: Mapped[int | None] = _member_of_staff()  # who last applied, declined or undid it
    decided_at: Mapped[datetime | None]

    # Each stage takes one pass through the sittings, in order of id: to preview, to apply or to undo.
    passes: Mapped[int] = mapped_column(default=0)
    began_at: Mapped[datetime]
    reached: Mapped[int | None]  # the last sitting that this pass has dealt with; none once it is over
    problem: Mapped[str] = mapped_column(default="")  # why the preview found that it cannot be applied
    warning: Mapped[str] = mapped_column(default="")

    course: Mapped[Course] = relationship()
    quiz: Mapped[Quiz | None] = relationship()
    author: Mapped[Membership | None] = relationship(foreign_keys=author_id)
    decider: Mapped[Membership | None] = relationship(foreign_keys=decider_id)

    @property
    def is_busy(self) -> bool:
        return self.reached is not None


class Forecast(Base):
    """What a regrade would make of one sitting's score. A sitting that it leaves alone has none."""

    __tablename__ = "forecasts"

    regrade_id: Mapped[int] = mapped_column(
        sa.ForeignKey("regrades.id", ondelete="CASCADE"), primary_key=True
    )
    sitting_id: Mapped[int] = mapped_column(
        sa.ForeignKey("sittings.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    before: Mapped[Fraction]
    after: Mapped[Fraction]
    if_lowering: Mapped[Fraction]

    sitting: Mapped[Sitting] = relationship()


class Cause(StrEnum):
    OVERRIDE = "override"
    EXCUSE = "excuse"
    RESTORE = "restore"  # an override or an excuse was taken off
    MARK = "mark"
    REGRADE = "regrade"
    UNDO = "undo"


class ScoreChange(Base):
    """The log of what staff did to a score: of one question, or else of a sitting, or else of the quiz."""

    __tablename__ = "score_changes"
    __table_args__ = (sa.Index(None, "membership_id", "quiz_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    quiz_id: Mapped[int] = mapped_column(sa.ForeignKey("quizzes.id", ondelete="CASCADE"), index=True)
    membership_id: Mapped[int] = mapped_column(sa.ForeignKey("memberships.id", ondelete="CASCADE"))
    sitting_id: Mapped[int | None] = mapped_column(
        sa.ForeignKey("sittings.id", ondelete="CASCADE"), index=True
    )
    position: Mapped[int | None]  # of the question in that sitting
    cause: Mapped[Cause] = mapped_column(one_of(Cause))
    # In points. None: there was no mark, or is none.
    before: Mapped[Fraction | None]
    after: Mapped[Fraction | None]
    out_of: Mapped[Fraction]
    reason: Mapped[str]
    regrade_id: Mapped[int | None] = mapped_column(
        sa.ForeignKey("regrades.id", ondelete="SET NULL"), index=True
    )
    by_id: Mapped[int | None] = _member_of_staff()
    at: Mapped[datetime]
    is_seen: Mapped[bool] = mapped_column(default=False)  # by the student

    quiz: Mapped[Quiz] = relationship()
    membership: Mapped[Membership] = relationship(foreign_keys=membership_id)
    sitting: Mapped[Sitting | None] = relationship()
    by: Mapped[Membership | None] = relationship(foreign_keys=by_id)


class MarkQuery(Base):
    """A student's question about the mark for one question, and the reply."""

    __tablename__ = "mark_queries"

    id: Mapped[int] = mapped_column(primary_key=True)
    sitting_id: Mapped[int] = mapped_column(sa.ForeignKey("sittings.id", ondelete="CASCADE"), index=True)
    position: Mapped[int]
    text: Mapped[str]
    asked_at: Mapped[datetime]
    reply: Mapped[str] = mapped_column(default="")
    replier_id: Mapped[int | None] = _member_of_staff()
    replied_at: Mapped[datetime | None]
    is_seen: Mapped[bool] = mapped_column(default=False)  # the reply, by the student

    sitting: Mapped[Sitting] = relationship()
    replier: Mapped[Membership | None] = relationship()


class HandMark(Base):
    """What a marker ticked and wrote, beside the grade that it came to."""

    __tablename__ = "hand_marks"

    grade_id: Mapped[int] = mapped_column(sa.ForeignKey("grades.id", ondelete="CASCADE"), primary_key=True)
    met: Mapped[list[str]] = mapped_column(sa.JSON)  # the names of the rubric's criteria
    comment: Mapped[str]


class SavedComment(Base):
    """A comment that the course's markers can use again on one question."""

    __tablename__ = "saved_comments"
    __table_args__ = (sa.Index(None, "course_id", "question"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(sa.ForeignKey("courses.id", ondelete="CASCADE"))
    question: Mapped[str]
    text: Mapped[str]
