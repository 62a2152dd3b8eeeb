import pytest

from question_bank.bank import builtin_question_files, foundation
from question_bank.generation import draw
from question_bank.language.errors import AuthorError
from tests.own_questions import EXAMPLE
from tutor.authoring.merging import merge
from tutor.authoring.question_form import QuestionForm
from tutor.authoring.toml_editing import table_of


def edited(source, changes):
    form = QuestionForm.of(source)
    return form.edited({name: value.replace("\n", "\r\n") for name, value in (form.fields | changes).items()})


@pytest.mark.parametrize("path", builtin_question_files(), ids=lambda path: path.stem)
def test_the_form_changes_what_was_edited_and_nothing_else(path):
    source = "# A comment\n" + path.read_text("utf-8")
    assert edited(source, {}) == source
    form, wanted = QuestionForm.of(source), table_of(source)
    row = f"params.{len(wanted.get('params', ()))}"
    changes = {"solution": "It's\n\\(x\\)", f"{row}.name": "added", f"{row}.one_of": "1, two"}
    wanted |= {
        "solution": "It's\n\\(x\\)\n",
        "params": wanted.get("params", {}) | {"added": {"one_of": [1, "two"]}},
    }
    for name, part in form.typed_parts.items():
        row = f"parts.{name}.mistakes.{len(part.get('mistakes', ()))}"
        changes |= {f"parts.{name}.unit": "miles", f"{row}.name": "My slip", f"{row}.formula": "2"}
        wanted["parts"][name] |= {"unit": "miles", "mistakes": part.get("mistakes", {}) | {"my-slip": "2"}}
    result = edited(source, changes)
    assert table_of(result) == wanted and result.startswith("# A comment\n")


def test_rows_can_be_renamed_and_removed_in_place():
    source = EXAMPLE.replace("to = 12 }", "to = 12, either_sign = true }  # why")
    source = source.replace("step = 0.5 }", "step = 0.5 }  # how fast")
    result = edited(
        source, {"params.0.name": "pace", "params.1.to": "13", "hints.0.text": "", "values.0.name": ""}
    )
    table = table_of(result)
    assert list(table["params"]) == ["pace", "years"] and len(table["hints"]) == 1 and "values" not in table
    assert table["params"]["years"] == {"from": 5, "to": 13, "either_sign": True}
    assert "true }  # why" in result and "0.5 }  # how fast" in result


@pytest.mark.parametrize("text", ["'''", "a'", 'x"\n[parts.evil]', "tab\there", "\\beta", "é😀"])
def test_any_text_stays_text(text):
    assert table_of(edited(EXAMPLE, {"prompt": text}))["prompt"].strip() == text


def test_a_mistake_of_ones_own_needs_only_feedback():
    row = "parts.answer.mistakes.1"
    source = edited(
        EXAMPLE, {f"{row}.name": "One year", f"{row}.formula": "rate", f"{row}.feedback": "Go on."}
    )
    variant = draw(foundation().including({"own.toml": source.encode()}), "own", 0)
    result = variant.parts["answer"].mark(variant.parts["answer"].wrong_answers()["one-year"])
    assert variant.feedback("answer", result).endswith("Go on.")


@pytest.mark.parametrize(
    "source", ["format = 1\nparams = 3", "format = 1\nparts.a = 1", "format = 1\nhints = 'a'", "["]
)
def test_the_form_declines_what_it_cannot_show(source):
    with pytest.raises(AuthorError):
        QuestionForm.of(source)


def test_merging():
    assert merge("a\nb\nc", "A\nb\nc", "a\nB\nc\nd") == "A\nB\nc\nd"
    assert merge("a\nb\nc", "A\nb\nc", "A\nb\nC") == "A\nb\nC"
    assert merge("a\nb", "a\nx\nb", "a\ny\nb") is None
    assert merge("a\nb\nc", "a\nc", "a\nB\nc") is None


@pytest.mark.parametrize(
    ("field", "typed", "said"),
    [
        ("params.0.one_of", "1,000, 2,500", "commas part the numbers"),
        ("params.0.one_of", "0,5; 1,5", "commas part the numbers"),
        ("parts.answer.mistakes.0.name", "ошибка", "letters from a to z"),
    ],
)
def test_what_would_be_misread_or_dropped_is_refused(field, typed, said):
    with pytest.raises(AuthorError, match=said):
        QuestionForm.of(EXAMPLE).edited({field: typed})
