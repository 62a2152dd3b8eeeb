"""Fits a model to the usable rows."""

from collections.abc import Mapping
from dataclasses import dataclass

from question_bank.exhibits.frozen import Frozen, frozen
from question_bank.exhibits.software import commands
from question_bank.exhibits.software.printout import Printout
from question_bank.exhibits.software.spelling import R, spell
from question_bank.exhibits.software.styles import SOFTWARE
from question_bank.expressions import Node
from question_bank.regression import CannotFit, Fit, Series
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
