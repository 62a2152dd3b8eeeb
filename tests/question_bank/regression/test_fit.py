import json
import math
import shutil
import subprocess
import sys

import numpy as np
import pytest
from statsmodels.datasets import longley

from question_bank.regression import CannotFit, akaike_weights
from tests.question_bank.regression.fixtures import fit_arrays, fit_model, sample_of

X = np.arange(1.0, 41)
NOISE = np.random.default_rng(0).standard_normal(40)

R_SCRIPT = """
d <- read.csv("data.csv")
m <- lm(log(wage) ~ educ + union + exper, d)
new <- data.frame(educ = c(9, 19), union = 1, exper = 5)
X <- model.matrix(m)
bread <- solve(crossprod(X))
hc1 <- bread %*% crossprod(X * resid(m)) %*% bread * nrow(X) / m$df.residual
b <- coef(m)[-1]
split <- chisq.test(table(d$educ > median(d$educ), d$wage > median(d$wage)), correct = FALSE)
for (figures in list(rstandard(m), predict(m, new, interval = "confidence"),
    predict(m, new, interval = "prediction")[, -1], sqrt(diag(hc1)), b %*% solve(hc1[-1, -1]) %*% b / 3,
    mean(exp(resid(m))), c(split$statistic, split$p.value)))
  cat("[", paste(format(as.vector(figures), digits = 15), collapse = ","), "]\\n")
"""


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_agrees_with_r_beyond_its_summary(tmp_path):
    sample = sample_of("wages")
    columns = sample.named_columns
    rows = np.column_stack([*columns.values()])
    np.savetxt(tmp_path / "data.csv", rows, delimiter=",", header=",".join(columns), comments="")
    (tmp_path / "check.R").write_text(R_SCRIPT)
    output = subprocess.run(["Rscript", "check.R"], cwd=tmp_path, capture_output=True, text=True, check=True)

    fit = fit_model(sample, "ln(y)", "x", union="group", exper="covariate")
    new = fit.predict_at({"x": np.array([9.0, 19.0]), "group": 1, "covariate": 5})
    ours = [
        fit.standardized_residuals,
        [*new.fitted, *new.lower, *new.upper],
        [*new.new_lower, *new.new_upper],
        [term.se for term in fit.robust_terms],
        [fit.robust_f],
        [fit.smearing()],
        [float(sample.lookup(name).full) for name in ("split.chi2", "split.chi2_p")],
    ]
    for figures, line in zip(ours, output.stdout.splitlines(), strict=True):
        assert figures == pytest.approx(json.loads(line), rel=1e-7, abs=0)


def test_robust_errors_leave_the_coefficients_and_see_a_fan():
    fit = fit_model(sample_of("holiday-spending"), "y", "x")
    assert [term.coef for term in fit.robust_terms] == [term.coef for term in fit.terms]
    assert fit.robust_terms[1].se > 1.15 * fit.terms[1].se
    assert fit.robust_f_p == pytest.approx(fit.robust_terms[1].p, rel=1e-6, abs=0)


@pytest.mark.parametrize("scale", [1e-12, 1e9])
def test_a_quadratic_survives_any_unit(scale):
    y = 3 + X - 0.02 * X**2 + NOISE
    plain, scaled = fit_arrays(y, x=X, xx=X**2), fit_arrays(y, x=X * scale, xx=(X * scale) ** 2)
    assert [term.t for term in scaled.terms] == pytest.approx([term.t for term in plain.terms])
    assert scaled.terms[2].coef * scale**2 == pytest.approx(plain.terms[2].coef)


def test_a_quadratic_in_the_calendar_year_is_not_collinear():
    years, centred = fit_arrays(NOISE, x=X + 1990, xx=(X + 1990) ** 2), fit_arrays(NOISE, x=X, xx=X**2)
    assert years.terms[2].t == pytest.approx(centred.terms[2].t, rel=1e-5)
    assert years.standardized_residuals == pytest.approx(centred.standardized_residuals, rel=1e-6)


def test_reaches_the_certified_values_for_longleys_nearly_collinear_data():
    data = longley.load_pandas()
    fit = fit_arrays(data.endog.to_numpy(), **{name: data.exog[name].to_numpy() for name in data.exog})
    figures = [fit.terms[1].coef, fit.terms[1].se, fit.terms[0].coef, fit.terms[0].se, fit.sigma]
    nist = [15.0618722713733, 84.9149257747669, -3482258.63459582, 890420.383607373, 304.854073561965]
    assert figures == pytest.approx(nist, rel=1e-9)


def test_an_intercept_alone_is_the_mean():
    fit = fit_arrays(NOISE)
    assert fit.terms[0].coef == pytest.approx(NOISE.mean()) == fit.predict({}).fitted[0]
    assert fit.terms[0].se == pytest.approx(NOISE.std(ddof=1) / math.sqrt(40))
    assert fit.r2 == 0 and math.isnan(fit.f)


@pytest.mark.parametrize(
    ("y", "predictors", "message"),
    [
        (NOISE[:2], {"x": X[:2]}, "at least 3 rows, and there are 2"),
        ([], {}, "at least 2 rows"),
        (NOISE, {"x": np.ones(40)}, "x is the same in every row"),
        (np.ones(40), {"x": X}, "y is the same in every row"),
        (NOISE, {"x": np.where(X > 3, X, np.nan)}, "x has no value in 3 of 40 rows"),
        (NOISE, {"x": X, "twice": 2 * X + 1, "z": X**2}, "twice is collinear"),
        (NOISE, {"a": X > 9, "b": X <= 9}, "b is collinear"),
        (NOISE, {"x": X * 1e200}, "too large or too small"),
        (0.1 * X + 7, {"x": X}, "give y exactly"),
    ],
)
def test_says_why_it_cannot_fit(y, predictors, message):
    with pytest.raises(CannotFit, match=message):
        fit_arrays(y, **predictors)


def test_a_row_alone_in_its_group_has_no_standardized_residual():
    assert fit_arrays(NOISE, x=X, only=X == 1).standardized_residuals[0] == 0


def test_declines_to_rank_other_outcomes_or_rows():
    sample = sample_of("wages")
    fit = fit_model(sample, "y", "x")
    for other in (fit_model(sample, "ln(y)", "x"), fit_model(sample, "y", "x", keep="x > 9")):
        with pytest.raises(CannotFit, match="same outcome on the same rows"):
            akaike_weights([fit, other])
    with pytest.raises(CannotFit, match="too few rows"):
        akaike_weights([fit_arrays(NOISE[:4], x=X[:4])])


def test_importing_loads_no_heavy_library():
    code = "import sys, question_bank.regression; print({'statsmodels', 'scipy', 'pandas'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_drawing_the_bank_loads_neither_statsmodels_nor_pandas():
    code = """import sys
from question_bank.bank import builtin
from question_bank.generation import draw
bank = builtin()
tables = [scenario.data.loaded for scenario in bank.scenarios.values() if scenario.data]
variants = [draw(bank, question, 1) for question in bank.questions]
print(len(tables) > 0, {'statsmodels', 'pandas', 'scipy.special'} & {*sys.modules})"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "True {'scipy.special'}\n"
