"""Each built-in scenario does what its file and the reference say."""

import math
import random
from collections import Counter, defaultdict
from functools import cache

import numpy as np
import pytest

from question_bank.regression import Needs
from question_bank.regression.features import SPECIAL
from tests.question_bank.regression.fixtures import BUILT_IN, REFERENCE, SHAPES, fit_model, sample_of

DRAWS = 16
ORDINARY = [id for id, scenario in BUILT_IN.items() if Needs().unmet(scenario) is None]


@cache
def samples(id):
    return [sample_of(id, seed) for seed in range(DRAWS)]


def own_fit(sample):
    return fit_model(sample, *SHAPES[sample.scenario.shape])


def turns_inside_the_data(sample):
    _, slope, square = fit_model(sample, "y", "x", square="x^2").terms
    return square.p < 0.001 and sample.lookup("x.low") < -slope.coef / square.coef / 2 < sample.lookup(
        "x.high"
    )


def only_its_own_shape_is_clean(sample):
    patterns = {shape: fit_model(sample, *formulas).pattern for shape, formulas in SHAPES.items()}
    return patterns.pop(sample.scenario.shape).looks_clean and all(
        p.looks_patterned for p in patterns.values()
    )


SHOWS = {
    "rising": lambda s: s.lookup("correlation").full > 0,
    "falling": lambda s: s.lookup("correlation").full < 0,
    "right-skew": lambda s: s.lookup("y.skews_right"),
    "left-skew": lambda s: s.lookup("y.skews_left") and s.lookup("y.has_no_heap"),
    "symmetric": lambda s: s.lookup("y.looks_symmetric"),
    "x-right-skew": lambda s: s.lookup("x.skews_right"),
    "zeros": lambda s: s.lookup("y.zeros") > 3 and s.lookup("y.negatives") == 0,
    "negatives": lambda s: s.lookup("y.negatives") > 3,
    "floor": lambda s: s.lookup("y.has_floor") and s.lookup("y.log.has_floor"),
    "ceiling": lambda s: s.lookup("y.has_ceiling"),
    "quadratic": turns_inside_the_data,
    "quadratic-rival": lambda s: abs(own_fit(s).aicc - fit_model(s, "y", "x", square="x^2").aicc) < 6,
    "unequal-spread": lambda s: own_fit(s).pattern.fans_out and not own_fit(s).pattern.looks_curved,
    "skewed-errors": lambda s: (
        own_fit(s).lookup("residuals.skews_right") and fit_model(s, "ln(y)", "x").pattern.looks_curved
    ),
    "shared-story": only_its_own_shape_is_clean,
}


@pytest.mark.parametrize("id", BUILT_IN)
def test_most_draws_show_each_feature(id):
    for feature in BUILT_IN[id].all_features & SHOWS.keys():
        assert sum(map(SHOWS[feature], samples(id))) >= DRAWS / 2, feature


@pytest.mark.parametrize("id", BUILT_IN)
def test_each_seed_gives_its_own_sample_and_always_the_same(id):
    assert len({sample.columns["y"].tobytes() for sample in samples(id)}) == DRAWS
    assert np.array_equal(sample_of(id, 0).columns["y"], samples(id)[0].columns["y"])


@pytest.mark.parametrize("id", BUILT_IN)
def test_the_story_introduces_the_data_and_their_origin(id):
    sample = samples(id)[0]
    for needed in ("x.described", "y.described", "n"):
        assert str(sample.lookup(needed)) in sample.story
    assert ("public domain" if sample.scenario.data else "simulated") in " ".join(
        sample.story.lower().split()
    )
    assert f"`{id}`" in REFERENCE or f"`{id.removesuffix(sample.scenario.shape)}SHAPE`" in REFERENCE


@pytest.mark.parametrize("id", ORDINARY)
def test_an_ordinary_scenario_keeps_the_promises_of_the_reference(id):
    for sample in samples(id):
        assert min(sample.columns["x"].min(), sample.columns["y"].min()) > 0
        low, middle, high, beyond = (
            sample.lookup(f"x.{name}") for name in ("low", "middle", "high", "beyond")
        )
        assert sample.lookup("x.min").full <= low < middle < high <= sample.lookup("x.max").full < beyond
        assert sample.lookup("x.long_step") != 1
        slope = own_fit(sample).terms[1]
        assert slope.p < 0.01
        if sample.scenario.shape == "log-linear":
            assert abs(math.expm1(slope.coef) - slope.coef) > 0.002


def test_the_ordinary_scenarios_cover_the_course():
    ordinary = [BUILT_IN[id] for id in ORDINARY]
    assert min(Counter(scenario.shape for scenario in ordinary)[shape] for shape in SHAPES) >= 5
    assert len({scenario.subject for scenario in ordinary}) == 5
    for shape in SHAPES:
        wanted = [{"features": ["rising"]}, {"features": ["falling"]}, {"roles": ["group", "covariate"]}]
        wanted += [{"bases": [base]} for base in ("e", 2, 10) if shape != "linear"]
        for needs in wanted:
            assert any(Needs(shapes=[shape], **needs).unmet(s) is None for s in ordinary), (shape, needs)


@pytest.mark.parametrize("feature", sorted(SPECIAL))
def test_asking_for_one_special_feature_is_enough_to_get_it(feature):
    assert any(Needs(features=[feature]).unmet(scenario) is None for scenario in BUILT_IN.values())


def test_a_shared_story_comes_in_every_shape_and_reveals_none():
    shapes = defaultdict(list)
    for s in BUILT_IN.values():
        if "shared-story" in s.features:
            wording = tuple((v.name, v.label, v.unit, v.steps) for v in s.variables.values())
            shapes[s.title, s.story, s.theory, s.base, s.params["n"], wording].append(s.shape)
    assert len(shapes) >= 3 and all(sorted(told) == sorted(SHAPES) for told in shapes.values())


def test_all_of_engels_households_give_the_known_elasticity():
    everyone = BUILT_IN["engel"].model_copy(update={"params": {}})
    fit = own_fit(everyone.sample(random.Random(0)))
    assert (fit.n, round(fit.terms[1].coef, 3)) == (235, 0.856)
