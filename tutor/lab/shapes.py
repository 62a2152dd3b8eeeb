"""The four shapes of a model: with and without a log on the outcome and on its main predictor."""

from question_bank import expressions
from question_bank.expressions import Node
from question_bank.expressions.tree import apply
from question_bank.regression import log_base
from tutor.lab.cases import Cases
from tutor.lab.fitting import group_column
from tutor.lab.formula import Specification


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
