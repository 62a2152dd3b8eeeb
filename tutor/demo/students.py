"""Simulated students: how able and how keen each is, and what they type."""

from dataclasses import dataclass
from math import exp
from random import Random

from question_bank.parts import Part
from question_bank.variant import Variant
from tutor.models import Membership

HABIT = "approximation-for-exact"  # the misconception that this class shares
_MISWORDINGS = (("%", " percentage points"), ("%", " times"), (", predicted", ", this causes a change:"))
_GIVEN = (
    "Ada Ben Chloé Dev Elif Femi Grace Hiro Inés Jon Kavya Leo Mei Noor Omar Priya Quinn Rosa Sam Tomás Uma"
)
# Nobody is to take these for real people.
_FAMILY = (
    "Abacus Asymptote Decibel Exponent Mantissa Median Octave Quartile Radix Residual Sigma Tangent Vector"
)


def names(count: int) -> list[str]:
    given, family = _GIVEN.split(), _FAMILY.split()
    return [f"{given[n % len(given)]} {family[n % len(family)]}" for n in range(count)]


@dataclass(frozen=True)
class Student:
    place: Membership
    ability: float  # in log odds of a right answer
    keenness: float  # the chance of doing a piece of work
    has_habit: bool
    rng: Random
    stuck_on: str | None = None

    def answers(self, variant: Variant, help: float = 0) -> dict[str, str]:
        chance = 0 if variant.skill == self.stuck_on else 1 / (1 + exp(-self.ability - help))
        return {name: self._answer(part, chance) for name, part in variant.parts.items()}

    def _answer(self, part: Part, chance: float) -> str:
        mistakes = part.wrong_answers()
        if self.has_habit and HABIT in mistakes and self.rng.random() < 0.75:
            return mistakes[HABIT]
        if self.rng.random() < chance:
            return part.answer()
        if part.kind == "written":
            return part.answer().replace(*self.rng.choice(_MISWORDINGS))
        if part.kind == "number" and (not mistakes or self.rng.random() < 0.2):
            return f"{self.rng.uniform(1, 60):.1f}"
        others = [id for id, _ in part.options if id != part.answer() and part.kind.startswith("choice")]
        return self.rng.choice(list(mistakes.values()) or others or [""])
