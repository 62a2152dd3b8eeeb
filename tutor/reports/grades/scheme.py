"""A course's categories, and which quizzes are in each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor.courses.catalogue import Copy, on_copy
from tutor.db import lock
from tutor.models import Category, Course, Quiz, QuizCategory, QuizKind
from tutor.quizzes.building import copying  # noqa: F401 (a course's quizzes must be copied before its scheme)
from tutor.quizzes.timetable import quizzes_of


@dataclass(frozen=True)
class Group:
    name: str
    weight: Fraction  # as a share of the course
    drop_lowest: int
    quizzes: list[Quiz]


@dataclass(frozen=True)
class Scheme:
    categories: Sequence[Category]
    placed: Mapping[int, int | None]  # quiz id -> category id, for those that were put somewhere by hand

    def category_of(self, quiz: Quiz) -> Category | None:
        if quiz.id in self.placed:
            return next((each for each in self.categories if each.id == self.placed[quiz.id]), None)
        return next((each for each in self.categories if each.takes is quiz.kind), None)

    def groups(self, quizzes: Sequence[Quiz]) -> list[Group]:
        """Until a course has categories, its quizzes count by their points."""
        if not self.categories:
            counted = [quiz for quiz in quizzes if quiz.id not in self.placed]
            return [Group("Quizzes", Fraction(1), 0, counted)]
        whole = sum(each.weight for each in self.categories) or 1
        return [
            Group(
                each.name,
                each.weight / whole,
                each.drop_lowest,
                [quiz for quiz in quizzes if self.category_of(quiz) is each],
            )
            for each in self.categories
        ]


def scheme_of(session: Session, course: Course) -> Scheme:
    categories = sa.select(Category).where(Category.course_id == course.id).order_by(Category.id)
    placed = sa.select(QuizCategory).join(Quiz).where(Quiz.course_id == course.id)
    return Scheme(
        session.scalars(categories).all(), {row.quiz_id: row.category_id for row in session.scalars(placed)}
    )


@dataclass(frozen=True)
class Terms:
    """One category as an instructor has set it. `id` is none for a new one."""

    id: int | None
    name: str
    weight: Fraction
    drop_lowest: int
    takes: QuizKind | None


def set_categories(session: Session, course: Course, wanted: Sequence[Terms]) -> None:
    """Any other is deleted, and its quizzes go wherever their kind goes."""
    lock(session, course)
    before = {each.id: each for each in scheme_of(session, course).categories}
    for terms in wanted:
        category = before.pop(terms.id or 0, None) or Category(course_id=course.id)
        category.name, category.weight = terms.name, terms.weight
        category.drop_lowest, category.takes = terms.drop_lowest, terms.takes
        session.add(category)
    for category in before.values():
        session.delete(category)


def place_quizzes(session: Session, course: Course, placed: Mapping[int, int | None]) -> None:
    """Every other quiz goes wherever its kind goes."""
    lock(session, course)
    own = set(session.scalars(sa.select(Quiz.id).where(Quiz.course_id == course.id)))
    categories = {None, *(each.id for each in scheme_of(session, course).categories)}
    session.execute(sa.delete(QuizCategory).where(QuizCategory.quiz_id.in_(own)))
    session.add_all(
        QuizCategory(quiz_id=quiz, category_id=category)
        for quiz, category in placed.items()
        if quiz in own and category in categories
    )


@on_copy
def copy_scheme(session: Session, copy: Copy) -> None:
    source = scheme_of(session, copy.source)
    twins = {
        old.id: Category(
            course_id=copy.target.id,
            name=old.name,
            weight=old.weight,
            drop_lowest=old.drop_lowest,
            takes=old.takes,
        )
        for old in source.categories
    }
    session.add_all(twins.values())
    session.flush()
    # The copies were made in this order.
    made = session.scalars(sa.select(Quiz.id).where(Quiz.course_id == copy.target.id).order_by(Quiz.id))
    for quiz, twin_id in zip(quizzes_of(session, copy.source, drafts=True), made.all(), strict=True):
        if quiz.id in source.placed:
            category = source.placed[quiz.id]
            session.add(QuizCategory(quiz_id=twin_id, category_id=category and twins[category].id))
