"""Hashing passwords, and checking them no faster than a person who has forgotten one would."""

import hmac
import os
import re
import unicodedata
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from flask import Response, after_this_request, current_app, request
from sqlalchemy.orm import Session

from tutor.models import User
from tutor.web import audit, proxy
from tutor.web.sessions import COOKIE_LIFETIME, cookie_name
from tutor.web.throttle import QUARTER_HOUR, Limit

_WAIT = (
    "Too many wrong passwords were tried for this account. Try again in {wait}, "
    "or ask for a link to set a new password, which works at once."
)
TRIES = Limit("passwords for account", 10, QUARTER_HOUR, _WAIT)
# Counted apart, so that nobody can shut a person out of their own browser by guessing from another.
_TRIES_IN_OWN_BROWSER = replace(TRIES, name="passwords in own browser")
# Past this, an address gets fewer tries at each account. It is never shut out, since a class may share it.
FAILURES_FROM_ADDRESS = Limit("wrong passwords from address", 200, QUARTER_HOUR)
FEWER_TRIES = replace(TRIES, most=3)

# Argon2id at the cost that OWASP recommends, which a whole class signing in at once can afford.
HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)

_SITE_WORDS = "logtutor tutor logarithm logarithms regression student instructor administrator admin"
_FEWEST_GUESSES = 10**6
_JUDGED_LENGTH = 32  # the estimate's cost grows steeply with length


def is_easy_to_guess(password: str, names: Iterable[str]) -> bool:
    """Common and breached passwords, patterns, and any of `names` or the site's words, lightly disguised."""
    from zxcvbn import zxcvbn  # its word lists take 16 MB

    words = [word for name in (*names, _SITE_WORDS) for word in (name, *re.findall(r"[^\W_]+", name))]
    return bool(zxcvbn(_normalise(password)[:_JUDGED_LENGTH], words)["guesses"] < _FEWEST_GUESSES)


def set_password(session: Session, user: User, password: str) -> None:
    user.password_hash = _hashing(os.getpid()).submit(HASHER.hash, _normalise(password)).result()
    if user.username:
        for limit in (TRIES, _TRIES_IN_OWN_BROWSER):
            limit.forget(session, user.username)


def check_password(session: Session, user: User | None, name: str, password: str) -> bool:
    """Counts the try and commits it, then checks it, so that tries sent together cannot beat the limit.

    A `name` that belongs to nobody is counted and takes as long as any other, so that neither shows which
    accounts exist.
    """
    account = user.username if user and user.username else name
    if user and hmac.compare_digest(request.cookies.get(cookie_name("known"), "").encode(), _mark(user)):
        limit = _TRIES_IN_OWN_BROWSER
    else:
        limit = FEWER_TRIES if FAILURES_FROM_ADDRESS.used_up_until(session, proxy.network()) else TRIES
    limit.spend(session, account)
    session.commit()
    if _hashing(os.getpid()).submit(_matches, user.password_hash if user else None, password).result():
        limit.forget(session, account)
        return True
    FAILURES_FROM_ADDRESS.allows(session, proxy.network())
    session.commit()
    audit.record("wrong-password", user=user.id if user else None)
    return False


def remember_browser(user: User) -> None:
    """The cookie opens nothing. It shows that this browser once knew the present password."""
    name, mark, secure = (
        cookie_name("known"),
        _mark(user).decode(),
        current_app.config["SESSION_COOKIE_SECURE"],
    )

    @after_this_request
    def set_cookie(response: Response) -> Response:
        response.set_cookie(name, mark, COOKIE_LIFETIME, secure=secure, httponly=True, samesite="Strict")
        return response


def _mark(user: User) -> bytes:
    signed = f"known browser {user.id} {user.password_hash}".encode()
    return hmac.new(str(current_app.secret_key).encode(), signed, "sha256").hexdigest().encode()


@cache
def _hashing(_process: int) -> ThreadPoolExecutor:
    """One thread in each process, since every thread that has hashed keeps its 19 MB for good."""
    return ThreadPoolExecutor(1, "passwords")


def _matches(password_hash: str | None, password: str) -> bool:
    if password_hash is None:
        HASHER.hash(password)
        return False
    try:
        return HASHER.verify(password_hash, _normalise(password))
    except VerificationError:
        return False


def _normalise(password: str) -> str:
    # Keyboards differ in how they compose an accented letter.
    return unicodedata.normalize("NFKC", password)
