import pytest

from question_bank.verification import verify
from tests.question_bank.authoring import bank_of

PARAMS = "[params]\nk = { from = 2, to = 60 }\n[variables]\nx = 'positive'\n"
NUMBER = "[parts.answer]\nkind = 'number'\nkey = 'ln(k)'\n"
EXPRESSION = "[parts.answer]\nkind = 'expression'\nequals = 'ln(k*x)'\n"
CHOICE = "[parts.answer]\nkind = 'choice'\n[parts.answer.options]\n"
EVEN = "'floor(k/2)*2 == k'"
ODD = "'floor(k/2)*2 != k'"


def faults(folder, body, prompt="{{ k }} [[answer]]", solution="{{ k }}", top=""):
    bank = bank_of(folder, PARAMS + body, prompt=prompt, solution=solution, top=top)
    return " / ".join(verify(bank, "trial").faults)


def test_sound_questions_pass(tmp_path):
    assert faults(tmp_path, NUMBER) == ""
    assert faults(tmp_path, EXPRESSION + "key = 'ln(k) + ln(x)'\nform = 'expanded'") == ""


@pytest.mark.parametrize(
    ("body", "texts", "fault"),
    [
        (EXPRESSION + "key = 'ln(k)*ln(x)'", {}, "SymPy refutes"),
        (EXPRESSION + "key = 'ln(k*x)'\nform = 'expanded'", {}, "parts.answer"),
        (NUMBER + "mistakes.wrong-base = 'ln(k)'", {"top": "targets = ['wrong-base']"}, "meets the key"),
        (NUMBER + "mistakes.wrong-base = 'ln(k)'", {}, "always meets the key"),
        (NUMBER, {"top": "require = ['k > 57']"}, "low keep rate"),
        (NUMBER, {"solution": r"\(\frac{ {{ k }} }\)"}, "broken maths"),
        (NUMBER, {"solution": r"{{ k }} \ln 2"}, "broken maths"),
        (NUMBER, {"solution": "{{ k + 1 }}"}, "leftover placeholder"),
        (NUMBER, {"solution": r"\(1 + {{ k.neg }}\)"}, "two signs"),
        (NUMBER, {"solution": "The same."}, "own numbers"),
        (NUMBER + "[values]\nband = 'round(k/20, 0)'", {"prompt": "{{ band }} [[answer]]"}, "vary more"),
        (NUMBER + "[[checks]]\npin.k = 5\npart = 'answer'\nexpect.7 = 'correct'", {}, "'7' gets incorrect"),
        ("[parts.answer]\nkind = 'number'\nkey = 'k/k'", {}, "always right"),
        (CHOICE + "a = { text = 'A', right_if = true }\nb.text = 'B'", {}, "always right"),
        (
            f"{CHOICE}a = {{ text = 'A', right_if = {EVEN} }}\nb = {{ text = 'B', right_if = {ODD} }}\n"
            "c = { text = 'C', right_if = 'k > 99' }",
            {},
            "c is never right",
        ),
        (
            CHOICE + "a = { text = 'Exactly {{ k }}, no more', right_if = true }\nb.text = 'B'\nc.text = 'C'",
            {},
            "is the longest",
        ),
    ],
)
def test_each_fault_is_found(tmp_path, body, texts, fault):
    assert fault in faults(tmp_path, body, **texts)


def test_parameters_vary_across_scenarios_that_get_one_draw_each(tmp_path):
    bank = bank_of(
        tmp_path, PARAMS + NUMBER, prompt="{{ k }} [[answer]]", solution="{{ k }}", top="scenario = {}"
    )
    assert verify(bank, "trial", draws=20).faults == {}
