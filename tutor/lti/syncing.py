"""Reading an LMS course's roster and gradebook columns, a page at a time, in the background."""

from contextlib import suppress
from datetime import datetime, timedelta
from itertools import islice

import sqlalchemy as sa
from sqlalchemy.orm import Session, joinedload

from tutor.courses import people
from tutor.db import lock
from tutor.jobs.table import Lane, job
from tutor.lti import places, targets
from tutor.lti.errors import CallFailed
from tutor.lti.grades import deliveries
from tutor.lti.messages import COLUMN_SCOPE, Person
from tutor.models import LmsCourse, LmsPerson, now
from tutor.refusal import Refused

EVERY = timedelta(hours=3)
MAX_PAGES, MAX_PEOPLE, MAX_COLUMNS = 1000, 20_000, 1000


@job("lti-roster", Lane.REMOTE)
def sync_roster(session: Session, course_id: int) -> datetime | None:
    """Nothing changes until the last page is in, so half a roster drops nobody."""
    from pylti1p3.names_roles import NamesRolesProvisioningService

    from tutor.lti.calls.services import connected

    course = session.get(LmsCourse, course_id)
    if course is None or course.course.archived or not course.roster_url:
        return None
    so_far = course.roster_so_far or {"began": now().isoformat(), "people": [], "pages": 0, "next": None}
    try:
        if so_far["pages"] >= MAX_PAGES or len(so_far["people"]) > MAX_PEOPLE:
            raise CallFailed(f"The roster has over {MAX_PAGES:,} pages or {MAX_PEOPLE:,} people.")
        with connected(session, course.platform) as connector:
            service = NamesRolesProvisioningService(connector, {"context_memberships_url": course.roster_url})
            page, following = service.get_members_page(so_far["next"])
            listed = so_far["people"] + [
                Person.model_validate(each).model_dump(exclude_defaults=True) for each in page
            ]
    except CallFailed:
        course.roster_so_far = None
        session.commit()
        raise
    if following:
        course.roster_so_far = so_far | {"people": listed, "pages": so_far["pages"] + 1, "next": following}
        return now()
    summary = _apply(
        session, course, [Person(**each) for each in listed], datetime.fromisoformat(so_far["began"])
    )
    course.roster_so_far, course.synced_at, course.sync_summary = None, now(), summary
    deliveries.review_course(session, course.course_id)
    return now() + EVERY


def _apply(session: Session, course: LmsCourse, listed: list[Person], began: datetime) -> str:
    if not (active := {each.subject: each for each in listed if each.role and each.status in ("", "Active")}):
        return "The LMS listed nobody, so nothing was changed."
    lock(session, course.course)
    everyone = sa.select(LmsPerson).join(LmsCourse).filter_by(course_id=course.course_id)
    linked = session.scalars(everyone.options(joinedload(LmsPerson.membership))).all()
    known = {person.subject: person for person in linked if person.lms_course_id == course.id}
    elsewhere = {
        person.membership_id for person in linked if person.lms_course_id != course.id and person.is_active
    }
    free, dropped = places.FreePlaces(session, course), 0
    for subject, said in active.items():
        session.add(person := known.get(subject) or places.described(course, said))
        places.update(session, person, said)
        if person.membership is None:
            free.seat(person)
    for person in known.values():
        if person.is_active and person.subject not in active and (person.launched_at or began) <= began:
            with suppress(Refused):  # a course keeps its last instructor
                if person.membership and person.membership_id not in elsewhere:
                    people.drop(session, [person.membership])
                person.is_active, dropped = False, dropped + 1
    return f"{len(active):,} listed, {len(active.keys() - known.keys()):,} new, {dropped:,} dropped."


@job("lti-columns", Lane.REMOTE)
def find_columns(session: Session, course_id: int) -> datetime | None:
    """Those that deep links made, so that scores go back even if nobody opens the link."""
    from tutor.lti.calls.services import connected, gradebook

    course = session.get(LmsCourse, course_id)
    if course is None or course.course.archived or not course.columns_url:
        return None
    if not any(scope.startswith(COLUMN_SCOPE) for scope in course.grade_scopes):
        return None
    with connected(session, course.platform) as connector:
        items = islice(gradebook(connector, course).get_lineitems(), MAX_COLUMNS)
        found = {str(item["id"]): str(item.get("resourceId")) for item in items}
    for url, target in found.items():
        if quiz := targets.quiz_of(session, course.course, target):
            deliveries.link_column(session, course, quiz, url, repoint=False)
    return now() + EVERY
