"""Which place on the roster each student who joined by code seems to be. An instructor decides."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.orm import Session, joinedload, subqueryload

from tutor.courses.names import name_key
from tutor.models import Course, Membership, Role


@dataclass(frozen=True)
class Match:
    member: Membership
    place: Membership
    reasons: tuple[str, ...]
    contested: bool  # the account or the place is in another match too


def joined_by_code(course: Course) -> sa.Select[Membership]:
    return _students(course).where(~Membership.on_roster).options(joinedload(Membership.user))


def unclaimed(course: Course) -> sa.Select[Membership]:
    return _students(course).where(Membership.user_id.is_(None))


def likely_matches(session: Session, course: Course) -> list[Match]:
    members = session.scalars(joined_by_code(course)).all()
    if not members:
        return []
    places = defaultdict(list)
    for place in session.scalars(unclaimed(course)):
        for clue in _clues(place.name, place.email, place.username):
            places[clue].append(place)
    reasons = defaultdict(list)
    for member in members:
        assert member.user is not None
        for clue in _clues(member.name, member.user.email, member.user.username):
            for place in places[clue][:3]:
                reasons[member, place].append(clue[0])
    counts = Counter(person for pair in reasons for person in pair)
    return [
        Match(member, place, tuple(found), counts[member] > 1 or counts[place] > 1)
        for (member, place), found in reasons.items()
    ]


def _students(course: Course) -> sa.Select[Membership]:
    here = (Membership.course_id == course.id, Membership.role == Role.STUDENT, ~Membership.dropped)
    return (
        sa.select(Membership)
        .where(*here)
        .order_by(Membership.sort_key)
        .options(subqueryload(Membership.sections))
    )


def _clues(name: str, email: str | None, username: str | None) -> list[tuple[str, str]]:
    handle = (username or (email or "").partition("@")[0]).casefold()
    clues = {"name": name_key(name), "email": email, "username": handle}
    return [(kind, value) for kind, value in clues.items() if value]
