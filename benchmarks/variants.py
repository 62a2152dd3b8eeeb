"""What a whole regression variant costs, against one statsmodels formula fit with its summary."""

import json
import random
import time
from collections.abc import Callable
from functools import partial
from statistics import median

import pandas as pd
from statsmodels.formula.api import ols

from question_bank.bank import builtin
from question_bank.generation import draw
from question_bank.question import Question

DRAWS = 15


def _median_cpu_ms(work: Callable[[int], object]) -> float:
    times = []
    for seed in range(DRAWS):
        start = time.thread_time()
        work(seed)
        times.append(1000 * (time.thread_time() - start))
    return median(times)


def _measure(question: Question) -> tuple[float, float]:
    """Ours includes redraws, every fit, exhibits' data, keys, hints, steps and the solution."""
    bank = builtin()
    scenario = bank.scenarios[bank.scenarios_for(question)[0]]
    frame = pd.DataFrame(scenario.sample(random.Random(0)).columns)
    ours = _median_cpu_ms(partial(draw, bank, question.id))
    return ours, _median_cpu_ms(lambda _: ols("y ~ x", frame).fit().summary().as_text())


def main() -> None:
    times = {id: _measure(question) for id, question in builtin().questions.items() if question.models}
    ratios = {id: ours / theirs for id, (ours, theirs) in times.items()}
    for id in sorted(ratios, key=ratios.__getitem__)[-5:]:
        print(f"{id}: {times[id][0]:.1f} ms")
    figures = {
        "questions": len(times),
        "variant_ms": median(ours for ours, _ in times.values()),
        "statsmodels_ms": median(theirs for _, theirs in times.values()),
        "median_ratio": median(ratios.values()),
        "worst_ratio": max(ratios.values()),
    }
    print(json.dumps({name: round(figure, 3) for name, figure in figures.items()}))


if __name__ == "__main__":
    main()
