"""Dynamic registration. pylti1p3's own sends no token for the configuration, which Canvas asks for."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor.accounts.links import site_url
from tutor.lti.addresses import origin_of, origins_of
from tutor.lti.errors import NoEntry
from tutor.lti.messages import COLUMN_SCOPE, ROSTER_SCOPE, SCORE_SCOPE, SPEC, Id, Said, Url
from tutor.models import Platform, RegistrationLink

SCOPES = [SCORE_SCOPE, COLUMN_SCOPE, COLUMN_SCOPE + ".readonly", ROSTER_SCOPE]
_TOOL = SPEC + "lti-tool-configuration"


class Configuration(Said):
    issuer: Id
    authorization_endpoint: Url
    token_endpoint: Url
    jwks_uri: Url
    registration_endpoint: Url
    authorization_server: Url | None = None  # the audience of requests for access tokens


def read_offer(session: Session, link: RegistrationLink, url: str, token: str) -> tuple[Platform, str]:
    """The platform as it describes itself, not yet saved, and where to register with it."""
    from tutor.lti.calls.guard import calling

    with calling(link.origins, seconds=10) as http:
        (reply := http.get(url, headers=_headers(token))).raise_for_status()
        said = Configuration.model_validate(reply.json())
    platform = Platform(name=link.name, origins=link.origins, issuer=said.issuer, keys_url=said.jwks_uri)
    platform.login_url, platform.token_url = said.authorization_endpoint, said.token_endpoint
    # Canvas gives a bare host name here, and takes its token URL, which is the default.
    audience = said.authorization_server or ""
    platform.token_audience = audience if "://" in audience else ""
    endpoints = [platform.login_url, platform.token_url, platform.keys_url]
    if not all(
        origin_of(each) in link.origins or (origin_of(each) or "").startswith("https:") for each in endpoints
    ):
        raise NoEntry("This LMS’s addresses are not secure", "They must begin with https.")
    # Whoever may sign for an issuer can sign in as any of its users.
    if session.scalar(
        sa.select(Platform).filter_by(issuer=said.issuer).where(Platform.keys_url != said.jwks_uri)
    ):
        raise NoEntry(
            "That issuer is registered already, with other keys", "If that is right, register by hand."
        )
    return platform, said.registration_endpoint


def register(session: Session, platform: Platform, endpoint: str, token: str) -> None:
    from tutor.lti.calls.guard import calling

    with calling(origins_of(platform), seconds=15) as http:
        (reply := http.post(endpoint, json=_tool(session), headers=_headers(token))).raise_for_status()
        said = reply.json()
        deployment = said.get(_TOOL, {}).get("deployment_id") or said.get("deployment_id")
        platform.client_id, platform.deployments = (
            str(said["client_id"]),
            [str(deployment)] if deployment else [],
        )


def _tool(session: Session) -> dict[str, Any]:
    launch = site_url(session, "lti.launch")

    def message(kind: str, placements: Sequence[str]) -> dict[str, Any]:
        return {"type": kind, "target_link_uri": launch, "label": "Logtutor", "placements": placements}

    return {
        "application_type": "web",
        "client_name": "Logtutor",
        "response_types": ["id_token"],
        "grant_types": ["client_credentials", "implicit"],
        "token_endpoint_auth_method": "private_key_jwt",
        "initiate_login_uri": site_url(session, "lti.login"),
        "redirect_uris": [launch],
        "jwks_uri": site_url(session, "lti.jwks"),
        "scope": " ".join(SCOPES),
        _TOOL: {
            "domain": urlsplit(launch).netloc,
            "target_link_uri": launch,
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "https://canvas.instructure.com/lti/privacy_level": "public",
            "messages": [
                message("LtiResourceLinkRequest", ["course_navigation"]),
                message("LtiDeepLinkingRequest", ["ContentArea", "assignment_selection", "link_selection"]),
            ],
        },
    }


def _headers(token: str) -> dict[str, str]:
    return {"Accept": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
