"""What a sample and its fit cost, against one statsmodels formula fit with its summary on the same rows."""

import json
import random
import time
from collections.abc import Callable
from statistics import median

import pandas as pd
from statsmodels.formula.api import ols

from question_bank.bank import builtin
from question_bank.language.scope import Scope
from question_bank.regression import Model, Scenario

DRAWS = 30
MODEL = Model.model_validate({"outcome": "y", "terms": {"x": "x"}})


def _cpu_ms(work: Callable[[int], object]) -> float:
    work(0)
    start = time.thread_time()
    for seed in range(DRAWS):
        work(seed)
    return 1000 * (time.thread_time() - start) / DRAWS


def _measure(scenario: Scenario) -> tuple[float, float]:
    def ours(seed: int) -> object:
        sample, scope = scenario.sample(random.Random(seed)), Scope()
        scope.attach(sample.lookup)
        fit = MODEL.fit(sample, scope)
        return sample.story, fit.terms, fit.r2, fit.f_p

    frame = pd.DataFrame(scenario.sample(random.Random(0)).columns)
    return _cpu_ms(ours), _cpu_ms(lambda _: ols("y ~ x", frame).fit().summary().as_text())


def main() -> None:
    times = [_measure(scenario) for scenario in builtin().scenarios.values()]
    ratios = [ours / theirs for ours, theirs in times]
    figures = {
        "sample_and_fit_ms": median(ours for ours, _ in times),
        "statsmodels_ms": median(theirs for _, theirs in times),
        "median_ratio": median(ratios),
        "worst_ratio": max(ratios),
    }
    print(json.dumps({name: round(figure, 3) for name, figure in figures.items()}))


if __name__ == "__main__":
    main()
