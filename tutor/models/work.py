"""Students' work: a variant, one person's problem on it, their attempts at its parts, and the grades."""

from datetime import datetime
from enum import StrEnum
from fractions import Fraction
from typing import Any
from uuid import UUID, uuid4

import sqlalchemy as sa
from sqlalchemy.orm import Mapped, mapped_column, relationship

from tutor.models.base import Base, now

_DIAGNOSED = sa.text("diagnosis IS NOT NULL")


class StoredVariant(Base):
    """Self-contained and never changed, so that people can share one and processes can cache it."""

    __tablename__ = "variants"

    # Random, so that an id cached by a worker or a browser can never come to mean another variant.
    id: Mapped[UUID] = mapped_column(primary_key=True, default=uuid4)
    question: Mapped[str] = mapped_column(index=True)
    revision: Mapped[str]
    skill: Mapped[str]
    title: Mapped[str]
    scenario: Mapped[str | None]
    content: Mapped[dict[str, Any]] = mapped_column(deferred=True)
    created_at: Mapped[datetime] = mapped_column(default=now)


class Status(StrEnum):
    NEW = "new"
    TRIED = "tried"  # answered, but not yet right in every part
    UNAIDED = "unaided"  # every part right at the first try, with no hint
    SOLVED = "solved"  # every part right, after a hint or another try
    SHOWN = "shown"  # the solution was opened first


class Problem(Base):
    """One person working on one variant."""

    __tablename__ = "problems"
    __table_args__ = (sa.Index(None, "user_id", "drill", "id"), sa.Index(None, "user_id", "worked_at"))

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(sa.ForeignKey("users.id", ondelete="CASCADE"))
    variant_id: Mapped[UUID] = mapped_column(sa.ForeignKey("variants.id"), index=True)
    # The drill that set it: a skill's id, or "mixed". The practice pages show no problem that has none.
    drill: Mapped[str | None]
    status: Mapped[Status] = mapped_column(
        sa.Enum(Status, native_enum=False, length=16, values_callable=lambda kind: [s.value for s in kind]),
        default=Status.NEW,
    )
    draft: Mapped[dict[str, str]] = mapped_column(default=dict)  # what is in the boxes, marked or not
    hints_used: Mapped[int] = mapped_column(default=0)
    solution_opened_at: Mapped[datetime | None]
    created_at: Mapped[datetime] = mapped_column(default=now)
    worked_at: Mapped[datetime] = mapped_column(default=now)

    stored_variant: Mapped[StoredVariant] = relationship()

    @property
    def is_finished(self) -> bool:
        return self.status not in (Status.NEW, Status.TRIED)


class Attempt(Base):
    """A response to one part, as it was typed. The parts of one submission share its token."""

    __tablename__ = "attempts"
    __table_args__ = (
        sa.UniqueConstraint("problem_id", "token", "step", "part"),
        sa.Index(None, "problem_id", "created_at"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    problem_id: Mapped[int] = mapped_column(sa.ForeignKey("problems.id", ondelete="CASCADE"))
    step: Mapped[int]  # 0 for the question itself; its steps count from 1
    part: Mapped[str]
    response: Mapped[str]
    token: Mapped[str]
    hints_used: Mapped[int]  # by the time of this attempt
    created_at: Mapped[datetime] = mapped_column(default=now)

    grades: Mapped[list[Grade]] = relationship(order_by="Grade.id", passive_deletes="all")

    @property
    def grade(self) -> Grade:
        """The grade that stands."""
        return self.grades[-1]


class Grade(Base):
    """Rows are only ever added. The latest for an attempt stands, and the others stay on record."""

    __tablename__ = "grades"
    # With the index on attempts, a class's mistakes are counted without reading a row of either table.
    __table_args__ = (
        sa.Index(None, "attempt_id", "diagnosis", sqlite_where=_DIAGNOSED, postgresql_where=_DIAGNOSED),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    attempt_id: Mapped[int] = mapped_column(sa.ForeignKey("attempts.id", ondelete="CASCADE"), index=True)
    revision: Mapped[str]  # of the key that it was marked against
    verdict: Mapped[str]
    score: Mapped[Fraction | None]  # from 0 to 1; none while undecided
    matched: Mapped[str | None]
    diagnosis: Mapped[str | None]
    message: Mapped[str]  # the checker's sentence
    feedback: Mapped[str]  # the Markdown that the student was shown
    # Who gave it; nobody, when the checker did.
    marker_id: Mapped[int | None] = mapped_column(sa.ForeignKey("users.id", ondelete="SET NULL"), index=True)
    reason: Mapped[str]
    regrade_id: Mapped[int | None] = mapped_column(sa.ForeignKey("regrades.id", ondelete="SET NULL"))
    created_at: Mapped[datetime] = mapped_column(default=now)
