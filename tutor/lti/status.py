"""How a link to an LMS's course stands: what is sent, waiting and failed, and who is not yet placed."""

from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.orm import Session, joinedload

from tutor.courses.access import visible_ids
from tutor.jobs.table import pending
from tutor.lti import places, syncing
from tutor.lti.messages import COLUMN_SCOPE
from tutor.models import Delivery, GradeColumn, LmsCourse, LmsPerson, Membership, Quiz
from tutor.quizzes.timetable import quizzes_of

MOST_LISTED = 100


@dataclass(frozen=True)
class Status:
    link: LmsCourse
    sync_error: str | None
    columns: list[tuple[GradeColumn, int, int, int]]  # each with how many are sent, waiting and failed
    unsent: list[Delivery]
    without_column: list[Quiz]
    unsure: list[tuple[LmsPerson, list[Membership]]]
    not_launched: list[LmsPerson]  # linked to an account that they have yet to prove theirs


def is_unsent() -> sa.ColumnElement[bool]:
    return Delivery.due_at.is_not(None) | Delivery.error.is_not(None)


def is_visible_to(staff: Membership) -> sa.ColumnElement[bool]:
    students = visible_ids(staff)
    return Delivery.person_id.in_(sa.select(LmsPerson.id).where(LmsPerson.membership_id.in_(students)))


def status_of(session: Session, link: LmsCourse, staff: Membership) -> Status:
    cells = sa.and_(Delivery.column_id == GradeColumn.id, is_visible_to(staff))
    counts = [sa.func.count(Delivery.id).filter(~is_unsent()), sa.func.count(Delivery.due_at)]
    counts.append(sa.func.count(Delivery.error).filter(Delivery.due_at.is_(None)))
    tally = sa.select(GradeColumn, *counts).filter_by(lms_course_id=link.id).outerjoin(Delivery, cells)
    columns = [(row[0], row[1], row[2], row[3]) for row in session.execute(tally.group_by(GradeColumn.id))]
    unsent = (
        sa.select(Delivery)
        .join(GradeColumn)
        .filter_by(lms_course_id=link.id)
        .where(is_unsent(), is_visible_to(staff))
    )
    unsent = unsent.order_by(Delivery.error.is_(None), Delivery.id).limit(MOST_LISTED)
    new = sa.select(LmsPerson).filter_by(lms_course_id=link.id, is_active=True, launched_at=None)
    people = session.scalars(new.options(joinedload(LmsPerson.membership))).all()
    free, job = places.FreePlaces(session, link), pending(session, syncing.sync_roster, link.id)
    quizzes = quizzes_of(session, link.course) if COLUMN_SCOPE in link.grade_scopes else []
    return Status(
        link,
        job.error if job else None,
        columns,
        list(session.scalars(unsent.options(joinedload(Delivery.person).joinedload(LmsPerson.membership)))),
        [quiz for quiz in quizzes if all(row[0].quiz_id != quiz.id for row in columns)],
        [(person, free.resembling(person)) for person in people if person.membership is None],
        [person for person in people if person.membership and person.membership.user_id],
    )
