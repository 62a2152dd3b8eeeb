"""The statistics against R and statsmodels, and the flags against simulated classes."""

import shutil
import subprocess

import numpy as np
import pytest

from tutor.reports.analysis import flags
from tutor.reports.analysis.statistics import correlation, proportion, reliability, spread

IN_R = """
d <- as.matrix(read.csv(file("stdin"), header = FALSE)); n <- nrow(d); k <- ncol(d); total <- rowSums(d)
r <- cor.test(d[, 1], total - d[, 1]); p <- prop.test(sum(d[, 2] > 0), n, correct = FALSE)
# Alpha by Hoyt's analysis of variance, which shares no step with the usual formula.
a <- anova(lm(c(d) ~ factor(c(row(d))) + factor(c(col(d))))); f <- a$`F value`[1]
alpha <- 1 - c(1, qf(c(.975, .025), a$Df[1], a$Df[3])) / f
cat(format(c(r$estimate, r$conf.int, p$estimate, p$conf.int, alpha, mean(total), sd(total),
             quantile(total, 1:3 / 4)), digits = 14))
"""


def ends(estimate):
    return [estimate.value, estimate.lower, estimate.upper]


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_every_statistic_agrees_with_r():
    rng = np.random.default_rng(1)
    scores = rng.binomial(2, 1 / (1 + np.exp(-rng.normal(size=(37, 1)))), (37, 6)) * np.arange(1, 7) / 2
    table = "\n".join(",".join(map(str, row)) for row in scores) + "\n"
    printed = subprocess.run(["Rscript", "-e", IN_R], input=table, capture_output=True, text=True, check=True)
    total = scores.sum(axis=1)
    marks = spread(list(total))
    ours = [
        *ends(correlation(scores[:, 0], total - scores[:, 0])),
        *ends(proportion((scores[:, 1] > 0).sum(), 37)),
        *ends(reliability(scores)),
        *(marks.mean, marks.sd, marks.lower_quartile, marks.median, marks.upper_quartile),
    ]
    assert ours == pytest.approx([float(each) for each in printed.stdout.split()], abs=1e-9)


def test_too_little_evidence_gives_no_figure():
    same, few = np.ones(9), np.arange(3.0)
    assert [proportion(0, 0), correlation(same, np.arange(9.0)), correlation(few, few), spread([])] == [
        None
    ] * 4
    assert [reliability(np.ones((9, 3))), reliability(np.arange(9.0).reshape(9, 1))] == [None] * 2
    assert ends(proportion(0, 5))[:2] == pytest.approx([0, 0])


def simulated(rng, students, difficulty):
    """Whether each student can do the question, and their share of nine others."""
    ability = rng.normal(0.7, 1.2, students)
    others = rng.random((students, 9)) < 1 / (1 + np.exp(rng.normal(0, 0.8, 9) - ability[:, None]))
    return rng.random(students) < 1 / (1 + np.exp(difficulty - ability)), others.mean(axis=1)


def key_flag_rate(students, key, runs=300):
    """Those who cannot do it mostly share one misconception, which may be the commonest answer of all."""
    rng, raised = np.random.default_rng(2), 0
    for _ in range(runs):
        able, rest = simulated(rng, students, rng.uniform(-2, 2) if key == "true" else rng.uniform(-1, 1))
        given = np.where(
            able, "true", rng.choice(["popular", "rare", "other"], students, p=[0.7, 0.15, 0.15])
        )
        raised += bool(flags.doubt_about_key([flags.RIGHT if each == key else each for each in given], rest))
    return raised / runs


def variant_flag_rate(students, variants, handicap, runs=300):
    rng, raised = np.random.default_rng(3), 0
    for _ in range(runs):
        dealt = rng.integers(variants, size=students)
        able, rest = simulated(rng, students, rng.uniform(-1, 1) + handicap * (dealt == 0))
        unfair = [each.key for each in flags.showings(list(dealt), able * 1.0, rest) if each.is_unfair]
        raised += 0 in unfair if handicap else bool(unfair)
    return raised / runs


@pytest.mark.parametrize("students", [12, 40, 200])
def test_sound_questions_are_seldom_flagged(students):
    assert key_flag_rate(students, "true") <= 0.02
    assert variant_flag_rate(students, 5, 0) <= 0.02
    assert variant_flag_rate(students, 50, 0) <= 0.02


@pytest.mark.parametrize(
    ("students", "key", "at_least"),
    [(20, "nobody's", 1), (40, "popular", 0.4), (100, "popular", 0.8), (100, "rare", 0.85)],
)
def test_a_planted_wrong_key_is_flagged(students, key, at_least):
    assert key_flag_rate(students, key) >= at_least


@pytest.mark.parametrize(("students", "variants", "handicap"), [(200, 5, 3), (1000, 50, 20)])
def test_a_planted_unfair_variant_is_flagged(students, variants, handicap):
    assert variant_flag_rate(students, variants, handicap, runs=100) >= 0.8


def test_a_small_class_that_agrees_on_an_unexplained_answer_is_flagged():
    agreeing = [(1, "380"), (1, " 380"), (1, "380"), (2, "95"), (2, "95"), (2, "7")]
    assert "5 of 10 students agree" in flags.doubt_from_agreement(agreeing, right=2, n=10)
    assert not flags.doubt_from_agreement(agreeing, right=4, n=10)
    assert not flags.doubt_from_agreement([(1, str(slip)) for slip in range(8)], right=2, n=10)
