"""Keeping the table of deliveries true to the gradebook, and draining it.

A cell has one row, and an LMS course one job, which never runs twice at once. So a score cannot overtake a
newer one.
"""

import json
from datetime import datetime, timedelta

import sqlalchemy as sa
from sqlalchemy.orm import Session, contains_eager

from tutor.db import upsert
from tutor.jobs.table import Lane, ask, job, wait_after
from tutor.lti import targets
from tutor.lti.errors import CallFailed
from tutor.lti.grades.scores import BLANK, for_canvas, score_of
from tutor.lti.messages import SCORE_SCOPE
from tutor.models import Delivery, GradeColumn, LmsCourse, LmsPerson, Membership, Quiz, Role, now
from tutor.quizzes.dates import GRACE
from tutor.quizzes.release import Release
from tutor.quizzes.results import results
from tutor.quizzes.scoring import score_changed

MAX_REFUSALS = 12  # about three and a half hours
_AFRESH = {"revision": Delivery.revision + 1, "tries": 0, "error": None}


def link_column(
    session: Session, course: LmsCourse, quiz: Quiz, url: str | None, *, repoint: bool = True
) -> None:
    own = sa.select(GradeColumn).filter_by(lms_course_id=course.id)
    column = session.scalar(own.filter_by(url=url)) if url else None
    if column is None and (unmade := session.scalar(own.filter_by(quiz_id=quiz.id, url=None))):
        unmade.url = url  # a link has brought the column that was yet to be made
    elif column is None:
        new = upsert(session, GradeColumn).values(lms_course_id=course.id, quiz_id=quiz.id, url=url)
        if (id := session.scalar(new.on_conflict_do_nothing().returning(GradeColumn.id))) is not None:
            ask(session, review_column, id)
    elif repoint and column.quiz_id != quiz.id:
        column.quiz = quiz
        ask(session, review_column, column.id)


def review_course(session: Session, course_id: int) -> None:
    for id in session.scalars(sa.select(GradeColumn.id).join(LmsCourse).filter_by(course_id=course_id)).all():
        ask(session, review_column, id)


def resend(session: Session, course: LmsCourse, which: sa.ColumnElement[bool]) -> None:
    own = Delivery.column_id.in_(sa.select(GradeColumn.id).filter_by(lms_course_id=course.id))
    session.execute(sa.update(Delivery).where(own, which).values(due_at=now(), **_AFRESH))
    course.paused_until = None
    ask(session, send_next, course.id)


_ANY_COLUMN = sa.select(GradeColumn.id).where(GradeColumn.quiz_id == sa.bindparam("quiz")).limit(1)


@score_changed.connect
def _note_change(session: Session, quiz_id: int, membership_id: int) -> None:
    if session.scalar(_ANY_COLUMN, {"quiz": quiz_id}):
        ask(session, review_student, membership_id)  # a row of their own: students never queue for it


@job("lti-review-student", Lane.REMOTE)
def review_student(session: Session, membership_id: int) -> None:
    columns = sa.select(GradeColumn).join(LmsPerson, LmsPerson.lms_course_id == GradeColumn.lms_course_id)
    for column in session.scalars(columns.where(LmsPerson.membership_id == membership_id)).all():
        _review(session, column, LmsPerson.membership_id == membership_id)


@job("lti-review-column", Lane.REMOTE)
def review_column(session: Session, column_id: int) -> datetime | None:
    """It comes back for what changes by the clock or by practice, which send no signal."""
    if (column := session.get(GradeColumn, column_id)) is None:
        return None
    _review(session, column, sa.true())
    quiz, moment = column.quiz, now()
    last = Release(session, [quiz], moment).last_close(quiz)
    release = last and last + GRACE + timedelta(seconds=1)
    if quiz.course.archived or (release and release < moment):
        return None
    again = moment + timedelta(minutes=5 if quiz.is_mastery else 60)
    return min(again, release or again)


def _review(session: Session, column: GradeColumn, who: sa.ColumnElement[bool]) -> None:
    query = sa.select(LmsPerson).filter_by(lms_course_id=column.lms_course_id, is_active=True).where(who)
    query = query.join(Membership).where(Membership.role == Role.STUDENT, ~Membership.dropped)
    people = session.scalars(
        query.options(contains_eager(LmsPerson.membership).selectinload(Membership.sections))
    )
    places = {person.id: person.membership for person in people if person.membership}
    quiz, moment = column.quiz, now()
    found = results(session, [quiz], list(places.values()), moment) if quiz.published_at else {}
    marks_are_out = Release(session, [quiz], moment).marks_of(quiz)
    rows = (
        sa.select(Delivery.person_id, Delivery.score)
        .filter_by(column_id=column.id)
        .join(LmsPerson)
        .where(who)
    )
    held = {row.person_id: row.score for row in session.execute(rows)}
    changed = []
    for person_id, place in places.items():
        score = score_of(found[quiz.id, place.id], marks_are_out) if found else BLANK
        if score != held.get(person_id, BLANK):
            changed.append({"column_id": column.id, "person_id": person_id, "score": score, "due_at": moment})
    if gone := held.keys() - places.keys():
        session.execute(
            sa.delete(Delivery).filter_by(column_id=column.id).where(Delivery.person_id.in_(gone))
        )
    if changed:
        insert = upsert(session, Delivery)
        newer = _AFRESH | {"score": insert.excluded.score, "due_at": moment}
        session.execute(
            insert.on_conflict_do_update(index_elements=["column_id", "person_id"], set_=newer), changed
        )
        ask(session, send_next, column.lms_course_id)
    session.commit()


@job("lti-send", Lane.REMOTE)
def send_next(session: Session, lms_course_id: int) -> datetime | None:
    """One score a run, so that courses take turns."""
    waiting = sa.select(Delivery).join(GradeColumn).filter_by(lms_course_id=lms_course_id)
    first = session.scalar(
        waiting.where(Delivery.due_at.is_not(None)).order_by(Delivery.due_at, Delivery.id).limit(1)
    )
    if first is None or first.due_at is None:
        return None
    course, id = first.column.lms_course, first.id
    if (due := max(first.due_at, course.paused_until or first.due_at)) > now():
        return due
    _review(session, first.column, LmsPerson.id == first.person_id)  # its release may have been taken back
    if delivery := session.get(Delivery, id, populate_existing=True):
        _try_to_send(session, course, delivery)
    return now()


def _try_to_send(session: Session, course: LmsCourse, delivery: Delivery) -> None:
    unchanged = sa.update(Delivery).filter_by(id=delivery.id, revision=delivery.revision)
    tries = delivery.tries + 1
    try:
        _post(session, course, delivery)
    except CallFailed as failure:
        if failure.is_outage:
            course.outage_tries, course.outage_error = course.outage_tries + 1, str(failure)
            course.paused_until = now() + wait_after(course.outage_tries)
            session.execute(unchanged.values(due_at=now()))  # to the back, in case this one is the cause
            return
        again = now() + wait_after(tries) if tries < MAX_REFUSALS else None
        session.execute(unchanged.values(due_at=again, tries=tries, error=str(failure)))
    else:
        session.execute(unchanged.values(due_at=None, error=None, sent_at=now()))
    course.outage_tries, course.outage_error, course.paused_until = 0, None, None


def _find_or_make_column(session: Session, course: LmsCourse, quiz: Quiz) -> str | None:
    """A column whose link now opens another quiz may still bear this one's id, and is passed over."""
    from tutor.lti.calls.services import connected, gradebook, line_item

    wanted = targets.column_for(quiz)
    taken = set(session.scalars(sa.select(GradeColumn.url).filter_by(lms_course_id=course.id)))
    with connected(session, course.platform) as connector:
        found = gradebook(connector, course).find_or_create_lineitem(
            line_item(wanted),
            condition=lambda item: item.get("resourceId") == wanted["resourceId"] and item["id"] not in taken,
        )
    return found.get_id()


def _post(session: Session, course: LmsCourse, delivery: Delivery) -> None:
    from tutor.lti.calls.services import connected

    column = delivery.column
    if column.url is None:
        column.url = _find_or_make_column(session, course, column.quiz)
    with connected(session, course.platform) as connector:
        path, mark, query = str(column.url).partition("?")
        # Dated as it is sent: Canvas and Moodle refuse a time before their own last change to the cell.
        sender = {"userId": delivery.person.subject, "timestamp": now().isoformat(timespec="milliseconds")}
        connector.make_service_request(
            [SCORE_SCOPE],
            f"{path.rstrip('/')}/scores{mark}{query}",
            is_post=True,
            data=json.dumps(delivery.score | sender | for_canvas(delivery.score, delivery.sent_at)),
            content_type="application/vnd.ims.lis.v1.score+json",
        )
