from datetime import datetime
from uuid import UUID, uuid4

import sqlalchemy as sa
from sqlalchemy.orm import Mapped, mapped_column

from tutor.models.base import Base, now


class LabUpload(Base):
    """A table that someone brought to the model lab, as they sent it. It is kept for a day."""

    __tablename__ = "lab_uploads"

    id: Mapped[UUID] = mapped_column(primary_key=True, default=uuid4)
    user_id: Mapped[int] = mapped_column(sa.ForeignKey("users.id", ondelete="CASCADE"), index=True)
    name: Mapped[str]
    size: Mapped[int]
    created_at: Mapped[datetime] = mapped_column(default=now, index=True)
    # Last, so that SQLite reads the other columns without passing through it.
    content: Mapped[bytes] = mapped_column(deferred=True)
