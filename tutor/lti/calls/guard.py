"""The only way out to a platform: to its own addresses, for a limited time, and for a limited reply."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import requests
from pylti1p3.exception import LtiException, LtiServiceException
from requests.adapters import HTTPAdapter
from urllib3.exceptions import HTTPError

from tutor.courses.names import one_line
from tutor.lti.addresses import origin_of
from tutor.lti.errors import CallFailed

MAX_BYTES = 16 * 2**20
SILENCE_SECONDS = 10.0


class _Guard(HTTPAdapter):
    """Every request passes here, whether its address came from a claim, a paging link or a redirect."""

    def __init__(self, origins: Collection[str], seconds: float) -> None:
        super().__init__()
        self._origins, self._deadline = origins, time.monotonic() + seconds

    def send(self, request: requests.PreparedRequest, *args: Any, **options: Any) -> requests.Response:
        if (origin := origin_of(request.url or "")) not in self._origins:
            raise CallFailed(
                f"{origin or 'An insecure address'} is not among this LMS’s registered addresses."
            )
        options["timeout"] = min(self._left(), SILENCE_SECONDS)
        response = super().send(request, *args, **options)
        body = BytesIO()
        with response:
            while chunk := response.raw.read1(2**16, decode_content=True):
                self._left()
                body.write(chunk)
                if body.tell() > MAX_BYTES:
                    raise CallFailed(f"The LMS’s reply is over {MAX_BYTES >> 20} MB.")
        response._content = body.getvalue()
        if request.method == "POST" and response.status_code in (301, 302, 303):
            raise CallFailed(
                "The LMS redirected to another page.", is_outage=True
            )  # a GET would lose the body
        return response

    def _left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise requests.Timeout
        return left


@contextmanager
def calling(origins: Collection[str], seconds: float = 30) -> Iterator[requests.Session]:
    """Whatever goes wrong inside comes out as CallFailed. The time is for all the calls together."""
    with requests.Session() as http:
        http.max_redirects, http.headers["User-Agent"] = 3, "Logtutor"
        for scheme in ("http://", "https://"):
            http.mount(scheme, _Guard(origins, seconds))
        try:
            yield http
        except (LtiServiceException, requests.HTTPError) as error:
            assert error.response is not None
            status, said = error.response.status_code, one_line(error.response.text[:200])
            is_outage = status >= 500 or status in (408, 429)
            raise CallFailed(f"The LMS answered {status}: {said}", is_outage=is_outage) from error
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise CallFailed("The LMS’s reply is not what LTI lays down.") from error
        except (requests.RequestException, HTTPError) as error:
            raise CallFailed(f"The LMS did not answer ({type(error).__name__}).", is_outage=True) from error
        except LtiException as error:
            raise CallFailed(str(error)) from error
