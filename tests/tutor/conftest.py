"""An administrator's client, and the places of the classroom's two students."""

import pytest

from tutor.accounts.users import find_user


@pytest.fixture
def admin(member, session):
    client = member("admin")
    find_user(session, "admin").is_admin = True
    session.commit()
    return client


@pytest.fixture
def student(classroom):
    return classroom.place("student")


@pytest.fixture
def other_student(classroom):
    return classroom.place("other_student")
