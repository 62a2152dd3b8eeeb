"""Whose sitting an address names. A class asks hundreds of times a second, so it takes one query."""

import sqlalchemy as sa
from flask import abort, g
from sqlalchemy.orm import joinedload

from tutor.courses.access import current_membership, note_own_place
from tutor.db import db
from tutor.models import Membership, Sitting, User, now
from tutor.quizzes.sitting import timing
from tutor.web.sessions import OWNER, find_visitor

_PLACE = (Membership.user_id == User.id) & (Membership.course_id == sa.bindparam("course_id"))
_SITTING = (Sitting.membership_id == Membership.id) & (Sitting.id == sa.bindparam("sitting_id"))
_OWNER_AND_SITTING = (
    OWNER.add_columns(Membership, Sitting)
    .outerjoin_from(User, Membership, _PLACE)
    .outerjoin_from(Membership, Sitting, _SITTING)
    .options(joinedload(Membership.course))
)
_WITH_QUIZ = _OWNER_AND_SITTING.options(joinedload(Sitting.quiz))
_NEED_NO_QUIZ = ("sittings.save", "sittings.preview", "sittings.exhibit_file")


def look_up(endpoint: str | None, _values: object) -> None:
    """Before the route's rule is tried, which then needs no query of its own."""
    found = find_visitor(_OWNER_AND_SITTING if endpoint in _NEED_NO_QUIZ else _WITH_QUIZ)
    note_own_place(found.Membership if found else None)
    g.sitting = found and found.Sitting


def own_sitting() -> Sitting:
    """If its time is up, it has been marked by the time that this returns."""
    sitting: Sitting | None = g.sitting
    if sitting is None or (sitting.is_preview and not current_membership().is_staff):
        abort(404)
    if timing.catch_up(db.session, sitting, now()):
        db.session.commit()
    return sitting
