"""Classical test statistics, each with a 95% interval."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import atanh, sqrt, tanh
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]

_Z = NormalDist().inv_cdf(0.975)
_NO_SPREAD = 1e-12


@dataclass(frozen=True)
class Estimate:
    value: float
    lower: float
    upper: float
    n: int


def proportion(total: float, n: int) -> Estimate | None:
    """Wilson's interval. For shares between 0 and 1 it errs wide, as they vary less than all or nothing."""
    if n == 0:
        return None
    share, pull = total / n, _Z**2 / n
    centre = (share + pull / 2) / (1 + pull)
    margin = sqrt(pull * max(0, share * (1 - share)) + pull**2 / 4) / (1 + pull)
    return Estimate(share, max(0, centre - margin), min(1, centre + margin), n)


def correlation(x: Values, y: Values) -> Estimate | None:
    """Pearson's, with Fisher's interval. None with under four pairs, or if either does not vary."""
    n = len(x)
    if n < 4 or x.std() < _NO_SPREAD or y.std() < _NO_SPREAD:
        return None
    r = float(np.corrcoef(x, y)[0, 1])
    z, margin = _fisher(r), _Z / sqrt(n - 3)
    return Estimate(r, tanh(z - margin), tanh(z + margin), n)


def z_score(estimate: Estimate | None) -> float:
    """How many standard errors a correlation lies above zero."""
    return _fisher(estimate.value) * sqrt(estimate.n - 3) if estimate else 0.0


def reliability(scores: Values) -> Estimate | None:
    """Cronbach's alpha of a students-by-questions table, with Feldt's interval."""
    from scipy.special import fdtri

    n, k = scores.shape
    if n < 4 or k < 2 or (spread := scores.sum(axis=1).var(ddof=1)) < _NO_SPREAD:
        return None
    alpha = float(k / (k - 1) * (1 - scores.var(axis=0, ddof=1).sum() / spread))
    lower, upper = (1 - (1 - alpha) * float(fdtri(n - 1, (n - 1) * (k - 1), p)) for p in (0.975, 0.025))
    return Estimate(alpha, lower, upper, n)


@dataclass(frozen=True)
class Spread:
    n: int
    mean: float
    sd: float | None
    lower_quartile: float
    median: float
    upper_quartile: float


def spread(values: Sequence[float]) -> Spread | None:
    if not values:
        return None
    array = np.array(values)
    sd = float(array.std(ddof=1)) if len(values) > 1 else None
    return Spread(len(values), float(array.mean()), sd, *map(float, np.quantile(array, [0.25, 0.5, 0.75])))


def _fisher(r: float) -> float:
    return atanh(max(-1 + _NO_SPREAD, min(1 - _NO_SPREAD, r)))
