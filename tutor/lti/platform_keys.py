"""Platforms' public keys, kept fresh in the background so that a launch seldom waits for an LMS."""

import threading
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy.orm import Session

from tutor.jobs.table import Lane, job
from tutor.lti.addresses import origins_of
from tutor.lti.errors import CallFailed
from tutor.models import Platform, now

_QUIET = timedelta(seconds=10)  # made-up key ids must not set off a fetch each
_fetching = threading.Lock()


@job("lti-keys", Lane.REMOTE)
def refresh(session: Session, platform_id: int) -> datetime | None:
    if (platform := session.get(Platform, platform_id)) is None:
        return None
    _fetch(session, platform)
    return now() + timedelta(minutes=5 if platform.keys_error else 60)


def key_named(session: Session, platform: Platform, kid: str | None) -> dict[str, Any] | None:
    def known() -> dict[str, Any] | None:
        return next((key for key in platform.keys if key.get("kid") == kid), None)

    if not known() and _fetching.acquire(timeout=1):  # one of the server's threads at most waits on an LMS
        try:
            session.refresh(platform)
            if not known() and (not platform.keys_tried_at or platform.keys_tried_at < now() - _QUIET):
                _fetch(session, platform)
        finally:
            _fetching.release()
    return known()


def _fetch(session: Session, platform: Platform) -> None:
    from tutor.lti.calls.guard import calling

    try:
        with calling(origins_of(platform), seconds=5) as http:
            (reply := http.get(platform.keys_url)).raise_for_status()
            platform.keys = [key for key in reply.json()["keys"] if key.get("kty") == "RSA"]
        platform.keys_error = None
    except CallFailed as failure:
        platform.keys_error = str(failure)
    platform.keys_tried_at = now()
    session.commit()
