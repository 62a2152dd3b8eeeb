"""What reading and marking give back, and the course settings that marking obeys."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from typing import Literal

Verdict = Literal["correct", "partial", "incorrect", "invalid", "undecided"]
Solution = Literal["exact", "approximate"]

FULL, HALF, NOTHING = Fraction(1), Fraction(1, 2), Fraction(0)


class PartError(ValueError):
    """The part itself is wrong. The message is for its author."""


@dataclass(frozen=True)
class Rules:
    """A course's settings. `credit` overrides the default for the diagnoses that it names."""

    decimal_mark: str = "."
    closeness: Decimal = Decimal("0.15")
    credit: Mapping[str, Fraction] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.decimal_mark not in (".", ","):
            raise ValueError("The decimal mark must be a point or a comma.")
        if not self.closeness >= 0:
            raise ValueError("The closeness of an approximation cannot be negative.")
        if not all(0 <= share <= 1 for share in self.credit.values()):
            raise ValueError("The credit for a diagnosis must be between 0 and 1.")


DEFAULT_RULES = Rules()


@dataclass(frozen=True)
class Reading:
    valid: bool
    latex: str = ""
    notes: tuple[str, ...] = ()
    message: str = ""
    position: int | None = None  # of the trouble, in characters from 0


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    score: Fraction | None = None
    matched: Solution | None = None
    diagnosis: str | None = None
    message: str = ""
    position: int | None = None


CORRECT: Mapping[Solution, Result] = {
    "exact": Result("correct", FULL, "exact", message="Correct."),
    "approximate": Result("correct", FULL, "approximate", message="Correct, by the rule of thumb."),
}
INCORRECT = Result("incorrect", NOTHING, message="That is not right. Check your working.")
UNDECIDED = Result(
    "undecided",
    message="The checker cannot tell whether that is right, so it has not used up a try. "
    "Type it in a simpler form if you can.",
)


def with_notes(result: Result, notes: tuple[str, ...]) -> Result:
    """A wrong answer that shows no known mistake may have been meant another way, so say how it was read."""
    if not notes or result.verdict != "incorrect" or result.diagnosis:
        return result
    return replace(result, message=" ".join((result.message, *notes[:3])))
