"""Leads those who must have two-step sign-in, and have not, to set it up. Nobody else costs it a query."""

import sqlalchemy as sa
from flask import Flask, current_app, redirect, request, url_for
from werkzeug import Response

from tutor.accounts.signing_in import has_two_steps
from tutor.courses.access import is_known_as_staff
from tutor.db import db
from tutor.models import Membership, Sitting, User
from tutor.web.sessions import visitor

_WAYS_IN = ("accounts.", "two_step.", "joining.", "lti.", "arriving.")
_WORK_IN_HAND = ("sittings.", "attempts.")
_LEFT_OPEN = (*_WAYS_IN, *_WORK_IN_HAND, "static", "home.health")
_WAY_BACK_TO_A_SITTING = ("home.front", "courses.index", "courses.home", "covers.")


def init_app(app: Flask) -> None:
    """After the access rules, which find the visitor's place in the course."""
    app.before_request(_lead_to_set_up)


def _lead_to_set_up() -> Response | None:
    who = current_app.config["SETTINGS"].require_two_step
    # A form is never turned away, as what was typed in it would be lost.
    if who == "nobody" or request.method == "POST" or has_two_steps():
        return None
    if request.endpoint is None or request.endpoint.startswith(_LEFT_OPEN):
        return None
    user = visitor()
    if user is None or user.password_hash is None:  # a guest, or someone whom only an LMS signs in
        return None
    if who == "staff" and not (user.is_admin or is_known_as_staff()):
        return None
    if request.endpoint.startswith(_WAY_BACK_TO_A_SITTING) and _is_sitting(user):
        return None
    return redirect(url_for("two_step.index", next=request.full_path.rstrip("?")), 303)


def _is_sitting(user: User) -> bool:
    theirs = sa.select(Sitting.id).join(Membership).where(Membership.user_id == user.id, ~Sitting.is_preview)
    return db.session.scalar(theirs.where(Sitting.ended_at.is_(None)).limit(1)) is not None
