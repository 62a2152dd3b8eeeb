"""Learning management systems: who is registered, what is linked, and which grades have gone back."""

from datetime import datetime
from typing import Any

import sqlalchemy as sa
from sqlalchemy.orm import Mapped, mapped_column, relationship

from tutor.models.accounts import User
from tutor.models.base import Base, now, one_of
from tutor.models.courses import Course, Membership, Role
from tutor.models.quizzes import Quiz


class SigningKey(Base):
    """One of this site's keys. Of those that are not retired, the oldest signs and the other is next."""

    __tablename__ = "signing_keys"

    id: Mapped[int] = mapped_column(primary_key=True)
    private_pem: Mapped[str]
    public_pem: Mapped[str]
    jwk: Mapped[dict[str, Any]]
    created_at: Mapped[datetime] = mapped_column(default=now)
    retired_at: Mapped[datetime | None]


class Platform(Base):
    """One registration of this site with an LMS."""

    __tablename__ = "platforms"
    __table_args__ = (sa.UniqueConstraint("issuer", "client_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    issuer: Mapped[str]
    client_id: Mapped[str]
    login_url: Mapped[str]
    token_url: Mapped[str]
    keys_url: Mapped[str]
    token_audience: Mapped[str] = mapped_column(default="")  # "": the token URL
    origins: Mapped[list[str]] = mapped_column(sa.JSON)  # where people use it, so who may frame this site
    deployments: Mapped[list[str]] = mapped_column(sa.JSON, default=list)
    # Those that it has signed launches for, and that an administrator has yet to accept.
    offered_deployments: Mapped[list[str]] = mapped_column(sa.JSON, default=list)
    keys: Mapped[list[dict[str, Any]]] = mapped_column(sa.JSON, default=list)  # as last fetched
    keys_tried_at: Mapped[datetime | None]
    keys_error: Mapped[str | None]


class RegistrationLink(Base):
    """An administrator's leave for the LMS at `origins` to register itself, once."""

    __tablename__ = "registration_links"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    origins: Mapped[list[str]] = mapped_column(sa.JSON)
    issuer_id: Mapped[int] = mapped_column(sa.ForeignKey("users.id", ondelete="CASCADE"))
    expires_at: Mapped[datetime]

    issuer: Mapped[User] = relationship()


class Launch(Base):
    """One trip from an LMS to a page of this site."""

    __tablename__ = "launches"

    state: Mapped[str] = mapped_column(primary_key=True)
    platform_id: Mapped[int] = mapped_column(sa.ForeignKey("platforms.id", ondelete="CASCADE"))
    nonce: Mapped[str]
    hints: Mapped[dict[str, str]]  # what the platform began with
    cookie_hash: Mapped[str]  # known to the browser that began it
    ticket_hash: Mapped[str | None]  # known to the browser that brought the signed message
    message: Mapped[dict[str, Any] | None] = mapped_column(sa.JSON(none_as_null=True))
    user_id: Mapped[int | None] = mapped_column(sa.ForeignKey("users.id", ondelete="CASCADE"))
    # A frame without cookies begins another launch in a window, and waits here for what is chosen there.
    frame_state: Mapped[str | None]
    reply: Mapped[dict[str, str] | None] = mapped_column(sa.JSON(none_as_null=True))
    created_at: Mapped[datetime] = mapped_column(default=now, index=True)

    platform: Mapped[Platform] = relationship()


class Identity(Base):
    """The account that an LMS's user signs in to."""

    __tablename__ = "identities"
    __table_args__ = (sa.UniqueConstraint("user_id", "issuer"),)

    issuer: Mapped[str] = mapped_column(primary_key=True)
    subject: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(sa.ForeignKey("users.id", ondelete="CASCADE"))

    user: Mapped[User] = relationship()


class LmsCourse(Base):
    """A course in an LMS, and the one here that it opens. Several may open the same one."""

    __tablename__ = "lms_courses"
    __table_args__ = (sa.UniqueConstraint("platform_id", "context_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    platform_id: Mapped[int] = mapped_column(sa.ForeignKey("platforms.id", ondelete="CASCADE"))
    context_id: Mapped[str]
    course_id: Mapped[int] = mapped_column(sa.ForeignKey("courses.id", ondelete="CASCADE"), index=True)
    title: Mapped[str]
    roster_url: Mapped[str | None]
    columns_url: Mapped[str | None]
    grade_scopes: Mapped[list[str]] = mapped_column(sa.JSON, default=list)

    # The pages of the roster so far, while there are more to fetch.
    roster_so_far: Mapped[dict[str, Any] | None] = mapped_column(sa.JSON(none_as_null=True), deferred=True)
    synced_at: Mapped[datetime | None]
    sync_summary: Mapped[str] = mapped_column(default="")

    # While the LMS is down, every grade waits.
    outage_tries: Mapped[int] = mapped_column(default=0)
    outage_error: Mapped[str | None]
    paused_until: Mapped[datetime | None]

    platform: Mapped[Platform] = relationship()
    course: Mapped[Course] = relationship()


class LmsPerson(Base):
    """Someone in an LMS's course, as it last described them."""

    __tablename__ = "lms_people"
    __table_args__ = (
        sa.UniqueConstraint("lms_course_id", "subject"),
        sa.UniqueConstraint("membership_id", "lms_course_id"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    lms_course_id: Mapped[int] = mapped_column(sa.ForeignKey("lms_courses.id", ondelete="CASCADE"))
    subject: Mapped[str]
    # None while they resemble someone who is here already, and nobody has said whether they are the same.
    membership_id: Mapped[int | None] = mapped_column(sa.ForeignKey("memberships.id", ondelete="CASCADE"))
    name: Mapped[str]  # "Last, First", where the LMS gives both
    email: Mapped[str]
    student_id: Mapped[str]
    role: Mapped[Role] = mapped_column(one_of(Role))
    is_active: Mapped[bool] = mapped_column(default=True)
    launched_at: Mapped[datetime | None]

    lms_course: Mapped[LmsCourse] = relationship()
    membership: Mapped[Membership | None] = relationship()


class GradeColumn(Base):
    """The column of an LMS's gradebook that a quiz's scores go to."""

    __tablename__ = "grade_columns"
    __table_args__ = (sa.UniqueConstraint("lms_course_id", "url"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    lms_course_id: Mapped[int] = mapped_column(sa.ForeignKey("lms_courses.id", ondelete="CASCADE"))
    quiz_id: Mapped[int] = mapped_column(sa.ForeignKey("quizzes.id", ondelete="CASCADE"), index=True)
    url: Mapped[str | None]  # none: it is yet to be made

    lms_course: Mapped[LmsCourse] = relationship()
    quiz: Mapped[Quiz] = relationship()


class Delivery(Base):
    """What one cell of an LMS's gradebook should hold. A newer score replaces one that is still waiting."""

    __tablename__ = "deliveries"
    __table_args__ = (sa.UniqueConstraint("column_id", "person_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    column_id: Mapped[int] = mapped_column(sa.ForeignKey("grade_columns.id", ondelete="CASCADE"))
    person_id: Mapped[int] = mapped_column(sa.ForeignKey("lms_people.id", ondelete="CASCADE"), index=True)
    score: Mapped[dict[str, Any]]
    revision: Mapped[int] = mapped_column(default=0)  # goes up with each change, so none is lost in flight
    due_at: Mapped[datetime | None] = mapped_column(index=True)  # none: sent or, with an error, given up on
    tries: Mapped[int] = mapped_column(default=0)
    error: Mapped[str | None]
    sent_at: Mapped[datetime | None]

    column: Mapped[GradeColumn] = relationship()
    person: Mapped[LmsPerson] = relationship()
