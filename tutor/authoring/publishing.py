"""Verifying revisions in the background, and putting those that pass in the course's bank."""

from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from datetime import datetime, timedelta
from threading import Lock
from typing import Any
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor.authoring import tasks
from tutor.authoring.sandbox import Sandbox, Stopped
from tutor.courses.bank import bank_of, published_revisions
from tutor.db import lock
from tutor.jobs.table import ask, job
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

CHECK_SECONDS = {FileKind.QUESTION: 15, FileKind.SCENARIO: 90}

# A course has one check here at a time, so courses take turns however many files one of them imports.
_checker, _sandbox = ThreadPoolExecutor(1, "verifier"), Sandbox()
_under_way: dict[int, tuple[UUID, Future[dict[str, Any]]]] = {}
_guard = Lock()


def draft_of(session: Session, file: CourseFile, own: Mapping[str, bytes]) -> tasks.Draft:
    """With the published questions that name this scenario, and the scenarios that questions name."""
    others = [each for each in published_revisions(session, file.course_id) if each.file_id != file.id]
    path, files = file.kind.path(file.name), dict(own)
    if file.kind is FileKind.SCENARIO:
        for each in others:
            if each.file.kind is FileKind.QUESTION and file.name in each.text:
                files |= each.files
    texts = b"".join(content for name, content in files.items() if name.startswith("questions/"))
    for each in others:
        if each.file.kind is FileKind.SCENARIO and each.file.name.encode() in texts:
            files |= each.files
    return tasks.Draft(path, files)


def request_check(session: Session, revision: Revision, *, then_publish: bool) -> None:
    """It is checked afresh before publishing, since the files that it bears on may have changed."""
    if revision.number != revision.file.published:
        revision.is_waiting, revision.to_publish = True, then_publish
        ask(session, check_revisions, revision.file.course_id)


@job("check-revisions")
def check_revisions(session: Session, course_id: int) -> datetime | None:
    if finish_check(session, course_id, patience=0.5):
        return now()
    return now() + timedelta(seconds=0.5) if next_waiting(session, course_id) else None


def finish_check(session: Session, course_id: int, patience: float) -> bool:
    """Starts the course's next check if need be, and waits a little. If it ends, its outcome is committed."""
    if (revision := next_waiting(session, course_id)) is None:
        return False
    with _guard:
        id, check = _under_way.get(course_id, (None, None))
        if check is None or id != revision.id:
            if check:
                check.cancel()
            draft = draft_of(session, revision.file, revision.files)
            check = _checker.submit(_check, draft, CHECK_SECONDS[revision.file.kind])
            _under_way[course_id] = revision.id, check
    if not wait([check], patience).done or check.cancelled():
        return False
    with _guard:
        if _under_way.get(course_id) != (revision.id, check):
            return False  # another thread has taken the result
        del _under_way[course_id]
    lock(session, revision.file)
    session.refresh(revision)
    if revision.is_waiting:
        revision.is_waiting, revision.report = False, check.result()
        if revision.to_publish and not revision.report["faults"]:
            _publish(session, revision)
    session.commit()
    return True


def next_waiting(session: Session, course_id: int) -> Revision | None:
    waiting = (
        sa.select(Revision).join(CourseFile).where(CourseFile.course_id == course_id, Revision.is_waiting)
    )
    return session.scalar(waiting.order_by(CourseFile.kind.desc(), Revision.created_at).limit(1))


def _check(draft: tasks.Draft, seconds: int) -> dict[str, Any]:
    try:
        return _sandbox.run(seconds, tasks.check, draft)
    except Stopped as stopped:
        return {"faults": [tasks.Fault(message=str(stopped), line=None)]}


def _publish(session: Session, revision: Revision) -> None:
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
    bank = bank_of(session.get_one(Course, file.course_id))
    return [
        tasks.Fault(
            message=f"the quiz “{quiz.title}” sets {item.question} on {item.scenario}, but {why}", line=None
        )
        for item, quiz in _uses(session, file)
        if item.question and item.scenario
        if item.question in bank.questions and item.scenario in bank.scenarios
        if (why := bank.unsuited(bank.questions[item.question], item.scenario))
    ]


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
    question = bank_of(session.get_one(Course, file.course_id)).questions.get(file.name)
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
        questions = bank_of(session.get_one(Course, file.course_id)).questions.values()
        users += [
            f"the question “{q.title}”" for q in questions if q.scenario and file.name in q.scenario.only
        ]
    if users:
        raise Refused(f"It is used by {users[0]}. Take it out of that first.")
    file.published = None
    session.execute(sa.update(Revision).where(Revision.file_id == file.id).values(to_publish=False))
    _redraw_pools(session, file)
