"""An administrator's client, the places of the classroom's two students, settings and phones."""

from dataclasses import replace

import pytest

from tests.phones import Clock, Phone
from tutor.accounts.users import find_user


@pytest.fixture
def admin(member, session):
    client = member("admin")
    find_user(session, "admin").is_admin = True
    session.commit()
    return client


@pytest.fixture
def change_settings(app, monkeypatch):
    return lambda **values: monkeypatch.setitem(
        app.config, "SETTINGS", replace(app.config["SETTINGS"], **values)
    )


@pytest.fixture
def clock(monkeypatch):
    return Clock(monkeypatch)


@pytest.fixture
def new_phone(clock):
    return lambda client: Phone(client, clock)


@pytest.fixture
def student(classroom):
    return classroom.place("student")


@pytest.fixture
def other_student(classroom):
    return classroom.place("other_student")
