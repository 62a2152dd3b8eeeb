"""The wait between a sign-in's first step and its code, in which nobody is signed in. The caller commits.

It is a row whose token is in the cookie. A signed cookie alone could be forged from a backup, which also
holds the key that makes the codes.
"""

from datetime import timedelta

from flask import flash, request, session

from tutor.accounts import authenticators, links
from tutor.accounts.forms import CodeForm
from tutor.accounts.links import Purpose
from tutor.db import db, lock
from tutor.models import OneTimeLink, User
from tutor.web import audit

LIFETIME = timedelta(minutes=10)


def is_needed(user: User) -> bool:
    lock(db.session, user)  # or a session could begin just after turning it on had ended the others
    return authenticators.of(db.session, user) is not None


def begin(user: User, path: str) -> None:
    """It can be finished only in this browser, on the page at `path`."""
    token = links.new_token(db.session, Purpose.SECOND_STEP, user, LIFETIME)
    session["second_step"] = {path: token}
    audit.record("code-asked", user=user.id)


def code_form() -> CodeForm | None:
    """If a sign-in is waiting on this page."""
    link = _waiting()
    form = CodeForm(link.user) if link and link.user else None
    return form if form and form.code else None  # two-step sign-in may have just been turned off


def finished(form: CodeForm) -> bool:
    if not form.validate_on_submit():
        return False
    if authenticators.is_recovery_code(form.code.data):
        flash(_codes_left(form.owner), "warn")
    link = _waiting()
    del session["second_step"]
    return link is not None and links.use(db.session, link)


def _codes_left(user: User) -> str:
    authenticator = authenticators.of(db.session, user)
    if left := authenticator and len(authenticator.recovery_hashes):
        return (
            f"That recovery code is used up, which leaves {left}. If your phone is lost, use the next one "
            "to turn two-step sign-in off on your account page, and then set it up again."
        )
    return (
        "That was your last recovery code. With your app you can get more, on your account page. "
        "If your phone is lost, ask the site’s administrator to turn two-step sign-in off."
    )


def _waiting() -> OneTimeLink | None:
    token = session.get("second_step", {}).get(request.path)
    return links.find(db.session, Purpose.SECOND_STEP, token) if token else None
