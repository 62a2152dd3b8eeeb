"""Fit the model's weights to students' past answers. With few answers they stay near the day-one weights."""

from array import array
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from tutor.mastery.evidence import Evidence
from tutor.mastery.model import DAY_ONE, Features, History, Model, Weights, features, question_features

# The precision of the normal prior on each kind of weight, chosen on students held out of training logs.
PRECISION = {"question": 1.75, "skill": 2.0, "skill_form": 3.0}
OTHER_PRECISION = 10.0


def fit(students: Sequence[Sequence[Evidence]]) -> Model:
    """Each student's evidence is in order of time. Only first tries are predicted."""
    first_tries = (evidence for log in students for evidence in log if not evidence.retry)
    typical = _regress(((question_features(e.question), e) for e in first_tries), DAY_ONE.typical)
    personal = _regress(_replay(Model(typical, {}), students), DAY_ONE.personal)
    return Model(typical, personal)


def _replay(model: Model, students: Iterable[Iterable[Evidence]]) -> Iterator[tuple[Features, Evidence]]:
    for log in students:
        history = History()
        for evidence in log:
            if not evidence.retry:
                yield features(history, evidence.question, evidence.at), evidence
            history = model.update(history, evidence)


def _regress(rows: Iterable[tuple[Features, Evidence]], prior: Weights) -> Weights:
    """The most probable weights of a logistic regression whose floor is the chance of a lucky guess."""
    names = {name: column for column, name in enumerate(prior)}
    values, columns, ends, credits, guesses = array("d"), array("i"), array("i", [0]), array("d"), array("d")
    for found, evidence in rows:
        values.extend(found.values())
        columns.extend([names.setdefault(name, len(names)) for name in found])
        ends.append(len(values))
        credits.append(evidence.credit)
        guesses.append(evidence.question.guess)
    if not credits:
        return prior

    design = csr_array((values, columns, ends), shape=(len(credits), len(names)))
    credit, guess = np.asarray(credits), np.asarray(guesses)
    centre = np.array([prior.get(name, 0.0) for name in names])
    precision = np.array([_precision(name) for name in names])
    # Some columns fill every row and some a handful. Scaled by their curvature, they converge together.
    scale = 1 / np.sqrt(design.power(2).sum(axis=0) / 4 + precision)

    def loss(scaled: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        shift = scaled * scale
        knows = expit(design @ (centre + shift)).clip(1e-12, 1 - 1e-12)
        right = guess + (1 - guess) * knows
        misfit = -(credit * np.log(right) + (1 - credit) * np.log1p(-knows)).sum()
        slope = design.T @ ((right - credit) * knows / right)
        return misfit + (precision * shift**2).sum() / 2, (slope + precision * shift) * scale

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", options={"ftol": 1e-7})
    return dict(zip(names, (centre + best.x * scale).tolist(), strict=True))


def _precision(name: str) -> float:
    kind, colon, _ = name.partition(":")
    return PRECISION.get(kind, OTHER_PRECISION) if colon else OTHER_PRECISION
