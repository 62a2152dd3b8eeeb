import json
import re
import shutil
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from click.testing import CliRunner

from tutor.commands.fit import command

SHARED = Path(__file__).parents[4] / "shared/data"


@pytest.fixture
def frame():
    rng = np.random.default_rng(3)
    x, region = rng.uniform(1, 20, 60).round(2), np.resize(["south", "East", "north"], 60)
    y = np.exp(1 + 0.08 * x + 0.3 * (region == "north") + rng.normal(0, 0.2, 60)).round(2)
    return pd.DataFrame(
        {"y": y, "x": x, "g": np.arange(60) % 2, "region": region, "grade": np.arange(60) % 4 + 9}
    )


@pytest.fixture
def run(tmp_path):
    def invoke(data, formula, *options):
        if isinstance(data, pd.DataFrame):
            data = data.to_csv(index=False)
        if isinstance(data, str):
            (tmp_path / "d.csv").write_text(data, "utf-8")
            data = tmp_path / "d.csv"
        elif not data.exists():
            pytest.skip("shared/data is absent")
        return CliRunner(catch_exceptions=False).invoke(command, [str(data), formula, *options])

    return invoke


def words(result):
    return " ".join(result.output.split())


def figures(result):
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def changed(frame, column, **cells):
    frame = frame.astype({column: object})
    for line, value in cells.items():
        frame.loc[int(line.removeprefix("line")) - 2, column] = value
    return frame


@pytest.mark.parametrize(
    ("file", "formula", "expected"),
    [
        (
            "wages",
            "log(wage + 1) ~ educ",
            ["7.77% higher", "+6.24% to +9.32%", "7.48%", "not in wage itself"],
        ),
        ("wages", "log(wage) ~ educ", ["8.82% higher"]),
        ("mn-schools", "grad ~ log(sat)", ["1.528 higher", "1.536 higher", "twice as high, it is 106.4"]),
        ("mn-schools", "grad ~ log2(sat)", ["1.528 higher", "1.536 higher", "twice as high, it is 106.4"]),
        ("mn-schools", "grad ~ public + log(sat)", ["8.501 lower", "with public held fixed", "221.81"]),
        ("mn-schools", "grad ~ sat + I(sat^2)", ["228.55", "230.39", "peak at sat", "no meaning alone"]),
        ("animals", "log10(brain) ~ log(body)", ["0.495% higher", "41.03% higher", "says 0.496%"]),
    ],
)
def test_published_figures(run, file, formula, expected):
    output = words(run(SHARED / f"{file}.csv", formula))
    assert [phrase for phrase in expected if phrase not in output] == []


@pytest.mark.parametrize(
    "formula",
    ["log(y) ~ x + region", "log2(y + 1) ~ factor(grade) + x + I(x^2)", "y ~ log10(x) * g", "y ~ 1"],
)
def test_json_agrees_with_r(run, frame, tmp_path, formula):
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    ours = figures(run(frame, formula, "--json"))
    script = f"""
        d <- read.csv("d.csv"); d$region <- factor(d$region, c("East", "north", "south"))
        m <- lm({formula}, d); s <- summary(m)
        terms <- cbind(coef(s)[, 1:2, drop = FALSE], confint(m))
        cat(sprintf("%.15g", c(nobs(m), s$r.squared, AIC(m), t(terms))))"""
    theirs = subprocess.check_output(["Rscript", "-"], input=script, cwd=tmp_path, text=True).split()
    terms = [term[name] for term in ours["terms"] for name in ("coef", "se", "lower", "upper")]
    assert [ours["n"], ours["r2"], ours["aic"], *terms] == pytest.approx(list(map(float, theirs)), rel=1e-9)


def test_terms_have_rs_names_in_formula_order(run, frame):
    terms = figures(run(frame, "log(y) ~ region + log(x) + factor(g)", "--json"))["terms"]
    assert [term["name"] for term in terms] == [
        "(Intercept)",
        "regionnorth",
        "regionsouth",
        "log(x)",
        "factor(g)1",
    ]
    assert "region is “north” rather than “East”" in terms[1]["meaning"]


def test_the_printed_python_gives_the_printed_table(run, frame):
    frame = frame.rename(columns={"x": "hours worked"})
    output = run(
        frame, "log(y) ~ hours worked + region + factor(grade)", "--style", "statsmodels", "--robust"
    ).output
    exec(output.splitlines()[0].removeprefix(">>> "), names := {"np": np, "smf": smf, "d": frame})
    with warnings.catch_warnings(action="ignore"):
        assert str(names["fit"].summary().tables[1]).partition("\n")[2].rpartition("\n")[0] in output


def test_stata_commands_make_each_group(run, frame):
    output = run(frame, "log(y) ~ region + factor(g)", "--style", "stata").output
    assert '. generate region_north = region == "north"' in output
    assert ". generate factor_g_1 = g == 1\n. regress ln_y region_north region_south factor_g_1" in output


def test_robust_errors_leave_the_coefficients(run, frame):
    ordinary, robust = (
        figures(run(frame, "y ~ x", "--json", *flag))["terms"][1] for flag in ([], ["--robust"])
    )
    assert robust["coef"] == ordinary["coef"]
    assert robust["se"] == pytest.approx(smf.ols("y ~ x", frame).fit(cov_type="HC1").bse["x"])


def test_a_workbook_and_a_stata_file_give_the_same_fit(run, frame, tmp_path):
    frame.to_excel(tmp_path / "d.xlsx", index=False, startrow=2)
    frame.astype({"region": "category"}).to_stata(tmp_path / "d.dta", write_index=False)
    sources = (
        frame,
        tmp_path / "d.xlsx",
        tmp_path / "d.dta",
        frame.to_csv(index=False, sep=";", decimal=","),
    )
    first, *others = (figures(run(source, "log(y) ~ x + region", "--json"))["terms"] for source in sources)
    assert others == [first] * 3


@pytest.mark.parametrize(
    ("column", "cells", "formula", "message"),
    [
        (
            "y",
            {"line3": 0, "line9": 0},
            "log(y) ~ x",
            r"2 rows, because y is zero on lines 3 and 9\..*log\(y \+ 1\)",
        ),
        ("x", {"line4": -2.5}, "y ~ log2(x)", r"x is negative on line 4\..*log\(x \+ 3\.5\)"),
        ("x", {"line4": "twelve"}, "y ~ x", "column of numbers with text in it, on line 4: “twelve”"),
        ("x", {"line5": 0}, "y ~ I(1/x)", r"\(line 5\): look for a division by zero"),
    ],
)
def test_bad_rows_stop_the_fit_unless_skipped_and_are_named(run, frame, column, cells, formula, message):
    data = changed(frame, column, **cells)
    refused = run(data, formula)
    assert refused.exit_code == 1
    assert len(refused.output.splitlines()) == 1
    assert re.search(f"{message}.*--skip-bad-rows", refused.output)
    skipped = run(data, formula, "--skip-bad-rows", "--json")
    assert (figures(skipped)["n"], figures(skipped)["left_out"]) == (60 - len(cells), len(cells))
    assert f"Left out {len(cells)} of 60 rows" in skipped.stderr


def test_gaps_are_left_out_and_named_only_in_columns_that_are_used(run, frame):
    data = changed(changed(changed(frame, "x", line2="", line7="NA"), "region", line7=""), "grade", line9="")
    output = words(run(data, "log(y) ~ x + region"))
    assert (
        "Left out 2 of 60 rows: 2 with a gap in x (lines 2 and 7); 1 with a gap in region (line 7)." in output
    )
    assert "on 54 degrees of freedom" in output


@pytest.mark.parametrize(
    ("extra", "formula", "message"),
    [
        ({"k": 5}, "y ~ x + k", "k is the same in every row"),
        ({"k": 5}, "k ~ x", "k is the same in every row"),
        ({"k": "yes"}, "y ~ x + k", "k is the same in every row"),
        ({"k": ""}, "y ~ x + k", "None of the 60 rows can be used: 60 with a gap in k"),
        ({"k": lambda d: 2 * d.x + 1}, "y ~ x + k", "k is collinear"),
        ({}, "y ~ log(x) + log2(x)", "log2(x) is collinear"),
        ({"k": lambda d: d.region}, "y ~ region + k", "of k is collinear"),
        ({"k": lambda d: [f"id{i}" for i in d.index]}, "y ~ k", "k has 60 different values"),
        ({}, "region ~ x", "region holds text"),
        ({}, "y ~ x * region", "region holds text"),
        ({}, "y ~ y", "exactly"),
    ],
)
def test_a_model_that_the_data_cannot_support(run, frame, extra, formula, message):
    result = run(frame.assign(**extra), formula)
    assert (result.exit_code, len(result.output.splitlines())) == (1, 1)
    assert message in result.output


@pytest.mark.parametrize("spelling", ["SOUTH", "south.", "ｓｏｕｔｈ"])
def test_spellings_of_one_group_are_merged_with_a_note(run, frame, spelling):
    result = figures(run(changed(frame, "region", line2=spelling), "y ~ region", "--json"))
    assert len(result["terms"]) == 3
    assert result["notes"] == [f"In region, “{spelling}” was counted as “south”."]


def test_an_unclear_decimal_mark_is_asked_for(run):
    data = "y\tx\n1,234\t1\n2,500\t2\n2,900\t3\n4,100\t4\n"
    assert "--decimal-mark" in run(data, "y ~ x").output
    point, comma = (figures(run(data, "y ~ x", "--json", "--decimal-mark", mark)) for mark in ".,")
    assert point["terms"][1]["coef"] == pytest.approx(1000 * comma["terms"][1]["coef"])
    assert point["aicc"] is None  # too few rows


def test_models_are_ranked_only_within_an_outcome(run, frame):
    output = words(run(frame, "log(y) ~ x"))
    assert "AICc favours the log-linear model over the log-log model" in output
    assert "Models of y and of log(y) are not ranked against each other" in output


def test_a_rival_that_cannot_be_fitted_takes_no_rows_from_the_model(run, frame):
    output = words(run(changed(frame, "y", line2=0), "y ~ x", "--skip-bad-rows"))
    assert "on 58 degrees of freedom" in output
    assert "Log-linear was not fitted: log(y) has no value in 1 row" in output


@pytest.mark.parametrize(
    ("formula", "higher", "lower"),
    [
        ("log2(y) ~ x", {"x": 6}, {"x": 5}),
        ("log10(y) ~ I(x*1000)", {"x": 6}, {"x": 5}),
        ("log(y) ~ I(x/100)", {"x": 6}, {"x": 5}),
        ("log2(y) ~ log10(x)", {"x": 5.05}, {"x": 5}),
        ("log(y) ~ g", {"g": 1}, {"g": 0}),
    ],
)
def test_a_stated_percent_is_the_ratio_of_two_predictions(run, frame, formula, higher, lower):
    meaning = figures(run(frame, formula, "--json"))["terms"][1]["meaning"]
    size, direction = re.search(r"for y is ([\d.]+)% (\w+)", meaning).groups()
    model = smf.ols("np.log(y) ~ " + formula.split("~")[1].replace("log", "np.log"), frame).fit()
    ratio = np.exp(np.diff(model.predict(pd.DataFrame([lower, higher])))[0])
    assert float(size) * (1 if direction == "higher" else -1) == pytest.approx(100 * (ratio - 1), abs=0.0051)


def test_a_percent_too_large_to_work_out_is_not_given_a_false_figure(run, frame):
    frame["z"] = frame.x + np.log(frame.y) / 10_000 + np.resize([1e-6, -1e-6, 0], 60)
    said, slope = words(run(frame, "log(y) ~ x + z")), smf.ols("np.log(y) ~ x + z", frame).fit().params["z"]
    assert slope > 1000
    assert "is over 1e+300% higher (95% interval over 1e+300% to over 1e+300%)" in said
    assert f"100b, says {100 * slope:,.0f}"[:-2] in said
