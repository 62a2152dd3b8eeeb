"""An account's second factor: an authenticator app, and recovery codes for when that is lost."""

import secrets
from itertools import batched

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor.accounts import links, totp
from tutor.accounts.links import Purpose
from tutor.db import lock
from tutor.models import Authenticator, User, now
from tutor.web import audit
from tutor.web.sessions import digest, end_every_session, end_other_sessions
from tutor.web.throttle import DAY, QUARTER_HOUR, Limit

_WAIT = "Too many wrong codes were tried for this account. Use a recovery code, or try again in {wait}."
# The first alone would give a patient guesser an even chance within a year.
TRIES = (Limit("codes for account", 10, QUARTER_HOUR, _WAIT), Limit("codes in a day", 30, DAY, _WAIT))

_RECOVERY_CODES = 10
# 116 bits, which need no slow hash and no limit on tries. Digits, so that one keypad types either kind.
_RECOVERY_DIGITS = 35


def of(session: Session, user: User) -> Authenticator | None:
    return session.get(Authenticator, user.id, populate_existing=True)


def turn_on(session: Session, user: User, secret: str, step: int, recovery_codes: list[str]) -> bool:
    """Safe to repeat. False if it is on with another app or other codes. `step` is that of the first code."""
    lock(session, user)
    hashes = _hashes(recovery_codes)
    if existing := of(session, user):
        return (existing.secret, existing.recovery_hashes) == (secret, hashes)
    session.add(Authenticator(user_id=user.id, secret=secret, last_step=step, recovery_hashes=hashes))
    end_other_sessions(user)  # were this one's token replaced too, a double click would lose the codes
    audit.record("two-step-on", user=user.id)
    return True


def turn_off(session: Session, user: User) -> None:
    lock(session, user)
    session.execute(sa.delete(Authenticator).filter_by(user_id=user.id))
    links.cancel(session, Purpose.SECOND_STEP, user.id)
    _forget_tries(session, user)
    end_every_session(user)
    audit.record("two-step-off", user=user.id)


def renew_recovery_codes(session: Session, user: User) -> list[str] | None:
    """None if it has been turned off meanwhile."""
    lock(session, user)
    if (authenticator := of(session, user)) is None:
        return None
    audit.record("recovery-codes-renewed", user=user.id)
    authenticator.recovery_hashes = _hashes(codes := new_recovery_codes())
    return codes


def new_recovery_codes() -> list[str]:
    codes = [f"{secrets.randbelow(10**_RECOVERY_DIGITS):0{_RECOVERY_DIGITS}}" for _ in range(_RECOVERY_CODES)]
    return [" ".join(map("".join, batched(code, 5, strict=True))) for code in codes]


def is_recovery_code(code: str) -> bool:
    return len(code) == _RECOVERY_DIGITS


def spend_code(session: Session, user: User, code: str) -> bool:
    """Uses up a code of either kind, and commits. False if it is wrong or has been used."""
    lock(session, user)  # of two requests with one code, the second then sees that it is spent
    if not is_recovery_code(code):
        for limit in TRIES:
            limit.spend(session, user.id)
    authenticator = of(session, user)
    is_right = authenticator is not None and _spend(authenticator, code)
    if is_right:
        _forget_tries(session, user)
    else:
        audit.record("wrong-code", user=user.id)
    session.commit()
    return is_right


def _spend(authenticator: Authenticator, code: str) -> bool:
    if (hashed := digest(code)) in authenticator.recovery_hashes:
        authenticator.recovery_hashes = [each for each in authenticator.recovery_hashes if each != hashed]
        audit.record("recovery-code-used", user=authenticator.user_id)
        return True
    step = totp.step_of(authenticator.secret, code, now())
    if step is None or step <= authenticator.last_step:
        return False
    authenticator.last_step = step
    return True


def _hashes(recovery_codes: list[str]) -> list[str]:
    return [digest(code.replace(" ", "")) for code in recovery_codes]


def _forget_tries(session: Session, user: User) -> None:
    for limit in TRIES:
        limit.forget(session, user.id)
