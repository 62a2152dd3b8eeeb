"""Putting a verified revision in the course's bank, and taking a file out of it."""

import sqlalchemy as sa
from sqlalchemy.orm import Session

from question_bank.bank import Bank
from tutor.authoring import tasks
from tutor.courses.bank import bank_of
from tutor.db import lock
from tutor.models import (
    Course,
    CourseFile,
    FileKind,
    PooledVariant,
    Problem,
    Quiz,
    QuizItem,
    Revision,
    Sitting,
    SittingQuestion,
    StoredVariant,
    now,
)
from tutor.quizzes import pools
from tutor.quizzes.building import editing
from tutor.refusal import Refused


def publish(session: Session, revision: Revision) -> None:
    file, was = revision.file, revision.file.published
    if was is not None and was >= revision.number:
        return
    file.published = revision.number
    if faults := _broken_items(session, file):
        file.published, revision.report = was, revision.report | {"faults": faults}
        return
    revision.published_at = now()
    _redraw_pools(session, file)


def _broken_items(session: Session, file: CourseFile) -> list[tasks.Fault]:
    """Quiz items that pair a question with a scenario, and would no longer work."""
    bank = _bank_of(session, file)
    return [
        tasks.unlocated(f"the quiz “{quiz.title}” sets {item.question} on {item.scenario}, but {why}")
        for item, quiz in _uses(session, file)
        if item.question and item.scenario
        if item.question in bank.questions and item.scenario in bank.scenarios
        if (why := bank.unsuited(bank.questions[item.question], item.scenario))
    ]


def _bank_of(session: Session, file: CourseFile) -> Bank:
    return bank_of(session.get_one(Course, file.course_id))


def _uses(session: Session, file: CourseFile) -> list[tuple[QuizItem, Quiz]]:
    names = QuizItem.question if file.kind is FileKind.QUESTION else QuizItem.scenario
    query = sa.select(QuizItem, Quiz).join(Quiz).where(Quiz.course_id == file.course_id, ~QuizItem.removed)
    return [(item, quiz) for item, quiz in session.execute(query.where(names == file.name))]


def _redraw_pools(session: Session, file: CourseFile) -> None:
    """Those who start from now on get the new revision. A sitting keeps the variants that it was dealt."""
    published = sa.select(Quiz).where(Quiz.course_id == file.course_id, Quiz.published_at.is_not(None))
    # All are locked first, so that no hand that is being drawn from the old revision can follow these out.
    items = {
        quiz: pools.lock_items(session, quiz) for quiz in session.scalars(published.order_by(Quiz.id)).all()
    }
    names = StoredVariant.question if file.kind is FileKind.QUESTION else StoredVariant.scenario
    pooled = sa.select(QuizItem.id).join(Quiz).join(PooledVariant).join(StoredVariant)
    stale = set(session.scalars(pooled.where(Quiz.course_id == file.course_id, names == file.name)))
    for quiz in items:
        if emptied := [item for item in items[quiz] if item.id in stale]:
            pools.empty_pools(session, emptied)
            editing.refill(session, quiz)


def has_old_work(session: Session, file: CourseFile) -> bool:
    """Whether a student's quiz holds a variant that is marked by an earlier revision of this question."""
    question = _bank_of(session, file).questions.get(file.name)
    if file.kind is not FileKind.QUESTION or not file.published or question is None:
        return False
    dealt = sa.select(SittingQuestion.problem_id).join(Sitting).join(Quiz)
    dealt = dealt.join(Problem, Problem.id == SittingQuestion.problem_id).join(Problem.stored_variant)
    dealt = dealt.where(
        Quiz.course_id == file.course_id, ~Sitting.is_preview, StoredVariant.question == file.name
    )
    return (
        session.scalar(dealt.where(~StoredVariant.revision.startswith(question.revision)).limit(1))
        is not None
    )


def withdraw(session: Session, file: CourseFile) -> None:
    """Takes it out of the bank. Work that students have done on it stays as it is."""
    lock(session, file)
    users = [f"the quiz “{quiz.title}”" for _, quiz in _uses(session, file)]
    if file.kind is FileKind.SCENARIO:
        questions = _bank_of(session, file).questions.values()
        users += [
            f"the question “{q.title}”" for q in questions if q.scenario and file.name in q.scenario.only
        ]
    if users:
        raise Refused(f"It is used by {users[0]}. Take it out of that first.")
    file.published = None
    session.execute(sa.update(Revision).where(Revision.file_id == file.id).values(to_publish=False))
    _redraw_pools(session, file)
