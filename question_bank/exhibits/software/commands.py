"""A model's command in each program, and the names that the program gives its terms."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from question_bank.exhibits.software import spelling
from question_bank.exhibits.software.spelling import spell, stata_name
from question_bank.expressions import Node, to_text
from question_bank.expressions.tree import CONDITIONS
from question_bank.regression import Fit, SampleFit

# A term's key -> the level that it marks. Such a term's formula is a column of text, or factor(column).
Levels = Mapping[str, str]
R_ROBUST = 'vcov = vcovHC(m, type = "HC1")'
_ARITHMETIC = ("sum", "product", "power", "neg")


@dataclass(frozen=True)
class Names:
    outcome: str
    terms: list[str]  # the intercept first


@dataclass(frozen=True)
class Command(Names):
    brief: str  # the call that fits the model
    lines: list[str]  # that call, with all that it needs
    report: list[str]  # what prints the result


@dataclass(frozen=True)
class Program:
    name: str
    write: Callable[[Fit, Levels, bool], Command]
    load: tuple[str, ...]
    look: str


def in_words(fit: Fit, levels: Levels | None = None) -> Names:
    terms = [
        spell(series.formula, spelling.WORDS)
        + (f": {levels[series.key]}" if levels and series.key in levels else "")
        for series in fit.predictors
    ]
    return Names(spell(fit.outcome, spelling.WORDS), ["Intercept", *terms])


def _subset(fit: Fit, language: spelling.Language) -> str:
    return spell(fit.keep, language) if isinstance(fit, SampleFit) and fit.keep is not None else ""


def _formula(outcome: str, terms: list[str]) -> str:
    return f"{outcome} ~ {' + '.join(dict.fromkeys(terms)) or '1'}"


def _r_term(formula: Node) -> str:
    text = spell(formula, spelling.R)
    if formula.op in CONDITIONS:
        return f"as.numeric({text})"
    return f"I({text})" if formula.op in _ARITHMETIC else text


def r_formula(outcome: Node, terms: Sequence[Node]) -> str:
    return _formula(spell(outcome, spelling.R), [_r_term(term) for term in terms])


def in_r(fit: Fit, levels: Levels, robust: bool) -> Command:
    outcome, terms = spell(fit.outcome, spelling.R), [_r_term(series.formula) for series in fit.predictors]
    subset = _subset(fit, spelling.R)
    call = f"lm({_formula(outcome, terms)}, data = d{f', subset = {subset}' if subset else ''})"
    names = [text + levels.get(series.key, "") for text, series in zip(terms, fit.predictors, strict=True)]
    return Command(
        outcome,
        ["(Intercept)", *names],
        call,
        ["library(lmtest); library(sandwich)"] * robust + [f"m <- {call}"],
        [f"coeftest(m, {R_ROBUST})", f"coefci(m, {R_ROBUST})"] if robust else ["summary(m)", "confint(m)"],
    )


def in_python(fit: Fit, levels: Levels, robust: bool) -> Command:
    def term(formula: Node) -> str:
        text = spell(formula, spelling.PYTHON)
        if formula.op in CONDITIONS:
            return f"np.where({text}, 1, 0)"
        is_quotient = formula.op == "log" and formula.args[1].text not in ("2", "10")
        return f"I({text})" if formula.op in _ARITHMETIC or is_quotient else text

    outcome, terms = term(fit.outcome), [term(series.formula) for series in fit.predictors]
    subset = _subset(fit, spelling.PANDAS)
    formula = json.dumps(_formula(outcome, terms), ensure_ascii=False)
    call = f"smf.ols({formula}, data=d{f'[{subset}]' if subset else ''})"
    options = 'cov_type="HC1", use_t=True' * robust
    names = [
        text + (f"[T.{levels[series.key]}]" if series.key in levels else "")
        for text, series in zip(terms, fit.predictors, strict=True)
    ]
    report = [
        "print(fit.summary())",
        'print(fit.params, fit.bse, fit.conf_int(), sep="\\n\\n")  # more digits',
    ]
    return Command(outcome, ["Intercept", *names], call, [f"fit = {call}.fit({options})"], report)


def in_stata(fit: Fit, levels: Levels, robust: bool) -> Command:
    """Stata takes no formulas in a model, so each is first made into a variable."""
    generated: dict[str, str] = {}

    def variable(formula: Node, level: str | None = None) -> str:
        text = spell(formula, spelling.STATA)
        if formula.op == "name" and level is None:
            return text
        name = stata_name(f"{to_text(formula)} {level or ''}")
        if name in generated:
            name = f"{name[:28]}_{len(generated)}"
        value = level if formula.op == "factor" else f'"{level}"'
        generated[name] = text if level is None else f"{text} == {value}"
        return name

    outcome = variable(fit.outcome)
    terms = [variable(series.formula, levels.get(series.key)) for series in fit.predictors]
    subset = _subset(fit, spelling.STATA)
    call = " ".join(["regress", outcome, *terms, *["if", subset] * bool(subset)]) + ", vce(robust)" * robust
    lines = [f"generate {name} = {text}" for name, text in generated.items()]
    return Command(outcome, ["_cons", *terms], call, [*lines, call], [])


R = Program("R", in_r, ('d <- read.csv("{name}.csv")',), "summary(d)")
STATA = Program("Stata", in_stata, ('use "{name}.dta", clear',), "summarize")
PYTHON = Program(
    "Python",
    in_python,
    (
        "import numpy as np",
        "import pandas as pd",
        "import statsmodels.formula.api as smf",
        "",
        'd = pd.read_csv("{name}.csv")',
    ),
    "print(d.describe())",
)
