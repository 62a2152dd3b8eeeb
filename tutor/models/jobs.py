"""Work that waits for any worker to do it in the background."""

from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.orm import Mapped, mapped_column

from tutor.models.base import Base


class Job(Base):
    """Deleted once it is done. One that has failed for good keeps its error, and has no due time."""

    __tablename__ = "jobs"
    __table_args__ = (sa.UniqueConstraint("kind", "subject_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str]
    subject_id: Mapped[int]  # the row that it is about, which holds all that the job needs to know
    due_at: Mapped[datetime | None] = mapped_column(index=True)
    leased_until: Mapped[datetime | None]
    asked: Mapped[int] = mapped_column(default=0)  # goes up with each request, so none is lost while it runs
    tries: Mapped[int] = mapped_column(default=0)
    error: Mapped[str | None]
