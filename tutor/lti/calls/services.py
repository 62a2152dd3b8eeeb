"""pylti1p3's clients for a platform's services, behind the guard and with this site's key."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, cast
from urllib.parse import urljoin

from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.exception import LtiServiceException
from pylti1p3.lineitem import LineItem
from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector, TServiceConnectorResponse
from requests.utils import parse_header_links
from sqlalchemy.orm import Session

from tutor.lti import keys
from tutor.lti.addresses import origins_of
from tutor.lti.calls.guard import calling
from tutor.lti.errors import CallFailed
from tutor.models import LmsCourse, Platform

_tokens: dict[tuple[str | None, str | None], dict[str, tuple[str, float]]] = {}


class _Connector(ServiceConnector):
    @property
    def tokens(self) -> dict[str, tuple[str, float]]:
        return _tokens.setdefault(
            (self._registration.get_auth_token_url(), self._registration.get_client_id()), {}
        )

    def get_access_token(self, scopes: Sequence[str]) -> str:
        try:
            return super().get_access_token(scopes)
        except LtiServiceException as error:
            status = error.response.status_code
            raise CallFailed(f"The LMS gave no access token ({status}).", is_outage=True) from error

    def make_service_request(
        self, scopes: Sequence[str], url: str, **options: Any
    ) -> TServiceConnectorResponse:
        """The library knows one spelling of the link to the next page. To miss it would drop students."""
        options["case_insensitive_headers"] = True
        reply = super().make_service_request(scopes, url, **options)
        for link in parse_header_links(reply["headers"].get("Link", "")):
            if "next" in link.get("rel", "").lower().split():
                reply["next_page_url"] = urljoin(url, link["url"])
        return reply

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, until = self.tokens.get(scope_key, (None, 0))
        return token if time.time() < until else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self.tokens[scope_key] = access_token, time.time() + float(expires_in) - 60


def registration_of(session: Session, platform: Platform) -> Registration:
    key = keys.published(session)[0]
    registration = Registration().set_issuer(platform.issuer).set_client_id(platform.client_id)
    registration.set_auth_token_url(platform.token_url).set_auth_audience(platform.token_audience)
    return registration.set_tool_private_key(key.private_pem).set_tool_public_key(key.public_pem)


@contextmanager
def connected(session: Session, platform: Platform) -> Iterator[ServiceConnector]:
    """Commits first: no lock is held while an LMS thinks."""
    registration = registration_of(session, platform)
    session.commit()
    with calling(origins_of(platform)) as http:
        connector = _Connector(registration, http)
        try:
            yield connector
        except LtiServiceException as error:
            if error.response.status_code == 401:
                connector.tokens.clear()
            raise


def gradebook(connector: ServiceConnector, course: LmsCourse) -> AssignmentsGradesService:
    return AssignmentsGradesService(
        connector, {"scope": cast(Any, course.grade_scopes), "lineitems": course.columns_url or ""}
    )


def line_item(fields: dict[str, Any]) -> LineItem:
    return LineItem(cast(Any, fields))
