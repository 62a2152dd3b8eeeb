import pytest

from question_bank import markup
from question_bank.bank import foundation
from question_bank.lessons import lessons
from tests.clients import text_of


@pytest.fixture
def database_kind():
    return "sqlite"


def test_every_skill_has_a_lesson_with_a_worked_example(client):
    assert set(lessons()) == set(foundation().skills)
    index = client.get("/lessons").text
    for skill, lesson in lessons().items():
        assert f'"/lessons/{skill}"' in index
        assert "Worked example" in text_of(client.get(f"/lessons/{skill}"))
        assert "\\" not in markup.spell_out_maths(lesson), skill


@pytest.mark.parametrize("path", ["/lessons/calculus", "/explore/explorer"])
def test_there_are_no_others(client, path):
    assert client.get(path).status_code == 404
