import logging
import re
from http.client import HTTPConnection

import pytest
import sqlalchemy as sa

from tests.clients import PASSWORD
from tutor import logs
from tutor.accounts import links
from tutor.db import db
from tutor.models import User
from tutor.web.security import MAX_REQUEST_BYTES

TYPED = "my-private-answer"


@pytest.fixture
def log(caplog):
    caplog.set_level(logging.INFO, "tutor")
    return lambda: "\n".join(map(logs.Formatter().format, caplog.records))


def test_security_events_are_logged_by_number(member, client, log):
    ada = member("ada", email="ada@example.edu")
    client.sign_in("ada", TYPED)
    client.sign_in(TYPED)
    ada.get("/admin")
    client.get(f"/reset-password/{TYPED}")
    ada.send("/sign-out")
    lines = log().splitlines()
    events = [
        re.fullmatch(r"[\d-]+T[\d:]+Z INFO tutor\.audit: (\S+) .*address=127.0.0.1 .*", x)[1] for x in lines
    ]
    assert events == [
        "account-made",
        "signed-in",
        "wrong-password",
        "wrong-password",
        "refused",
        "dead-link",
        "signed-out",
    ]
    assert not any(secret in log() for secret in (TYPED, PASSWORD, "ada"))


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        (lambda: float(TYPED), "ValueError"),
        (lambda: db.session.execute(sa.insert(User), [{"username": TYPED}] * 2), "INSERT INTO users"),
        (lambda: db.session.execute(sa.insert(User).values(created_at=TYPED)), "StatementError"),
    ],
)
def test_a_failure_is_logged_without_its_link_or_its_values(app, client, log, monkeypatch, fault, kind):
    monkeypatch.setitem(app.config, "PROPAGATE_EXCEPTIONS", False)
    monkeypatch.setattr(links, "find", lambda *_: fault())
    response = client.get(f"/reset-password/{TYPED}?q={TYPED}")
    assert response.status_code == 500 and kind not in response.text
    assert "GET:/reset-password/<token> failed" in log() and kind in log() and "routes.py" in log()
    assert TYPED not in log()


def test_a_message_cannot_forge_an_entry_and_the_servers_tracebacks_lose_their_values(log):
    logging.getLogger("tutor").warning("%s", "one\n2027-01-01T00:00:00Z INFO two")
    logging.getLogger("_granian.utils").error(f'It raised\n  File "a.py", line 1\nValueError: {TYPED}')
    assert len(log().splitlines()) == 2 and "a.py" in log() and TYPED not in log()


def test_the_real_server_refuses_too_many_chunks_and_logs_that_in_our_form(server):
    def send(size):
        connection = HTTPConnection("127.0.0.1", server.port)
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        connection.request("POST", f"/reset-password/{TYPED}", iter([b"a=", b"b" * size]), form)
        status = connection.getresponse().status
        connection.close()
        return status

    assert [send(10), send(MAX_REQUEST_BYTES)] == [400, 413]  # the first was read, and lacks its CSRF token
    assert "Z INFO tutor.audit: refused status=413" in server.output and TYPED not in server.output
