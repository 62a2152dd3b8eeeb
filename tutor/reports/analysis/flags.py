"""Patterns that suggest a wrong key or an unfair variant.

`rest` is each student's share of the other questions.
A flag asks a person to look. The thresholds keep false alarms under 1 question in 100, so that they will.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from tutor.reports.analysis.statistics import Values, correlation, proportion, z_score

RIGHT = "right"
FEWEST_ANSWERS = 8
FALSE_ALARMS = 0.01
_CLEAR = 2.58  # standard errors: half of FALSE_ALARMS, on one side
_HARDLY_ANY = 0.05
_SMALLEST_GAP = 0.2


def doubt_about_key(groups: Sequence[str], rest: Values) -> str | None:
    """Why one part's key looks wrong. `groups` has RIGHT, or the kind of wrong answer, for each student."""
    n, right = len(groups), np.array([group == RIGHT for group in groups], dtype=float)
    if n < FEWEST_ANSWERS or right.all():
        return None
    marked_right = proportion(right.sum(), n)
    assert marked_right is not None
    if marked_right.value <= _HARDLY_ANY and marked_right.upper < 0.25:
        return f"Only {right.sum():.0f} of {n:,} answers were marked right."
    if z_score(correlation(right, rest)) < -_CLEAR:
        return "Students who did better on the rest of the quiz were marked wrong more often."
    # A misconception can be popular too, but it draws the weaker students and not the stronger ones.
    stronger = Counter(group for group, is_in in zip(groups, rest >= np.median(rest), strict=True) if is_in)
    rival, count = stronger.most_common(1)[0]
    gave_it = np.array([group == rival for group in groups], dtype=float)
    beats_key = not right.any() or rest[gave_it == 1].mean() > rest[right == 1].mean()
    if count > stronger[RIGHT] and beats_key and z_score(correlation(gave_it, rest)) > _CLEAR:
        return "The stronger students mostly gave one kind of answer that was marked wrong."
    return None


def spelling(text: str) -> str:
    """The same for answers that differ only in their spaces."""
    return "".join(text.split())


def doubt_from_agreement(unexplained: Sequence[tuple[Hashable, str]], right: int, n: int) -> str | None:
    """`unexplained` has the variant and the typing of each wrong answer that matches no known mistake.

    Slips scatter. Students who type the same thing have reasoned alike, and perhaps rightly.
    """
    commonest: Counter[Hashable] = Counter()
    for (variant, _), count in Counter((v, spelling(text)) for v, text in unexplained).items():
        commonest[variant] = max(commonest[variant], count)
    agreed = sum(count for count in commonest.values() if count > 1)
    if n >= FEWEST_ANSWERS and agreed >= max(5, n / 3) and agreed > 2 * right:
        return f"{agreed:,} of {n:,} students agree on an answer that is neither the key nor a known mistake."
    return None


@dataclass(frozen=True)
class Showing[Key: Hashable]:
    """How those who were dealt one variant, or one scenario, did."""

    key: Key
    n: int
    mean: float
    expected: float  # from how the same students did on the rest of the quiz
    is_unfair: bool


def showings[Key: Hashable](keys: Sequence[Key], shares: Values, rest: Values) -> list[Showing[Key]]:
    """The hardest first. One is unfair if chance would seldom leave any of so many that far below."""
    from scipy.special import betainc

    centred = rest - rest.mean()
    slope = (centred @ shares) / (centred @ centred) if centred.std() > 1e-12 else 0.0
    predicted = np.clip(shares.mean() + slope * centred, 0.02, 0.98)
    dealt = defaultdict(list)
    for place, key in enumerate(keys):
        dealt[key].append(place)

    def showing(key: Key, places: list[int]) -> Showing[Key]:
        n, total, expected = len(places), float(shares[places].sum()), float(predicted[places].mean())
        is_far_below = len(dealt) > 1 and total / n <= expected - _SMALLEST_GAP
        # The binomial chance of so low a total, which the beta function extends to part marks.
        is_unfair = is_far_below and betainc(n - total, total + 1, 1 - expected) < FALSE_ALARMS / len(dealt)
        return Showing(key, n, total / n, expected, bool(is_unfair))

    found = [showing(key, places) for key, places in dealt.items()]
    return sorted(found, key=lambda each: (not each.is_unfair, each.mean - each.expected))
