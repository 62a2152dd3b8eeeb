"""Courses, their sections, and the people in them."""

from datetime import date, datetime
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from typing import TYPE_CHECKING
from uuid import UUID, uuid4
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from sqlalchemy.orm import Mapped, mapped_column, relationship

from tutor.models.accounts import User
from tutor.models.base import Base, now

if TYPE_CHECKING:
    from question_bank.grading import Rules


class Instructor(Base):
    """An account that an administrator has allowed to make courses."""

    __tablename__ = "instructors"

    user_id: Mapped[int] = mapped_column(sa.ForeignKey("users.id", ondelete="CASCADE"), primary_key=True)


class Course(Base):
    __tablename__ = "courses"

    id: Mapped[int] = mapped_column(primary_key=True)
    title: Mapped[str]
    term: Mapped[str] = mapped_column(default="")
    time_zone: Mapped[str]
    starts_on: Mapped[date]  # what a copy's dates are shifted from
    join_code: Mapped[str | None] = mapped_column(unique=True)  # none while joining by code is off
    archived: Mapped[bool] = mapped_column(default=False)
    decimal_mark: Mapped[str] = mapped_column(default=".")
    closeness: Mapped[Fraction] = mapped_column(default=Fraction(15, 100))
    credit: Mapped[dict[str, str]] = mapped_column(default=dict)  # diagnosis -> fraction, if not the default
    created_at: Mapped[datetime] = mapped_column(default=now)

    sections: Mapped[list[Section]] = relationship(
        order_by="Section.name", cascade="all, delete-orphan", passive_deletes=True
    )

    @property
    def name(self) -> str:
        return f"{self.title}, {self.term}" if self.term else self.title

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def rules(self) -> Rules:
        from question_bank.grading import Rules

        credit = {diagnosis: Fraction(share) for diagnosis, share in self.credit.items()}
        closeness = Decimal(self.closeness.numerator) / self.closeness.denominator
        return Rules(self.decimal_mark, closeness, credit)


class Section(Base):
    __tablename__ = "sections"
    __table_args__ = (sa.UniqueConstraint("course_id", "name"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(sa.ForeignKey("courses.id", ondelete="CASCADE"))
    name: Mapped[str]


class Role(StrEnum):
    STUDENT = "student"
    TA = "ta"
    INSTRUCTOR = "instructor"

    @property
    def label(self) -> str:
        return "TA" if self is Role.TA else self.value.capitalize()


membership_sections = sa.Table(
    "membership_sections",
    Base.metadata,
    sa.Column("membership_id", sa.ForeignKey("memberships.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("section_id", sa.ForeignKey("sections.id", ondelete="CASCADE"), primary_key=True, index=True),
)


class Membership(Base):
    """A place in a course. One that came from a roster has no user until its invitation is accepted."""

    __tablename__ = "memberships"
    __table_args__ = (sa.UniqueConstraint("course_id", "user_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(sa.ForeignKey("courses.id", ondelete="CASCADE"))
    user_id: Mapped[int | None] = mapped_column(sa.ForeignKey("users.id"), index=True)
    role: Mapped[Role] = mapped_column(
        sa.Enum(Role, native_enum=False, length=16, values_callable=lambda kind: [r.value for r in kind]),
        default=Role.STUDENT,
    )
    name: Mapped[str]
    sort_name: Mapped[str]  # "Last, First"
    sort_key: Mapped[str]  # the same without case or accents, so that both databases sort and search alike
    # The institution's own identifiers, or "". Only staff set these: nothing that a student types goes here.
    student_id: Mapped[str] = mapped_column(default="")
    username: Mapped[str] = mapped_column(default="")
    email: Mapped[str] = mapped_column(default="")
    canvas_id: Mapped[str] = mapped_column(default="")
    on_roster: Mapped[bool] = mapped_column(default=False)  # listed by staff, rather than joined by code
    all_sections: Mapped[bool] = mapped_column(default=False)  # for a TA
    time_factor: Mapped[Fraction] = mapped_column(default=Fraction(1))  # 3/2 is time and a half
    dropped: Mapped[bool] = mapped_column(default=False)
    invited_at: Mapped[datetime | None]
    joined_at: Mapped[datetime | None]

    course: Mapped[Course] = relationship()
    user: Mapped[User | None] = relationship()
    # A student may be in several, such as a lecture and a lab. A TA's are those that they look after.
    sections: Mapped[list[Section]] = relationship(
        secondary=membership_sections, order_by=Section.name, passive_deletes=True
    )

    @property
    def is_staff(self) -> bool:
        return self.role is not Role.STUDENT

    @property
    def is_instructor(self) -> bool:
        return self.role is Role.INSTRUCTOR

    @property
    def sees_everyone(self) -> bool:
        return self.is_instructor or (self.role is Role.TA and self.all_sections)


class StaffLink(Base):
    """A one-time link that somebody made for somebody else. Their right to do so is checked again at use."""

    __tablename__ = "staff_links"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    purpose: Mapped[str]
    issuer_id: Mapped[int] = mapped_column(sa.ForeignKey("users.id", ondelete="CASCADE"))
    membership_id: Mapped[int | None] = mapped_column(
        sa.ForeignKey("memberships.id", ondelete="CASCADE"), index=True
    )
    password_stamp: Mapped[str | None]  # a reset lapses once the password has changed by any means
    expires_at: Mapped[datetime]

    issuer: Mapped[User] = relationship()
    membership: Mapped[Membership | None] = relationship()


class RosterUpload(Base):
    """A class list, kept only between its preview and its import."""

    __tablename__ = "roster_uploads"

    id: Mapped[UUID] = mapped_column(primary_key=True, default=uuid4)
    course_id: Mapped[int] = mapped_column(sa.ForeignKey("courses.id", ondelete="CASCADE"))
    content: Mapped[bytes]
    created_at: Mapped[datetime] = mapped_column(default=now)
