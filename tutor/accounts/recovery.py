"""Resetting a forgotten password by mail, on a site that sends any."""

from datetime import timedelta

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor import mail
from tutor.accounts import links
from tutor.accounts.links import LIFETIME, Purpose
from tutor.db import lock
from tutor.models import OneTimeLink, User, now

MOST_LETTERS = 3
WINDOW = timedelta(hours=1)

_BODY = """Someone asked for a new password for the Logtutor account {username}. To set one, open this link:

{link}

It works once, within a day. If you did not ask, do nothing: the password stays as it is.
"""


def mail_reset_link(session: Session, user: User) -> None:
    """Only ever to the account's own email, since staff choose the one on a roster. Anyone may ask."""
    if not user.email:
        return
    lock(session, user)
    recent = sa.select(sa.func.count()).where(
        OneTimeLink.user_id == user.id,
        OneTimeLink.purpose == Purpose.RESET_PASSWORD,
        OneTimeLink.expires_at > now() + LIFETIME - WINDOW,
    )
    if session.scalars(recent).one() < MOST_LETTERS:
        body = _BODY.format(username=user.username, link=links.issue(session, Purpose.RESET_PASSWORD, user))
        mail.post(session, user.email, "Set a new Logtutor password", body)
