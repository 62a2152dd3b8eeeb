"""Choose the next question, and know why."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from random import Random

from tutor.mastery.learner import Learner
from tutor.mastery.model import Model
from tutor.mastery.standing import LONG_RUN, Level
from tutor.mastery.syllabus import Question, Syllabus

TARGET_CHANCE = 0.7
STUCK_AFTER = 3  # misses in a row in one skill
SKILLS_AT_ONCE = 3
MOST_IN_A_ROW = 2  # of one skill, while there is anything else to do

# What counts against a question, on the scale of a miss of the target chance.
GUESSING_COST = 0.4  # a guessable answer proves less
REPEAT_COST = 0.6  # for the question just asked; less for each problem since
JITTER = 0.05


class Why(StrEnum):
    START = "start"
    LEARN = "learn"
    RELEARN = "relearn"  # it was mastered, and then missed twice
    EASIER = "easier"
    STEP_BACK = "step-back"
    MISTAKE = "mistake"
    REVIEW = "review"
    CONFIRM = "confirm"  # the placement check skipped it
    KEEP_FRESH = "keep-fresh"  # all is mastered and nothing is due
    CHOSEN = "chosen"  # the student picked the skill
    PLACEMENT = "placement"


@dataclass(frozen=True, slots=True)
class Choice:
    question: Question
    why: Why
    about: str | None = None  # the misconception, or the skill that a step back is for


@dataclass(frozen=True)
class Policy:
    syllabus: Syllabus
    model: Model
    learner: Learner
    now: datetime
    rng: Random
    passed_over: str | None = None  # a question that the student has just skipped

    def next(self) -> Choice:
        """What "Continue" leads to."""
        return self._step_back() or self._mistake() or self._review() or self._learn() or self._upkeep()

    def in_skill(self, skill: str, why: Why = Why.CHOSEN, about: str | None = None) -> Choice:
        questions = self.syllabus.by_skill[skill]
        if self._stuck(skill):
            easiest = min(question.difficulty for question in questions)
            return Choice(self._best(q for q in questions if q.difficulty == easiest), Why.EASIER)
        return Choice(self._best(questions), why, about)

    def for_mistake(self, diagnosis: str) -> Choice | None:
        """A question that would bring the mistake out, in a skill within the student's reach."""
        questions = self._testing(diagnosis)
        return Choice(self._best(questions), Why.MISTAKE, diagnosis) if questions else None

    def mixed(self, skills: Sequence[str]) -> Choice:
        """Take turns among skills that the student picked, those not yet mastered first."""
        unmastered = [skill for skill in skills if self.learner.standing(skill).level is not Level.MASTERED]
        return self.in_skill(min(unmastered or skills, key=lambda s: (self._last_seen(s), self.rng.random())))

    def within_reach(self, skill: str) -> bool:
        """Its prerequisites are known, or the student is at work on it anyway."""
        standing = self.learner.standing(skill)
        return (
            standing.known
            or standing.progress > 0
            or all(self.learner.standing(need).known for need in self.syllabus.prerequisites[skill])
        )

    def _step_back(self) -> Choice | None:
        """At every third miss in a row, try the shakiest prerequisite. A miss there reopens it."""
        if not self.learner.recent:
            return None
        skill = self.learner.recent[0].skill
        misses = self.learner.standing(skill).misses_in_row
        prerequisites = self.syllabus.prerequisites.get(skill, ())
        needs = [need for need in prerequisites if self.learner.standing(need).run < LONG_RUN]
        if not needs or not misses or misses % STUCK_AFTER:
            return None
        shakiest = min(needs, key=lambda need: (self.learner.standing(need).run, self._last_seen(need)))
        return Choice(self._best(self.syllabus.by_skill[shakiest]), Why.STEP_BACK, skill)

    def _mistake(self) -> Choice | None:
        mistakes = self.learner.mistakes
        live = [name for name in mistakes if mistakes[name].to_clear and name in self.syllabus.misconceptions]
        for name in sorted(live, key=lambda name: (mistakes[name].last_at, name), reverse=True):
            questions = [q for q in self._testing(name) if not (self._stale(q.skill) or self._stuck(q.skill))]
            if questions:
                # A question in a skill that still needs work does two jobs.
                useful = [q for q in questions if self.learner.standing(q.skill).level is not Level.MASTERED]
                return Choice(self._best(useful or questions), Why.MISTAKE, name)
        return None

    def _review(self) -> Choice | None:
        due = [skill for skill in self.syllabus.by_skill if self.learner.standing(skill).is_due(self.now)]
        # After a holiday everything is due. Two reviews in a row are enough while there is more to learn.
        latest = self.learner.recent[:MOST_IN_A_ROW]
        if not due or (all(self._reviewed(recent.skill) for recent in latest) and self._open_skills()):
            return None
        return self._revisit(due, Why.REVIEW)

    def _learn(self) -> Choice | None:
        skills = self._open_skills()
        if not skills:
            return None
        skill = min(skills, key=self._last_seen)
        standing = self.learner.standing(skill)
        if standing.level is Level.NEW:
            return self.in_skill(skill, Why.START)
        return self.in_skill(skill, Why.RELEARN if standing.ever_mastered else Why.LEARN)

    def _upkeep(self) -> Choice:
        skills = list(self.syllabus.by_skill)
        placed = [skill for skill in skills if self.learner.standing(skill).level is Level.PLACED]
        if placed:
            return self._revisit(placed, Why.CONFIRM)
        return self.in_skill(min(skills, key=self._last_seen), Why.KEEP_FRESH)

    def _revisit(self, skills: Sequence[str], why: Why) -> Choice:
        def urgency(skill: str) -> tuple[bool, datetime]:
            return self._stale(skill), self.learner.standing(skill).due_at or self.now

        skill = min(skills, key=urgency)
        return self.in_skill(
            skill, Why.CONFIRM if self.learner.standing(skill).level is Level.PLACED else why
        )

    def _open_skills(self) -> list[str]:
        """The few skills to take turns among: those begun, then new ones in teaching order.

        A skill on which the student is stuck stays open but gives up its place, so there is always
        something else to do if the prerequisites allow it.
        """
        skills = [
            s for s in self.syllabus.by_skill if not self.learner.standing(s).known and self.within_reach(s)
        ]
        skills.sort(key=lambda skill: self.learner.standing(skill).level is Level.NEW)
        stuck = [skill for skill in skills if self._stuck(skill)]
        return [skill for skill in skills if skill not in stuck][:SKILLS_AT_ONCE] + stuck

    def _testing(self, diagnosis: str) -> list[Question]:
        mistake = self.learner.mistakes.get(diagnosis)
        if mistake is None:
            return []
        return [
            question
            for question in self.syllabus.questions
            if mistake.is_tested_by(diagnosis, question)
            and (question.id == mistake.question or self.within_reach(question.skill))
        ]

    def _best(self, questions: Iterable[Question]) -> Question:
        asked = [recent.question for recent in self.learner.recent]

        def cost(question: Question) -> tuple[bool, float]:
            chance = self.model.chance(self.learner.history, question, self.now)
            repeat = REPEAT_COST / (1 + asked.index(question.id)) ** 0.5 if question.id in asked else 0.0
            total = abs(chance - TARGET_CHANCE) + GUESSING_COST * question.guess + repeat
            return question.id == self.passed_over, total + JITTER * self.rng.random()

        return min(questions, key=cost)

    def _stuck(self, skill: str) -> bool:
        return self.learner.standing(skill).misses_in_row >= STUCK_AFTER

    def _stale(self, skill: str) -> bool:
        return [recent.skill for recent in self.learner.recent[:MOST_IN_A_ROW]] == [skill] * MOST_IN_A_ROW

    def _reviewed(self, skill: str) -> bool:
        standing = self.learner.standing(skill)
        return standing.known and not standing.is_due(self.now)

    def _last_seen(self, skill: str) -> int:
        past = self.learner.history.skills.get(skill)
        return past.last_number if past else 0
