import numpy as np
import pytest
from statsmodels.nonparametric.smoothers_lowess import lowess as reference_lowess

from question_bank.regression import Distribution, lowess
from tests.question_bank.regression.fixtures import fit_arrays

N = 300
ON_RESIDUALS = [
    "looks_clean",
    "looks_patterned",
    "looks_curved",
    "looks_straight",
    "fans_out",
    "narrows",
    "spread_looks_even",
]
ON_A_COLUMN = [
    "skews_right",
    "skews_left",
    "looks_symmetric",
    "looks_normal",
    "looks_non_normal",
    "has_floor",
    "has_ceiling",
]


def verdicts(measured, names):
    return {name for name in names if getattr(measured, name)}


def usual(make, names):
    """The verdicts that hold in most of 20 draws, and those that hold in any."""
    draws = [verdicts(make(np.random.default_rng(seed)), names) for seed in range(20)]
    return {name for name in names if sum(name in draw for draw in draws) >= 14}, set().union(*draws)


@pytest.mark.parametrize(
    ("outcome", "expected"),
    [
        (lambda x, e: 3 * x + e, "looks_clean looks_straight spread_looks_even"),
        (lambda x, e: x**2 + 3 * e, "looks_patterned looks_curved spread_looks_even"),
        (lambda x, e: 3 * x + x**1.3 * e / 3, "looks_patterned looks_straight fans_out"),
        (lambda x, e: -3 * x + x**1.3 * e / 3, "looks_patterned looks_straight narrows"),
    ],
)
def test_residual_patterns(outcome, expected):
    def pattern(generator):
        x = generator.uniform(1, 10, N)
        return fit_arrays(outcome(x, generator.standard_normal(N)), x=x).pattern

    assert usual(pattern, ON_RESIDUALS) == ({*expected.split()},) * 2


@pytest.mark.parametrize("n", [30, 60, 200])
def test_chance_alone_is_hardly_ever_a_pattern(n):
    generator = np.random.default_rng(n)
    fits = (fit_arrays(x + generator.standard_normal(n), x=x) for x in generator.normal(size=(200, n)))
    assert sum(fit.pattern.looks_patterned for fit in fits) <= 1


def test_one_wild_point_is_neither_a_curve_nor_clean():
    generator = np.random.default_rng(0)
    x = np.append(generator.uniform(0, 10, 99), 14)
    y = x + np.append(generator.standard_normal(99), 40)
    assert not verdicts(fit_arrays(y, x=x).pattern, ["looks_curved", "looks_clean"])


def test_too_little_to_see_gets_no_verdict():
    x, noise = np.arange(200.0), np.random.default_rng(0).standard_normal(200)
    for fit in (fit_arrays(x[:20] ** 2, x=x[:20]), fit_arrays(noise, x=x % 2), fit_arrays(noise)):
        assert not verdicts(fit.pattern, ON_RESIDUALS)
    assert not verdicts(Distribution(np.exp(x[:20])), ON_A_COLUMN)


@pytest.mark.parametrize(
    ("shape", "most", "never"),
    [
        (lambda z: z, "looks_symmetric looks_normal", "skews_right skews_left looks_non_normal has_floor"),
        (np.exp, "skews_right looks_non_normal", "skews_left looks_symmetric has_floor"),
        (lambda z: -np.exp(z), "skews_left looks_non_normal", "skews_right looks_normal has_ceiling"),
        (lambda z: np.maximum(z, -0.5), "has_floor", "has_ceiling looks_symmetric"),
        (lambda z: np.minimum(z, 0.5), "has_ceiling", "has_floor looks_normal"),
        (lambda z: np.append(z, 30), "looks_non_normal", "skews_right looks_symmetric"),
        (lambda z: np.floor(z * 100) % 4, "", "has_floor has_ceiling"),
    ],
)
def test_shapes_of_a_column(shape, most, never):
    mostly, ever = usual(lambda generator: Distribution(shape(generator.standard_normal(N))), ON_A_COLUMN)
    assert mostly >= {*most.split()} and not ever & {*never.split()}


def test_lowess_is_statsmodels_without_its_robustness_passes():
    generator = np.random.default_rng(0)
    x = generator.lognormal(size=150)
    y = np.log(x) + generator.standard_normal(150)
    smooth = lowess(x, y)
    assert smooth.y == pytest.approx(reference_lowess(y, x, it=0, xvals=smooth.x), abs=1e-6)


def test_the_band_covers_a_straight_truth_about_95_times_in_100():
    generator, x = np.random.default_rng(0), np.linspace(0, 1, 100)
    smooths = [lowess(x, x + generator.standard_normal(100), points=10) for _ in range(200)]
    assert 0.92 < np.mean([(s.lower < s.x) & (s.x < s.upper) for s in smooths]) < 0.98


@pytest.mark.parametrize("x", [[0] * 45 + [1] * 5, [0, 1] * 25, [3] * 50, [1, 2, 4]])
def test_lowess_copes_with_ties_and_few_rows(x):
    x = np.array(x, dtype=float)
    smooth = lowess(x, 2 * x)
    assert np.isfinite([smooth.lower, smooth.upper]).all()
    assert smooth.y[[0, -1]] == pytest.approx([2 * x.min(), 2 * x.max()])
