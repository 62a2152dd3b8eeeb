"""A LOWESS curve with a band. statsmodels' own has no band, and fits at every row."""

from dataclasses import dataclass

import numpy as np

from question_bank.regression.diagnostics import Array

_NORMAL_95 = 1.96
_SPAN = 2 / 3


@dataclass(frozen=True, eq=False)
class Smooth:
    """A curve, with an approximate pointwise 95% band."""

    x: Array
    y: Array
    lower: Array
    upper: Array


def lowess(x: Array, y: Array, points: int = 40) -> Smooth:
    """Fit local lines, with tricube weights on the nearest two thirds of the rows, at evenly spaced points.

    There are no robustness passes: the curve follows the mean, as the regression beside it does.
    """
    grid = np.linspace(x.min(), x.max(), points)
    neighbours = min(max(int(_SPAN * len(x)), 3), len(x))
    curve, reach = np.empty(points), np.empty(points)
    for index, centre in enumerate(grid):
        weights = _local_line(x - centre, neighbours)
        curve[index], reach[index] = weights @ y, np.linalg.norm(weights)
    # A local line at this span uses about four degrees of freedom.
    scatter = np.linalg.norm(y - np.interp(x, grid, curve)) / np.sqrt(max(len(x) - 4, 1))
    margin = _NORMAL_95 * scatter * reach
    return Smooth(grid, curve, curve - margin, curve + margin)


def _local_line(offsets: Array, neighbours: int) -> Array:
    """Each row's weight in the height of the local line at offset 0."""
    distances = np.abs(offsets)
    # A hair beyond the last neighbour, so that some weight remains when they are all tied.
    radius = np.partition(distances, neighbours - 1)[neighbours - 1] * (1 + 1e-9)
    nearness = np.clip(1 - (distances / radius) ** 3, 0, None) ** 3 if radius else 1.0 * (distances == 0)
    weights: Array = nearness / nearness.sum()
    middle = weights @ offsets
    spread = weights @ (offsets - middle) ** 2
    if spread <= (1e-6 * radius) ** 2:
        return weights
    return np.asarray(weights * (1 - middle * (offsets - middle) / spread))
