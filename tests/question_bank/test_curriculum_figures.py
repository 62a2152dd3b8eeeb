"""Figures from course notes and textbooks, worked out by the product and compared to every printed digit.

Fits of the real tables are in regression/test_published_figures.py. Where only a model's coefficients were
published, they are the inputs here.
"""

from decimal import Decimal

import numpy as np
import pytest

from question_bank import expressions
from question_bank.bank import builtin
from question_bank.expressions import parse_formula
from question_bank.generation import draw
from question_bank.regression.names.of_values import AMOUNTS
from tests.question_bank.regression.fixtures import fit_arrays


def as_printed(value, figure):
    """The value, rounded to the places that the figure has."""
    return str(expressions.round_to(Decimal(value), Decimal(figure).as_tuple().exponent))


def worked_out(formula):
    return expressions.value(parse_formula(formula))


def by_rule(rule, solution="key", **given):
    applied = builtin().rules[rule].applied({name: parse_formula(str(v)) for name, v in given.items()})
    return expressions.value(getattr(applied, solution))


@pytest.mark.parametrize(
    ("formula", "figure"),
    [
        ("ln(100)", "4.605170"),
        ("ln(2.7182)", "0.999970"),
        ("exp(-1)", "0.367879"),
        ("log2(2.5)", "1.321928"),
        ("10^(9 - 7)", "100"),
        ("6/2", "3"),
        ("100*(6/2 - 1)", "200"),
        ("100*(200/600 - 1)", "-66.67"),
        ("100*40/100", "40"),
        ("100*(40/100 - 1)", "-60"),
        ("60 - 50", "10"),
        ("100*(60/50 - 1)", "20"),
        ("100*(e - 1)", "171.83"),
    ],
)
def test_basics_and_change(formula, figure):
    assert as_printed(worked_out(formula), figure) == figure


@pytest.mark.parametrize(
    ("slope", "base", "figure"),
    [
        (1, "e", "171.83"),
        (0.06, "e", "6.18365"),
        (0.2, "e", "22.14028"),
        (0.25, "e", "28.40254"),
        (0.5, "e", "64.87213"),
        (-0.45, "e", "-36.23718"),
        (-0.5, "e", "-39.34693"),
        (0.052709, "e", "5.41229"),  # GDP per head on percent urban
        (0.19, 2, "14.0764"),  # salary on education
    ],
)
def test_percent_change_of_a_logged_outcome(slope, base, figure):
    assert as_printed(by_rule("log-linear-change", slope=slope, step=1, base=base), figure) == figure


@pytest.mark.parametrize(
    ("slope", "figure"),
    [
        (0.052709, "1.054123"),  # GDP per head on percent urban
        (-0.4984531, "0.607470"),  # infant mortality: an e-fold rise in GDP adds 1 to its log
    ],
)
def test_factor_for_one_unit(slope, figure):
    assert as_printed(by_rule("log-linear-factor", slope=slope, step=1, base="e"), figure) == figure


@pytest.mark.parametrize(
    ("slope", "percent", "solution", "figure"),
    [
        (153.6, 1, "key", "1.528371"),  # graduation rate on SAT score
        (153.6, 1, "approximate", "1.536"),
        (10.43004, 10, "key", "0.994089"),  # percent urban on GDP per head
        (10.43004, 1, "key", "0.103782"),
    ],
)
def test_percent_rise_in_a_logged_predictor(slope, percent, solution, figure):
    change = by_rule("linear-log-change", solution, slope=slope, percent=percent, base="e")
    assert as_printed(change, figure) == figure


@pytest.mark.parametrize("figure", ["5.57", "4.89", "6.25"])
def test_a_base_2_slope_and_its_ends_are_years_of_life_for_each_doubling(figure):
    assert as_printed(by_rule("linear-log-fold", slope=figure, fold=2, base=2), figure) == figure


@pytest.mark.parametrize(
    ("slope", "percent", "figure"),
    [
        (0.496, 1, "0.494756"),  # brain on body
        (0.496, 100, "41.0298"),
        (-0.4984531, 10, "-4.63968"),  # infant mortality on GDP per head
        (0.96, 1, "0.959809"),  # sales on last year's sales
        (0.96, 50, "47.5868"),
    ],
)
def test_both_logged(slope, percent, figure):
    assert as_printed(by_rule("log-log-change", slope=slope, percent=percent), figure) == figure


def test_infant_mortality_factor_for_one_percent():
    factor = 1 + by_rule("log-log-change", slope=-0.4984531, percent=1) / 100
    assert as_printed(factor, "0.9950525") == "0.9950525"


@pytest.mark.parametrize(
    ("start", "fixed", "rough", "exact"), [(100, "120", "120", "122.14"), (1000, "1020", "1200", "1221.40")]
)
def test_fixed_or_proportional_gain(start, fixed, rough, exact):
    pinned = {"b": Decimal("0.2"), "gain": Decimal(20), "low": Decimal(50), "high": Decimal(start)}
    parts = draw(builtin(), "fixed-or-proportional-gain", 0, pinned=pinned).parts
    assert (parts["fixed"].answer(), parts["large"].answer()) == (fixed, exact)
    assert as_printed(worked_out(parts["large"].check["approximate"]), rough) == rough


def test_mean_and_geometric_mean():
    values = np.array([0.01, 0.1, 1, 10, 100])
    assert as_printed(AMOUNTS["mean"](values), "22.222") == "22.222"
    assert AMOUNTS["geometric_mean"](values) == pytest.approx(1, abs=1e-12)


@pytest.fixture(scope="module")
def countries():
    """Simulated rows with the published line and sums of squares, which settle every other statistic."""
    a, b, n, model_ss, residual_ss = -24.42095, 10.43004, 132, 38856.2103, 31822.7215
    # The line through the means also lies on the published reverse regression.
    mean_x = (4.630287 + 0.052709 * a) / (1 - 0.052709 * b)
    noise = np.random.default_rng(0).normal(size=(n, 2))
    _, spread, errors = np.linalg.qr(np.column_stack([np.ones(n), noise]))[0].T
    log_gdp = mean_x + spread * model_ss**0.5 / b
    return log_gdp, a + b * log_gdp + errors * residual_ss**0.5


def test_percent_urban_on_log_gdp(countries):
    log_gdp, urban = countries
    fit = fit_arrays(urban, x=log_gdp)
    found = {"158.73": fit.f, "0.5498": fit.r2, "15.646": fit.sigma}
    assert [as_printed(value, figure) for figure, value in found.items()] == [*found]
    assert as_printed(fit.terms[1].se, "0.8278521") == "0.8278521"


def test_the_reverse_regression_shares_t_and_r2(countries):
    log_gdp, urban = countries
    forward, reverse = fit_arrays(urban, x=log_gdp), fit_arrays(log_gdp, x=urban)
    assert as_printed(reverse.terms[1].coef, "0.052709") == "0.052709"
    assert as_printed(reverse.r2, "0.5498") == "0.5498"
    assert reverse.terms[1].t == pytest.approx(forward.terms[1].t)


@pytest.mark.parametrize(
    ("line", "figure"),
    [
        ("(-47.6283 + 0.6995*171) - (-47.6283 + 0.6995*170)", "0.6995"),  # kilograms for each centimetre
        ("-47.6283 + 0.6995*0", "-47.6283"),
        ("-2.92 + 5.57*log2(1)", "-2.92"),  # a logged predictor's intercept is the prediction at 1
    ],
)
def test_published_lines(line, figure):
    assert as_printed(worked_out(line), figure) == figure
