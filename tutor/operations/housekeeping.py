"""Deletes what has expired or belongs to nobody, a little at a time, while the site serves."""

from datetime import datetime, timedelta

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor import mail
from tutor.jobs.table import WHOLE_SITE, ask, job
from tutor.models import (
    Base,
    BrowserSession,
    DraftVariant,
    GradeUpload,
    Launch,
    Letter,
    Membership,
    OneTimeLink,
    RegistrationLink,
    RosterUpload,
    StaffLink,
    StoredVariant,
    Tally,
    User,
    now,
)

EXPIRING = (BrowserSession, OneTimeLink, StaffLink, RegistrationLink, Tally)
_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)
KEPT_AFTER_FAILING = timedelta(days=30)
# Each batch keeps other writers off SQLite, and a guest may take thousands of rows with them.
_ROWS_AT_ONCE, _GUESTS_AT_ONCE = 500, 20


def schedule(session: Session) -> None:
    """For each start. The jobs then keep themselves going."""
    ask(session, expire, WHOLE_SITE)
    ask(session, discard_unused_variants, WHOLE_SITE, now() + _HOUR)
    session.commit()


@job("expire")
def expire(session: Session, _site: int) -> datetime:
    moment = now()
    more = [_delete_some(session, kind, kind.expires_at <= moment) for kind in EXPIRING]
    passing = (RosterUpload, GradeUpload, DraftVariant, Launch)
    more += [_delete_some(session, kind, kind.created_at < moment - _DAY) for kind in passing]
    failed = Letter.due_at.is_(None) & (Letter.created_at < moment - KEPT_AFTER_FAILING)
    more.append(_delete_some(session, Letter, failed))
    # A guest's cookie is their only way back, so one with no session is gone for good.
    unreachable = sa.and_(
        User.username.is_(None),
        ~sa.exists().where(BrowserSession.user_id == User.id),
        ~sa.exists().where(Membership.user_id == User.id),
    )
    more.append(_delete_some(session, User, unreachable, _GUESTS_AT_ONCE))
    if mail.mail_is_on() and (due := session.scalar(sa.select(sa.func.min(Letter.due_at)))):
        ask(session, mail.send_mail, WHOLE_SITE, due)
    return now() if any(more) else now() + _HOUR


@job("discard-unused-variants")
def discard_unused_variants(session: Session, _site: int) -> datetime:
    """Those that a deleted course, guest or person left behind. A new one may be about to be used."""
    uses = [
        key.parent
        for table in Base.metadata.tables.values()
        for key in table.foreign_keys
        if key.column.table is StoredVariant.__table__ and key.ondelete != "CASCADE"
    ]
    unused = sa.and_(
        StoredVariant.created_at < now() - _DAY,
        *(~sa.exists().where(use == StoredVariant.id) for use in uses),
    )
    return now() if _delete_some(session, StoredVariant, unused) else now() + _DAY


def _delete_some(
    session: Session, kind: type[Base], which: sa.ColumnElement[bool], most: int = _ROWS_AT_ONCE
) -> bool:
    """Whether there may be more. The search takes no lock."""
    (key,) = sa.inspect(kind).primary_key
    if ids := session.scalars(sa.select(key).where(which).limit(most)).all():
        session.execute(
            sa.delete(kind).where(key.in_(ids), which).execution_options(synchronize_session=False)
        )
        session.commit()
    return len(ids) == most
