"""Links that work once: for the first administrator, a forgotten password, and a sign-in's second step."""

import secrets
from datetime import timedelta
from enum import StrEnum

import sqlalchemy as sa
from flask import current_app
from sqlalchemy.orm import Session

from tutor.models import OneTimeLink, Site, User, now
from tutor.web.sessions import digest

LIFETIME = timedelta(hours=24)


class Purpose(StrEnum):
    """Each is named by the endpoint that its links open."""

    FIRST_ADMIN = "accounts.first_admin"
    RESET_PASSWORD = "accounts.reset_password"
    SECOND_STEP = "accounts.sign_in_code"  # its token goes in the cookie, never in an address


def issue(
    session: Session, purpose: Purpose, user: User | None = None, lifetime: timedelta = LIFETIME
) -> str:
    return site_url(session, purpose, token=new_token(session, purpose, user, lifetime))


def new_token(session: Session, purpose: Purpose, user: User | None, lifetime: timedelta) -> str:
    token = secrets.token_urlsafe(32)
    session.add(
        OneTimeLink(token_hash=digest(token), purpose=purpose, user=user, expires_at=now() + lifetime)
    )
    return token


def site_url(session: Session, endpoint: str, **values: object) -> str:
    """A whole address. It never comes from a request's Host header, which the sender chooses."""
    base: str = current_app.config["SETTINGS"].base_url or session.scalars(sa.select(Site.address)).one()
    return base + current_app.url_map.bind("").build(endpoint, values)


def find(session: Session, purpose: Purpose, token: str) -> OneTimeLink | None:
    link = session.get(OneTimeLink, digest(token))
    return link if link and link.purpose == purpose and link.expires_at > now() else None


def use(session: Session, link: OneTimeLink) -> bool:
    """Spends the link and any others like it. False if another request got there first."""
    return link.token_hash in cancel(session, Purpose(link.purpose), link.user_id)


def cancel(session: Session, purpose: Purpose, user_id: int | None) -> list[str]:
    alike = sa.delete(OneTimeLink).where(OneTimeLink.purpose == purpose, OneTimeLink.user_id == user_id)
    return list(session.scalars(alike.returning(OneTimeLink.token_hash)))
