import gzip
import time

import pytest
from flask import redirect

from tutor.lti.addresses import origin_of
from tutor.lti.calls import guard
from tutor.lti.errors import CallFailed


@pytest.fixture
def database_kind():
    return "sqlite"


def test_origins_are_read_strictly():
    assert origin_of("https://LMS.example.edu:443/a?b") == "https://lms.example.edu"
    for url in (
        "http://lms.example.edu",
        "https://a@b.example",
        "https://a.example\\@b",
        "https://a.example;x",
    ):
        assert origin_of(url) is None


def test_calls_keep_to_the_platform_and_to_their_limits(new_lms, monkeypatch):
    lms, other = new_lms(), new_lms()
    monkeypatch.setattr(guard, "MAX_BYTES", 10_000)

    def drip():
        for _ in range(100):
            yield "x"
            time.sleep(0.05)

    for words, method, reply in [
        ("not among", "GET", lambda: redirect(f"{other.url}/keys")),
        ("not among", "POST", lambda: redirect(f"{other.url}/keys", 307)),
        ("redirected", "POST", lambda: redirect("/keys")),
        ("TooManyRedirects", "GET", lambda: redirect("/odd")),
        ("is over", "GET", lambda: (gzip.compress(b" " * 50_000), {"Content-Encoding": "gzip"})),
        ("Timeout", "GET", drip),
        ("not what LTI", "GET", lambda: "<html>"),
    ]:
        lms.instead["/odd"] = reply
        with (
            pytest.raises(CallFailed, match=words),
            guard.calling([lms.url], 1 if reply is drip else 20) as http,
        ):
            http.request(method, f"{lms.url}/odd").json()
    assert other.requests == []
