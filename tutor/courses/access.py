"""Who may do what in a course. The rules go in `@allow(...)`, on routes that have a `course_id`."""

import sqlalchemy as sa
from flask import abort, g, request
from sqlalchemy.orm import Session, joinedload

from tutor.db import db
from tutor.models import Course, Instructor, Membership, Role, Section, User
from tutor.web.sessions import visitor

_PLACE = (
    sa.select(Membership)
    .options(joinedload(Membership.course))
    .where(Membership.course_id == sa.bindparam("course"), Membership.user_id == sa.bindparam("user"))
)


def administrators(user: User | None) -> bool:
    return user is not None and user.is_admin


def site_instructors(user: User | None) -> bool:
    """Those who may make courses."""
    return user is not None and (user.is_admin or db.session.get(Instructor, user.id) is not None)


def course_members(user: User | None) -> bool:
    return _own_place() is not None


def course_staff(user: User | None) -> bool:
    return (place := _own_place()) is not None and place.is_staff


def course_instructors(user: User | None) -> bool:
    return (place := _own_place()) is not None and place.is_instructor


def is_known_as_staff() -> bool:
    """Whether the route's rule found the visitor on a course's staff. It looks nothing up."""
    place: Membership | None = g.get("membership")
    return place is not None and place.is_staff


def current_membership() -> Membership:
    place = _own_place()
    assert place is not None, "This route must allow only people in the course."
    return place


def current_course() -> Course:
    return current_membership().course


def place_of(session: Session, course_id: int, user: User) -> Membership | None:
    """Dropped or not."""
    return session.scalar(_PLACE, {"course": course_id, "user": user.id})


def visible_sections(staff: Membership) -> list[Section]:
    return staff.course.sections if staff.sees_everyone else staff.sections


def visible_students(
    staff: Membership, section_id: int | None = None, *, dropped: bool = False
) -> sa.Select[Membership]:
    """The students whom `staff` may see, by name. It includes those who have yet to accept an invitation."""
    query = sa.select(Membership).where(
        Membership.course_id == staff.course_id,
        Membership.role == Role.STUDENT,
        Membership.dropped == dropped,
    )
    if not staff.sees_everyone:
        own = [section.id for section in staff.sections] if staff.is_staff else []
        query = query.where(Membership.sections.any(Section.id.in_(own)))
    if section_id is not None:
        query = query.where(Membership.sections.any(Section.id == section_id))
    return query.order_by(Membership.sort_key, Membership.id)


def visible_ids(staff: Membership, section_id: int | None = None) -> sa.Select[int]:
    """The same students, for `in_` in any query."""
    return visible_students(staff, section_id).with_only_columns(Membership.id).order_by(None).correlate(None)


def may_see(staff: Membership, person: Membership) -> bool:
    """An instructor sees everyone in the course, and a TA the students of their sections."""
    if staff.course_id != person.course_id or staff.dropped or not staff.is_staff:
        return False
    if staff.is_instructor:
        return True
    return not person.is_staff and (staff.all_sections or not set(staff.sections).isdisjoint(person.sections))


def visible_person(membership_id: int) -> Membership:
    """Someone whom this request's user may see. Anyone else is "not found"."""
    person = db.session.get(Membership, membership_id)
    if person is None or not may_see(current_membership(), person):
        abort(404)
    return person


def note_own_place(place: Membership | None) -> None:
    """The visitor's, in the course that the address names."""
    g.membership = place if place and not place.dropped else None


def _own_place() -> Membership | None:
    if "membership" not in g:
        user = visitor()
        note_own_place(place_of(db.session, (request.view_args or {})["course_id"], user) if user else None)
    membership: Membership | None = g.membership
    return membership
