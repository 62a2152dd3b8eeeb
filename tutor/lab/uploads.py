"""Uploaded tables: private to their owner, kept for a day, and bounded for each person and for the site."""

from datetime import datetime, timedelta
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor.accounts.users import guest_adopted
from tutor.db import lock
from tutor.jobs.table import ask, job
from tutor.lab.errors import LabError
from tutor.models import LabUpload, Site, User, now

LIFETIME = timedelta(hours=24)
MAX_UPLOADS = 5
# Anyone can become a guest, so a limit for each person does not protect the disk.
MAX_SITE_BYTES = 1_000_000_000
MAX_SITE_UPLOADS = 10_000
_LONGEST_NAME = 100


def _kept(user: User) -> sa.Select[LabUpload]:
    return sa.select(LabUpload).where(LabUpload.user_id == user.id, LabUpload.created_at > now() - LIFETIME)


def uploads_of(session: Session, user: User) -> list[LabUpload]:
    return list(session.scalars(_kept(user).order_by(LabUpload.created_at.desc())))


def find_upload(session: Session, user: User, id: UUID) -> LabUpload | None:
    return session.scalar(_kept(user).where(LabUpload.id == id))


@job("erase-lab-uploads")
def erase_expired(session: Session, site_id: int) -> datetime | None:
    session.execute(sa.delete(LabUpload).where(LabUpload.created_at <= now() - LIFETIME))
    oldest = session.scalar(sa.select(sa.func.min(LabUpload.created_at)))
    return oldest and oldest + LIFETIME


def keep_upload(session: Session, user: User, name: str, content: bytes) -> LabUpload:
    lock(session, site := session.scalars(sa.select(Site)).one())
    if len(uploads_of(session, user)) >= MAX_UPLOADS:
        raise LabError(
            f"You can keep {MAX_UPLOADS} tables here at a time. Delete one, then upload this again."
        )
    count, size = session.execute(sa.select(sa.func.count(), sa.func.sum(LabUpload.size))).one()
    if count >= MAX_SITE_UPLOADS or (size or 0) + len(content) > MAX_SITE_BYTES:
        raise LabError("The lab has no room for this table just now. Try a smaller one, or come back later.")
    name = "".join(filter(str.isprintable, name))[-_LONGEST_NAME:].strip() or "table"
    upload = LabUpload(user_id=user.id, name=name, size=len(content), content=content)
    session.add(upload)
    ask(session, erase_expired, site.id, now() + LIFETIME)
    return upload


@guest_adopted.connect
def _move_to_member(session: Session, guest: User, member: User) -> None:
    session.execute(sa.update(LabUpload).where(LabUpload.user_id == guest.id).values(user_id=member.id))
