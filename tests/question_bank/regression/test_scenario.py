import random
import re

import numpy as np
import pytest
from pydantic import ValidationError

from question_bank.language.errors import AuthorError, Redraw
from question_bank.regression import Needs, Scenario
from tests.question_bank.regression.fixtures import (
    BUILT_IN,
    REFERENCE,
    declared,
    fit_model,
    sample_of,
    table_scenario,
)

EXAMPLE = re.search(r"```toml\n(format = 1.*?)```", REFERENCE, re.DOTALL)[1]
DISTANCE = "draw = { uniform = { from = 0.5, to = 15 } }"
TABLE = {"pay": [3, 1, 4, 1, 5, 9, 2, 6, 5, 3], "age": range(21, 31)}


def draw(old="", new=""):
    assert old in EXAMPLE
    return Scenario.model_validate(declared(EXAMPLE.replace(old, new))).sample(random.Random(0))


def test_the_example_in_the_reference_gives_what_it_declares():
    sample = draw()
    assert sample.story.startswith("Simulated listings give monthly rent (`rent`, in dollars) and distance")
    assert [*sample.named_columns] == ["distance", "rent"]
    assert np.all(sample.columns["y"] % 1 == 0)
    assert -0.13 < fit_model(sample, "ln(y)", "x").terms[1].coef < -0.05


@pytest.mark.parametrize(
    ("how", "mean", "sd"),
    [
        ("normal = { mean = 9, sd = 2 }", 9, 2),
        ("log_normal = { median = 4, sd = 0.5 }", 4.533, 2.416),
        ("uniform = { from = 2, to = 14 }", 8, 3.464),
        ("log_uniform = { from = 1, to = 10 }", 3.909, 2.494),
        ("bell = { from = 0, to = 14 }", 7, 2.646),
        ("chance = 0.3", 0.3, 0.458),
        ("poisson = 'n/1000'", 5, 2.236),
    ],
)
def test_draws_have_their_moments(how, mean, sd):
    text = EXAMPLE.replace(DISTANCE, f"draw = {{ {how} }}").replace("100, to = 200", "5000, to = 5000")
    x = Scenario.model_validate(declared(text)).sample(random.Random(0)).columns["x"]
    assert (x.mean(), x.std()) == pytest.approx((mean, sd), rel=0.06)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Simulated listings", "Listings", "must say that its data are simulated"),
        ('role = "x"', 'role = "y"', "one column the role x"),
        ('role = "x"', 'role = "group"', "has levels"),
        ('label = "monthly rent"', "", "needs a label"),
        ('label = "monthly rent"', f'label = "{"long " * 20}"', "at most 80"),
        ('kind = "money"', 'kind = "rate"', "a rate is in percent"),
        ('kind = "money"', 'kind = "cash"', "'money'"),
        ("columns.noise", "columns.e", "already has a meaning"),
        ("columns.noise", "columns.and", "already has a meaning"),
        ("columns.noise", "columns.slope", "already has a meaning"),
        (DISTANCE, "", "needs a draw or a formula"),
        (DISTANCE, f"{DISTANCE}\nformula = '1'", "not both"),
        (DISTANCE, "draw = { chance = 0.5, poisson = 2 }", "exactly one of"),
        ("n = { from", "rows = { from", "need a parameter n"),
        ('["falling"]', '["sinking"]', "'falling'"),
        ("[params]", '[data]\ndataset = "engel"\n[params]', "needs its credit"),
        ("[params]", '[data]\ndataset = "os.path"\n[params]', "'engel'"),
        ("[params]", "[data]\ndataset = 'engel'\ncredit = 'Engel'\n[params]", "drawn at random"),
        ("[params]", "".join(f"[columns.c{i}]\nformula = '1'\n" for i in range(10)) + "[params]", "most 12"),
    ],
)
def test_a_wrong_file_is_refused_when_read(old, new, message):
    with pytest.raises(ValidationError, match=message):
        draw(old, new)


@pytest.mark.parametrize(
    ("old", "new", "error", "message"),
    [
        ("from = 100, to = 200", "from = 1e9, to = 1e9", AuthorError, "params.n: n must be a whole number"),
        ("n = { from = 100, to = 200, step = 10 }", "n = { one_of = ['many'] }", AuthorError, "whole number"),
        ("slope*distance", "slope*distanse", AuthorError, "columns.rent: unknown name distanse"),
        (DISTANCE, "draw = { poisson = -1 }", AuthorError, "columns.distance: the mean of a Poisson"),
        ("2200*exp(", "2200*ln(", Redraw, "rent has a value that is missing"),
        ("2200*exp(", "2200*(", Redraw, "rent is to be logged, but has negatives"),
        ("2200*exp(", "exp(", Redraw, "rent is to be logged, but has zeros"),
        (DISTANCE, "formula = '3'", Redraw, "distance is the same in every row"),
        ("[params]", "keep = 'rent < 0'\n[params]", Redraw, "fewer than 8 rows"),
    ],
)
def test_a_sample_that_breaks_a_promise_is_not_given_out(old, new, error, message):
    with pytest.raises(error, match=message):
        draw(old, new)


def test_a_story_cannot_hold_itself():
    with pytest.raises(AuthorError, match="story: unknown name story"):
        draw("{{ n }}", "{{ story }}").lookup("story")


def test_a_table_is_given_whole_or_sampled_without_its_other_columns():
    table = TABLE | {"secret": range(10)}
    whole = table_scenario(table).sample(random.Random(0))
    assert {name: [*values] for name, values in whole.named_columns.items()} == {
        name: [*values] for name, values in TABLE.items()
    }
    part = table_scenario(table, params={"n": {"one_of": [8]}}).sample(random.Random(0))
    rows = {*zip(part.columns["y"], part.columns["x"], strict=True)}
    assert len(rows) == 8 and rows < {*zip(*TABLE.values(), strict=True)}


def test_scenarios_still_compare_once_sampled():
    first, second = table_scenario(TABLE), table_scenario(TABLE)
    assert first.sample(random.Random(0)).n == second.sample(random.Random(0)).n
    assert first == second


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (TABLE | {"age": range(9)}, "differ in length"),
        (TABLE | {"age": [float("nan")] * 10}, "age.0"),
        (TABLE | {"age": ["old"] * 10}, "valid number"),
        ({"pay": range(100_001), "age": range(100_001)}, "at most 100000"),
    ],
)
def test_a_wrong_table_is_refused(table, message):
    with pytest.raises(ValidationError, match=message):
        table_scenario(table)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"params": {"n": {"one_of": [11]}}}, "only 10 rows"),
        ({"columns": {"height": {}}}, "no such column; they have pay, age"),
        (
            {"columns": {"g": {"role": "group", "label": "g", "levels": ["a", "b"], "formula": "age"}}},
            "0 and 1",
        ),
        ({"columns": {"z": {"role": "covariate", "label": "z", "kind": "rate", "formula": "9*age"}}}, "100"),
    ],
)
def test_a_table_that_does_not_match_its_columns_says_so(changes, message):
    with pytest.raises((AuthorError, Redraw), match=message):
        table_scenario(TABLE, **changes).sample(random.Random(0))


@pytest.mark.parametrize(
    ("id", "needs", "reason"),
    [
        ("wages", {}, None),
        ("wages", {"shapes": ["log-linear"], "roles": ["group"], "features": ["rising", "people"]}, None),
        ("wages", {"shapes": ["linear", "log-log"]}, "shape to be linear or log-log, not log-linear"),
        ("wages", {"bases": [2, 10]}, "base to be 10 or 2, not e"),
        ("wages", {"y_kinds": ["rate"]}, "kind of outcome to be rate, not money"),
        ("wages", {"any_of": ["floor", "ceiling"]}, "highest value or heaped at a lowest"),
        ("wages", {"without": ["simulated"]}, "not written for data that are simulated"),
        ("engel", {"roles": ["group"]}, "needs a group"),
        ("heating", {"features": ["x-true-zero"]}, "predictor has a true zero"),
        ("doctor-visits", {}, "not written for data with zeros"),
        ("doctor-visits", {"features": ["zeros"]}, None),
        ("sold-out", {"any_of": ["floor", "ceiling"]}, None),
        ("fertiliser", {}, "rise and then fall"),
        ("entrance-scores", {}, "a score is logged"),
        ("us-gdp", {"features": ["real"]}, "one thing over time"),
        ("grunfeld", {"allow": ["panel", "time-series"]}, None),
    ],
)
def test_needs(id, needs, reason):
    unmet = Needs.model_validate(needs).unmet(BUILT_IN[id])
    assert unmet is None if reason is None else reason in unmet


@pytest.mark.parametrize(
    ("id", "outcome", "terms", "error", "message"),
    [
        ("doctor-visits", "ln(y)", {"x": "x"}, Redraw, "the outcome has no value in"),
        ("wages", "y", {"x": "x", "again": "2*x"}, Redraw, "again is collinear"),
        ("engel", "y", {"g": "group"}, AuthorError, "terms.g: unknown name group"),
        ("wages", "y", {"x": "x.mean"}, AuthorError, "terms.x: write a formula in the scenario's roles"),
        ("wages", "y", {"intercept": "x"}, ValidationError, "cannot be called intercept"),
        ("wages", "y", {"x": "ln(y)"}, ValidationError, "y belongs in the outcome"),
    ],
)
def test_a_model_that_cannot_be_fitted(id, outcome, terms, error, message):
    with pytest.raises(error, match=message):
        fit_model(sample_of(id), outcome, **terms)
