"""The questions that a course can set, or a student practise: the built-in ones and the course's own."""

import logging
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from threading import Lock

import sqlalchemy as sa
from cachetools import LRUCache, cached
from sqlalchemy.orm import Session, contains_eager, object_session

from question_bank.bank import Bank, builtin
from question_bank.language.errors import AuthorError
from tutor.models import Course, CourseFile, FileKind, Membership, Revision

_log = logging.getLogger(__name__)


def bank_of(course: Course) -> Bank:
    session = object_session(course)
    assert session is not None
    return _course_bank(published_revisions(session, course.id))


def drill_bank(session: Session, user_id: int | None) -> Bank:
    """With whatever this person's courses have put in drills. Those ids end in @ and the course's number."""
    own = sa.select(Membership.course_id).join(Course)
    own = own.where(Membership.user_id == user_id, ~Membership.dropped, ~Course.archived)
    offered = sa.select(CourseFile.course_id).where(CourseFile.course_id.in_(own), CourseFile.in_drills)
    if user_id is None or not (ids := sorted(session.scalars(offered.distinct()))):
        return builtin()
    courses = {id: published_revisions(session, id) for id in ids}
    key = frozenset((each.id, each.file.in_drills) for revisions in courses.values() for each in revisions)

    def make() -> Bank:
        bank = builtin()
        for course_id, revisions in courses.items():
            bank = _joined(bank, revisions, course_id)
        return bank

    return _cached(key, make)


def published_revisions(session: Session, course_id: int) -> Sequence[Revision]:
    """Scenarios first, since questions may name them."""
    query = sa.select(Revision).join(CourseFile).options(contains_eager(Revision.file))
    query = query.where(CourseFile.course_id == course_id, Revision.number == CourseFile.published)
    return session.scalars(query.order_by(CourseFile.kind.desc(), CourseFile.name)).all()


def _course_bank(revisions: Sequence[Revision]) -> Bank:
    def make() -> Bank:
        bank = builtin()
        for revision in revisions:
            try:
                bank = bank.including(revision.files)
            except AuthorError as error:  # a later release may refuse what an earlier one passed
                _log.warning("Course %s's bank leaves out %s", revision.file.course_id, error)
                continue
            if revision.file.kind is FileKind.SCENARIO:
                bank = replace(bank, trials={**bank.trials, revision.file.name: revision.report["trials"]})
        return bank

    return _cached(tuple(revision.id for revision in revisions), make) if revisions else builtin()


def _joined(bank: Bank, revisions: Sequence[Revision], course_id: int) -> Bank:
    own = _course_bank(revisions)
    renamed = {id: f"{id}@{course_id}" for id in own.trials}
    questions, mixed_in = dict(bank.questions), set(bank.mixed_in)
    for file in (revision.file for revision in revisions if revision.file.in_drills):
        id = f"{file.name}@{course_id}"
        if file.kind is FileKind.SCENARIO:
            mixed_in.add(id)
        elif question := own.questions.get(file.name):
            if needs := question.scenario:
                needs = needs.model_copy(update={"only": frozenset(renamed.get(s, s) for s in needs.only)})
            questions[id] = question.model_copy(update={"id": id, "scenario": needs})
    return replace(
        bank,
        questions=questions,
        scenarios={**bank.scenarios, **{new: own.scenarios[old] for old, new in renamed.items()}},
        trials={**bank.trials, **{new: own.trials[old] for old, new in renamed.items()}},
        mixed_in=frozenset(mixed_in),
    )


@cached(LRUCache(64), key=lambda revisions, make: (builtin(), revisions), lock=Lock())
def _cached(revisions: Hashable, make: Callable[[], Bank]) -> Bank:
    return make()
