import random
from decimal import Decimal

import pytest

from question_bank.expressions import parse_formula, to_text
from question_bank.language.declaration import Template
from question_bank.language.errors import AuthorError, Redraw
from question_bank.language.params import Param
from question_bank.language.scope import Derived, Measured, Scope


@pytest.fixture
def scope():
    scope = Scope(["x"])
    for name, value in {
        "b": "-0.30",
        "big": "1221.4",
        "p": "8",
        "one": "1",
        "tie": "2.675",
        "q": "0.125",
    }.items():
        scope.set(name, Decimal(value))
    scope.set("ratio", Derived(parse_formula("exp(b)")))
    scope.set("line", Derived(parse_formula("one*x + b")))
    scope.set("fit.x.coef", Measured.of(0.07480213))
    scope.set("label", "hourly wage {{ b }}")
    scope.set("story", Template("a {{ b.rise }}"))
    return scope


@pytest.mark.parametrize(
    ("text", "filled"),
    [
        ("{{ b }}", "−0.30"),
        (r"\(e^{ {{ b }} }\)", r"\(e^{ -0.30 }\)"),
        (r"{{ big }} \({{ big }}\)", r"1,221.4 \(1{,}221.4\)"),
        ("{{ big.money }} {{ b.money }} {{ big.plain }}", "$1,221.40 −$0.30 1221.4"),
        ("{{ b.abs.d1 }} {{ tie.d2 }} {{ big.s2 }}", "0.3 2.68 1,221"),
        ("{{ p.signed }} {{ b.bracketed }}", "+8 (−0.30)"),
        ("{{ p.an }}, {{ one.an }}, year{{ one.s }}, year{{ p.s }}", "an 8, a 1, year, years"),
        ("{{ b.higher }} {{ b.neg.higher.cap }}", "lower Higher"),
        ("{{ q.fraction }}", r"\(\frac{1}{8}\)"),
        ("{{ ratio }}", "0.74082"),
        ("{{ fit.x.coef }}", "0.07480"),
        ("{{ story }}", "a fall"),
        ("{{ label }}", "hourly wage {{ b }}"),
    ],
)
def test_placeholders(scope, text, filled):
    assert scope.fill(text) == filled


def test_a_value_with_a_variable_shows_as_a_tidy_formula(scope):
    assert scope.fill("{{ line }}").replace(" ", "") == r"\(x-0.30\)"


def test_a_statistic_binds_as_printed_and_in_full(scope):
    scope.show_as("fit.x.coef", Decimal("0.075"))
    formula = parse_formula("fit.x.coef")
    assert [to_text(scope.bind(formula, full=full)) for full in (False, True)] == ["0.075", "0.07480213"]


def test_a_value_is_not_rounded_by_being_shown(scope):
    scope.fill("{{ ratio.d1 }}")
    assert scope.number(parse_formula("ln(ratio)")) == Decimal("-0.3")


@pytest.mark.parametrize(
    ("text", "message"),
    [("{{ ration }}", "did you mean ratio"), ("{{ label.d2 }}", "does not apply"), ("{{ loop }}", "itself")],
)
def test_mistaken_placeholders(scope, text, message):
    scope.set("loop", Derived(parse_formula("loop + 1")))
    with pytest.raises(AuthorError, match=message):
        scope.fill(text)


def test_a_formula_without_a_value_asks_for_a_redraw(scope):
    with pytest.raises(Redraw):
        scope.number(parse_formula("ln(b)"))


def test_a_grid_reaches_both_ends_and_both_signs_exactly():
    param = Param.model_validate(
        {"from": Decimal("0.1"), "to": "0.3", "step": Decimal("0.1"), "either_sign": True}
    )
    rng = random.Random(0)
    assert {str(param.draw(Scope(), rng)) for _ in range(200)} == {
        "0.1",
        "0.2",
        "0.3",
        "-0.1",
        "-0.2",
        "-0.3",
    }
