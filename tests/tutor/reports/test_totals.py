from decimal import Decimal
from fractions import Fraction as F
from itertools import combinations
from random import Random

from tutor.reports.figures import percent, points, rounded
from tutor.reports.grades.totals import Entry, subtotal, weighted


def test_the_quiz_that_is_dropped_is_the_one_that_helps_most_not_the_lowest_percent():
    found = subtotal([Entry(1, F(1), F(50)), Entry(2, F(1, 2), F(100)), Entry(3, F(0), F(1))], drop=1)
    assert (found.share, found.dropped) == (F(50, 51), {2})


def test_dropping_agrees_with_trying_every_choice():
    rng = Random(1)
    for _ in range(400):
        entries = [
            Entry(n, F(rng.randint(0, 6), 6), F(rng.randint(1, 40), 2)) for n in range(rng.randint(1, 7))
        ]
        drop = rng.randint(0, 8)
        choices = combinations(entries, max(1, len(entries) - drop))

        def mark(kept):
            return sum(e.share * e.points for e in kept) / sum(e.points for e in kept)

        found = subtotal(entries, drop)
        assert found.share == max(map(mark, choices))
        assert found.share == mark([e for e in entries if e.quiz_id not in found.dropped])


def test_an_empty_category_leaves_its_weight_to_the_rest():
    assert weighted([(F(1, 2), F(30)), (None, F(60)), (F(1), F(10))]) == F(5, 8)
    assert weighted([(None, F(1)), (F(1), F(0))]) is None
    assert subtotal([Entry(1, F(1), F(0))], 0).share is None


def test_halves_round_away_from_zero():
    assert [str(points(F(n))) for n in ("1/8", "100", "0", "22/3")] == ["0.13", "100", "0", "7.33"]
    assert (str(percent(F(1, 16))), str(percent(1.0, 0)), rounded(-0.125, 2)) == (
        "6.3",
        "100",
        Decimal("-0.13"),
    )
