"""Fits of whole real tables, against the figures in course notes and R 4.2.2's output."""

import csv
import math
import random
import re
from decimal import Decimal

import numpy as np
import pytest

from question_bank.regression import akaike_weights
from tests.question_bank.regression.fixtures import ROOT, fit_model, table_scenario

DATA = ROOT.parent / "shared/data"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the real data sets are not here")


def whole(file, *names, columns=None):
    with (DATA / file).open(encoding="utf-8", newline="") as lines:
        rows = list(csv.DictReader(lines))
    table = {name: [float(row[name]) for row in rows] for name in names}
    return table_scenario(table, columns=columns).sample(random.Random(0))


def printed(figure):
    """Equal to anything that rounds to the figure."""
    return pytest.approx(float(figure), abs=0.5001 * 10.0 ** Decimal(figure).as_tuple().exponent)


@pytest.fixture(scope="module")
def wages():
    return whole("wages.csv", "wage", "educ")


@pytest.fixture(scope="module")
def animals():
    return whole("animals.csv", "brain", "body")


@pytest.fixture(scope="module")
def colleges():
    public = {"role": "group", "label": "sector", "levels": ["private colleges", "public colleges"]}
    return whole("mn-schools.csv", "grad", "sat", "public", columns={"public": public})


def test_wages(wages):
    fit = fit_model(wages, "ln(y + 1)", "x")
    a, b = fit.terms
    assert [a.coef, a.se, b.coef, b.se] == [*map(printed, ["1.188730", "0.102328", "0.074802", "0.007263"])]
    assert [b.t, fit.df, fit.sigma, fit.r2] == [*map(printed, ["10.30", "398", "0.4234", "0.2104"])]
    assert fit.f == printed("106.1")
    assert [*np.expm1([b.coef, b.lower, b.upper])] == [
        *map(printed, ["0.07767034", "0.06239300", "0.09316737"])
    ]


def test_adding_one_to_wages_changes_the_answer(wages):
    assert 100 * math.expm1(fit_model(wages, "ln(y)", "x").terms[1].coef) == printed("8.82")


@pytest.mark.parametrize(("term", "slope"), [("ln(x)", "153.6"), ("log2(x)", "106.4"), ("log10(x)", "353.6")])
def test_the_base_changes_only_the_slope(colleges, term, slope):
    fit = fit_model(colleges, "y", term)
    assert [fit.terms[0].coef, fit.terms[1].coef, fit.r2] == [*map(printed, ["-306.7", slope, "0.8113"])]
    predictions = fit.predict_at({"x": np.array([10, 10.1, 10.201])}).fitted
    assert [*predictions] == [*map(printed, ["46.87784", "48.40581", "49.93378"])]


def test_colleges_by_sector(colleges):
    fit = fit_model(colleges, "y", public="group", sat="ln(x)")
    assert [term.coef for term in fit.terms] == [*map(printed, ["-286.1", "-8.5", "146.0"])]
    assert fit.r2 == printed("0.8656")


def test_aicc_and_its_weights(colleges):
    published = {
        "221.81": {"x": "ln(x)", "public": "group"},
        "283.00": {},
        "279.77": {"public": "group"},
        "230.39": {"x": "ln(x)"},
        "228.55": {"x": "x", "square": "x^2"},
        "215.83": {"x": "x", "square": "x^2", "public": "group"},
    }
    fits = [fit_model(colleges, "y", **terms) for terms in published.values()]
    assert [str(fit.lookup("aicc").shown) for fit in fits] == [*published]
    evidence = np.exp(-np.array([*map(float, published)]) / 2)
    assert akaike_weights(fits) == pytest.approx(evidence / evidence.sum(), rel=0.01)


def test_brains_with_and_without_dinosaurs(animals):
    fit = fit_model(animals, "ln(y)", "ln(x)")
    assert [term.coef for term in fit.terms] == [printed("2.555"), printed("0.496")]
    living = fit_model(animals, "ln(y)", "ln(x)", keep="x < 9000")
    assert (living.n, living.terms[1].coef) == (25, printed("0.752"))


@pytest.mark.parametrize(
    ("position", "data", "outcome", "terms"),
    [
        (1, "colleges", "y", {"public": "group", "sat": "ln(x)"}),
        (2, "colleges", "y", {"x": "log2(x)"}),
        (3, "animals", "ln(y)", {"x": "ln(x)"}),
        (4, "wages", "ln(y + 1)", {"x": "x"}),
    ],
)
def test_every_figure_in_rs_output(request, position, data, outcome, terms):
    fit = fit_model(request.getfixturevalue(data), outcome, **terms)
    session = (DATA / "r_output.txt").read_text(encoding="utf-8").split("> m <- ")[position]
    session = re.sub(r"Signif.*|2\.5 % +97\.5 %", "", session[session.index("Residuals:") :])
    theirs = re.findall(r"(?<=[\s=])(< ?)?(-?\d[\d.]*(?:e-\d+)?)(?=[\s,)]|$)", session)
    ours = [
        *np.quantile(fit.residuals, [0, 0.25, 0.5, 0.75, 1]),
        *(figure for term in fit.terms for figure in (term.coef, term.se, term.t, term.p)),
        *(fit.sigma, fit.df, fit.r2, fit.adj_r2, fit.f, fit.model_df, fit.df, fit.f_p),
        *(end for term in fit.terms for end in (term.lower, term.upper)),
        *(fit.aic, fit.bic, fit.loglik, fit.k),
    ]
    for (below, figure), value in zip(theirs, ours, strict=True):
        assert value < float(figure) if below else value == printed(figure)
