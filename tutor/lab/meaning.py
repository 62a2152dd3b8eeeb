"""Each coefficient in a sentence: exactly, by rule of thumb, and with what must be kept in mind."""

import math
from dataclasses import dataclass

import numpy as np

from question_bank import expressions
from question_bank.exhibits.software.spelling import WORDS, spell
from question_bank.expressions import Node
from question_bank.expressions.tree import TWO, apply
from question_bank.language.wording import places_for
from question_bank.regression import Series, Term, ln_of_base, log_base
from tutor.lab.errors import listed
from tutor.lab.fitting import Fitted
from tutor.lab.shapes import is_two_valued

_LARGEST_EXPONENT = 700
_PAST_IT = "over 1e+300"  # true of any larger power of e, and of it as a percent


@dataclass(frozen=True)
class Meaning:
    term: str
    exact: str
    approximate: str = ""


def figure(value: float, digits: int = 4, places: int = 0) -> str:
    if value and not 1e-6 <= abs(value) < 1e12:
        return f"{value:.{digits - 1}e}".replace("-", "−")
    return f"{value:,.{max(places, places_for(value, digits))}f}".replace("-", "−")


def _power_of_e(exponent: float) -> str:
    if abs(exponent) > _LARGEST_EXPONENT:
        return _PAST_IT if exponent > 0 else "under 1e−300"
    return figure(math.exp(exponent))


def _subject(formula: Node) -> str:
    """What the sentences are about: the inside of a log, shift and all."""
    inside = formula.args[0] if log_base(formula) else formula
    return spell(inside, WORDS) if inside.op != "sum" else f"({spell(inside, WORDS)})"


@dataclass(frozen=True)
class _Outcome:
    """Puts a difference on the model's scale into words."""

    name: str
    rate: float | None

    def amount(self, difference: float, *, exact: bool = True) -> str:
        if self.rate is None:
            return figure(difference)
        logs = self.rate * difference
        if exact and logs > _LARGEST_EXPONENT:
            return f"{_PAST_IT}%"
        return figure(100 * (math.expm1(logs) if exact else logs), 3, 2) + "%"

    def change(self, difference: float, *, exact: bool = True) -> str:
        amount = self.amount(difference, exact=exact)
        return f"{amount.lstrip('−')} {'lower' if amount.startswith('−') else 'higher'}"

    def with_interval(self, term: Term, step: float) -> str:
        ends = sorted((step * term.lower, step * term.upper), key=lambda end: end * (self.rate or 1))
        low, high = ("+" * text[0].isdigit() + text for text in map(self.amount, ends))
        return f"{self.change(step * term.coef)} (95% interval {low} to {high})"


def meanings(fitted: Fitted, robust: bool) -> list[Meaning]:
    fit = fitted.fit
    outcome = _Outcome(_subject(fit.outcome), ln_of_base(fit.outcome))
    intercept, *slopes = fit.robust_terms if robust else fit.terms
    sentences = [_of_slope(fitted, outcome, *pair) for pair in zip(slopes, fit.predictors, strict=True)]
    everything = [(_of_intercept(fitted, outcome, intercept), ""), *sentences]
    return [Meaning(name, *words) for name, words in zip(fitted.names, everything, strict=True)]


def _of_slope(fitted: Fitted, outcome: _Outcome, term: Term, series: Series) -> tuple[str, str]:
    columns, x = expressions.names(series.formula), _subject(series.formula)
    others = [other for other in fitted.fit.predictors if other.formula != series.formula]
    if partners := [other for other in others if columns & expressions.names(other.formula)]:
        return _of_shared_column(fitted, series, partners), ""
    held = list(dict.fromkeys(name for other in others for name in sorted(expressions.names(other.formula))))
    ending = f", with {listed(held)} held fixed." if held else "."
    predicted = f"the prediction for {outcome.name} is"

    if (rate := ln_of_base(series.formula)) is not None:
        exact = f"Where {x} is 1% higher, {predicted} "
        exact += outcome.with_interval(term, math.log(1.01) / rate) + ending
        exact += f" Where {x} is twice as high, it is {outcome.change(term.coef * math.log(2) / rate)}."
        rule = "b" if outcome.rate else "b/100"
        rule += f" × ln({log_base(fitted.fit.outcome)})" * (outcome.rate not in (None, 1, rate))
        rule += f" ÷ ln({log_base(series.formula)})" * (rate not in (1, outcome.rate))
        return (
            exact,
            f"The rule of thumb, {rule}, says {outcome.change(term.coef / 100 / rate, exact=False)} for 1%.",
        )

    step = 1.0
    if term.key in fitted.levels:
        comparison = f"“{fitted.levels[term.key]}” rather than “{fitted.references[term.key]}”"
    elif series.formula.op == "name" and is_two_valued(x, fitted.cases):
        low, high = float(series.values.min()), float(series.values.max())
        step, comparison = high - low, f"{high:.12g} rather than {low:.12g}"
    else:
        step = _step(series)
        comparison = f"higher by {figure(step, 1)}"
    exact = f"Where {x} is {comparison}, {predicted} {outcome.with_interval(term, step)}{ending}"
    if outcome.rate is None:
        return exact, ""
    rule = (
        "100b"
        + f" × {figure(step, 1)}" * (step != 1)
        + f" × ln({log_base(fitted.fit.outcome)})" * (outcome.rate != 1)
    )
    logs = outcome.rate * step * term.coef
    gap = _PAST_IT if logs > _LARGEST_EXPONENT else figure(100 * (math.expm1(logs) - logs), 2)
    rough = outcome.change(step * term.coef, exact=False)
    return exact, f"The rule of thumb, {rule}, says {rough}, which is off by {gap} percentage points."


def _step(series: Series) -> float:
    """One unit, unless that is more than the data span, or too little to notice."""
    spread = float(np.ptp(series.values))
    return 1.0 if 1 <= spread < 1000 else 10.0 ** math.floor(math.log10(spread / (10 if spread > 1 else 2)))


def _of_shared_column(fitted: Fitted, series: Series, partners: list[Series]) -> str:
    names = listed(list(dict.fromkeys(spell(partner.formula, WORDS) for partner in partners)))
    sentence = f"This has no meaning alone, since it cannot change while {names} is held fixed."
    plain = partners[0]
    if len(partners) > 1 or series.formula != apply("power", plain.formula, TWO):
        return sentence
    coefs = {term.key: term.coef for term in fitted.fit.terms}
    turn = -coefs[plain.key] / (2 * coefs[series.key])
    place = "within" if plain.values.min() <= turn <= plain.values.max() else "outside"
    extreme = "peak" if coefs[series.key] < 0 else "lowest point"
    curve = f"a curve with its {extreme} at {names} = {figure(turn)}, {place} the data"
    return f"{sentence} Together they make {curve}."


def _of_intercept(fitted: Fitted, outcome: _Outcome, intercept: Term) -> str:
    conditions: dict[str, None] = {}
    for series in fitted.fit.predictors:
        if series.formula.op != "power" or series.formula.args[0] not in (
            s.formula for s in fitted.fit.predictors
        ):
            value = "1" if log_base(series.formula) else "0"
            reference = fitted.references.get(series.key)
            conditions[f"{_subject(series.formula)} is {f'“{reference}”' if reference else value}"] = None
    where = f"Where {listed(list(conditions))}, the" if conditions else "The"
    if outcome.rate is None:
        sentence = f"{where} prediction for {outcome.name} is {figure(intercept.coef)}."
    else:
        typical = _power_of_e(outcome.rate * intercept.coef)
        sentence = f"{where} prediction for {outcome.name} is {typical}, a geometric mean."
    beyond = any(not series.values.min() <= 0 <= series.values.max() for series in fitted.fit.predictors)
    return sentence + " That is outside the data, so it only anchors the fit." * beyond


def caveats(fitted: Fitted) -> list[str]:
    """A shift before a log changes what every percent refers to."""
    found = []
    for formula in (fitted.fit.outcome, *(series.formula for series in fitted.fit.predictors)):
        if log_base(formula) and formula.args[0].op == "sum" and len(expressions.names(formula)) == 1:
            [column] = expressions.names(formula)
            values, inside = fitted.cases.columns[column], fitted.cases.values(formula.args[0])
            caveat = (
                f"These percents are changes in {_subject(formula)}, not in {column} itself, "
                f"and they depend on the unit of {column}."
            )
            if inside[values.argmax()] < inside[values.argmin()]:
                caveat += f" It is also reflected, so higher here means a lower {column}."
            elif values.min() > 0:
                caveat += f" Every {column} here is above 0, so its log needs no shift."
            found.append(caveat)
    return found
