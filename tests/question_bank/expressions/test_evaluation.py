from decimal import Decimal, localcontext

import mpmath
import numpy as np
import pytest

from question_bank.expressions import (
    NoValue,
    holds,
    names,
    number,
    parse_formula,
    substitute,
    tidy,
    to_latex,
    to_text,
    value,
)
from question_bank.expressions.columns import evaluate_columns
from question_bank.expressions.symbolic import refutes


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("200*1.15", "230"),
        ("log2(32)", "5"),
        ("log(1/8, 2)", "-3"),
        ("10^6", "1000000"),
        ("0.10", "0.10"),
        ("ln(1.1) + ln(1/1.1)", "0"),
        ("exp(1e-40) - 1", "1E-40"),
        ("(1e50 + 1) - 1e50", "1"),
        ("(-8)^(1/3)", "-2"),
        ("round(2.675, 2)", "2.68"),
        ("round(-0.5)", "-1"),
        ("round(1250, -2)", "1300"),
        ("floor(log10(1000)) + ceil(0.1)", "4"),
        ("min(3, 2) + max(1, 4, 2)*sign(-7)", "-2"),
        ("2*(1 < 2)", "2"),
    ],
)
def test_short_values_are_exact(formula, expected):
    assert str(value(parse_formula(formula))) == expected


@pytest.mark.parametrize("digits", [25, 90, 200])
def test_values_agree_with_mpmath_whatever_the_callers_context(digits):
    mp = mpmath.mp.clone()
    mp.dps = digits + 20
    expected = mp.exp(mp.pi) * mp.ln(mp.mpf("1.0001")) / mp.sqrt(7) + mp.mpf("1.01") ** mp.mpf("-0.49")
    with localcontext(prec=5):
        found = value(parse_formula("exp(pi)*ln(1.0001)/sqrt(7) + 1.01^(-0.49)"), digits)
    assert abs(mp.mpf(str(found)) - expected) < mp.mpf(10) ** (1 - digits)


@pytest.mark.parametrize(
    "formula",
    [
        "ln(-5)",
        "ln(0)",
        "1/0",
        "1/(ln(6) - ln(2) - ln(3))",
        "sqrt(-1)",
        "(-8)^0.5",
        "0^0",
        "log(2, 1)",
        "9^9^9^9",
        "x",
    ],
)
def test_no_value(formula):
    with pytest.raises(NoValue):
        value(parse_formula(formula))


def test_conditions():
    assert holds(parse_formula("0.1 + 0.2 == 0.3 and ln(e) >= 1 and not false"))
    assert not holds(parse_formula("1 < 0 and 1/0 > 1"))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("one*x + x^one + x/one", "x + x + x"),
        ("x + minus", "x - 3"),
        ("x - minus", "x + 3"),
        ("2 + minus*x", "2 - 3*x"),
        ("100*minus", "100*(-3)"),
        ("minus^2", "(-3)^2"),
        ("zero + x", "x"),
        ("b*ln(base)", "b"),
        ("log(x, base)", "ln(x)"),
        ("one/x", "1/x"),
        ("2*3*tenth", "2*3*0.10"),
    ],
)
def test_tidying_after_substitution(formula, expected):
    given = {"one": number(1), "zero": number(0), "minus": number(-3), "tenth": number(Decimal("0.10"))}
    assert to_text(tidy(substitute(parse_formula(formula), given | {"base": parse_formula("e")}))) == expected


def test_names_leave_out_constants():
    assert names(parse_formula("e^fit.x.coef * pi / n")) == {"fit.x.coef", "n"}


@pytest.mark.parametrize(
    ("formula", "latex"),
    [
        ("1/2*x", r"\frac{1}{2} x"),
        ("2*3*x", r"2 \times 3 x"),
        ("2*(1/3)", r"2 \cdot \frac{1}{3}"),
        ("ln(x)^2", r"(\ln(x))^{2}"),
        ("(-2)^x", "(-2)^{x}"),
        ("a - (b - c)", "a - (b - c)"),
        ("exp(x)^2", r"\left(e^{x}\right)^{2}"),
        ("beta1*log2(wage)", r"\beta_{1} \log_{2}(\mathrm{wage})"),
        ("1e-3^2", r"\left(1 \times 10^{-3}\right)^{2}"),
    ],
)
def test_latex(formula, latex):
    assert to_latex(parse_formula(formula)) == latex


def test_columns_have_nan_where_there_is_no_value():
    columns = {"x": np.array([-1, 0, 8]), "k": 2.0}
    for formula, expected in {
        "log(x, k)": [np.nan, np.nan, 3],
        "1/(1/x)": [-1, np.nan, 8],
        "(x > 0) + (ln(x) > 0 or true)": [np.nan, np.nan, 2],
        "round(x + 2.675, 2)": [1.68, 2.68, 10.68],
    }.items():
        np.testing.assert_allclose(evaluate_columns(parse_formula(formula), columns), expected)


def test_sympy_refutes_on_the_domain_only():
    pair = parse_formula("ln(x^2)"), parse_formula("2*ln(x)")
    assert refutes(*pair, {"x": "real"})
    assert not refutes(*pair, {"x": "positive"})
    assert not refutes(*pair, {"x": [0.5, 2]})
    assert refutes(parse_formula("x*y"), parse_formula("x*y + 1e-20"), {})
