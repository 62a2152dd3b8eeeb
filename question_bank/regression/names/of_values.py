"""Names that describe any column of numbers: a variable, its log, a model's outcome or its residuals."""

from collections.abc import Callable
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from question_bank.language.scope import Measured, Value
from question_bank.language.wording import to_places
from question_bank.regression.diagnostics import Array, Distribution

# In the column's own unit, so a variable can also give them in words.
AMOUNTS: dict[str, Callable[[Array], float]] = {
    "min": np.min,
    "max": np.max,
    "mean": np.mean,
    "median": np.median,
    "q1": lambda values: np.quantile(values, 0.25),
    "q3": lambda values: np.quantile(values, 0.75),
    "sd": lambda values: values.std(ddof=1),
    "geometric_mean": lambda values: np.exp(np.log(values).mean()) if values.min() > 0 else np.nan,
}
COUNTS: dict[str, Callable[[Array], NDArray[np.bool_]]] = {
    "zeros": lambda values: values == 0,
    "negatives": lambda values: values < 0,
    "at_floor": lambda values: values == values.min(),
    "at_ceiling": lambda values: values == values.max(),
}
SHAPE = (
    "skewness",
    "zero_share",
    "floor_share",
    "ceiling_share",
    "skews_right",
    "skews_left",
    "looks_skewed",
    "looks_symmetric",
    "looks_normal",
    "looks_non_normal",
    "has_floor",
    "has_ceiling",
    "has_no_heap",
)


def look_up_in_values(distribution: Distribution, name: str) -> Value | None:
    if name in AMOUNTS:
        return Measured.of(AMOUNTS[name](distribution.values))
    if name in COUNTS:
        return Decimal(int(np.count_nonzero(COUNTS[name](distribution.values))))
    if name in SHAPE:
        found = getattr(distribution, name)
        return found if isinstance(found, bool) else measured_to(found, 2)
    return None


def measured_to(value: float, places: int) -> Measured:
    full = Measured.of(value).full
    return Measured(to_places(full, places) + 0, full)
