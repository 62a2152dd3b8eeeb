"""Our printouts against the programs themselves."""

import re
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from question_bank.exhibits.software import commands, r, stata, statsmodels
from question_bank.exhibits.software.printout import Printout

INTERVAL = frozenset({"lower", "upper"})


def r_data(columns):
    vectors = (f"{name} = c({', '.join(map(repr, values.tolist()))})" for name, values in columns.items())
    return "d <- data.frame(" + ",\n".join(vectors) + ")\n"


def test_r_summary_and_confint_match_r_character_for_character(random_fits, run_r):
    cases = list(random_fits(300))
    script = "".join(
        f"{r_data(columns)}{commands.in_r(fit, {}, False).lines[0]}\n"
        'cat("> summary(m)\\n"); summary(m); cat("> confint(m)\\n"); confint(m); cat("@")\n'
        for columns, fit in cases
    )
    for (_, fit), theirs in zip(cases, run_r(script).split("@")[:-1], strict=True):
        assert r.summary(Printout(fit, demanded=INTERVAL))["text"] + "\n" == theirs


@pytest.mark.parametrize("robust", [False, True])
def test_statsmodels_summary_matches_statsmodels(random_fits, robust):
    for columns, fit in random_fits(25, seed=robust):
        if np.linalg.cond(fit.design) > 1e7:  # where statsmodels' own digits give way
            continue
        ours = statsmodels.summary(Printout(fit, robust=robust, verbatim=True))["text"].splitlines()
        names = {"np": np, "smf": smf, "d": pd.DataFrame(columns)}
        with warnings.catch_warnings(action="ignore"):
            exec(ours[0].removeprefix(">>> "), names)
            theirs = str(names["fit"].summary())
        undated = re.sub(r"\w+, \d\d \w+ \d{4}|\d\d:\d\d:\d\d", lambda found: " " * len(found[0]), theirs)
        assert ours[2:] == undated.splitlines()


@pytest.mark.parametrize(
    ("value", "width", "text"),
    [
        # From published regress output: coefficients, then sums of squares, then root MSE.
        (-0.00080224, 9, "-.0008022"),
        (0.75975104, 9, ".759751"),
        (-1.0488542, 9, "-1.048854"),
        (654.66031, 9, "654.6603"),
        (0.00006702, 9, ".000067"),
        (-9.0612e-6, 9, "-9.06e-06"),
        (8526736.2, 9, "8526736"),
        (-642506.71, 9, "-642506.7"),
        (17695979, 9, "1.77e+07"),
        (7309820, 9, "7309820"),
        (0, 9, "0"),
        (38856.21031, 11, "38856.2103"),
        (0.0271543541, 11, ".027154354"),
        (15.6458, 7, "15.646"),
        (0.032317, 7, ".03232"),
        (11200000, 7, "1.1e+07"),
    ],
)
def test_stata_general_format(value, width, text):
    assert stata.general(value, width) == text


def test_stata_reproduces_a_published_table(fit_to):
    """Data built to have the sums of squares and coefficients of percent urban on log GDP per head."""
    rng = np.random.default_rng(0)
    basis = np.linalg.qr(np.column_stack([np.ones(132), rng.normal(size=(132, 2))]))[0]
    x = 7.4 + basis[:, 1] * 38856.2103**0.5 / 10.43004
    urb = -24.42095 + 10.43004 * x + basis[:, 2] * 31822.7215**0.5
    lines = stata.regress(Printout(fit_to({"urb": urb, "gdp": np.exp(x)}, "urb", "ln(gdp)")))[
        "text"
    ].splitlines()
    assert lines[:13] == [
        ". generate ln_gdp = ln(gdp)",
        ". regress urb ln_gdp",
        "",
        "      Source |       SS           df       MS      Number of obs   =       132",
        "-------------+----------------------------------   F(1, 130)       =    158.73",
        "       Model |  38856.2103         1  38856.2103   Prob > F        =    0.0000",
        "    Residual |  31822.7215       130  244.790165   R-squared       =    0.5498",
        "-------------+----------------------------------   Adj R-squared   =    0.5463",
        "       Total |  70678.9318       131  539.533831   Root MSE        =    15.646",
        "",
        "-" * 78,
        "         urb | Coefficient  Std. err.      t    P>|t|     [95% conf. interval]",
        "-------------+" + "-" * 64,
    ]
    assert lines[13].startswith("      ln_gdp |   10.43004   .8278521    12.60   0.000     8.79223")
    assert lines[14].startswith("       _cons |  -24.42095")
    assert {len(line) for line in lines[10:]} == {78}


def test_tidy_and_robust_tables_match_recorded_output(fit_to):
    """Recorded from broom 1.0.3, lmtest and sandwich, which a plain R lacks."""
    steps = np.arange(1.0, 13)
    fit = fit_to({"x": 1000 * steps, "y": np.exp(steps / 4 + steps % 5 / 10)}, "ln(y)", "x")
    tidy = r.tidy(Printout(fit, demanded=INTERVAL))
    robust = r.summary(Printout(fit, whole=False, demanded=INTERVAL, robust=True))
    ours = [
        line for line in f"{tidy['text']}\n{robust['text']}".splitlines() if line and not line.startswith(">")
    ]
    recorded = Path(__file__).with_name("broom_and_lmtest.txt").read_text("utf-8")
    assert ours == [line for line in recorded.splitlines() if line]
