import json

import pytest
from click.testing import CliRunner

from tests.question_bank.authoring import write_question
from tutor.cli import main


def run(*arguments, **options):
    return CliRunner().invoke(main, arguments, **options)


def json_lines(*arguments, **options):
    result = run(*arguments, **options)
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_sampled_answers_get_their_verdicts_from_check():
    questions = [line for line in json_lines("questions", "--json") if line["skill"] == "log-y-slope"]
    assert any(question["scenarios"] for question in questions)
    variants = [
        v for question in questions for v in json_lines("sample", question["id"], "--count", "2", "--json")
    ]
    parts = [part for variant in variants for part in variant["parts"] if "check" in part]
    cases = [
        (part["check"], typed, id)
        for part in parts
        for id, typed in {None: part["answer"], **part["wrong"]}.items()
    ]
    lines = "".join(json.dumps(check | {"response": typed}) + "\n" for check, typed, _ in cases)
    results = json_lines("check", input=lines)
    assert len(results) > 10
    assert [(r["verdict"] == "correct", r["diagnosis"]) for r in results] == [
        (id is None, id) for *_, id in cases
    ]


def test_a_blind_sample_holds_no_key():
    assert "Answer to" in run("sample", "undo-a-change").output
    assert set(json_lines("sample", "undo-a-change", "--blind", "--json")[0]) == {"seed", "prompt"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sample", "undo-a-chang"], "undo-a-change"),
        (["sample", "undo-a-change", "--style", "spss"], "no style spss"),
        (["sample", "absent.toml"], "cannot read"),
    ],
)
def test_a_failure_is_one_clear_line(arguments, message):
    result = run(*arguments)
    assert result.exit_code == 1 and message in result.output and result.output.count("\n") == 1


def test_verify_fails_on_a_faulty_file_and_on_nothing(tmp_path):
    assert "no question files" in run("verify", str(tmp_path)).output
    write_question(tmp_path, "[parts.answer]\nkind = 'number'\nkey = 1")
    result = run("verify", str(tmp_path))
    assert result.exit_code == 1 and "trial.toml: parts.answer" in result.output
