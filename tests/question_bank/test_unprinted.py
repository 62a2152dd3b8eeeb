"""`verify` refuses an answer that rests on a fitted figure which the student cannot see."""

import pytest

from question_bank.verification import verify
from tests.question_bank.authoring import bank_of

MODEL = "[models.fit]\noutcome = 'ln(y)'\nterms.x = 'x'\n"
EQUATION = "[exhibits.shown]\nkind = 'equation'\nmodel = 'fit'\n"
TABLE = "[exhibits.shown]\nkind = 'coefficient-table'\nmodel = 'fit'\n"
DATA = "[exhibits.shown]\nkind = 'dataset'\n"


def number(key, owner="parts.answer"):
    return f"[{owner}]\nkind = 'number'\nkey = '{key}'\ndigits = 3\n"


def choice(condition):
    options = f"a = {{ text = 'A', right_if = '{condition}' }}\n"
    options += f"b = {{ text = 'B', right_if = 'not ({condition})' }}"
    return f"[parts.answer]\nkind = 'choice'\n[parts.answer.options]\n{options}\n"


def step(prompt, key):
    return f"[[steps]]\nprompt = '{prompt} [[first]]'\n" + number(key, "steps.parts.first")


def faults(folder, body, text=""):
    prompt = f"{{{{ shown }}}}\n\n{text} [[answer]]"
    bank = bank_of(folder, MODEL + body, prompt=prompt, top="scenario.only = ['wages']")
    return verify(bank, "trial", draws=5).faults


@pytest.mark.parametrize(
    ("body", "text", "missing"),
    [
        (EQUATION + number("exp(fit.sigma^2/2)"), "", "parts.answer: the answer depends on fit.sigma"),
        (EQUATION + "[values]\nv = 'fit.sigma^2'\n" + number("v"), "", "fit.sigma"),
        (EQUATION + number("fit.x.t"), "The t value is {{ fit.x.t.positive }}.", "fit.x.t"),
        (EQUATION + number("fit.sigma"), "It is about {{ fit.sigma.d0 }}.", "fit.sigma"),
        (TABLE + "hide = ['x.se']\n" + number("fit.x.se"), "", "fit.x.se"),
        (EQUATION + choice("fit.r2 > 0.5"), "", "fit.r2"),
        (EQUATION + "[values]\ngood = 'fit.r2 > 0'\n" + choice("good"), "Model 1.", "fit.r2"),
        (EQUATION + choice("fit.x.significant"), "", "fit.x.significant"),
        (EQUATION + number("fit.x.coef") + step("Find it.", "fit.r2"), "", "steps.1.parts.first"),
        (EQUATION + number("fit.r2") + step("It is {{ fit.r2 }}.", "2*fit.r2"), "", "parts.answer"),
    ],
)
def test_an_unprinted_statistic_is_a_fault(tmp_path, body, text, missing):
    [fault] = faults(tmp_path, body, text)
    assert missing in fault
    assert "is not shown" in fault


def test_an_interval_that_only_some_styles_print_is_a_fault_until_it_is_demanded(tmp_path):
    interval = "[parts.answer]\nkind = 'interval'\nkey = 'exp(end)'\nends = ['fit.x.lower', 'fit.x.upper']\n"
    found = faults(tmp_path, TABLE + interval + "decimals = 3")
    assert len(found) == 2
    assert all(where.endswith("--style r") for where in found.values())
    assert faults(tmp_path, TABLE + "show = ['interval']\n" + interval + "decimals = 3") == {}


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (EQUATION + number("exp(fit.x.coef)"), ""),
        (TABLE + number("fit.x.coef/fit.x.se"), ""),
        (EQUATION + number("fit.sigma^2"), "Here s is {{ fit.sigma }}."),
        (EQUATION + "[values]\nv = 'round(fit.sigma^2, 2)'\n" + number("v/2"), "The variance is {{ v }}."),
        (TABLE + choice("fit.x.p < 0.05"), ""),
        (EQUATION + choice("fit.x.t > 0"), "The t value is {{ fit.x.t.positive }}."),
        (EQUATION + choice("fit.looks_curved or fit.residuals.skewness > 1"), ""),
        (DATA + number("fit.sigma"), ""),
    ],
)
def test_what_is_printed_mentioned_plotted_or_fitted_by_the_student_passes(tmp_path, body, text):
    assert faults(tmp_path, body, text) == {}
