"""Simulated students. They share nothing with the tutor's model, and the tutor sees only their answers.

Each has a hidden strength in each skill, a pace, and some misconceptions. Every problem teaches, since
feedback and a solution follow it, but far less while its prerequisites are weak.
"""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from random import Random
from statistics import fmean

from tutor.mastery.evidence import Evidence
from tutor.mastery.syllabus import Question, Syllabus

START = datetime(2030, 1, 7, 18, tzinfo=UTC)
PROBLEMS_A_DAY = 20
# The chance of solving a question of each difficulty, at no strength and at full strength.
SOLVES = {1: (0.2, 0.95), 2: (0.1, 0.9), 3: (0.05, 0.85)}
PACE_SPREAD = 0.35  # log-normal, once between students and again between a student's skills
UNREADY_PACE = 0.25  # the share of the pace that is left with no prerequisites at all
MISCONCEIVED = 0.25  # the share of the misconceptions that a novice holds
MISCONCEPTION_BITES = 0.7  # on a question that targets it
EXPLANATION_CURES = 0.4
LOOKS_LIKE_MISCONCEPTION = 0.3  # a wrong answer that is diagnosed although the student does not hold it


@dataclass(frozen=True)
class Population:
    sudden: float  # the share for whom a skill clicks at once; for the rest, each problem narrows the gap
    prior: tuple[float, float] = (0.0, 1.0)  # the range of the share of the course known at the start
    pace: float = 0.25  # the median chance of the click, or share of the gap
    half_life_days: float | None = None  # of a new skill; it doubles with each day on which it is used well


class Student:
    def __init__(self, syllabus: Syllabus, population: Population, seed: int) -> None:
        self.syllabus, self.population = syllabus, population
        self.rng = rng = Random(seed)
        self.problems = 0
        self.sudden = rng.random() < population.sudden
        skills = list(syllabus.by_skill)
        known = rng.uniform(*population.prior)
        # They know the course up to some point, with a ragged edge, and a gap here and there.
        self.strength = {
            skill: float(place / len(skills) + rng.gauss(0, 0.15) < known and rng.random() > 0.05)
            for place, skill in enumerate(skills)
        }
        pace = population.pace * rng.lognormvariate(0, PACE_SPREAD)
        self.pace = {skill: min(0.9, pace * rng.lognormvariate(0, PACE_SPREAD)) for skill in skills}
        self.held = {m for m in sorted(syllabus.misconceptions) if rng.random() < MISCONCEIVED * (1 - known)}
        self.days_used = {skill: {-3, -2, -1} if self.strength[skill] else set() for skill in skills}

    @property
    def now(self) -> datetime:
        days, problems = divmod(self.problems, PROBLEMS_A_DAY)
        return START + timedelta(days=days, minutes=2 * problems)

    def true_mastery(self) -> float:
        """Mean strength, less what their misconceptions spoil."""
        return fmean(
            self.strength[skill]
            * fmean(1 - MISCONCEPTION_BITES * bool(q.targets & self.held) for q in questions)
            for skill, questions in self.syllabus.by_skill.items()
        )

    def answer(self, question: Question) -> Evidence:
        rng, diagnoses = self.rng, frozenset[str]()
        low, high = SOLVES[question.difficulty]
        if (held := sorted(question.targets & self.held)) and rng.random() < MISCONCEPTION_BITES:
            right, diagnoses = False, frozenset({rng.choice(held)})
            if rng.random() < EXPLANATION_CURES:
                self.held -= diagnoses
        else:
            solves = rng.random() < low + (high - low) * self.strength[question.skill]
            right = solves or rng.random() < question.guess
            if not right and question.targets and rng.random() < LOOKS_LIKE_MISCONCEPTION:
                diagnoses = frozenset({rng.choice(sorted(question.targets))})
        evidence = Evidence(question, self.now, float(right), diagnoses=diagnoses)

        self.strength[question.skill] += self._part(self.gain(question.skill)) * (
            1 - self.strength[question.skill]
        )
        if right:
            self.days_used[question.skill].add(self.problems // PROBLEMS_A_DAY)
        self.problems += 1
        if self.population.half_life_days and self.problems % PROBLEMS_A_DAY == 0:
            self._sleep(self.population.half_life_days)
        return evidence

    def gain(self, skill: str) -> float:
        """The share of the gap that the next problem closes, on average."""
        ready = fmean([self.strength[need] for need in self.syllabus.prerequisites[skill]] or [1.0])
        return self.pace[skill] * (UNREADY_PACE + (1 - UNREADY_PACE) * ready)

    def _sleep(self, half_life: float) -> None:
        for skill, days in self.days_used.items():
            self.strength[skill] *= self._part(0.5 ** (1 / (half_life * 2 ** len(days))))

    def _part(self, share: float) -> float:
        return float(self.rng.random() < share) if self.sudden else share
