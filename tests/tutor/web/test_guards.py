import gzip
import re
import time
from pathlib import Path

import pytest
import sqlalchemy as sa

from tests.clients import PASSWORD, Client, hidden_field, text_of
from tutor.app import create_app
from tutor.db import db
from tutor.settings import Settings
from tutor.web import assets
from tutor.web.security import MAX_REQUEST_BYTES


def test_a_form_without_its_token_is_refused(client):
    response = client.post("/sign-up", data={"username": "ada", "password": PASSWORD})
    assert response.status_code == 400 and "out of date" in text_of(response)


def test_a_form_can_be_sent_hours_after_it_was_shown(client, monkeypatch):
    token = hidden_field(client.get("/sign-up"), "csrf_token")
    later = time.time() + 8 * 3600
    monkeypatch.setattr("itsdangerous.timed.TimestampSigner.get_timestamp", lambda self: int(later))
    client.post("/sign-up", data={"username": "ada", "password": PASSWORD, "csrf_token": token})
    assert client.is_signed_in


def test_too_large_a_request_is_refused_with_the_limit(client):
    response = client.send("/sign-in", username="a" * MAX_REQUEST_BYTES)
    assert response.status_code == 413 and "256 KB" in text_of(response)


def test_what_a_database_cannot_hold_is_refused(guest):
    assert guest.sign_in("a\0b").status_code == 400
    assert guest.get(f"/problems/{2**31}").status_code == 404
    assert guest.get(f"/problems/{10**30}").status_code == 404


def test_pages_forbid_inline_code_and_are_not_stored(client):
    for path in ("/", "/absent"):
        response = client.get(path)
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]
        assert "unsafe" not in response.headers["Content-Security-Policy"]
        assert response.cache_control.no_store


def test_static_files_are_compressed_and_kept_for_good(client):
    address = re.search(r"/static/\w+/base\.css", client.get("/").text)[0]
    plain, packed = client.get(address), client.get(address, headers={"Accept-Encoding": "gzip"})
    assert gzip.decompress(packed.data) == plain.data
    assert packed.cache_control.immutable and "Cookie" not in packed.vary
    assert not client.get("/static/older/base.css").cache_control.immutable
    assert client.get(address.replace("base.css", "maths.ttf")).mimetype == "font/ttf"


def test_every_static_file_is_sent_compressed_and_may_be_kept_for_a_year(client):
    folder = Path(assets.__file__).with_name("static")
    base = re.search(r"/static/\w+/", client.get("/").text)[0]
    for name in ["maths.ttf", *(path.name for path in folder.iterdir())]:
        packed = client.get(base + name, headers={"Accept-Encoding": "gzip"})
        assert gzip.decompress(packed.data) == client.get(base + name).data, name
        assert (packed.content_encoding, list(packed.vary)) == ("gzip", ["Accept-Encoding"]), name
        assert packed.cache_control.public and packed.cache_control.max_age == 365 * 24 * 3600, name
        assert "Set-Cookie" not in packed.headers, name


def test_a_static_file_is_the_same_each_time_and_a_missing_one_stays_missing(client):
    address = re.search(r"/static/\w+/base\.css", client.get("/").text)[0]
    for encoding in ("gzip", "gzip;q=0", ""):
        first, again = (client.get(address, headers={"Accept-Encoding": encoding}) for _ in range(2))
        assert (again.status, again.headers, again.data) == (first.status, first.headers, first.data)
        assert (again.content_encoding == "gzip") == (encoding == "gzip")
        assert again.headers["X-Content-Type-Options"] == "nosniff"
    assert [client.get(address + "x").status_code for _ in range(2)] == [404, 404]


def test_an_https_site_has_secure_cookies(app):
    settings = app.config["SETTINGS"]
    secure = create_app(Settings(settings.data, settings.database_url, base_url="https://tutor.example.edu"))
    secure.testing = True
    response = Client(secure).get("/")
    assert {"Secure", "HttpOnly", "SameSite=Lax"} <= set(response.headers["Set-Cookie"].split("; "))
    assert "Strict-Transport-Security" in response.headers
    with secure.app_context():
        db.engine.dispose()


@pytest.mark.parametrize("path", ["/progress", "/healthz"])
def test_a_database_outage_gets_a_clear_answer(guest, monkeypatch, path):
    def fail(*_, **__):
        raise sa.exc.OperationalError("SELECT", None, OSError("the disk is gone"))

    assert guest.get(path).status_code == 200
    monkeypatch.setattr(sa.Connection, "execute", fail)
    assert guest.get(path).status_code == 503
