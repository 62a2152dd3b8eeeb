"""The examples in the pages on typing answers, marking and the Python interface."""

import doctest
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

import question_bank
from question_bank.expressions import parse_formula, parse_response
from question_bank.grading import prepare
from question_bank.grading.forms import FORMS
from tutor.cli import main

DOCS = Path(__file__).parents[3] / "docs"
VARIABLES = ("x", "y", "b", "beta1")


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def table(name, first_heading):
    """The rows of the table that starts with this heading, each as a list of cells."""
    block = re.search(rf"^\| {first_heading} \|.*\n.*\n((?:\|.*\n)+)", page(name), re.MULTILINE)[1]
    return [[cell.strip() for cell in re.split(r"(?<!\\)\|", row)[1:-1]] for row in block.splitlines()]


def code(cell):
    return re.findall(r"`(.+?)`", cell.replace("\\|", "|"))


def test_python_examples():
    for outcome in (
        doctest.testfile(str(DOCS / "python.md"), module_relative=False, encoding="utf-8"),
        doctest.testmod(question_bank),
    ):
        assert outcome.attempted
        assert not outcome.failed


@pytest.mark.parametrize("row", table("answers.md", "To write"), ids=lambda row: row[0])
def test_notation(row):
    assert {parse_response(typed, VARIABLES).tree for typed in code(row[1])} == {parse_formula(*code(row[2]))}


@pytest.mark.parametrize(("index", "row"), list(enumerate(table("answers.md", "Without brackets"))))
def test_precedence(index, row):
    typed, reading, meant = (code(cell)[0] for cell in row)
    key = prepare({"key": reading, "variables": dict.fromkeys(VARIABLES, "positive")})
    assert (key.mark(typed).verdict, key.mark(meant).verdict) == ("correct", "incorrect")
    assert bool(key.read(typed).notes) == (index > 1)


@pytest.mark.parametrize("row", table("answers.md", "Unit"), ids=lambda row: row[1])
def test_numbers(row):
    key = prepare({"kind": "number", "unit": row[0], "key": row[1], "tolerance": 0})
    assert {key.mark(typed).verdict for typed in code(row[2])} == {"correct"}


def test_working():
    part = {
        "start": "ln(y) = a + b*x",
        "key": "y = exp(a)*exp(b)^x",
        "variables": dict.fromkeys("abxy", "real"),
    }
    assert (
        prepare({"kind": "derivation", **part})
        .mark(re.search(r"```text\n(.*?)```", page("answers.md"), re.DOTALL)[1])
        .score
        == 1
    )


@pytest.mark.parametrize("row", table("grading.md", "Key"), ids=lambda row: row[2])
def test_expressions(row):
    result = prepare({"key": code(row[0])[0], "variables": {"x": row[1]}}).mark(*code(row[2]))
    assert (result.diagnosis or result.verdict) == row[3]


def test_every_form_is_described():
    assert [code(row[0])[0] for row in table("grading.md", "`form`")] == list(FORMS)


def test_command_examples():
    blocks = re.findall(r"```json\n(.*?)```", page("grading.md"), re.DOTALL)
    assert blocks
    for given, printed in zip(blocks[::2], blocks[1::2], strict=True):
        assert CliRunner().invoke(main, ["check"], input=given).output == printed
