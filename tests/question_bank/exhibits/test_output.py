"""What authors rely on: demanded figures appear, hidden ones do not, and keys use what was printed."""

import json
import re
from decimal import Decimal

import numpy as np
import pytest

from question_bank.exhibits import STYLES, command_line, to_html
from question_bank.exhibits.software import commands
from question_bank.exhibits.software.printout import Printout
from question_bank.exhibits.software.styles import SOFTWARE
from question_bank.language.errors import AuthorError

TABLE = {"kind": "coefficient-table", "model": "fit"}
WHOLE = {"kind": "regression-output", "model": "fit"}
every_style = pytest.mark.parametrize("style", STYLES)


def numbers_in(text):
    text = re.sub(r"e([-+]) +", r"e\1", text.replace("−", "-"))
    return {Decimal(found) for found in re.findall(r"-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", text)}


def shown(exhibit, name):
    value = exhibit.scope.get(name)
    return getattr(value, "shown", value)


@every_style
def test_every_example_in_the_manual_freezes_to_plain_data(show, manual, style):
    for declared in manual.values():
        exhibit = show(declared, style)
        stored = json.loads(json.dumps(exhibit.data, allow_nan=False))
        assert stored == exhibit.data
        assert len(json.dumps(stored)) < 16_000
        assert not re.search(r"style=|<script", to_html(stored, "/exhibit"))


@every_style
@pytest.mark.parametrize("demand", ["interval", "n", "df", "r2", "adj_r2", "sigma", "f"])
@pytest.mark.parametrize("declared", [TABLE, WHOLE], ids=["table", "whole"])
def test_a_demanded_figure_is_printed_as_keys_use_it(show, style, demand, declared):
    exhibit = show(declared | {"show": [demand]}, style)
    names = [
        "x.coef",
        "x.se",
        "x.t",
        "intercept.coef",
        *(["x.lower", "x.upper"] if demand == "interval" else [demand]),
    ]
    assert {shown(exhibit, f"fit.{name}") for name in names} <= numbers_in(exhibit.text)


@every_style
def test_robust_errors_are_printed_under_their_own_names(show, style):
    exhibit = show(WHOLE | {"model": "raw", "errors": "robust", "show": ["interval", "sigma"]}, style)
    names = ("x.coef", "x.robust_se", "x.robust_lower", "r2", "sigma")
    assert {shown(exhibit, f"raw.{name}") for name in names} <= numbers_in(exhibit.text)
    assert shown(exhibit, "raw.x.se") not in numbers_in(exhibit.text)


@every_style
@pytest.mark.parametrize("figure", ["x.coef", "x.se", "x.t", "x.lower", "r2", "sigma", "f", "df", "n"])
def test_a_hidden_figure_is_not_stored(show, style, figure):
    declared = WHOLE | {"show": ["interval", "sigma", "n"]}
    printed = shown(show(declared, style), f"fit.{figure}")
    hidden = show(declared | {"hide": [figure]}, style)
    assert printed not in numbers_in(json.dumps(hidden.data, ensure_ascii=False).replace("\\n", " "))
    assert "?" in hidden.text


@every_style
def test_hiding_the_command_hides_the_outcome_and_hiding_p_its_stars(show, style):
    text = show(WHOLE | {"hide": ["command", "p"]}, style).text
    assert "wage" not in text
    assert "**" not in text


def test_an_unknown_figure_cannot_be_hidden(show):
    with pytest.raises(AuthorError, match=r"z\.se is not a figure"):
        show(TABLE | {"hide": ["z.se"]})


@every_style
def test_no_figure_is_too_coarse_to_work_from(random_fits, style):
    for _, fit in random_fits(60):
        out = Printout(fit, demanded=frozenset({"lower", "upper"}))
        SOFTWARE[style].layout(out)
        for term in fit.terms:
            assert float(out.printed[f"{term.key}.coef"]) == pytest.approx(term.coef, rel=0.0051)
            assert float(out.printed[f"{term.key}.se"]) == pytest.approx(term.se, rel=0.051)
            assert float(out.printed[f"{term.key}.upper"]) == pytest.approx(
                term.upper, abs=0.051 * term.se + 0.051 * abs(term.upper)
            )


def test_a_pinned_style_overrides_the_students(show):
    assert "Root MSE" in show(WHOLE | {"style": "stata"}, "r").text


def test_an_equation_rounds_the_figures_that_keys_use(show):
    exhibit = show({"kind": "equation", "model": "grouped", "digits": 2})
    a, b, c = (shown(exhibit, f"grouped.{key}.coef") for key in ("intercept", "x", "group"))
    assert len(b.as_tuple().digits) == 2
    assert exhibit.text == f"predicted ln(wage) = {a} + {b} × educ {'−' if c < 0 else '+'} {abs(c)} × union"


def test_an_equation_shows_a_pinned_coefficient(show):
    exhibit = show(
        {"kind": "equation", "model": "fit", "digits": 2}, pinned={"fit.x.coef": Decimal("0.074802")}
    )
    assert "0.074802 × educ" in exhibit.text


def test_a_model_table_adds_up_and_names_its_convention(show):
    exhibit = show({"kind": "model-table", "models": ["fit", "grouped"]})
    aicc, delta, weight = (
        [shown(exhibit, f"{model}.{name}") for model in ("fit", "grouped")]
        for name in ("aicc", "delta", "weight")
    )
    assert aicc[0] - aicc[1] == delta[0] - delta[1]
    assert sum(weight) == 1
    assert {*aicc, *delta, *weight} <= numbers_in(exhibit.text)
    assert "error variance" in exhibit.text


@pytest.mark.parametrize("rival", [{"outcome": "y"}, {"outcome": "ln(y)", "keep": "x > 9"}])
def test_a_model_table_refuses_other_outcomes_and_rows(show, rival):
    with pytest.raises(AuthorError, match="same outcome on the same rows"):
        show({"kind": "model-table", "models": ["fit", "rival"]}, rival=rival)


def test_summary_statistics_have_names(show):
    exhibit = show({"kind": "summary-statistics", "columns": {"log_y": "ln(y)"}, "by": "group"})
    y, group = exhibit.sample.columns["y"], exhibit.sample.columns["group"]
    assert float(shown(exhibit, "log_y_1.mean")) == pytest.approx(np.log(y[group == 1]).mean(), abs=5e-4)
    assert shown(exhibit, "log_y_1.mean") in numbers_in(exhibit.text)


def test_a_summary_cannot_take_over_a_roles_name(show):
    with pytest.raises(AuthorError, match="already names a column"):
        show({"kind": "summary-statistics", "columns": {"y": "ln(y)"}})


def test_commands_in_each_program(show):
    model = {"outcome": "ln(y + 1)", "terms": {"x": "log(x, 2)", "square": "x^2"}, "keep": "x > 9"}
    fit = show(TABLE, fit=model).fits["fit"]
    assert command_line(fit, "r") == "lm(log(wage + 1) ~ log2(educ) + I(educ^2), data = d, subset = educ > 9)"
    assert command_line(fit, "statsmodels") == (
        """smf.ols("np.log(wage + 1) ~ np.log2(educ) + I(educ ** 2)", data=d[d['educ'] > 9])"""
    )
    assert commands.in_stata(fit, {}, True).lines == [
        "generate ln_wage_plus_1 = ln(wage + 1)",
        "generate log2_educ = ln(educ)/ln(2)",
        "generate educ_sq = educ^2",
        "regress ln_wage_plus_1 log2_educ educ_sq if educ > 9, vce(robust)",
    ]


def test_authors_text_stays_text(show):
    declared = {"kind": "journal-table", "models": ["fit"], "titles": ['<b title="x">']}
    assert "<b " not in to_html(show(declared).data, "/e")
    declared = {"kind": "scatter", "title": '"><script>'}
    assert "<script" not in to_html(show(declared).data, '/e?"><script>')
