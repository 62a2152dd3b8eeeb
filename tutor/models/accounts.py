"""People, and the ways in which they prove who they are. Secrets are stored as hashes where they can be."""

from datetime import datetime, timedelta

import sqlalchemy as sa
from sqlalchemy.orm import Mapped, mapped_column, relationship

from tutor.models.base import Base, now

MEMBER_IDLE_LIMIT = timedelta(days=14)


class User(Base):
    __tablename__ = "users"

    id: Mapped[int] = mapped_column(primary_key=True)
    username: Mapped[str | None] = mapped_column(unique=True)  # in lower case; a guest has none
    email: Mapped[str | None] = mapped_column(unique=True)  # in lower case; as typed, not verified
    password_hash: Mapped[str | None]
    is_admin: Mapped[bool] = mapped_column(default=False)
    style: Mapped[str] = mapped_column(default="r")  # the software whose output new variants show
    created_at: Mapped[datetime] = mapped_column(default=now)

    @property
    def is_guest(self) -> bool:
        return self.username is None


class BrowserSession(Base):
    """One browser's sign-in. Deleting the row ends it, whoever holds the cookie."""

    __tablename__ = "browser_sessions"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(sa.ForeignKey("users.id", ondelete="CASCADE"), index=True)
    device: Mapped[str] = mapped_column(default="")  # such as "Firefox on Android"
    began_at: Mapped[datetime] = mapped_column(default=now)
    seen_at: Mapped[datetime] = mapped_column(default=now)  # to within half a day
    expires_at: Mapped[datetime]  # a guest's moves on with each visit

    @classmethod
    def is_live(cls, moment: datetime) -> sa.ColumnElement[bool]:
        """For a member's. A guest's has no limit but its expiry."""
        return sa.and_(cls.expires_at > moment, cls.seen_at > moment - MEMBER_IDLE_LIMIT)


class Authenticator(Base):
    """An account has two-step sign-in if it has one of these."""

    __tablename__ = "authenticators"

    user_id: Mapped[int] = mapped_column(sa.ForeignKey("users.id", ondelete="CASCADE"), primary_key=True)
    secret: Mapped[str]  # as the app has it, since codes are worked out from it
    last_step: Mapped[int]  # of the last code that was taken: only a later one will be
    recovery_hashes: Mapped[list[str]] = mapped_column(sa.JSON)  # of the codes that are left
    created_at: Mapped[datetime] = mapped_column(default=now)


class OneTimeLink(Base):
    __tablename__ = "one_time_links"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    purpose: Mapped[str]
    user_id: Mapped[int | None] = mapped_column(sa.ForeignKey("users.id", ondelete="CASCADE"), index=True)
    expires_at: Mapped[datetime]

    user: Mapped[User | None] = relationship()


class Tally(Base):
    """How often something has happened lately. See web/throttle.py."""

    __tablename__ = "tallies"

    key: Mapped[str] = mapped_column(primary_key=True)
    count: Mapped[int]
    expires_at: Mapped[datetime]
