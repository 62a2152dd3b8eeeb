"""Names of a sample as a whole: `story`, `cases`, `has.zeros`, `split.chi2`."""

from collections.abc import Callable
from dataclasses import fields
from decimal import Decimal
from typing import TYPE_CHECKING, get_args

import numpy as np

from question_bank.language.scope import Measured, Value
from question_bank.regression.features import LOGGED_ROLES, Feature
from question_bank.regression.median_split import MedianSplit, split_at_medians
from question_bank.regression.names.of_base import BASE
from question_bank.regression.names.of_values import measured_to
from question_bank.regression.names.of_variable import look_up_in_variable

if TYPE_CHECKING:
    from question_bank.regression.sample import Sample

SAMPLE: dict[str, Callable[[Sample], Value | None]] = {
    "story": lambda s: s.story,
    "theory": lambda s: s.scenario.theory and s.fill("theory", s.scenario.theory),
    "confounder": lambda s: s.scenario.confounder,
    "n": lambda s: Decimal(s.n),
    "case": lambda s: s.scenario.cases.one,
    "cases": lambda s: s.scenario.cases.many,
    "a_case": lambda s: s.scenario.cases.with_article,
    "who": lambda s: "who" if s.scenario.cases.people else "that",
    "shape": lambda s: s.scenario.shape,
    "logs_x": lambda s: "x" in LOGGED_ROLES[s.scenario.shape],
    "logs_y": lambda s: "y" in LOGGED_ROLES[s.scenario.shape],
    "correlation": lambda s: measured_to(np.corrcoef(s.columns["x"], s.columns["y"])[0, 1], 2),
}
_FEATURES = {feature.replace("-", "_"): feature for feature in get_args(Feature)}
SPLIT = tuple(field.name for field in fields(MedianSplit))


def look_up_in_sample(sample: Sample, name: str) -> Value | None:
    if name in SAMPLE:
        return SAMPLE[name](sample)
    head, _, rest = name.partition(".")
    if head in sample.columns:
        if rest in BASE:
            return BASE[rest](str(sample.scenario.base))
        return look_up_in_variable(sample.observed[head], rest)
    if head == "has" and rest in _FEATURES:
        return _FEATURES[rest] in sample.scenario.all_features
    if head == "split" and rest in SPLIT:
        found = getattr(split_at_medians(sample.columns["x"], sample.columns["y"]), rest)
        return Decimal(found) if isinstance(found, int) else Measured.of(found)
    return None
