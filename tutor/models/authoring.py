"""A course's own questions and scenarios, as files whose every revision is kept."""

from datetime import datetime
from enum import StrEnum
from typing import Any
from uuid import UUID, uuid4

import sqlalchemy as sa
from sqlalchemy.orm import Mapped, mapped_column, relationship

from tutor.models.accounts import User
from tutor.models.base import Base, now, one_of


class FileKind(StrEnum):
    QUESTION = "question"
    SCENARIO = "scenario"

    def path(self, name: str, suffix: str = "toml") -> str:
        return f"{self.value}s/{name}.{suffix}"


class CourseFile(Base):
    __tablename__ = "course_files"
    __table_args__ = (sa.UniqueConstraint("course_id", "kind", "name"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(sa.ForeignKey("courses.id", ondelete="CASCADE"))
    kind: Mapped[FileKind] = mapped_column(one_of(FileKind))
    name: Mapped[str]  # its id in the course's bank
    latest: Mapped[int]  # the number of the revision that the editor opens
    published: Mapped[int | None]  # the number of the one in the bank
    in_drills: Mapped[bool] = mapped_column(default=False)


class Revision(Base):
    """Its text and data never change."""

    __tablename__ = "revisions"
    __table_args__ = (sa.UniqueConstraint("file_id", "number"),)

    # Random, so that a process can cache by it.
    id: Mapped[UUID] = mapped_column(primary_key=True, default=uuid4)
    file_id: Mapped[int] = mapped_column(sa.ForeignKey("course_files.id", ondelete="CASCADE"))
    number: Mapped[int]
    title: Mapped[str]
    author_id: Mapped[int | None] = mapped_column(sa.ForeignKey("users.id", ondelete="SET NULL"))
    created_at: Mapped[datetime] = mapped_column(default=now)
    clashed: Mapped[bool] = mapped_column(default=False)  # with another editor's, so it was only kept
    is_waiting: Mapped[bool] = mapped_column(default=False)  # for the verifier
    to_publish: Mapped[bool] = mapped_column(default=False)  # once it passes
    published_at: Mapped[datetime | None]
    report: Mapped[dict[str, Any]] = mapped_column(default=dict)  # see authoring/tasks.py
    text: Mapped[str] = mapped_column(deferred=True)
    data: Mapped[bytes | None] = mapped_column(deferred=True)  # a scenario's CSV: the chosen columns only

    file: Mapped[CourseFile] = relationship()
    author: Mapped[User | None] = relationship()

    @property
    def files(self) -> dict[str, bytes]:
        """Contents by path, as in an exported folder."""
        kind, name = self.file.kind, self.file.name
        data = {} if self.data is None else {kind.path(name, "csv"): self.data}
        return {kind.path(name): self.text.encode(), **data}


class DraftVariant(Base):
    """A variant beside someone's editor. Each person keeps only their last few."""

    __tablename__ = "draft_variants"

    id: Mapped[UUID] = mapped_column(primary_key=True, default=uuid4)
    membership_id: Mapped[int] = mapped_column(
        sa.ForeignKey("memberships.id", ondelete="CASCADE"), index=True
    )
    created_at: Mapped[datetime] = mapped_column(default=now)
    content: Mapped[dict[str, Any]]
