"""The mistakes that the grader knows by itself, each with its name, its usual credit and its advice."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from question_bank.grading.results import HALF, NOTHING, Result, Rules, Solution, Verdict


class _Diagnosis(NamedTuple):
    name: str
    credit: Fraction
    advice: str  # never gives the key away


_CATALOGUE = {
    "approximation-for-exact": _Diagnosis(
        "Rule of thumb, not the exact value",
        HALF,
        "That is the rule of thumb. This question asks for the exact value, so use the full formula.",
    ),
    "exact-for-approximate": _Diagnosis(
        "Exact value, not the rule of thumb",
        HALF,
        "That is the exact value. This question asks for the rule of thumb, so use the quick approximation.",
    ),
    "approximation-too-coarse": _Diagnosis(
        "Rule of thumb too rough",
        HALF,
        "That is the rule of thumb, but here it is too far from the exact value. Use the full formula.",
    ),
    "proportion-for-percent": _Diagnosis(
        "Proportion given for a percent",
        HALF,
        "That is the right amount as a proportion. The question asks for a percent, so multiply by 100.",
    ),
    "percent-for-proportion": _Diagnosis(
        "Percent given for a proportion",
        HALF,
        "That is the right amount as a percent. The question asks for a proportion, so divide by 100.",
    ),
    "points-for-percent": _Diagnosis(
        "Percentage points given for a percent",
        HALF,
        "The number is right, but it is a percent, not percentage points. A percent compares a change with "
        "the starting value; points are the gap between two percentages.",
    ),
    "percent-for-points": _Diagnosis(
        "Percent given for percentage points",
        HALF,
        "The number is right, but it is in percentage points, not percent. Points are the gap between two "
        "percentages; a percent compares a change with the starting value.",
    ),
    "truncated": _Diagnosis(
        "Cut off, not rounded",
        HALF,
        "It looks as if you cut the number off. Look at the next digit, and round to the nearest.",
    ),
    "too-few-digits": _Diagnosis(
        "Too few digits", HALF, "That is rightly rounded, but to fewer digits than the question asks for."
    ),
    "rounded-early": _Diagnosis(
        "Rounded too early",
        HALF,
        "It looks as if you rounded part-way through. Keep every digit until the last step, then round.",
    ),
    "rounded-constant": _Diagnosis(
        "Rounded constant",
        HALF,
        "That is nearly right, but a number in it has been rounded. Replace that number with the calculation "
        "that gave it to you.",
    ),
    "wrong-sign": _Diagnosis(
        "Wrong sign", NOTHING, "The sign is wrong. Should this be positive or negative, a rise or a fall?"
    ),
    "wrong-base": _Diagnosis(
        "Wrong base",
        NOTHING,
        "It looks as if you used another base. Here ln and log both mean base e; on most calculators the "
        "log key is base 10.",
    ),
    "wrong-form": _Diagnosis("Not in the form asked for", NOTHING, "That is not in the form asked for."),
    "log-of-sum": _Diagnosis(
        "Split a log over a sum", NOTHING, "ln(A + B) is not ln(A) + ln(B): the log of a sum does not split."
    ),
    "product-of-logs": _Diagnosis(
        "Multiplied logs", NOTHING, "ln(A*B) is ln(A) + ln(B), not ln(A) times ln(B)."
    ),
    "quotient-of-logs": _Diagnosis(
        "Divided logs", NOTHING, "ln(A/B) is ln(A) - ln(B), not ln(A) divided by ln(B)."
    ),
    "power-of-log": _Diagnosis(
        "Raised the log, not its argument", NOTHING, "ln(A^r) is r times ln(A), not ln(A) to the power r."
    ),
    "power-applied-to-coefficient": _Diagnosis(
        "Applied a power to the whole product",
        NOTHING,
        "In ln(k*A^r) the power belongs to A alone, so it is ln(k) + r*ln(A), not r*ln(k*A).",
    ),
    "exp-of-sum": _Diagnosis(
        "Split an exponential into a sum", NOTHING, "e^(A + B) is e^A times e^B, not e^A + e^B."
    ),
    "exp-of-product": _Diagnosis(
        "Split an exponential over a product", NOTHING, "e^(A*B) is (e^A)^B, not e^A times e^B."
    ),
    "power-of-sum": _Diagnosis(
        "Split a power over a sum", NOTHING, "(A + B)^r is not A^r + B^r: the power of a sum does not split."
    ),
}

DIAGNOSES: Mapping[str, str] = {diagnosis: entry.name for diagnosis, entry in _CATALOGUE.items()}
DEFAULT_CREDIT: Mapping[str, Fraction] = {diagnosis: entry.credit for diagnosis, entry in _CATALOGUE.items()}


def advice(diagnosis: str) -> str:
    known = _CATALOGUE.get(diagnosis)
    return known.advice if known else "That is not right. It is the answer that a common mistake leads to."


def diagnosed(
    diagnosis: str,
    rules: Rules,
    message: str = "",
    matched: Solution | None = None,
    usual: Fraction | None = None,
) -> Result:
    """The result for a diagnosis, at the course's credit for it, or else the `usual` or the catalogue's."""
    usual = DEFAULT_CREDIT.get(diagnosis, NOTHING) if usual is None else usual
    score = Fraction(rules.credit[diagnosis]) if diagnosis in rules.credit else usual
    verdict: Verdict = "incorrect" if not score else "partial" if score.denominator > 1 else "correct"
    return Result(verdict, score, matched, diagnosis, message or advice(diagnosis))
