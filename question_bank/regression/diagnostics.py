"""What a plot shows, measured.

Every verdict has an opposite, with a gap between the two in which neither holds. A question about a plot
keeps only draws outside the gap, so that no student is marked on a borderline picture. Each threshold was
set by plotting the draws that only just pass it.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

# With fewer rows than this, chance makes and hides patterns, so nothing is plain.
_FEWEST_ROWS = 30


@dataclass(frozen=True, eq=False)
class Distribution:
    """The shape of one column, as its histogram or Q-Q plot shows it."""

    values: Array

    @cached_property
    def _sorted_scores(self) -> Array:
        return np.sort((self.values - self.values.mean()) / (self.values.std() or 1.0))

    @cached_property
    def skewness(self) -> float:
        """The third moment of the z-scores, as Stata's `summarize` gives."""
        scores = self._sorted_scores
        return float(scores**2 @ scores) / len(scores)

    @cached_property
    def _lean(self) -> float:
        """How much longer the upper tail is than the lower, from -1 to 1. One outlier cannot move it."""
        scores = self._sorted_scores
        low, middle, high = (scores[round(share * (len(scores) - 1))] for share in (0.05, 0.5, 0.95))
        return float((high + low - 2 * middle) / (high - low)) if high > low else 0.0

    @property
    def _enough(self) -> bool:
        return len(self.values) >= _FEWEST_ROWS

    @property
    def skews_right(self) -> bool:
        return self._enough and self.skewness > 1 and self._lean > 0.25

    @property
    def skews_left(self) -> bool:
        return self._enough and self.skewness < -1 and self._lean < -0.25

    @property
    def looks_skewed(self) -> bool:
        return self.skews_right or self.skews_left

    @property
    def looks_symmetric(self) -> bool:
        return self._enough and abs(self.skewness) < 0.3 and abs(self._lean) < 0.13 and self.has_no_heap

    @cached_property
    def _qq_gap(self) -> float:
        """The typical distance of a normal Q-Q plot's points from its line, in standard deviations."""
        from scipy.special import ndtri

        n = len(self.values)
        return math.sqrt(np.mean((self._sorted_scores - ndtri((np.arange(n) + 0.5) / n)) ** 2))

    @property
    def looks_normal(self) -> bool:
        return self.looks_symmetric and self._qq_gap < 0.11

    @property
    def looks_non_normal(self) -> bool:
        return self._enough and self._qq_gap > 0.27

    @property
    def zero_share(self) -> float:
        return float(np.mean(self.values == 0))

    @property
    def floor_share(self) -> float:
        return float(np.mean(self.values == self.values.min()))

    @property
    def ceiling_share(self) -> float:
        return float(np.mean(self.values == self.values.max()))

    @property
    def has_floor(self) -> bool:
        return self._is_heap(self.floor_share)

    @property
    def has_ceiling(self) -> bool:
        return self._is_heap(self.ceiling_share)

    def _is_heap(self, share: float) -> bool:
        # Where a column takes only a few values, each of them is common, and that is no heap.
        return self._enough and share >= max(0.15, 3 / len(np.unique(self.values)))

    @property
    def has_no_heap(self) -> bool:
        return max(self.floor_share, self.ceiling_share) < 0.05


@dataclass(frozen=True, eq=False)
class ResidualPattern:
    """What a plot of residuals against fitted values shows."""

    fitted: Array
    residuals: Array

    @cached_property
    def _ordered(self) -> tuple[Array, Array]:
        order = np.argsort(self.fitted)
        return self.fitted[order], self.residuals[order]

    @cached_property
    def _readable(self) -> bool:
        """A plot of a few rows, or of a few vertical stripes, has no shape to judge."""
        fitted, _ = self._ordered
        stripes = 1 + np.count_nonzero(np.diff(fitted) > 1e-9 * self.residuals.std())
        return len(fitted) >= _FEWEST_ROWS and bool(stripes >= 5)

    @cached_property
    def _trends(self) -> tuple[Array, ...]:
        """The residuals' cubic trend along the axis, and along their rank, which a far point cannot bend."""
        fitted, residuals = self._ordered
        return tuple(_cubic(along, residuals) for along in (fitted, np.arange(len(fitted), dtype=float)))

    @cached_property
    def _bends(self) -> list[float]:
        return [float(np.linalg.norm(trend) / np.linalg.norm(self.residuals)) for trend in self._trends]

    @property
    def curvature(self) -> float:
        """The size of the residuals' trend as a share of their whole spread, from 0 to 1."""
        return self._bends[0]

    @cached_property
    def spread_ratio(self) -> float:
        """The scatter about the trend in the right-hand third of the points, over that in the left-hand."""
        scatter = np.abs(self._ordered[1] - self._trends[0])
        third = max(len(scatter) // 3, 1)
        left, right = float(scatter[:third].sum()), float(scatter[-third:].sum())
        return right / left if left else math.inf

    def _beyond_chance(self, least: float, errors: float) -> float:
        return max(least, errors / math.sqrt(len(self.fitted)))

    @property
    def looks_curved(self) -> bool:
        least = self._beyond_chance(0.5, 4)
        return self._readable and self.curvature > least and self._bends[1] > 0.8 * least

    @property
    def looks_straight(self) -> bool:
        return self._readable and self.curvature < 0.15 and self._bends[1] < 0.2

    @property
    def _plain_ratio(self) -> float:
        return math.exp(self._beyond_chance(math.log(2.6), 7))

    @property
    def fans_out(self) -> bool:
        return self._readable and self.spread_ratio > self._plain_ratio

    @property
    def narrows(self) -> bool:
        return self._readable and self.spread_ratio < 1 / self._plain_ratio

    @property
    def spread_looks_uneven(self) -> bool:
        return self.fans_out or self.narrows

    @property
    def spread_looks_even(self) -> bool:
        return self._readable and 1 / 1.35 < self.spread_ratio < 1.35

    @property
    def looks_patterned(self) -> bool:
        return self.looks_curved or self.spread_looks_uneven

    @property
    def looks_clean(self) -> bool:
        """A level band of even width, not lopsided, and with no point far from the rest."""
        return (
            self.looks_straight
            and self.spread_looks_even
            and abs(Distribution(self.residuals).skewness) < 0.5
            and bool(np.abs(self.residuals).max() < self._farthest_by_chance * self.residuals.std())
        )

    @property
    def _farthest_by_chance(self) -> float:
        return math.sqrt(2 * math.log(len(self.residuals))) + 0.5


def _cubic(ascending: Array, values: Array) -> Array:
    width = ascending[-1] - ascending[0] or 1.0
    powers = np.vander(2 * (ascending - ascending[0]) / width - 1, 4)
    return np.asarray(powers @ np.linalg.lstsq(powers, values)[0])
