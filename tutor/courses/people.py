"""Adding people to a course, changing their places, and joining a place on the roster to an account."""

from collections.abc import Mapping
from fractions import Fraction

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from tutor.courses.names import folded, names_of
from tutor.courses.rosters.columns import IDENTIFIERS
from tutor.db import lock
from tutor.models import Base, Course, Letter, Membership, Role, StaffLink, User, now
from tutor.refusal import Refused


def add_member(
    session: Session, course: Course, user: User, name: str, role: Role = Role.STUDENT
) -> Membership:
    member = Membership(course=course, user=user, role=role, joined_at=now())
    rename(member, *names_of(name))
    session.add(member)
    session.flush()
    return member


def rename(person: Membership, name: str, sort_name: str) -> None:
    person.name, person.sort_name, person.sort_key = name, sort_name, folded(sort_name)


def set_role(session: Session, person: Membership, role: Role) -> None:
    if role is not person.role:
        keep_an_instructor(session, person)
        withdraw_links(
            session, [person.id]
        )  # a link made for a student must never open an instructor's place
        person.role = role


def drop(session: Session, people: list[Membership]) -> None:
    """Hides them and shuts them out. Their work stays."""
    for person in people:
        keep_an_instructor(session, person)
        person.dropped = True
    withdraw_links(session, [person.id for person in people])


def withdraw_links(session: Session, membership_ids: list[int]) -> None:
    """Cancels these places' one-time links, and any mail that was about to carry one."""
    for table in (StaffLink, Letter):
        session.execute(sa.delete(table).where(table.membership_id.in_(membership_ids)))
    session.execute(sa.update(Membership).where(Membership.id.in_(membership_ids)).values(invited_at=None))


def merge(session: Session, members: Mapping[Membership, Membership]) -> None:
    """Folds each unclaimed place into the membership of someone in the course, who keeps their work."""
    for place, member in members.items():
        assert place.user_id is None and place.course_id == member.course_id
        rename(member, place.name, place.sort_name)
        for field in IDENTIFIERS:
            setattr(member, field, getattr(place, field) or getattr(member, field))
        member.role, member.all_sections, member.on_roster = place.role, place.all_sections, True
        member.time_factor = max(member.time_factor, place.time_factor)
        # A TA looks after the sections that an instructor gave, never one that they chose as a student.
        if place.sections or place.is_staff:
            member.sections = list(place.sections)
        place.sections = []
    new_ids = {place.id: member.id for place, member in members.items()}
    withdraw_links(session, list(new_ids))
    _repoint(session, new_ids)
    session.execute(sa.delete(Membership).where(Membership.id.in_(new_ids)))


def detach(session: Session, member: Membership) -> Membership:
    """Frees a roster place that the wrong account holds. That account is dropped, with its own work."""
    assert member.user is not None
    place = Membership(course=member.course, role=member.role, on_roster=True, sections=list(member.sections))
    rename(place, member.name, member.sort_name)
    for field in IDENTIFIERS:
        setattr(place, field, getattr(member, field))
        setattr(member, field, "")
    place.time_factor, member.time_factor = member.time_factor, Fraction(1)
    member.on_roster = False
    rename(member, str(member.user.username), str(member.user.username))
    session.add(place)
    drop(session, [member])
    return place


def keep_an_instructor(session: Session, leaving: Membership) -> None:
    if not leaving.is_instructor:
        return
    lock(session, leaving.course)  # or two instructors could each remove the other
    others = sa.select(Membership.id).where(
        Membership.course_id == leaving.course_id,
        Membership.role == Role.INSTRUCTOR,
        Membership.user_id.is_not(None),
        Membership.id != leaving.id,
        ~Membership.dropped,
    )
    if session.scalar(others.limit(1)) is None:
        raise Refused("A course needs an instructor. Add another one first, and let them join.")


def _repoint(session: Session, new_ids: Mapping[int, int]) -> None:
    """Moves what any feature holds for a place, such as an extension. On a clash, the member's own stands."""
    references = [
        key.parent
        for table in Base.metadata.tables.values()
        for key in table.foreign_keys
        if key.column.table is Membership.__table__
    ]
    for column in references:
        keys = list(column.table.primary_key)
        for old_id, *row in session.execute(sa.select(column, *keys).where(column.in_(new_ids))).all():
            this_row = [key == value for key, value in zip(keys, row, strict=True)]
            try:
                with session.begin_nested():
                    session.execute(
                        sa.update(column.table).where(*this_row).values({column: new_ids[old_id]})
                    )
            except IntegrityError:
                session.execute(sa.delete(column.table).where(*this_row))
