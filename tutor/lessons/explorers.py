"""The explorers: pages whose sliders redraw a chart in the browser."""

import random
from dataclasses import dataclass
from functools import cache
from typing import Any

from question_bank.bank import builtin


@dataclass(frozen=True)
class Explorer:
    title: str
    summary: str
    skills: tuple[str, ...]  # whose lessons link to it


EXPLORERS = {
    "approximation": Explorer(
        "Exact against approximate",
        "Move the slope, and watch the rule of thumb drift from the exact percent change.",
        ("log-differences", "log-y-slope", "log-y-steps", "log-y-groups"),
    ),
    "distribution": Explorer(
        "What a log does to a distribution",
        "Stretch a long tail, and see what is left of it after taking logs.",
        ("skew", "zeros-and-negatives", "retransformation"),
    ),
    "axes": Explorer(
        "Raw and log axes",
        "Slide each axis from raw to logged, until a curved cloud of points lies straight.",
        ("log-scales", "name-the-model", "elasticity", "power-law", "choose-a-model"),
    ),
}
# One scenario of each logged shape, with ranges wide enough for a log axis to matter.
_CLOUDS = ("metabolism", "bacteria", "life-expectancy")


@cache
def clouds() -> list[dict[str, Any]]:
    """The same simulated samples on every visit, so that a class can talk about one picture."""
    found = []
    for id in _CLOUDS:
        scenario = builtin().scenarios[id]
        sample = scenario.sample(random.Random(0))
        axes = {
            role: {
                "label": f"{sample.lookup(f'{role}.label')} ({sample.lookup(f'{role}.measured_in')})",
                "values": sample.columns[role].tolist(),
            }
            for role in ("x", "y")
        }
        found.append({"title": scenario.title, **axes})
    return found
