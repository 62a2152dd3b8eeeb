"""Quizzes as instructors set them: their questions, their pools of variants and their dates."""

from datetime import datetime
from enum import StrEnum
from fractions import Fraction
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.orm import Mapped, mapped_column, relationship

from tutor.models.base import Base, now, one_of
from tutor.models.courses import Course
from tutor.models.work import StoredVariant


class QuizKind(StrEnum):
    HOMEWORK = "homework"
    EXAM = "exam"
    MASTERY = "mastery"  # it has no sittings: its mark is the best standing reached in practice

    @property
    def label(self) -> str:
        return "Mastery goal" if self is QuizKind.MASTERY else self.value.capitalize()


class Reveal(StrEnum):
    """When marks, or solutions, appear. Staff can always release them sooner."""

    AT_ONCE = "at-once"
    HAND_IN = "hand-in"
    CLOSE = "close"
    BY_HAND = "by-hand"


class Quiz(Base):
    __tablename__ = "quizzes"

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(sa.ForeignKey("courses.id", ondelete="CASCADE"), index=True)
    kind: Mapped[QuizKind] = mapped_column(one_of(QuizKind))
    title: Mapped[str]
    instructions: Mapped[str] = mapped_column(default="")
    published_at: Mapped[datetime | None]
    created_at: Mapped[datetime] = mapped_column(default=now)

    opens_at: Mapped[datetime | None]
    due_at: Mapped[datetime | None]
    closes_at: Mapped[datetime | None]  # none: it closes when it is due
    late_credit: Mapped[Fraction] = mapped_column(default=Fraction(1, 2))
    minutes: Mapped[int | None]
    sittings: Mapped[int] = mapped_column(default=1)
    last_counts: Mapped[bool] = mapped_column(default=False)  # rather than the best sitting
    access_code: Mapped[str] = mapped_column(default="")

    shuffle: Mapped[bool] = mapped_column(default=False)
    style: Mapped[str] = mapped_column(default="r")
    accept: Mapped[str] = mapped_column(default="")  # exact, approximate, either; "": as each question asks
    pool_size: Mapped[int] = mapped_column(default=50)
    tries: Mapped[int | None]  # at each part, where marks appear at once; none: any number
    hint_cost: Mapped[Fraction | None]  # the share of a question that each hint costs; none: no hints
    calculator: Mapped[bool] = mapped_column(default=True)
    marks: Mapped[Reveal] = mapped_column(one_of(Reveal))
    solutions: Mapped[Reveal] = mapped_column(one_of(Reveal))
    marks_released_at: Mapped[datetime | None]
    solutions_released_at: Mapped[datetime | None]

    course: Mapped[Course] = relationship()
    # An item that was removed stays in its table, for the sittings that have it.
    items: Mapped[list[QuizItem]] = relationship(
        primaryjoin="and_(Quiz.id == QuizItem.quiz_id, ~QuizItem.removed)",
        order_by="QuizItem.position",
        viewonly=True,
    )
    section_dates: Mapped[list[SectionDates]] = relationship(
        cascade="all, delete-orphan", passive_deletes=True
    )
    outages: Mapped[list[Outage]] = relationship(order_by="Outage.id", passive_deletes=True)

    @property
    def is_mastery(self) -> bool:
        return self.kind is QuizKind.MASTERY

    @property
    def points(self) -> Fraction:
        return sum((item.points * item.count for item in self.items), Fraction(0))

    @property
    def question_count(self) -> int:
        return sum(item.count for item in self.items)


class QuizItem(Base):
    """One question, or `count` from some skills. In a mastery goal it is one skill."""

    __tablename__ = "quiz_items"

    id: Mapped[int] = mapped_column(primary_key=True)
    quiz_id: Mapped[int] = mapped_column(sa.ForeignKey("quizzes.id", ondelete="CASCADE"), index=True)
    position: Mapped[int]
    question: Mapped[str | None]
    scenario: Mapped[str | None]  # none: any that suits
    skills: Mapped[list[str]] = mapped_column(sa.JSON, default=list)
    count: Mapped[int] = mapped_column(default=1)
    points: Mapped[Fraction] = mapped_column(default=Fraction(1))  # for each of its questions
    removed: Mapped[bool] = mapped_column(default=False)
    # Its pool is made of hands: the `count` variants that one sitting gets.
    hands: Mapped[int] = mapped_column(default=0)
    dealt: Mapped[int] = mapped_column(default=0)


class PooledVariant(Base):
    __tablename__ = "pooled_variants"

    item_id: Mapped[int] = mapped_column(sa.ForeignKey("quiz_items.id", ondelete="CASCADE"), primary_key=True)
    hand: Mapped[int] = mapped_column(primary_key=True)
    place: Mapped[int] = mapped_column(primary_key=True)
    variant_id: Mapped[UUID] = mapped_column(sa.ForeignKey("variants.id"), index=True)
    has_files: Mapped[bool] = mapped_column(default=False)  # its plots and downloads are stored

    stored_variant: Mapped[StoredVariant] = relationship()


class VariantFile(Base):
    """A plot or a download that was made ahead of need."""

    __tablename__ = "variant_files"

    variant_id: Mapped[UUID] = mapped_column(
        sa.ForeignKey("variants.id", ondelete="CASCADE"), primary_key=True
    )
    address: Mapped[str] = mapped_column(primary_key=True)  # the exhibit's name and the file's options
    mimetype: Mapped[str]
    filename: Mapped[str | None]
    gzipped: Mapped[bytes]


class SectionDates(Base):
    """A time that is left out is the quiz's own."""

    __tablename__ = "section_dates"

    quiz_id: Mapped[int] = mapped_column(sa.ForeignKey("quizzes.id", ondelete="CASCADE"), primary_key=True)
    section_id: Mapped[int] = mapped_column(
        sa.ForeignKey("sections.id", ondelete="CASCADE"), primary_key=True
    )
    opens_at: Mapped[datetime | None]
    due_at: Mapped[datetime | None]
    closes_at: Mapped[datetime | None]


class Extension(Base):
    """What one student has for one quiz beyond the others. It never gives them less."""

    __tablename__ = "extensions"

    quiz_id: Mapped[int] = mapped_column(sa.ForeignKey("quizzes.id", ondelete="CASCADE"), primary_key=True)
    membership_id: Mapped[int] = mapped_column(
        sa.ForeignKey("memberships.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    days: Mapped[int] = mapped_column(default=0)
    until: Mapped[datetime | None]
    opens_at: Mapped[datetime | None]
    minutes: Mapped[int] = mapped_column(default=0)
    sittings: Mapped[int] = mapped_column(default=0)
    reason: Mapped[str] = mapped_column(default="")
    given_by_id: Mapped[int | None] = mapped_column(sa.ForeignKey("users.id", ondelete="SET NULL"))
    given_at: Mapped[datetime] = mapped_column(default=now)


class Outage(Base):
    """Time added for everyone whose time was running at some point from `began_at` to `noted_at`."""

    __tablename__ = "outages"

    id: Mapped[int] = mapped_column(primary_key=True)
    quiz_id: Mapped[int] = mapped_column(sa.ForeignKey("quizzes.id", ondelete="CASCADE"), index=True)
    began_at: Mapped[datetime]
    noted_at: Mapped[datetime]
    minutes: Mapped[int]
