"""The four shapes of a model side by side: their figures, their residuals, and which can be ranked."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from question_bank.exhibits.frozen import Table
from question_bank.exhibits.software.spelling import R, spell
from question_bank.exhibits.tables import AIC_CONVENTION
from question_bank.expressions import names
from question_bank.regression import Distribution, Fit
from tutor.lab.cases import Cases
from tutor.lab.errors import LabError
from tutor.lab.fitting import Fitted, fit_model
from tutor.lab.formula import Specification
from tutor.lab.meaning import figure
from tutor.lab.shapes import four_shapes

OWN_SHAPE = "Your model"
_NEAR_TIE = 2


@dataclass(frozen=True)
class Rival:
    shape: str
    model: Specification
    result: Fitted | LabError


def rivals(model: Specification, cases: Cases) -> list[Rival]:
    """All on the same rows. A model that is none of the four comes first."""
    shapes = four_shapes(model, cases)
    if model not in shapes.values():
        shapes = {OWN_SHAPE: model} | shapes
    found = []
    for shape, each in shapes.items():
        try:
            found.append(Rival(shape, each, fit_model(each, cases)))
        except LabError as error:
            found.append(Rival(shape, each, error.with_traceback(None)))
    return found


def residual_check(fit: Fit) -> str:
    """Only what is plain. Small samples and borderline plots are left to the eye."""
    pattern = fit.pattern
    signs = {
        "curved": pattern.looks_curved,
        "fan out": pattern.fans_out,
        "narrow": pattern.narrows,
        "not normal": Distribution(fit.residuals).looks_non_normal,
    }
    faults = ", ".join(sign for sign, seen in signs.items() if seen)
    return faults or ("no pattern" if pattern.looks_clean else "judge by eye")


def comparison_table(models: Sequence[Rival], x: str | None) -> Table:
    columns = [[rival.shape, *_figures(rival, x)] for rival in models]
    headings = [
        "Model",
        "Outcome",
        *["Predictor", "Slope"] * bool(x),
        "R²",
        "Residual SE",
        "AICc",
        "Residuals",
    ]
    header, *rows = (list(row) for row in zip(headings, *columns, strict=True))
    return Table(
        type="table", title="The models, on the same rows", header=header, rows=rows, note=AIC_CONVENTION
    )


def _figures(rival: Rival, x: str | None) -> list[str]:
    of_x = [term for term in rival.model.terms if x in names(term)]
    sides = [spell(rival.model.outcome, R), *[", ".join(spell(term, R) for term in of_x)] * bool(x)]
    if isinstance(rival.result, LabError):
        return [*sides, *["–"] * (3 + bool(x)), "not fitted"]
    fit = rival.result.fit
    slopes = ", ".join(figure(term.coef) for term in fit.terms if term.formula in of_x)
    aicc = figure(fit.aicc, 1, 2) if math.isfinite(fit.aicc) else "–"
    return [*sides, *[slopes] * bool(x), f"{fit.r2:.3f}", figure(fit.sigma), aicc, residual_check(fit)]


def _in_a_sentence(shape: str) -> str:
    return shape.lower() if shape == OWN_SHAPE else f"the {shape.lower()} model"


def ranking(models: Sequence[Rival]) -> list[str]:
    """A verdict among the models of each outcome, and none between outcomes."""
    by_outcome: dict[str, list[tuple[float, str]]] = {}
    for rival in models:
        if isinstance(rival.result, Fitted):
            ranked = by_outcome.setdefault(spell(rival.model.outcome, R), [])
            ranked += [(rival.result.fit.aicc, _in_a_sentence(rival.shape))] * math.isfinite(
                rival.result.fit.aicc
            )
    sentences = []
    for outcome, ranked in by_outcome.items():
        if len(ranked) > 1:
            (best, first), (next_best, second), *_ = sorted(ranked)
            gap = f"{next_best - best:,.2f}"
            sentences.append(
                f"For {outcome}, AICc does not separate {first} from {second}: they differ by {gap}."
                if next_best - best < _NEAR_TIE
                else f"For {outcome}, AICc favours {first} over {second}, by {gap}."
            )
    if len(by_outcome) > 1:
        sentences.append(
            f"Models of {' and of '.join(by_outcome)} are not ranked against each other: R², residual SE and "
            "AICc cannot be compared across different outcomes. Choose between them by residuals and theory."
        )
    return sentences
