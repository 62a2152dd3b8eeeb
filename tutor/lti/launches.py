"""Beginning a launch, and checking the signed message that ends it.

pylti1p3 allows no clock skew, accepts a replay and takes its algorithm from the key. So PyJWT checks the
token, a row makes it single-use, and pylti1p3 checks the message's shape.
"""

import secrets
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor.db import lock
from tutor.lti.addresses import origin_of, origins_of
from tutor.lti.errors import NoEntry
from tutor.lti.messages import SPEC, Message
from tutor.lti.platform_keys import key_named
from tutor.models import Launch, Platform, now
from tutor.web.sessions import digest

SKEW = timedelta(minutes=1)
TO_SIGN, TO_FINISH = timedelta(minutes=10), timedelta(hours=2)
EXPIRED, USED = "This launch has expired", "This launch has been used already"
_TELL = "Show this page to your administrator. "


def begin(session: Session, asked: Mapping[str, str]) -> tuple[Launch, str]:
    """With the secret for this browser's cookie."""
    hints = {
        name: asked[name]
        for name in ("iss", "client_id", "login_hint", "lti_message_hint")
        if asked.get(name)
    }
    if not {"iss", "login_hint"} <= hints.keys():
        raise NoEntry("This address is opened by an LMS")
    query = sa.select(Platform).filter_by(issuer=hints["iss"])
    found = session.scalars(
        query.filter_by(client_id=hints["client_id"]) if "client_id" in hints else query
    ).all()
    if len(found) != 1:
        names = f"The issuer is {hints['iss']}, and the client ID is {hints.get('client_id', 'missing')}."
        raise NoEntry("This LMS is not registered here", _TELL + names)
    session.execute(sa.delete(Launch).where(Launch.created_at < now() - 2 * TO_FINISH))
    state, nonce, secret = (secrets.token_urlsafe(24) for _ in range(3))
    launch = Launch(state=state, nonce=nonce, platform=found[0], hints=hints, cookie_hash=digest(secret))
    launch.frame_state = asked.get("frame")
    session.add(launch)
    return launch, secret


def find(session: Session, state: str, within: timedelta = TO_FINISH) -> Launch:
    if (launch := session.get(Launch, state)) is None:
        raise NoEntry("This launch’s state is not one that this site gave out")
    if launch.created_at < now() - within:
        raise NoEntry(EXPIRED)
    return launch


def accept(session: Session, launch: Launch, token: str) -> str:
    """Keeps the message, and returns the ticket to it."""
    platform = launch.platform
    claims = _verified(session, platform, token)
    if claims.get("nonce") != launch.nonce:
        raise NoEntry("This launch has the wrong nonce")
    message = _read(claims)
    if message.deployment not in platform.deployments:
        platform.offered_deployments = [*dict.fromkeys([message.deployment, *platform.offered_deployments])][
            :20
        ]
        session.commit()
        advice = f"They can accept deployment {message.deployment} under Administration, LMS."
        raise NoEntry("This deployment is not registered here", _TELL + advice)
    if message.deep_linking and origin_of(
        str(message.deep_linking.get("deep_link_return_url"))
    ) not in origins_of(platform):
        raise NoEntry("The way back is not among this LMS’s registered addresses", _TELL)
    lock(session, launch)
    if launch.ticket_hash:
        raise NoEntry(USED)
    ticket = secrets.token_urlsafe(24)
    launch.ticket_hash, launch.message = digest(ticket), message.model_dump()
    return ticket


def _verified(session: Session, platform: Platform, token: str) -> dict[str, Any]:
    import jwt

    try:
        header = jwt.get_unverified_header(token)
        if header.get("alg") != "RS256":
            raise NoEntry("This launch is signed with the wrong algorithm", _TELL + "LTI requires RS256.")
        if (key := key_named(session, platform, header.get("kid"))) is None:
            raise NoEntry(
                "This launch’s signature cannot be checked",
                "The LMS has not supplied its key. Try again in a minute.",
            )
        claims = jwt.decode(
            token,
            jwt.PyJWK(key, "RS256"),
            ["RS256"],
            {"require": ["exp", "iat"]},
            audience=platform.client_id,
            issuer=platform.issuer,
            leeway=SKEW,
        )
        ours = platform.client_id
        if claims["aud"] not in (ours, [ours]) or (claims.get("azp") or ours) != ours:  # no other is trusted
            raise jwt.InvalidAudienceError
    except jwt.ExpiredSignatureError:
        raise NoEntry(EXPIRED) from None
    except jwt.ImmatureSignatureError:
        raise NoEntry("This launch is dated in the future", _TELL + "A server’s clock is wrong.") from None
    except jwt.InvalidAudienceError:
        raise NoEntry("This launch is for another audience", _TELL + "Check the client ID.") from None
    except jwt.InvalidIssuerError:
        raise NoEntry("This launch is from another issuer", _TELL) from None
    except jwt.InvalidSignatureError:
        raise NoEntry("This launch has a bad signature", _TELL + "Check the LMS’s key set URL.") from None
    except (jwt.PyJWTError, UnicodeError) as error:
        raise NoEntry("This launch could not be read", _TELL + str(error)) from None
    return claims


def _read(claims: dict[str, Any]) -> Message:
    from pylti1p3.exception import LtiException
    from pylti1p3.message_validators.deep_link import DeepLinkMessageValidator
    from pylti1p3.message_validators.resource_message import ResourceMessageValidator

    checks = {
        "LtiResourceLinkRequest": ResourceMessageValidator(),
        "LtiDeepLinkingRequest": DeepLinkMessageValidator(),
    }
    try:
        checks[claims[SPEC + "lti/claim/message_type"]].validate(claims)
        message = Message.model_validate(claims)
    except (LtiException, ValueError, LookupError, TypeError, AttributeError) as error:
        cause = (
            str(error) if isinstance(error, LtiException) else "Its type or one of its claims is not valid."
        )
        raise NoEntry("This launch could not be read", _TELL + cause) from None
    if message.context_id is None:
        raise NoEntry("Open Logtutor from inside a course", "This link is not in one.")
    if message.role is None:
        raise NoEntry(
            "Your role has no place here", "This is for the course’s students, TAs and instructors."
        )
    return message
