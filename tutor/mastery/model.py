"""The chance that a student gets a question right: a logistic model over a few running totals.

A *surprise* is an answer's credit less what a typical student earns on that question, so a right answer
to a hard question says more than one to an easy or guessable question.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from tutor.mastery.evidence import Evidence
from tutor.mastery.syllabus import TYPICAL_DIFFICULTY, Question

Weights = Mapping[str, float]
Features = dict[str, float]

FORM_MEMORY = 0.5  # form follows the last two or three answers
TREND_MEMORY = 0.95  # the trend follows the last twenty or so
COUNT_MEMORY = 0.8  # successes and failures fade, so a bad start can be lived down and a good one lost
ABILITY_DOUBT = 5  # ability starts as if from this many unsurprising answers
RETRY_SUCCESS = 0.25  # putting a wrong answer right is worth this much of a success


@dataclass(frozen=True, slots=True)
class SkillHistory:
    successes: float
    failures: float
    form: float
    last_number: int  # how many problems of any skill had been answered, with the last of this one
    last_at: datetime


@dataclass(frozen=True, slots=True)
class History:
    """All that the model remembers of a student. Its size does not depend on their number of attempts."""

    answered: int = 0
    total_surprise: float = 0.0
    form: float = 0.0
    trend: float = 0.0
    skills: Mapping[str, SkillHistory] = field(default_factory=dict)


def question_features(question: Question) -> Features:
    return {
        "bias": 1.0,
        "difficulty": question.difficulty - TYPICAL_DIFFICULTY,
        f"skill:{question.skill}": 1.0,
        f"question:{question.id}": 1.0,
    }


def features(history: History, question: Question, now: datetime) -> Features:
    """A name with a colon is one skill's or question's departure from the general weight."""
    found = question_features(question)
    found["ability"] = history.total_surprise / (history.answered + ABILITY_DOUBT)
    found["form"] = history.form
    found["trend"] = history.trend
    past = history.skills.get(question.skill)
    if past is None:
        found["new_skill"] = 1.0
        return found
    found["problems_since"] = math.log1p(history.answered - past.last_number)
    found["days_since"] = math.log1p(max(0.0, (now - past.last_at) / timedelta(days=1)))
    for name, value in (
        ("successes", math.log1p(past.successes)),
        ("failures", math.log1p(past.failures)),
        ("skill_form", past.form),
    ):
        found[name] = found[f"{name}:{question.skill}"] = value
    return found


@dataclass(frozen=True)
class Model:
    typical: Weights  # predicts from the question alone: the yardstick for surprises
    personal: Weights  # predicts from the question and the student's history

    def chance(self, history: History, question: Question, now: datetime) -> float:
        return _chance(self.personal, features(history, question, now), question.guess)

    def update(self, history: History, evidence: Evidence) -> History:
        question, credit = evidence.question, evidence.credit
        past = history.skills.get(question.skill) or SkillHistory(0.0, 0.0, 0.0, 0, evidence.at)
        if evidence.retry:
            # The first try has been counted. Only the try that finishes the problem adds to it, and a
            # choice can be finished by elimination.
            if evidence.score < 1 or question.guess:
                return history
            mended = replace(past, successes=past.successes + RETRY_SUCCESS * credit)
            return replace(history, skills={**history.skills, question.skill: mended})

        surprise = credit - _chance(self.typical, question_features(question), question.guess)
        skill = SkillHistory(
            successes=COUNT_MEMORY * past.successes + credit * evidence.beyond_luck,
            failures=COUNT_MEMORY * past.failures + 1 - credit,
            form=_blend(past.form, surprise, FORM_MEMORY),
            last_number=history.answered + 1,
            last_at=evidence.at,
        )
        return History(
            answered=history.answered + 1,
            total_surprise=history.total_surprise + surprise,
            form=_blend(history.form, surprise, FORM_MEMORY),
            trend=_blend(history.trend, surprise, TREND_MEMORY),
            skills={**history.skills, question.skill: skill},
        )


def _chance(weights: Weights, found: Features, guess: float) -> float:
    log_odds = math.fsum(weights.get(name, 0.0) * value for name, value in found.items())
    return guess + (1 - guess) * (1 + math.tanh(log_odds / 2)) / 2  # the logistic curve, with no overflow


def _blend(average: float, latest: float, memory: float) -> float:
    return memory * average + (1 - memory) * latest


# For a site with no attempts yet, and the centre of the prior in every fit. The signs and rough sizes are
# those of fits to public logs. A skill's own record has more weight than there, as our skills are narrow.
DAY_ONE = Model(
    typical={"bias": 0.5, "difficulty": -0.6},
    personal={
        "bias": 0.5,
        "difficulty": -0.6,
        "ability": 2.0,
        "form": 0.4,
        "trend": 1.5,
        "new_skill": -0.3,
        "problems_since": -0.05,
        "days_since": -0.1,
        "successes": 0.7,
        "failures": -0.15,
        "skill_form": 0.8,
    },
)
