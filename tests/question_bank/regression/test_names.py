import math
import random
import re
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from question_bank.language.errors import Redraw
from question_bank.regression import Unit, Variable
from question_bank.regression.landmarks import typical_values
from question_bank.regression.names import of_base, of_fit, of_sample, of_values, of_variable
from tests.question_bank.regression.fixtures import (
    REFERENCE,
    fit_model,
    sample_of,
    scope_of,
    table_scenario,
)

# Each heading of the reference: the names that the code has for it, and what they go under.
SECTIONS = {
    "The story": ([*of_sample.SAMPLE], [""]),
    "Any role": ([*of_variable.WORDS], ["x.", "y.", "group.", "covariate."]),
    "The base": ([*of_base.BASE], ["x.", "y.", "fit.", "fit.x.", "fit.outcome."]),
    "Units": ([*of_variable.UNITS, *of_variable.PRECISION], ["x.", "y.", "covariate."]),
    "Values to talk about": ([*of_variable.PICKS], ["x.", "y.", "covariate."]),
    "Statistics": (
        [*of_values.AMOUNTS, *of_values.COUNTS, *of_values.SHAPE],
        ["x.", "y.", "y.log.", "covariate.", "fit.outcome."],
    ),
    "The group": ([*of_variable.GROUP], ["group."]),
    "The median split": (of_sample.SPLIT, ["split."]),
    "The whole model": (
        [*of_fit.COUNTS, *of_fit.STATISTICS, *of_fit.CRITERIA, *of_fit.PATTERN, "smearing", "shape"],
        ["fit."],
    ),
    "A term": ([*of_fit.TERM, *of_fit.FORMULA], ["fit.x.", "fit.g."]),
    "Predictions": (of_fit.PREDICTION, ["fit.at_low.", "fit.at_middle.", "fit.at_high."]),
    "The example row": ([*of_fit.EXAMPLE], ["fit.example."]),
}


@pytest.mark.parametrize("heading", SECTIONS)
def test_the_reference_lists_exactly_the_names_that_exist(heading):
    names, places = SECTIONS[heading]
    section = REFERENCE.split(f"### {heading}\n")[1].split("\n#")[0]
    cells = " ".join(re.findall(r"^\| (`.*?) \|", section, re.MULTILINE))
    assert {*re.findall(r"`(\w+)`", cells)} == {*names}

    sample = sample_of("wages")
    fit = fit_model(sample, "ln(y)", "ln(x)", g="group")
    for name in (place + name for place in places for name in names):
        found = fit.lookup(name[4:]) if name.startswith("fit.") else sample.lookup(name)
        assert found is not None, name


def test_other_names_are_left_for_the_question():
    sample = sample_of("engel")
    for name in ("p", "x", "x.nothing", "x.label.cap", "x.log.low", "group.label", "has.wings", "elasticity"):
        assert sample.lookup(name) is None
    fit = fit_model(sample, "y", "x")
    for name in ("base", "smearing", "x", "x.base", "z.coef", "x.coef.d2", "intercept.name", "x.robust_name"):
        assert fit.lookup(name) is None


@pytest.mark.parametrize(
    ("variable", "value", "amount", "difference"),
    [
        ({"unit": Unit(one="year", many="years")}, "1", "1 year", "1 year"),
        ({"unit": Unit(one="year", many="years")}, "-1200.5", "−1,200.5 years", "−1,200.5 years"),
        ({"unit": Unit(one="dollar", many="dollars", symbol="$")}, "40000", "$40,000", "$40,000"),
        ({"unit": Unit(one="dollar", many="dollars", symbol="$")}, "-0.5", "−$0.50", "−$0.50"),
        ({"unit": Unit(one="dollar", many="dollars", symbol="$")}, "25.115", "$25.12", "$25.12"),
        ({"kind": "rate"}, "1", "1%", "1 percentage point"),
        ({}, "2", "2 units", "2 units"),
    ],
)
def test_amounts_in_words(variable, value, amount, difference):
    variable = Variable(**variable)
    assert (variable.amount(Decimal(value)), variable.difference(Decimal(value))) == (amount, difference)


@pytest.mark.parametrize(
    ("name", "described"),
    [("words", "size (`words`)"), ("Word", "size (`Word`)"), ("vocab", "size (`vocab`, in words)")],
)
def test_a_unit_that_repeats_the_name_is_left_out(name, described):
    assert Variable(name=name, label="size", unit=Unit(one="word", many="words")).described == described


def test_a_sentence():
    text = "{{ a_case.cap }} {{ who }}: {{ x.fold }}, {{ y.one_unit }}, {{ group.described }}"
    assert scope_of(sample_of("urbanisation")).fill(text) == (
        "A country that: tenfold increase, 1 percentage point, "
        "geography (`island`, 1 for island countries and 0 for mainland countries)"
    )


def test_statistics_of_a_small_table():
    table = {"size": [0.01, 0.1, 1, 10, 100] * 2, "age": range(1, 11)}
    scope = scope_of(table_scenario(table).sample(random.Random(0)))
    text = "{{ y.mean }} {{ y.geometric_mean }} {{ y.min }} {{ x.median }} {{ y.log.skewness }} {{ x.sd }}"
    assert scope.fill(text) == "22.22 1.00 0.01 5.5 0.00 3.03"


def test_a_column_with_zeros_has_no_logs():
    for name in ("y.geometric_mean", "y.log.mean"):
        with pytest.raises(Redraw):
            sample_of("doctor-visits").lookup(name)


def test_picks_do_not_depend_on_the_order_of_asking():
    names = ["x.low", "x.high", "x.step", "x.beyond", "y.example", "y.middle"]
    forwards, backwards = sample_of("graduation"), sample_of("graduation")
    assert [*map(forwards.lookup, names)] == [*map(backwards.lookup, names[::-1])][::-1]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.integers(-(10**6), 10**6), min_size=3, max_size=40, unique=True),
    st.integers(0, 50),
    st.sampled_from([1e-9, 0.01, 1, 1e6]),
)
def test_typical_values_are_distinct_and_inside_any_data(distinct, ties, scale):
    values = np.array(distinct + distinct[:1] * ties, dtype=float) * scale
    low, middle, high = map(float, typical_values(values, random.Random(0)))
    assert values.min() <= low < middle < high <= values.max()


@pytest.mark.parametrize(
    ("outcome", "term", "name", "shape", "base"),
    [
        ("log(y, y.base)", "x", "log2(bacteria)", "log-linear", "2"),
        ("y", "log(x, 1.1)", "bacteria", "linear-log", "1.1"),
        ("ln(y + 1)", "log10(x)", "ln(bacteria + 1)", "log-log", "e"),
        ("y/1000", "x^2", "bacteria/1000", "linear", None),
    ],
)
def test_a_fit_knows_its_shape_and_base(outcome, term, name, shape, base):
    fit = fit_model(sample_of("bacteria"), outcome, term)
    assert [*map(fit.lookup, ("outcome.name", "shape", "base_name"))] == [name, shape, base]


def test_smearing_is_the_same_in_any_base():
    sample = sample_of("wages")
    natural, binary = (fit_model(sample, f"{log}(y)", "x") for log in ("ln", "log2"))
    assert natural.lookup("smearing").shown == binary.lookup("smearing").shown
    assert natural.smearing() == pytest.approx(math.exp(natural.sigma**2 / 2), rel=0.01)


def test_predictions_and_the_example_row_follow_from_the_other_names():
    sample = sample_of("life-expectancy")
    fit = fit_model(sample, "y", "log2(x)", g="group", z="covariate")
    a, b, g, z = (term.coef for term in fit.terms)
    x, y, group, covariate = (
        float(sample.lookup(f"{role}.example").full) for role in ("x", "y", "group", "covariate")
    )
    residual = y - (a + b * math.log2(x) + g * group + z * covariate)
    assert float(fit.lookup("example.residual").full) == pytest.approx(residual)
    high = a + b * math.log2(sample.lookup("x.high")) + z * float(sample.lookup("covariate.middle"))
    assert float(fit.lookup("at_high.fitted").full) == pytest.approx(high)


def test_a_median_split_by_model_and_by_name_agree():
    sample = sample_of("height-weight")
    gap = sample.lookup("split.mean_high").full - sample.lookup("split.mean_low").full
    assert fit_model(sample, "y", "x > x.median").terms[1].coef == pytest.approx(float(gap))


@pytest.mark.parametrize(("id", "outcome"), [("net-worth", "y - y.min + 1"), ("easy-exam", "y.max - y + 1")])
def test_a_shift_by_the_extreme_value_starts_the_log_at_zero(id, outcome):
    assert fit_model(sample_of(id), f"ln({outcome})").observed.min() == pytest.approx(0, abs=1e-12)
