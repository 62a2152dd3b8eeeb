"""The built-in bank."""

import re
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from question_bank.bank import CONTENT, builtin, builtin_question_files, foundation
from question_bank.generation import draw
from question_bank.verification import verify

BRIEF_DRAWS = 20


@pytest.mark.parametrize("question", [file.stem for file in builtin_question_files()])
def test_question_verifies(question):
    assert verify(builtin(), question, BRIEF_DRAWS).faults == {}


@pytest.mark.parametrize("skill", foundation().skills)
def test_a_skill_has_varied_questions_from_first_steps_up(skill):
    questions = builtin().questions_for(skill)
    assert len({question.task for question in questions}) >= 3
    assert {question.difficulty for question in questions} == {1, 2, 3}
    assert all(builtin().diagnoses_of(question) for question in questions)


def test_mistakes_named_through_a_record_are_found():
    bank = builtin()
    found = bank.diagnoses_of(bank.questions["check-a-headline"])
    assert found == {"ratio-for-change", "change-for-ratio", "wrong-baseline", "difference-for-percent"}


@pytest.mark.parametrize(
    "question",
    [id for id, each in builtin().questions.items() if each.task == "find-the-mistake" and not each.scenario],
)
def test_the_work_on_show_does_not_supply_a_typed_answer(question):
    copied = 0
    for seed in range(BRIEF_DRAWS):
        variant = draw(builtin(), question, seed)
        shown = {float(each.replace(",", "")) for each in re.findall(r"\d[\d,]*\.?\d*", variant.prompt)}
        answers = [part.answer() for part in variant.parts.values() if part.kind in ("number", "interval")]
        copied += any(shown.issuperset(abs(float(end)) for end in each.split("|")) for each in answers)
    assert copied <= 0.15 * BRIEF_DRAWS  # a few by coincidence


def test_prerequisites_come_earlier():
    seen = set()
    for skill in builtin().skills.values():
        assert seen.issuperset(skill.needs)
        seen.add(skill.id)
    assert len(seen) == 38


def test_each_misconception_is_defined_once():
    files = (CONTENT / "misconceptions").glob("*.toml")
    counts = Counter(id for file in files for id in tomllib.loads(file.read_text("utf-8")) if id != "format")
    assert [id for id, count in counts.items() if count > 1] == []


def test_the_manuals_example_verifies(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/questions.md").read_text("utf-8")
    (tmp_path / "example.toml").write_text(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1], "utf-8")
    assert verify(foundation().extended([tmp_path / "example.toml"]), "example").faults == {}
