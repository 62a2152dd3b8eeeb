"""Making a quiz and changing its questions. A sitting that has begun keeps what it began with."""

import random
from collections.abc import Sequence
from datetime import datetime
from fractions import Fraction
from typing import Any

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor.courses.bank import bank_of
from tutor.jobs.table import ask
from tutor.models import Course, Quiz, QuizItem, QuizKind, Reveal, Sitting
from tutor.quizzes import pools
from tutor.quizzes.building import previews
from tutor.quizzes.drawing import pick_questions
from tutor.quizzes.timetable import last_closes
from tutor.refusal import Refused

MAX_QUESTIONS = 100

PRESETS: dict[QuizKind, dict[str, Any]] = {
    QuizKind.HOMEWORK: {"marks": Reveal.AT_ONCE, "tries": 3, "hint_cost": Fraction(1, 10)},
    QuizKind.EXAM: {"marks": Reveal.CLOSE, "minutes": 50, "shuffle": True},
    QuizKind.MASTERY: {"marks": Reveal.AT_ONCE},
}


def create_quiz(session: Session, course: Course, kind: QuizKind, title: str = "", **settings: Any) -> Quiz:
    of_kind = sa.select(sa.func.count()).where(Quiz.course_id == course.id, Quiz.kind == kind)
    title = title or f"{kind.label} {session.scalars(of_kind).one() + 1}"
    quiz = Quiz(
        course=course, kind=kind, title=title, **{"solutions": Reveal.CLOSE} | PRESETS[kind] | settings
    )
    session.add(quiz)
    session.flush()
    return quiz


def add_items(session: Session, quiz: Quiz, new: Sequence[QuizItem]) -> None:
    items = pools.lock_items(session, quiz)
    if sum(item.count or 1 for item in [*items, *new]) > MAX_QUESTIONS:
        raise Refused(f"A quiz can have up to {MAX_QUESTIONS} questions.")
    for position, item in enumerate(new, items[-1].position + 1 if items else 1):
        item.quiz_id, item.position = quiz.id, position
    session.add_all(new)
    refill(session, quiz)


def add_balanced(session: Session, quiz: Quiz, skills: Sequence[str], count: int) -> None:
    """A mastery goal takes the skills themselves."""
    if quiz.is_mastery:
        has = {item.skills[0] for item in pools.lock_items(session, quiz)}
        add_items(session, quiz, [QuizItem(skills=[skill]) for skill in skills if skill not in has])
        return
    taken = [item.question for item in quiz.items if item.question]
    chosen = pick_questions(bank_of(quiz.course), skills, count, taken, random.Random())
    add_items(session, quiz, [QuizItem(question=question) for question in chosen])


def move_item(session: Session, quiz: Quiz, item: QuizItem, by: int) -> None:
    items = pools.lock_items(session, quiz)
    if item in items:
        place = items.index(item)
        items.insert(max(0, place + by), items.pop(place))
        for position, each in enumerate(items, 1):
            each.position = position


def remove_item(session: Session, quiz: Quiz, item: QuizItem) -> None:
    if pools.lock_items(session, quiz) == [item] and quiz.published_at:
        raise Refused("A published quiz cannot be empty. Add to it first.")
    pools.empty_pools(session, [item])
    item.removed = True


def redraw(session: Session, quiz: Quiz) -> None:
    """After a change to what its variants depend on."""
    pools.empty_pools(session, pools.lock_items(session, quiz))
    refill(session, quiz)


def refill(session: Session, quiz: Quiz) -> None:
    session.flush()
    session.expire(quiz, ["items"])
    if quiz.published_at and not quiz.is_mastery:
        ask(session, pools.fill_pools, quiz.id)


def publish(session: Session, quiz: Quiz, now: datetime) -> None:
    if not pools.lock_items(session, quiz):
        raise Refused(f"Add a {'skill' if quiz.is_mastery else 'question'} before you publish.")
    if (close := last_closes(session, [quiz])[quiz.id]) and close <= now:
        raise Refused("Its dates have passed, so nobody could take it. Change them, then publish.")
    quiz.published_at = quiz.published_at or now
    refill(session, quiz)


def withdraw(session: Session, quiz: Quiz) -> None:
    """Makes it a draft again."""
    items = pools.lock_items(session, quiz)
    if begun(session, quiz):
        raise Refused("Students have started this quiz, so it must stay. To keep others out, close it.")
    pools.empty_pools(session, items)
    quiz.published_at = None


def delete_quiz(session: Session, quiz: Quiz) -> None:
    withdraw(session, quiz)
    previews.discard(session, Sitting.quiz_id == quiz.id)
    session.execute(sa.delete(Quiz).where(Quiz.id == quiz.id))


def begun(session: Session, quiz: Quiz) -> int:
    """How many students have a sitting."""
    students = sa.select(sa.func.count(Sitting.membership_id.distinct()))
    return session.scalars(students.where(Sitting.quiz_id == quiz.id, ~Sitting.is_preview)).one()
