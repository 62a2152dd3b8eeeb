"""Telling an outage of the database or the disk from a bug, and keeping the form that it turned away."""

import errno
import sqlite3

import sqlalchemy as sa
from flask import request
from flask_wtf.csrf import validate_csrf
from werkzeug.exceptions import HTTPException
from wtforms import ValidationError

PASSWORD_FIELDS = frozenset({"password", "current", "confirmation"})

_FULL = "The server’s disk is full."
_UNUSABLE = "The server cannot write to its disk."
_BUSY = "The site’s database is too busy."
_AWAY = "The site cannot reach its database."

_BY_ERRNO: dict[int | None, str] = {errno.ENOSPC: _FULL, errno.EDQUOT: _FULL, errno.EROFS: _UNUSABLE}
_BY_SQLITE_CODE = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR: _UNUSABLE,
    sqlite3.SQLITE_READONLY: _UNUSABLE,
    sqlite3.SQLITE_BUSY: _BUSY,
    sqlite3.SQLITE_CANTOPEN: _AWAY,
}
_BY_SQLSTATE = {
    "53100": _FULL,
    "58030": _UNUSABLE,
    "40P01": _BUSY,  # a deadlock
    "25006": _AWAY,  # read-only, as during a failover
}


def cause_of(error: BaseException | None) -> str | None:
    """In words for a student. None for an error that waiting will not cure."""
    match error:
        case OSError():
            return _BY_ERRNO.get(error.errno)
        case sa.exc.TimeoutError():  # waiting for a connection
            return _BUSY
        case sa.exc.DBAPIError(orig=sqlite3.Error(sqlite_errorcode=code)):
            return _BY_SQLITE_CODE.get(code & 0xFF)  # the higher bits only add detail
        case sa.exc.DBAPIError():
            otherwise = _AWAY if isinstance(error, sa.exc.OperationalError) else None
            return _BY_SQLSTATE.get(getattr(error.orig, "sqlstate", ""), otherwise)
    return None


def held_fields() -> list[tuple[str, str]]:
    """What was sent, to send again. Nothing if it has a file or a password, or another site made it."""
    try:
        validate_csrf(request.form.get("csrf_token"))  # the outage may have come before the usual check
    except ValidationError, HTTPException:
        return []
    if request.files or not PASSWORD_FIELDS.isdisjoint(request.form):
        return []
    return list(request.form.items(multi=True))
