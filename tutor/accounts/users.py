"""Finding accounts, and moving a guest's work into one."""

import unicodedata

import sqlalchemy as sa
from blinker import Signal
from sqlalchemy.orm import Session

from tutor.db import lock
from tutor.models import Problem, User

# Sent with the session, `guest` and `member` once the problems have moved, for features with more to move.
guest_adopted = Signal()


def canonical(name: str | None) -> str:
    """A username or email as it is stored, whatever a phone's keyboard did to it."""
    return unicodedata.normalize("NFKC", name or "").strip().lower()


def find_user(session: Session, name: str) -> User | None:
    """By username or email. Only an email has an @, so the two cannot be confused."""
    name = canonical(name)
    return session.scalar(sa.select(User).where((User.email if "@" in name else User.username) == name))


def has_admin(session: Session) -> bool:
    return session.scalar(sa.select(User.id).where(User.is_admin).limit(1)) is not None


def adopt_guest(session: Session, guest: User, member: User) -> None:
    """Gives `member` all that `guest` did, and removes the guest."""
    try:
        lock(session, guest)  # a problem begun meanwhile would be deleted with its owner
    except sa.exc.NoResultFound:
        return  # the first click of a double click has done it
    session.execute(sa.update(Problem).where(Problem.user_id == guest.id).values(user_id=member.id))
    guest_adopted.send(session, guest=guest, member=member)
    session.delete(guest)
