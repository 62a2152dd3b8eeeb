"""Limits on how often something may happen. They are counted in the database, so they hold across workers.

A class shares one address. So a limit is by account wherever there is one, and a limit by address is far
above what a class needs, and leaves another way in.
"""

import hashlib
import math
from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa
from sqlalchemy.orm import Session
from werkzeug.exceptions import TooManyRequests

from tutor.db import upsert
from tutor.models import Tally, now

QUARTER_HOUR, HOUR, DAY = timedelta(minutes=15), timedelta(hours=1), timedelta(days=1)


@dataclass(frozen=True)
class Limit:
    """At most `most` for each `who`, in a window that opens with the first. The caller commits."""

    name: str
    most: int
    window: timedelta
    advice: str = ""  # with a place for the {wait}

    def spend(self, session: Session, who: object, count: int = 1) -> None:
        """Counts, and then answers 429 if that was too many. A refusal does not prolong the wait."""
        total, ends_at = self._add(session, who, count)
        if total > self.most:
            raise self._refusal(ends_at)

    def allows(self, session: Session, who: object) -> bool:
        """Counts, and leaves it to the caller what to do about too many."""
        return self._add(session, who, 1)[0] <= self.most

    def used_up_until(self, session: Session, who: object) -> datetime | None:
        full = sa.and_(Tally.key == self._key(who), Tally.count >= self.most, Tally.expires_at > now())
        return session.scalar(sa.select(Tally.expires_at).where(full))

    def check(self, session: Session, who: object) -> None:
        """Answers 429 if there is no room for another, without counting one."""
        if ends_at := self.used_up_until(session, who):
            raise self._refusal(ends_at)

    def forget(self, session: Session, who: object) -> None:
        session.execute(sa.delete(Tally).where(Tally.key == self._key(who)))

    def _add(self, session: Session, who: object, count: int) -> tuple[int, datetime]:
        # One statement, so that requests sent together cannot beat the limit.
        moment = now()
        insert = upsert(session, Tally).values(
            key=self._key(who), count=count, expires_at=moment + self.window
        )
        is_over = Tally.expires_at <= moment
        changes = {
            "count": sa.case((is_over, count), else_=Tally.count + count),
            "expires_at": sa.case((is_over, insert.excluded.expires_at), else_=Tally.expires_at),
        }
        counting = insert.on_conflict_do_update(index_elements=[Tally.key], set_=changes)
        total, ends_at = session.execute(counting.returning(Tally.count, Tally.expires_at)).one()
        return total, ends_at

    def _key(self, who: object) -> str:
        # Hashed, as people type passwords into the box for a username.
        return hashlib.sha256(f"{self.name} {who}".encode()).hexdigest()

    def _refusal(self, ends_at: datetime) -> TooManyRequests:
        seconds = max(1, math.ceil((ends_at - now()).total_seconds()))
        minutes, hours = math.ceil(seconds / 60), math.ceil(seconds / 3600)
        wait = f"{hours} hours" if hours > 1 else f"{minutes} minutes" if minutes > 1 else "a minute"
        return TooManyRequests(self.advice.format(wait=wait), retry_after=seconds)
