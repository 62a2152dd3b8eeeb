import re

import pytest

from question_bank.grading import Rules
from tests.problems import known_variant
from tutor.web.answers import Answer
from tutor.web.prompts import render_prompt


@pytest.fixture
def database_kind():
    return "sqlite"


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("Before [[factor]] after.\n\nLater", "Before text after notes Later"),
        ("- Before [[factor]]\n- Later", "Before text notes Later"),
        ("| Before | x |\n|-|-|\n| [[factor]] | after |\n\nLater", "Before text after /table notes Later"),
        ("Before [[scale]] after.", "Before select after notes"),
        ("Before? [[scale]]", "Before fieldset notes"),
        ("Before [[reading]] after.", "Before gap after fieldset notes"),
        ("Before\n\n[[working]]\n\nLater", "Before textarea notes Later"),
    ],
)
def test_where_a_part_and_its_notes_go(app, prompt, expected):
    answers = {name: Answer(name, part, Rules()) for name, part in known_variant("every-kind").parts.items()}
    with app.test_request_context():
        html = render_prompt(prompt, answers, {})
    landmarks = (
        r'Before|after|Later|(?<=type=")text|(?<=<)(?:select|fieldset|textarea|/table)|gap|(?<=answer-)notes'
    )
    assert " ".join(re.findall(landmarks, html)) == expected
