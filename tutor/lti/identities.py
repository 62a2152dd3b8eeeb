"""Accounts for an LMS's users. Nothing but issuer and subject ever leads to one."""

import re
import secrets

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor.accounts.users import find_user
from tutor.courses.names import folded
from tutor.lti.errors import NoEntry
from tutor.lti.messages import Person
from tutor.models import Identity, User


def new_account(session: Session, said: Person) -> User:
    """Without a password, and without the email, to which a password reset would go."""
    username = stem = ".".join(re.findall(r"\w+", folded(said.name or said.listed_name)))[:30] or "student"
    while find_user(session, username):
        username = f"{stem}.{secrets.randbelow(10_000)}"
    return User(username=username)


def bind(session: Session, issuer: str, subject: str, user: User) -> None:
    if user.id and session.scalar(sa.select(Identity).filter_by(issuer=issuer, user_id=user.id)):
        raise NoEntry("That account belongs to another user of this LMS", "Go back and use a different one.")
    session.add(Identity(issuer=issuer, subject=subject, user=user))
    session.flush()
