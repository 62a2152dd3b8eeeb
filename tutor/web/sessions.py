"""Who is using this browser. The cookie holds a random token, and the database says whose it is."""

import hashlib
import secrets
from datetime import timedelta

import sqlalchemy as sa
from flask import Flask, g, session

from tutor.db import db
from tutor.models import BrowserSession, User, now
from tutor.web.frames import FrameAwareSessions

MEMBER_LIFETIME = timedelta(days=30)
GUEST_LIFETIME = timedelta(days=365)  # the cookie is a guest's only way back to their work

_OWNER = (
    sa.select(User)
    .join(BrowserSession)
    .where(BrowserSession.token_hash == sa.bindparam("hash"), BrowserSession.expires_at > sa.bindparam("now"))
)


def init_app(app: Flask) -> None:
    app.config.update(
        SESSION_COOKIE_NAME="logtutor",
        SESSION_COOKIE_SECURE=app.config["SETTINGS"].https,
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=GUEST_LIFETIME,
    )
    app.session_interface = FrameAwareSessions()
    app.add_template_global(visitor)


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def visitor() -> User | None:
    """The guest or member behind this request, or None for a stranger."""
    if "user" not in g:
        token = session.get("token")
        g.user = db.session.scalar(_OWNER, {"hash": digest(token), "now": now()}) if token else None
    user: User | None = g.user
    return user


def current_user() -> User:
    """The visitor, on a route that lets no stranger in."""
    user = visitor()
    assert user is not None, "This route allows strangers: use visitor()."
    return user


def visitor_or_new_guest() -> User:
    """Only for POST routes, so that a crawler or a link preview leaves no row behind."""
    user = visitor()
    if user is None:
        user = User()
        db.session.add(user)
        begin_session(user)
    return user


def begin_session(user: User, lifetime: timedelta | None = None) -> None:
    _revoke_token()
    db.session.flush()
    db.session.execute(
        sa.delete(BrowserSession).where(BrowserSession.user_id == user.id, BrowserSession.expires_at <= now())
    )
    token = secrets.token_urlsafe(32)
    lifetime = lifetime or (GUEST_LIFETIME if user.is_guest else MEMBER_LIFETIME)
    db.session.add(BrowserSession(token_hash=digest(token), user_id=user.id, expires_at=now() + lifetime))
    # The CSRF token stays, so that a page left open in another tab can still be sent.
    session["token"] = token
    session.permanent = True
    g.user = user


def end_session() -> None:
    _revoke_token()
    session.clear()
    g.user = None


def end_every_session(user: User) -> None:
    db.session.execute(sa.delete(BrowserSession).where(BrowserSession.user_id == user.id))


def _revoke_token() -> None:
    if token := session.get("token"):
        db.session.execute(sa.delete(BrowserSession).where(BrowserSession.token_hash == digest(token)))
