"""Sending invitations by mail, and accepting one."""

from collections.abc import Sequence

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor import mail
from tutor.courses import links
from tutor.courses.access import place_of
from tutor.courses.people import merge
from tutor.models import Letter, Membership, Role, User, now
from tutor.web.throttle import DAY, Limit

INVITATIONS = Limit(
    "invitations", 20_000, DAY, "That is too many invitations for one day. Hand out links, or wait {wait}."
)

_BODY = """Hello {name},

{sender} has invited you to {course} on Logtutor, as {role}. To join, open this link:

{link}

The link is yours alone, so please do not pass it on. It works once, within {days} days.
"""
_ROLES = {Role.STUDENT: "a student", Role.TA: "a TA", Role.INSTRUCTOR: "an instructor"}


def send(session: Session, staff: Membership, places: Sequence[Membership]) -> int:
    """Writes to each place with an address, replacing any letter still waiting. Says how many that was."""
    assert staff.user is not None
    places = [place for place in places if place.email]
    INVITATIONS.spend(session, staff.user_id, len(places))
    session.execute(sa.delete(Letter).where(Letter.membership_id.in_([place.id for place in places])))
    for place, link in zip(places, links.invite(session, staff.user, places), strict=True):
        body = _BODY.format(
            name=place.name,
            sender=staff.name,
            course=staff.course.name,
            role=_ROLES[place.role],
            link=link,
            days=links.INVITATION_LIFETIME.days,
        )
        mail.post(session, place.email, f"Your invitation to {staff.course.name}", body, place.id)
    return len(places)


def why_not_for(session: Session, place: Membership, user: User) -> str | None:
    """Someone already in the course can accept only to take their roster place, or to join the staff."""
    own = place_of(session, place.course_id, user)
    if (
        own is None
        or not (own.on_roster or own.is_staff)
        or (place.is_staff and (own.dropped or not own.is_staff))
    ):
        return None
    return f"The account {user.username} already has a place in this course, as {own.name}."


def accept(session: Session, place: Membership, user: User) -> None:
    if own := place_of(session, place.course_id, user):
        merge(session, {place: own})
        own.dropped = False
    else:
        place.user, place.joined_at = user, now()
        session.execute(sa.delete(Letter).where(Letter.membership_id == place.id))
