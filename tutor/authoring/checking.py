"""Verifying revisions in the background, and publishing those that pass if that was asked for."""

from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from datetime import datetime, timedelta
from threading import Lock
from typing import Any
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor.authoring import tasks
from tutor.authoring.publishing import publish
from tutor.authoring.sandbox import Sandbox, Stopped
from tutor.courses.bank import published_revisions
from tutor.db import lock
from tutor.jobs.table import ask, job
from tutor.models import CourseFile, FileKind, Revision, now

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
            publish(session, revision)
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
        return {"faults": [tasks.unlocated(stopped)]}
