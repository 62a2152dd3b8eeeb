"""One-time links that staff hand out: to a place in a course, a new password, or the right to teach."""

import secrets
from collections.abc import Sequence
from datetime import timedelta
from enum import StrEnum

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor.accounts.links import LIFETIME, site_url
from tutor.courses.access import may_see, place_of
from tutor.models import Instructor, Membership, Problem, StaffLink, Status, User, now
from tutor.refusal import Refused
from tutor.web import audit
from tutor.web.sessions import digest

INVITATION_LIFETIME = timedelta(days=30)


class Purpose(StrEnum):
    """Each is named by the endpoint that its links open."""

    INVITATION = "joining.invitation"
    RESET = "joining.reset_password"
    TEACH = "joining.teach"


def invite(session: Session, issuer: User, places: Sequence[Membership]) -> list[str]:
    """A link for each place. Earlier ones work too until one is used, so a reminder spoils nothing."""
    for place in places:
        assert place.user_id is None and not place.dropped
        place.invited_at = now()
    return _issue(session, Purpose.INVITATION, issuer, [place.id for place in places])


def invite_instructor(session: Session, administrator: User) -> str:
    return _issue(session, Purpose.TEACH, administrator, [None])[0]


def offer_reset(session: Session, staff: Membership, person: Membership) -> str:
    if reason := why_no_reset(session, staff, person):
        raise Refused(reason)
    assert staff.user and person.user
    audit.record("reset-link-made", user=person.user.id)
    return _issue(session, Purpose.RESET, staff.user, [person.id], _stamp(person.user))[0]


def why_no_reset(session: Session, staff: Membership, person: Membership) -> str | None:
    """A reset link opens the account, so staff get one only if the account is wholly this course's."""
    user = person.user
    if user is None or person.dropped or staff.course.archived or not may_see(staff, person):
        return "A password link can be made only for someone who is in the course now."
    other_course = sa.exists().where(Membership.user_id == user.id, Membership.id != person.id)
    # Practice belongs to no course. What was done since joining counts as this one's.
    earlier_work = sa.exists().where(
        Problem.user_id == user.id, Problem.status != Status.NEW, Problem.created_at < person.joined_at
    )
    teaches = sa.exists().where(Instructor.user_id == user.id)
    if (
        person.is_instructor
        or user.is_admin
        or session.scalar(sa.select(other_course | earlier_work | teaches))
    ):
        return (
            "This account has work or rights beyond this course, so only the site’s administrator "
            "can make a password link for it."
        )
    return None


def find(session: Session, purpose: Purpose, token: str) -> StaffLink | None:
    """The link, if all that allowed it to be made still holds."""
    link = session.get(StaffLink, digest(token))
    if link is None or link.purpose != purpose or link.expires_at <= now():
        return None
    place = link.membership
    if place is None:
        return link if link.issuer.is_admin else None
    issuer = place_of(session, place.course_id, link.issuer)
    if purpose is Purpose.RESET:
        unchanged = place.user is not None and link.password_stamp == _stamp(place.user)
        return link if unchanged and issuer and not why_no_reset(session, issuer, place) else None
    # A student's invitation outlives the TA who sent it. One that gives rights does not outlive its giver's.
    vouched = not place.is_staff or (issuer is not None and may_see(issuer, place))
    return (
        link
        if vouched and place.user_id is None and not place.dropped and not place.course.archived
        else None
    )


def spend(session: Session, link: StaffLink) -> bool:
    """Spends the link and any others to the same place. False if another request got there first."""
    alike = StaffLink.membership_id == link.membership_id if link.membership_id else sa.false()
    spent = sa.delete(StaffLink).where(alike | (StaffLink.token_hash == link.token_hash))
    return link.token_hash in session.scalars(spent.returning(StaffLink.token_hash)).all()


def _issue(
    session: Session,
    purpose: Purpose,
    issuer: User,
    place_ids: Sequence[int | None],
    stamp: str | None = None,
) -> list[str]:
    start = site_url(session, purpose, token="-").removesuffix("-")
    expires_at = now() + (LIFETIME if purpose is Purpose.RESET else INVITATION_LIFETIME)
    tokens = [secrets.token_urlsafe(24) for _ in place_ids]
    session.execute(sa.delete(StaffLink).where(StaffLink.expires_at < now()))
    session.add_all(
        StaffLink(
            token_hash=digest(token),
            purpose=purpose,
            issuer_id=issuer.id,
            membership_id=place_id,
            password_stamp=stamp,
            expires_at=expires_at,
        )
        for token, place_id in zip(tokens, place_ids, strict=True)
    )
    return [start + token for token in tokens]


def _stamp(user: User) -> str:
    return digest(user.password_hash or "")
