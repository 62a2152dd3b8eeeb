"""The codes that authenticator apps show (RFC 6238), and how an app is given its key."""

import hmac
import secrets
from base64 import b32decode, b32encode
from datetime import datetime
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.twofactor.totp import TOTP

# With SHA-1, these are the only values that every app takes.
_DIGITS, _STEP_SECONDS = 6, 30


def new_secret() -> str:
    return b32encode(secrets.token_bytes(20)).decode()


def step_of(secret: str, code: str, moment: datetime) -> int | None:
    """The time step whose code this is: the present one or, as it may end during the typing, the last."""
    generator, present = _generator(secret), int(moment.timestamp()) // _STEP_SECONDS
    for step in (present, present - 1):
        if hmac.compare_digest(generator.generate(step * _STEP_SECONDS), code.encode()):
            return step
    return None


def app_link(secret: str, account: str) -> str:
    return _generator(secret).get_provisioning_uri(account, "Logtutor")


def qr_code(link: str) -> str:
    """SVG for a page. It is black on white in either theme, as some cameras read nothing else."""
    import segno

    return str(segno.make_qr(link).svg_inline(light="#fff", omitsize=True))


def _generator(secret: str) -> TOTP:
    from cryptography.hazmat.primitives.hashes import SHA1
    from cryptography.hazmat.primitives.twofactor.totp import TOTP

    return TOTP(b32decode(secret), _DIGITS, SHA1(), _STEP_SECONDS)
