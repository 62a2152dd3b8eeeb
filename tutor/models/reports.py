"""How quizzes add up to a course total, the practice sets that staff hand out, and files to fill in."""

from datetime import datetime
from fractions import Fraction
from uuid import UUID, uuid4

import sqlalchemy as sa
from sqlalchemy.orm import Mapped, mapped_column, relationship

from tutor.models.base import Base, now, one_of
from tutor.models.courses import Section
from tutor.models.quizzes import QuizKind


class Category(Base):
    __tablename__ = "categories"

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(sa.ForeignKey("courses.id", ondelete="CASCADE"), index=True)
    name: Mapped[str]
    weight: Mapped[Fraction]  # beside the course's other categories: they need not add up to 100
    drop_lowest: Mapped[int] = mapped_column(default=0)
    takes: Mapped[QuizKind | None] = mapped_column(one_of(QuizKind))  # those that were not put elsewhere


class QuizCategory(Base):
    """A quiz that was put somewhere other than where its kind goes."""

    __tablename__ = "quiz_categories"

    quiz_id: Mapped[int] = mapped_column(sa.ForeignKey("quizzes.id", ondelete="CASCADE"), primary_key=True)
    # None: it does not count.
    category_id: Mapped[int | None] = mapped_column(sa.ForeignKey("categories.id", ondelete="CASCADE"))


class GradeUpload(Base):
    """An LMS's download, kept for whoever uploaded it while they choose what to fill in."""

    __tablename__ = "grade_uploads"

    id: Mapped[UUID] = mapped_column(primary_key=True, default=uuid4)
    membership_id: Mapped[int] = mapped_column(sa.ForeignKey("memberships.id", ondelete="CASCADE"))
    filename: Mapped[str]
    content: Mapped[bytes]
    created_at: Mapped[datetime] = mapped_column(default=now)


class PracticeSet(Base):
    """Unmarked questions on some mistakes, which students find on the course's home page."""

    __tablename__ = "practice_sets"

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(sa.ForeignKey("courses.id", ondelete="CASCADE"), index=True)
    # None: it is for the whole course.
    section_id: Mapped[int | None] = mapped_column(sa.ForeignKey("sections.id", ondelete="CASCADE"))
    questions: Mapped[dict[str, str]]  # each with the mistake that it tests
    created_at: Mapped[datetime] = mapped_column(default=now)

    section: Mapped[Section | None] = relationship(lazy="joined")
