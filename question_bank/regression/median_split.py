"""What is left of a relationship once its variables are cut at their medians."""

import math
from dataclasses import dataclass

import numpy as np

from question_bank.regression.diagnostics import Array


@dataclass(frozen=True)
class MedianSplit:
    """The low half is at or below the median of x. A figure that the data cannot give is not a number."""

    n_low: int
    n_high: int
    mean_low: float
    mean_high: float
    above_in_low: int
    above_in_high: int
    chi2: float
    chi2_p: float


def split_at_medians(x: Array, y: Array) -> MedianSplit:
    high, above = x > np.median(x), y > np.median(y)
    # Pearson's statistic for a two-by-two table, with no continuity correction, is n times r squared.
    chi2 = len(x) * np.corrcoef(high, above)[0, 1] ** 2 if high.any() and above.any() else math.nan
    return MedianSplit(
        n_low=int(np.sum(~high)),
        n_high=int(np.sum(high)),
        mean_low=float(y[~high].mean()),
        mean_high=float(y[high].mean()) if high.any() else math.nan,
        above_in_low=int(np.sum(above & ~high)),
        above_in_high=int(np.sum(above & high)),
        chi2=float(chi2),
        chi2_p=math.erfc(math.sqrt(chi2 / 2)),
    )
