"""What a request is told when the database or the disk fails beneath it."""

import errno
import re
import sqlite3
from html import unescape

import pytest
import sqlalchemy as sa
from flask import request_finished
from wtforms import Form, PasswordField

from tests.clients import PASSWORD, hidden_field, text_of
from tests.problems import give
from tutor.db import db
from tutor.jobs import table
from tutor.models import Attempt, now
from tutor.web.outages import PASSWORD_FIELDS, cause_of


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


def fill_the_disk(session):
    """Raises just what this kind of database would."""
    if session.bind.dialect.name == "postgresql":
        session.execute(sa.text("DO $$ BEGIN RAISE disk_full; END $$"))
    with sa.create_engine("sqlite://", poolclass=sa.NullPool).connect() as tiny:
        tiny.exec_driver_sql("PRAGMA max_page_count = 1")
        tiny.exec_driver_sql("CREATE TABLE more (x)")


@pytest.fixture
def full(session):
    with pytest.raises(sa.exc.DBAPIError) as raised:
        fill_the_disk(session)
    session.rollback()
    return raised.value


def held(page):
    fields = re.findall(r'type="hidden" name="([^"]*)" value="([^"]*)"', page.text)
    return {name: unescape(value) for name, value in fields}


def test_the_page_names_the_cause_and_holds_the_form(guest, session, full, monkeypatch):
    path = f"/problems/{(problem := give(session)).id}"
    form = held(guest.get(path)) | {f"answer-{problem.id}-0-change": "20", "note": '"><b>&amp;'}
    with monkeypatch.context() as outage:
        outage.setattr(sa.Connection, "execute", raising(full))
        page = guest.post(path, data=form)
    assert page.status_code == 503 and "disk is full" in text_of(page) and held(page) == form
    guest.post(path, data=held(page))
    assert session.scalars(sa.select(Attempt.response)).all() == ["20"]


def test_it_holds_no_password_and_nothing_that_another_site_sent(guest, full, monkeypatch):
    token = hidden_field(guest.get("/sign-in"), "csrf_token")
    monkeypatch.setattr(sa.Connection, "execute", raising(full))
    for path, form in [
        ("/sign-in", {"csrf_token": token, "username": "ada", "password": PASSWORD}),
        ("/problems/1", {"csrf_token": "forged", "token": "1"}),
        ("/problems/1", {"csrf_token": token, "token": "1" * 2**20}),
    ]:
        page = guest.post(path, data=form)
        assert page.status_code == 503 and not held(page) and "Reload this page" in page.text


def test_every_password_box_is_known_for_one(app):
    def forms(kind):
        return [kind, *(each for child in kind.__subclasses__() for each in forms(child))]

    fields = [each for form in forms(Form) for each in vars(form).items()]
    assert {
        name for name, each in fields if getattr(each, "field_class", 0) is PasswordField
    } == PASSWORD_FIELDS


@pytest.mark.parametrize("failing", ["tutor.lti.routes.course.deliveries.review_course", "commit"])
def test_a_failure_late_in_a_courses_request_gets_the_page_too(classroom, app, full, monkeypatch, failing):
    form = {"csrf_token": hidden_field(classroom.instructor.get("/account"), "csrf_token"), "name": "A"}

    def fail(session, *_):
        session.rollback()  # so every row that the request has read would need reading again
        monkeypatch.setattr(sa.Connection, "execute", raising(full))
        raise full

    monkeypatch.setattr("sqlalchemy.orm.Session.commit" if failing == "commit" else failing, fail)
    monkeypatch.setitem(app.config, "PROPAGATE_EXCEPTIONS", False)
    page = classroom.instructor.post(f"{classroom.url}/settings/sections", data=form)
    assert page.status_code == 503 and held(page) == form


@pytest.mark.parametrize("database_kind", ["postgresql"])
def test_a_page_that_is_ready_outlives_its_connection(guest, app, session):
    def cut(*_, **__):
        pid = db.session.scalar(sa.select(sa.func.pg_backend_pid()))
        assert session.scalar(sa.select(sa.func.pg_terminate_backend(pid, 60_000)))

    with request_finished.connected_to(cut, app):
        assert guest.get("/progress").status_code == 200
    assert guest.get("/progress").status_code == 200


def test_a_bug_is_not_passed_off_as_an_outage(session):
    with pytest.raises(sa.exc.DBAPIError) as raised:
        session.execute(sa.text("SELECT * FROM absent"))
    assert cause_of(raised.value) is cause_of(FileNotFoundError(errno.ENOENT, "")) is None
    assert cause_of(sa.exc.ProgrammingError("", None, sqlite3.ProgrammingError())) is None
    assert "full" in cause_of(OSError(errno.ENOSPC, "")) and "busy" in cause_of(sa.exc.TimeoutError())


def test_an_outage_does_not_count_against_a_job(session, monkeypatch):
    kind = table.Kind("grows", lambda session, _: fill_the_disk(session), table.Lane.LOCAL)
    monkeypatch.setitem(table._KINDS, kind.name, kind)
    table.ask(session, kind, 1)
    with pytest.raises(sa.exc.OperationalError):
        table.run_next(session)
    job = table.pending(session, kind, 1)
    assert (job.tries, job.leased_until) == (0, None) and job.due_at <= now() + table.wait_after(1)
