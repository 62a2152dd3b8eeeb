"""Who is using this browser. The cookie holds a random token, and the database says whose it is."""

import hashlib
import secrets
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache
from typing import Any

import sqlalchemy as sa
from flask import Flask, abort, current_app, g, redirect, request, session, url_for
from werkzeug import Response

from tutor.db import db
from tutor.models import BrowserSession, User, now
from tutor.models.accounts import MEMBER_IDLE_LIMIT
from tutor.web import audit, proxy
from tutor.web.frames import FrameAwareSessions
from tutor.web.throttle import HOUR, Limit

MEMBER_LIFETIME = timedelta(days=30)
COOKIE_LIFETIME = timedelta(days=366)  # the database says when it really ends
NEW_GUESTS = Limit(
    "guests from address", 5000, HOUR, "Too many guests have come from your network. Sign in, or wait {wait}."
)

_NOTED_EVERY = timedelta(hours=12)  # so that nearly all requests only read their session
# The first that a User-Agent holds is the true one, as each browser also claims to be its forerunners.
_BROWSERS = {"Edg": "Edge", "Firefox": "Firefox", "FxiOS": "Firefox", "CriOS": "Chrome"}
_BROWSERS |= {name: name for name in ("Chrome", "Safari")}
_SYSTEMS = ("iPhone", "iPad", "Android", "Windows", "Mac", "Linux")

OWNER = (
    sa.select(User, BrowserSession.seen_at)
    .join(BrowserSession)
    .where(BrowserSession.token_hash == sa.bindparam("hash"), BrowserSession.expires_at > sa.bindparam("now"))
)


def init_app(app: Flask) -> None:
    app.config.update(
        # With this prefix, browsers take the cookie only from this very host, over https.
        SESSION_COOKIE_NAME="__Host-logtutor" if app.config["SETTINGS"].https else "logtutor",
        SESSION_COOKIE_SECURE=app.config["SETTINGS"].https,
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=COOKIE_LIFETIME,
    )
    cookies = app.session_interface = FrameAwareSessions()
    vars(cookies)["get_signing_serializer"] = cache(cookies.get_signing_serializer)  # not one a request
    app.add_template_global(visitor)
    app.teardown_request(_note_visit)


def cookie_name(purpose: str) -> str:
    return f"{current_app.config['SESSION_COOKIE_NAME']}-{purpose}"


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def visitor() -> User | None:
    """The guest or member behind this request, or None for a stranger."""
    if "user" not in g:
        find_visitor(OWNER)
    user: User | None = g.user
    return user


def find_visitor(query: sa.Executable) -> sa.Row[*tuple[Any, ...]] | None:
    """`query` is OWNER, which a busy route may have joined to other rows that its address names."""
    g.user, token_hash, moment = None, own_token_hash(), now()
    asked = {**(request.view_args or {}), "hash": token_hash, "now": moment}
    found = db.session.execute(query, asked).first() if token_hash else None
    if found is None or not _stays_open(found.User, found.seen_at, moment):
        return None
    g.user = found.User
    return found


def own_token_hash() -> str | None:
    token = session.get("token")
    return digest(token) if token else None


def current_user() -> User:
    """The visitor, on a route that lets no stranger in."""
    user = visitor()
    assert user is not None, "This route allows strangers: use visitor()."
    return user


def visitor_or_new_guest() -> User:
    """Only for POST routes, so that a crawler or a link preview leaves no row behind."""
    user = visitor()
    require_account_unless_guests_may()
    if user is None:
        NEW_GUESTS.spend(db.session, proxy.network())
        user = User()
        db.session.add(user)
        begin_session(user)
    return user


def require_account_unless_guests_may() -> None:
    if not current_app.config["SETTINGS"].guest_practice and ((user := visitor()) is None or user.is_guest):
        abort(to_sign_in())


def to_sign_in() -> Response:
    """And from there back to this page."""
    back = request.full_path.rstrip("?") if request.method == "GET" else None
    return redirect(url_for("accounts.sign_in", next=back), 303)


def begin_session(user: User, lifetime: timedelta | None = None) -> None:
    _revoke_token()
    db.session.flush()
    db.session.execute(
        sa.delete(BrowserSession).where(BrowserSession.user_id == user.id, BrowserSession.expires_at <= now())
    )
    token = secrets.token_urlsafe(32)
    lifetime = lifetime or (_guest_lifetime() if user.is_guest else MEMBER_LIFETIME)
    db.session.add(
        BrowserSession(
            token_hash=digest(token), user_id=user.id, device=_device(), expires_at=now() + lifetime
        )
    )
    # The CSRF token stays, so that a page left open in another tab can still be sent.
    session["token"] = token
    session.permanent = True
    g.user = user
    if not user.is_guest:
        audit.record("signed-in", user=user.id)


def end_session() -> None:
    if user := visitor():
        audit.record("signed-out", user=user.id)
    _revoke_token()
    session.clear()
    g.user = None


def end_every_session(user: User) -> None:
    db.session.execute(sa.delete(BrowserSession).where(BrowserSession.user_id == user.id))


def end_other_sessions(user: User, device: str = "") -> None:
    """All but this browser's, or only the one whose token's hash begins with `device`."""
    chosen = BrowserSession.token_hash.startswith(device, autoescape=True)
    theirs = sa.delete(BrowserSession).where(BrowserSession.user_id == user.id, chosen)
    db.session.execute(theirs.where(BrowserSession.token_hash != own_token_hash()))


def _revoke_token() -> None:
    if token_hash := own_token_hash():
        db.session.execute(sa.delete(BrowserSession).where(BrowserSession.token_hash == token_hash))


def _stays_open(user: User, seen_at: datetime, moment: datetime) -> bool:
    if moment - seen_at > _NOTED_EVERY:
        if not user.is_guest and moment - seen_at >= MEMBER_IDLE_LIMIT:
            return False
        longer = {"expires_at": moment + _guest_lifetime()} if user.is_guest else {}
        this_one = sa.update(BrowserSession).where(BrowserSession.token_hash == own_token_hash())
        g.visit = this_one.values(seen_at=moment, **longer)
        session.modified = True  # which renews the cookie too
    return True


def _note_visit(_error: BaseException | None) -> None:
    """After the route, whose transaction this must not join."""
    if (visit := g.pop("visit", None)) is not None:
        with suppress(sa.exc.OperationalError):  # the next request will try again
            db.session.rollback()
            db.session.execute(visit)
            db.session.commit()


def _guest_lifetime() -> timedelta:
    return timedelta(days=current_app.config["SETTINGS"].guest_days)


def _device() -> str:
    agent = request.user_agent.string
    browser = next((name for sign, name in _BROWSERS.items() if sign in agent), "A browser")
    system = next((name for name in _SYSTEMS if name in agent), None)
    return f"{browser} on {system}" if system else browser
