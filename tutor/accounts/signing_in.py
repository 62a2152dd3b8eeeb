"""Steps that leave this browser signed in, for any page that ends that way. The caller commits."""

from datetime import timedelta
from typing import NoReturn

from flask import abort, flash, session
from sqlalchemy.exc import IntegrityError

from tutor.accounts import authenticators, links
from tutor.accounts.forms import SignUpForm
from tutor.accounts.links import Purpose
from tutor.accounts.passwords import remember_browser, set_password
from tutor.accounts.users import adopt_guest
from tutor.db import db
from tutor.models import User
from tutor.web import audit, proxy
from tutor.web.sessions import begin_session, end_every_session, visitor
from tutor.web.throttle import HOUR, Limit

NEW_ACCOUNTS = Limit(
    "accounts from address",
    5000,
    HOUR,
    "Too many accounts have been made from your network. Ask for an invitation, or try again in {wait}.",
)


def register(form: SignUpForm, door: str | None = None) -> bool:
    """Makes an account and signs in to it. A guest's own row becomes the account, so their work stays.

    A way in that can be used again and again names its `door`, and each door has a limit of its own.
    """
    user = visitor() or User()
    set_password(db.session, user, form.password.data)
    if door:
        NEW_ACCOUNTS.spend(db.session, f"{proxy.network()} {door}")
    user.username, user.email = form.username.data, form.email.data or None
    db.session.add(user)
    try:
        db.session.flush()
    except IntegrityError:
        db.session.rollback()
        form.username.errors.append("Someone has just taken this username or email. Choose another.")
        return False
    audit.record("account-made", user=user.id)
    _enter(user)
    return True


def switch_to(user: User, lifetime: timedelta | None = None) -> None:
    """For someone who has given every factor that the account has."""
    if (guest := visitor()) and guest.is_guest:
        adopt_guest(db.session, guest, user)
    _enter(user, lifetime)


def has_two_steps() -> bool:
    """Of the signed-in account. The cookie stays true, as turning it on or off ends other sessions."""
    return bool(session.get("two_steps"))


def note_two_steps(user: User) -> None:
    session["two_steps"] = authenticators.of(db.session, user) is not None


def replace_password(user: User, password: str) -> None:
    set_password(db.session, user, password)
    links.cancel(db.session, Purpose.RESET_PASSWORD, user.id)
    links.cancel(db.session, Purpose.SECOND_STEP, user.id)
    end_every_session(user)
    audit.record("password-changed", user=user.id)
    switch_to(user)
    flash("Your password is changed, and every other device is signed out.", "good")


def refuse_link() -> NoReturn:
    audit.record("dead-link")
    abort(404, "This link has been used or has expired. Ask for a new one.")


def _enter(user: User, lifetime: timedelta | None = None) -> None:
    note_two_steps(user)
    begin_session(user, lifetime)
    if user.password_hash:
        remember_browser(user)
