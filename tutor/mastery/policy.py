"""Choose the next question, and know why."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from random import Random

from tutor.mastery.learner import Learner, Recent
from tutor.mastery.model import Model
from tutor.mastery.standing import LONG_RUN, Level
from tutor.mastery.syllabus import TYPICAL_DIFFICULTY, Question, Syllabus

TARGET_CHANCE = 0.7
LEAST_CHANCE = 0.5  # below this, a shortfall counts double
STUCK_AFTER = 3  # misses in a row in one skill
SKILLS_AT_ONCE = 3
MOST_IN_A_ROW = 2  # of one skill, while there is anything else to do
GETTING_SOMEWHERE = 0.5  # a run that keeps a skill open although a prerequisite is not known

# What counts against a question, on the scale of a miss of the target chance.
GUESSING_COST = 0.4  # a guessable answer proves less
REPEAT_COST = 0.45  # for the question just asked; less for each problem since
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
    AGAIN = "again"  # the student picked the question
    PLACEMENT = "placement"


@dataclass(frozen=True, slots=True)
class Choice:
    question: Question
    why: Why
    about: str | None = None  # the misconception, or the skill that a step back is for
    vouches_for: frozenset[str] = frozenset()  # the skills that a right answer lets the student skip


@dataclass(frozen=True)
class Policy:
    syllabus: Syllabus
    model: Model
    learner: Learner
    now: datetime
    rng: Random
    skipped: Recent | None = None  # a problem that the student has just passed over

    def next(self) -> Choice:
        """What "Continue" leads to."""
        return (
            self._step_back() or self._mistake() or self._timely_review() or self._learn() or self._upkeep()
        )

    def for_skill(self, skill: str) -> Choice:
        """Only here, where the student has picked the skill, may a question need their own software."""
        return self._in_skill(skill, Why.CHOSEN, [lab for lab in self.syllabus.labs if lab.skill == skill])

    def for_mistake(self, diagnosis: str) -> Choice | None:
        """A question that would bring the mistake out, if the student has made it."""
        questions = self._testing(diagnosis)
        if not questions:
            return None
        reachable = [question for question in questions if self._within_reach(question.skill)]
        return Choice(self._best(reachable or questions), Why.MISTAKE, diagnosis)

    def review(self) -> Choice | None:
        due = self.learner.due(self.syllabus.by_skill, self.now)
        return self._revisit(due) if due else None

    def _step_back(self) -> Choice | None:
        """At every third miss in a row, try the shakiest prerequisite. Two misses there reopen it."""
        if not self.learner.recent:
            return None
        skill = self.learner.recent[0].skill
        misses = self.learner.standing(skill).misses_in_row
        needs = [
            need
            for need in self.syllabus.prerequisites.get(skill, ())
            if self.learner.standing(need).run < LONG_RUN and not self._needs_rest(need)
        ]
        if not needs or not misses or misses % STUCK_AFTER:
            return None
        shakiest = min(needs, key=lambda need: (self.learner.standing(need).run, self._last_seen(need)))
        return Choice(self._best(self.syllabus.by_skill[shakiest]), Why.STEP_BACK, skill)

    def _mistake(self) -> Choice | None:
        mistakes = self.learner.mistakes
        live = [name for name in mistakes if mistakes[name].to_clear and name in self.syllabus.misconceptions]
        for name in sorted(live, key=lambda name: (mistakes[name].last_at, name), reverse=True):
            questions = [question for question in self._testing(name) if self._is_timely(question)]
            if questions:
                # A question in a skill that still needs work does two jobs.
                useful = [q for q in questions if self.learner.standing(q.skill).level is not Level.MASTERED]
                return Choice(self._best(useful or questions), Why.MISTAKE, name)
        return None

    def _timely_review(self) -> Choice | None:
        """After a holiday everything is due. Two reviews in a row are enough while there is more to learn."""
        latest = [self.learner.standing(recent.skill) for recent in self.learner.recent[:MOST_IN_A_ROW]]
        if (
            all(standing.known and not standing.is_due(self.now) for standing in latest)
            and self._open_skills()
        ):
            return None
        due = [s for s in self.learner.due(self.syllabus.by_skill, self.now) if not self._needs_rest(s)]
        return self._revisit(due) if due else None

    def _learn(self) -> Choice | None:
        skills = self._open_skills()
        if not skills:
            return None
        skill = self._longest_unseen(skills)
        standing = self.learner.standing(skill)
        if standing.level is Level.NEW:
            return self._in_skill(skill, Why.START)
        return self._in_skill(skill, Why.RELEARN if standing.ever_mastered else Why.LEARN)

    def _upkeep(self) -> Choice:
        skills = list(self.syllabus.by_skill)
        placed = [skill for skill in skills if self.learner.standing(skill).level is Level.PLACED]
        if waiting := self.learner.due(skills, self.now) or placed:
            return self._revisit(waiting)
        return self._in_skill(self._longest_unseen(skills), Why.KEEP_FRESH)

    def _revisit(self, skills: Sequence[str]) -> Choice:
        skill = min(skills, key=self._needs_rest)
        is_placed = self.learner.standing(skill).level is Level.PLACED
        return self._in_skill(skill, Why.CONFIRM if is_placed else Why.REVIEW)

    def _in_skill(self, skill: str, why: Why, labs: Sequence[Question] = ()) -> Choice:
        questions = [*self.syllabus.by_skill.get(skill, ()), *labs]
        if self._stuck(skill):
            easiest = min(question.difficulty for question in questions)
            return Choice(self._best(q for q in questions if q.difficulty == easiest), Why.EASIER)
        return Choice(self._best(questions), why)

    def _best(self, questions: Iterable[Question]) -> Question:
        asked = [recent.question for recent in self.learner.recent]

        def cost(question: Question) -> tuple[bool, float]:
            chance = self._chance(question)
            miss = abs(chance - TARGET_CHANCE) + max(0.0, LEAST_CHANCE - chance)
            repeat = REPEAT_COST / (1 + asked.index(question.id)) ** 0.5 if question.id in asked else 0.0
            total = miss + GUESSING_COST * question.guess + repeat
            return Recent(question.id, question.skill) == self.skipped, total + JITTER * self.rng.random()

        return min(questions, key=cost)

    def _open_skills(self) -> list[str]:
        """The few skills to take turns among: those begun, then new ones in teaching order.

        A skill on which the student is stuck stays open but gives up its place, so there is always
        something else to do if the prerequisites allow it.
        """
        standing = self.learner.standing
        skills = [s for s in self.syllabus.by_skill if not standing(s).known and self._within_reach(s)]
        skills.sort(key=lambda skill: standing(skill).level is Level.NEW)
        stuck = [skill for skill in skills if self._stuck(skill)]
        return [skill for skill in skills if skill not in stuck][:SKILLS_AT_ONCE] + stuck

    def _testing(self, diagnosis: str) -> list[Question]:
        mistake = self.learner.mistakes.get(diagnosis)
        return [q for q in self.syllabus.questions if mistake and mistake.is_tested_by(diagnosis, q)]

    def _is_timely(self, question: Question) -> bool:
        """Chasing a mistake must not jump a prerequisite, wear out a skill or ask too much too soon."""
        skill = question.skill
        too_hard = question.difficulty > TYPICAL_DIFFICULTY and self._chance(question) < LEAST_CHANCE
        return self._within_reach(skill) and not (too_hard or self._needs_rest(skill) or self._stuck(skill))

    def _chance(self, question: Question) -> float:
        return self.model.chance(self.learner.history, question, self.now)

    def _within_reach(self, skill: str) -> bool:
        """Its prerequisites are known, or the student is getting somewhere with it anyway."""
        ready = self.learner.knows_all(self.syllabus.prerequisites[skill])
        return ready or self.learner.standing(skill).run >= GETTING_SOMEWHERE

    def _stuck(self, skill: str) -> bool:
        return self.learner.standing(skill).misses_in_row >= STUCK_AFTER

    def _needs_rest(self, skill: str) -> bool:
        if self.skipped and self.skipped.skill == skill:
            return True
        return [recent.skill for recent in self.learner.recent[:MOST_IN_A_ROW]] == [skill] * MOST_IN_A_ROW

    def _longest_unseen(self, skills: Iterable[str]) -> str:
        return min(skills, key=lambda skill: (self._needs_rest(skill), self._last_seen(skill)))

    def _last_seen(self, skill: str) -> int:
        past = self.learner.history.skills.get(skill)
        return past.last_number if past else 0
