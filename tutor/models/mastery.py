"""The tutor's records. Learners and standing changes can be rebuilt from attempts; the rest cannot."""

from datetime import datetime
from typing import Any

import sqlalchemy as sa
from sqlalchemy.orm import Mapped, mapped_column, relationship

from tutor.models.base import Base


class ModelFit(Base):
    """Weights fitted to this site's attempts. Never changed once written, since problems name their fit."""

    __tablename__ = "model_fits"

    # Counts from 1. Workers that ask for a fit at the same time choose the same number, so get one.
    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    through_problem: Mapped[int]  # the id that problems had reached
    weights: Mapped[dict[str, Any] | None] = mapped_column(sa.JSON(none_as_null=True))  # none until it ends
    started_at: Mapped[datetime]


class StudySession(Base):
    """A run of practice problems with an end and a summary, or one placement check."""

    __tablename__ = "study_sessions"
    __table_args__ = (sa.Index(None, "user_id", "is_placement", "last_at"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(sa.ForeignKey("users.id", ondelete="CASCADE"))
    is_placement: Mapped[bool]
    answered: Mapped[int]
    ended: Mapped[bool]
    last_at: Mapped[datetime]


class TutoredProblem(Base):
    """A problem that counts towards mastery, with what the tutor believed when it was set.

    Its answers are always read in that light, so a later fit or an edited question changes no past step.
    """

    __tablename__ = "tutored_problems"

    problem_id: Mapped[int] = mapped_column(
        sa.ForeignKey("problems.id", ondelete="CASCADE"), primary_key=True
    )
    fit_id: Mapped[int | None] = mapped_column(sa.ForeignKey("model_fits.id"))  # none: the day-one weights
    question: Mapped[dict[str, Any]]  # its skill, difficulty, targets and the odds of a guess
    parts: Mapped[int]
    vouches_for: Mapped[list[str]] = mapped_column(sa.JSON)
    why: Mapped[str]
    about: Mapped[str | None]
    counted: Mapped[int] = mapped_column(
        default=0
    )  # how many pieces of its evidence the learner has taken in
    # Set by the first try.
    session_id: Mapped[int | None] = mapped_column(
        sa.ForeignKey("study_sessions.id", ondelete="SET NULL"), index=True
    )
    position: Mapped[int | None]

    session: Mapped[StudySession | None] = relationship()


class StoredLearner(Base):
    """The running value of all that the tutor remembers of one student."""

    __tablename__ = "learners"

    user_id: Mapped[int] = mapped_column(sa.ForeignKey("users.id", ondelete="CASCADE"), primary_key=True)
    state: Mapped[dict[str, Any]]
    last_at: Mapped[datetime | None]  # of the latest evidence in it


class StandingChange(Base):
    """What one problem did to one skill."""

    __tablename__ = "standing_changes"

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(sa.ForeignKey("users.id", ondelete="CASCADE"), index=True)
    problem_id: Mapped[int] = mapped_column(sa.ForeignKey("problems.id", ondelete="CASCADE"), index=True)
    skill: Mapped[str]
    level_before: Mapped[str]
    level: Mapped[str]
    progress_before: Mapped[float] = mapped_column(sa.Double)
    progress: Mapped[float] = mapped_column(sa.Double)
    at: Mapped[datetime]


class Milestone(Base):
    """A student's best progress in a skill so far. Rows are only ever added, so a grade may rest on them."""

    __tablename__ = "milestones"
    __table_args__ = (sa.Index(None, "user_id", "skill"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(sa.ForeignKey("users.id", ondelete="CASCADE"))
    skill: Mapped[str]
    progress: Mapped[float] = mapped_column(sa.Double)  # 1 is mastered
    at: Mapped[datetime]
