"""A number's key and its known wrong answers as ranges, for systems that mark by range."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

from question_bank.grading import Rules
from question_bank.grading.numbers.key import NumberKey
from question_bank.grading.numbers.precision import Precision, written
from question_bank.parts.typed import TypedPart

# Ends are found to a millionth of the last place asked, and lie within ten such places of the target.
_FINER, _REACH = 6, 2**24
_OUT_BY_A_HUNDRED = {"percent": ("proportion-for-percent", -2), "proportion": ("percent-for-proportion", 2)}


@dataclass(frozen=True)
class Band:
    low: Decimal
    high: Decimal
    score: Fraction = Fraction(1)
    feedback: str = ""  # Markdown

    def __contains__(self, amount: Decimal) -> bool:
        return self.low <= amount <= self.high

    def negated(self) -> Band:
        return replace(self, low=-self.high, high=-self.low)


def bands_of(part: TypedPart, rules: Rules) -> list[Band]:
    """In the grader's order, so the first that holds a response decides. The first is the answer as shown."""
    key, rules = part.key, replace(rules, decimal_mark=".")
    assert isinstance(key, NumberKey)
    precision, solutions, shown = key.precision, key.solutions, Decimal(key.answer())
    right = [
        target.amount
        for target in solutions.right(lambda: key.is_close_enough(rules))
        if isinstance(target.amount, Decimal)
    ]
    bands = [Band(shown, shown), *_merged([span(precision, amount) for amount in right])]
    for diagnosis, typed, band in _wrong(key, right):
        result = key.mark(written(typed), rules)
        if result.diagnosis == diagnosis and diagnosis in part.accepted:
            bands.append(band)
        elif result.diagnosis == diagnosis:
            bands.append(replace(band, score=result.score or Fraction(0), feedback=part.feedback(result)))
    return list(dict.fromkeys(bands))


def _wrong(key: NumberKey, right: list[Decimal]) -> Iterator[tuple[str, Decimal, Band]]:
    """Each diagnosis that a range can stand for, with a typical answer by which to ask the grader."""
    precision = key.precision
    for diagnosis, target in key.solutions.wrong():
        if isinstance(target.amount, Decimal):
            yield diagnosis, precision.rounded(target.amount), span(precision, target.amount)
    for amount in right:
        typed, band = precision.rounded(amount), span(precision, amount)
        if Decimal(0) in band:
            continue  # a guess of 0 would pass for a slip
        if key.unit in _OUT_BY_A_HUNDRED:
            diagnosis, shift = _OUT_BY_A_HUNDRED[key.unit]
            yield diagnosis, typed.scaleb(shift), Band(band.low.scaleb(shift), band.high.scaleb(shift))
        if (cut := precision.truncated(amount)) is not None:
            yield "truncated", cut, Band(cut, cut)
        yield "wrong-sign", -typed, band.negated()


def span(precision: Precision, target: Decimal) -> Band:
    """All that the grader takes for `target`, found by asking it, so that the rule is written once."""
    if precision.tolerance is not None:
        margin = abs(target) * precision.tolerance
        return Band(target - margin, target + margin)
    step = Decimal(1).scaleb(precision.last_place(target) - _FINER)
    inside = precision.rounded(target)

    def end(direction: int) -> Decimal:
        near, far = 0, _REACH
        while far - near > 1:
            middle = (near + far) // 2
            fits = precision.fits(inside + direction * middle * step, target)
            near, far = (middle, far) if fits else (near, middle)
        return inside + direction * near * step

    return Band(end(-1), end(1))


def _merged(bands: list[Band]) -> list[Band]:
    merged: list[Band] = []
    for band in sorted(bands, key=lambda band: band.low):
        if merged and band.low <= merged[-1].high:
            merged[-1] = replace(merged[-1], high=max(merged[-1].high, band.high))
        else:
            merged.append(band)
    return merged


def digits(amount: Decimal) -> str:
    return f"{amount.normalize():f}" if amount else "0"
