"""Fits a model to the usable rows, and builds its four shapes: with and without a log on each side."""

from collections.abc import Mapping
from dataclasses import dataclass

from question_bank import expressions
from question_bank.exhibits.frozen import Frozen, frozen
from question_bank.exhibits.software import commands
from question_bank.exhibits.software.printout import Printout
from question_bank.exhibits.software.spelling import R, spell
from question_bank.exhibits.software.styles import SOFTWARE
from question_bank.expressions import Node
from question_bank.expressions.tree import apply
from question_bank.regression import CannotFit, Fit, Series, log_base
from tutor.lab.cases import Cases
from tutor.lab.errors import LabError
from tutor.lab.formula import Specification, check_slopes


@dataclass(frozen=True)
class Fitted:
    """`levels` and `references` go by term key, for the terms that each mark one group."""

    fit: Fit
    cases: Cases
    levels: Mapping[str, str]
    references: Mapping[str, str]

    @property
    def names(self) -> list[str]:
        """The terms as R calls them."""
        return commands.in_r(self.fit, self.levels, False).terms

    def output(self, style: str, robust: bool) -> Frozen:
        """As the program prints it, digit for digit."""
        intervals = frozenset({"lower", "upper"})
        printout = Printout(self.fit, demanded=intervals, robust=robust, verbatim=True, levels=self.levels)
        return frozen(SOFTWARE[style].layout(printout))


def written(model: Specification) -> str:
    return commands.r_formula(model.outcome, model.terms)


def fit_model(model: Specification, cases: Cases) -> Fitted:
    outcome = Series(spell(model.outcome, R), model.outcome, cases.values(model.outcome))
    predictors: list[Series] = []
    levels: dict[str, str] = {}
    references: dict[str, str] = {}
    for term in model.terms:
        column = group_column(term, cases)
        if column is None:
            predictors.append(Series(spell(term, R), term, cases.values(term)))
        else:
            (reference, _), *others = cases.levels(column).items()
            if not others:
                raise LabError(f"{column} is the same in every row: “{reference}”. Leave it out.")
            for level, code in others:
                key = f"The group “{level}” of {spell(term, R)}"
                levels[key], references[key] = level, reference
                predictors.append(Series(key, term, 1.0 * (cases.columns[column] == code)))
        check_slopes(len(predictors))
    try:
        return Fitted(Fit(outcome, predictors), cases, levels, references)
    except CannotFit as error:
        raise LabError(str(error)) from None


def group_column(term: Node, cases: Cases) -> str | None:
    if term.op == "factor":
        return term.args[0].text
    return term.text if term.op == "name" and term.text in cases.labels else None


def is_two_valued(column: str, cases: Cases) -> bool:
    values = cases.columns[column]
    return bool(((values == values.min()) | (values == values.max())).all())


def main_predictor(model: Specification, cases: Cases) -> str | None:
    """The first column that a log could bend: not a group, not 0 or 1, and not part of a product."""
    used = [expressions.names(term) for term in model.terms]
    for term, (column, *_) in zip(model.terms, used, strict=True):
        alone = all(names == {column} for names in used if column in names)
        if alone and group_column(term, cases) is None and not is_two_valued(column, cases):
            return column
    return None


def unlogged(formula: Node) -> Node:
    first, *others = expressions.names(formula)
    if not others:
        return expressions.name(first)
    return formula.args[0] if log_base(formula) else formula


def four_shapes(model: Specification, cases: Cases) -> dict[str, Specification]:
    """Logs keep the base and shift that the model gave them. With no predictor to log, there are two."""

    def both_ways(formula: Node) -> dict[str, Node]:
        plain = unlogged(formula)
        return {"linear": plain, "log": formula if log_base(formula) else apply("ln", plain)}

    outcomes, x = both_ways(model.outcome), main_predictor(model, cases)
    if x is None:
        return {_shape(y, "linear"): Specification(outcome, model.terms) for y, outcome in outcomes.items()}
    first = next(term for term in model.terms if x in expressions.names(term))
    return {
        _shape(y_form, x_form): Specification(
            outcome,
            tuple(
                predictor if t == first else t
                for t in model.terms
                if t == first or x not in expressions.names(t)
            ),
        )
        for y_form, outcome in outcomes.items()
        for x_form, predictor in both_ways(first).items()
    }


def _shape(outcome: str, predictor: str) -> str:
    return "Linear" if outcome == predictor == "linear" else f"{outcome}-{predictor}".capitalize()
