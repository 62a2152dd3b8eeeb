"""Hashing passwords, and checking them no faster than a person who has forgotten one would."""

import unicodedata
from datetime import timedelta

import sqlalchemy as sa
from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy.orm import Session

from tutor.models import PasswordTry, User, now
from tutor.web.sessions import digest

MAX_TRIES = 10
WINDOW = timedelta(minutes=15)

# Argon2id at the cost that OWASP recommends, which a whole class signing in at once can afford.
HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


class TooManyTries(Exception):
    pass


def set_password(session: Session, user: User, password: str) -> None:
    user.password_hash = HASHER.hash(_normalise(password))
    if user.username:
        _forget_tries(session, user.username)


def check_password(session: Session, user: User | None, name: str, password: str) -> bool:
    """Counts the try and commits it, then checks it, so that tries sent together cannot beat the limit.

    The count is by account, since a class shares one address. A `name` that belongs to nobody is counted and
    takes as long as any other, so that neither shows which accounts exist.
    """
    account = user.username if user and user.username else name
    count_try(session, account)
    if user is None or user.password_hash is None:
        HASHER.hash(password)
        return False
    try:
        HASHER.verify(user.password_hash, _normalise(password))
    except VerificationError:
        return False
    _forget_tries(session, account)
    return True


def count_try(session: Session, account: str) -> None:
    session.execute(sa.delete(PasswordTry).where(PasswordTry.created_at < now() - WINDOW))
    this_try = PasswordTry(account=digest(account))  # hashed, as people type passwords into the wrong box
    session.add(this_try)
    session.commit()
    count = sa.select(sa.func.count()).where(PasswordTry.account == this_try.account)
    if session.scalars(count).one() > MAX_TRIES:
        # A refused try does not prolong the wait.
        session.execute(sa.delete(PasswordTry).where(PasswordTry.id == this_try.id))
        session.commit()
        raise TooManyTries


def _forget_tries(session: Session, account: str) -> None:
    session.execute(sa.delete(PasswordTry).where(PasswordTry.account == digest(account)))


def _normalise(password: str) -> str:
    # Keyboards differ in how they compose an accented letter.
    return unicodedata.normalize("NFKC", password)
