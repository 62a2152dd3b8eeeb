"""A quiz as it was taken elsewhere: on paper, or as a file for an LMS."""

from datetime import datetime
from typing import Any

import sqlalchemy as sa
from sqlalchemy.orm import Mapped, mapped_column, relationship

from tutor.models.base import Base, now
from tutor.models.quizzes import Quiz


class Handout(Base):
    """It keeps its own copy of all that it says, so that its versions and keys match on any later day."""

    __tablename__ = "handouts"
    __table_args__ = {"sqlite_autoincrement": True}  # so that an old link never opens another set's keys

    id: Mapped[int] = mapped_column(primary_key=True)
    quiz_id: Mapped[int] = mapped_column(sa.ForeignKey("quizzes.id", ondelete="CASCADE"), index=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
    format: Mapped[str]
    versions: Mapped[int]
    essays: Mapped[bool]
    title: Mapped[str]
    instructions: Mapped[str]
    style: Mapped[str]
    accept: Mapped[str]
    questions: Mapped[list[dict[str, Any]]] = mapped_column(sa.JSON)  # each with its scenario and points
    written: Mapped[int] = mapped_column(default=0)  # pieces so far
    size: Mapped[int] = mapped_column(default=0)
    error: Mapped[str | None]
    # Set at the end.
    code: Mapped[str | None]
    findings: Mapped[list[dict[str, Any]]] = mapped_column(sa.JSON, default=list)

    quiz: Mapped[Quiz] = relationship()

    @property
    def total(self) -> int:
        return len(self.questions) * self.versions


class HandoutPiece(Base):
    """One variant, as its format wrote it."""

    __tablename__ = "handout_pieces"

    handout_id: Mapped[int] = mapped_column(
        sa.ForeignKey("handouts.id", ondelete="CASCADE"), primary_key=True
    )
    place: Mapped[int] = mapped_column(primary_key=True)
    fingerprint: Mapped[str]
    content: Mapped[dict[str, Any]]
