import pytest

from tests.own_questions import Author


@pytest.fixture
def author(session, classroom):
    return Author(session, classroom)
