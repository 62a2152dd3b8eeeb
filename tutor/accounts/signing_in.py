"""Steps that leave this browser signed in, for any page that ends that way. The caller commits."""

from datetime import timedelta
from typing import NoReturn

from flask import abort, flash
from sqlalchemy.exc import IntegrityError

from tutor.accounts import links
from tutor.accounts.forms import SignUpForm
from tutor.accounts.links import Purpose
from tutor.accounts.passwords import set_password
from tutor.accounts.users import adopt_guest
from tutor.db import db
from tutor.models import User
from tutor.web.sessions import begin_session, end_every_session, visitor


def register(form: SignUpForm) -> bool:
    """Makes an account and signs in to it. A guest's own row becomes the account, so their work stays."""
    user = visitor() or User()
    set_password(db.session, user, form.password.data)
    user.username, user.email = form.username.data, form.email.data or None
    db.session.add(user)
    try:
        db.session.flush()
    except IntegrityError:
        db.session.rollback()
        form.username.errors.append("Someone has just taken this username or email. Choose another.")
        return False
    begin_session(user)
    return True


def switch_to(user: User, lifetime: timedelta | None = None) -> None:
    if (guest := visitor()) and guest.is_guest:
        adopt_guest(db.session, guest, user)
    begin_session(user, lifetime)


def replace_password(user: User, password: str) -> None:
    set_password(db.session, user, password)
    links.cancel(db.session, Purpose.RESET_PASSWORD, user.id)
    end_every_session(user)
    switch_to(user)
    flash("Your password is changed, and every other device is signed out.", "good")


def refuse_link() -> NoReturn:
    abort(404, "This link has been used or has expired. Ask for a new one.")
