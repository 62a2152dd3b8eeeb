"""All that the tutor remembers of a student, and the one step that moves it on."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime

from tutor.mastery.evidence import Evidence
from tutor.mastery.model import History, Model
from tutor.mastery.standing import Standing, after_answer, placed
from tutor.mastery.syllabus import Question

RECENT_PROBLEMS = 12
ANSWERS_TO_CLEAR = 2  # for a mistake made more than once. One right answer clears a single lapse.


@dataclass(frozen=True, slots=True)
class Mistake:
    times: int
    last_at: datetime
    question: str  # where it was last made
    problem: int
    to_clear: int  # right answers still needed, on questions that test it

    @property
    def is_fading(self) -> bool:
        """They have got one right since they last made it."""
        return self.to_clear < min(self.times, ANSWERS_TO_CLEAR)

    def is_tested_by(self, diagnosis: str, question: Question) -> bool:
        return diagnosis in question.targets or question.id == self.question


@dataclass(frozen=True, slots=True)
class Recent:
    question: str
    skill: str


@dataclass(frozen=True, slots=True)
class Learner:
    history: History = field(default_factory=History)
    standings: Mapping[str, Standing] = field(default_factory=dict)
    mistakes: Mapping[str, Mistake] = field(default_factory=dict)
    recent: tuple[Recent, ...] = ()  # the latest first

    def standing(self, skill: str) -> Standing:
        return self.standings.get(skill, _UNTOUCHED)

    def knows_all(self, skills: Iterable[str]) -> bool:
        return all(self.standing(skill).known for skill in skills)

    def schedule(self, skills: Iterable[str]) -> list[str]:
        """Those of the skills that have a review to come, the earliest first."""
        times = {skill: due_at for skill in skills if (due_at := self.standing(skill).due_at)}
        return sorted(times, key=times.__getitem__)

    def due(self, skills: Iterable[str], now: datetime) -> list[str]:
        return [skill for skill in self.schedule(skills) if self.standing(skill).is_due(now)]


_UNTOUCHED = Standing()


def observe(model: Model, learner: Learner, evidence: Evidence) -> Learner:
    history = model.update(learner.history, evidence)
    mistakes = _mistakes_after(learner.mistakes, evidence)
    if evidence.retry:
        return replace(learner, history=history, mistakes=mistakes)

    skill = evidence.question.skill
    chance = model.chance(history, Question.typical(skill), evidence.at)
    latest = Recent(evidence.question.id, skill)
    standing = after_answer(learner.standing(skill), evidence, chance, repeated=latest in learner.recent[:1])
    standings = {**learner.standings, skill: standing}
    if evidence.clean:
        for vouched in evidence.vouches_for:
            standings[vouched] = placed(standings.get(vouched, _UNTOUCHED), evidence.at)
    recent = (latest, *learner.recent)[:RECENT_PROBLEMS]
    return Learner(history, standings, mistakes, recent)


def _mistakes_after(before: Mapping[str, Mistake], evidence: Evidence) -> Mapping[str, Mistake]:
    after = dict(before)
    if evidence.clean:
        for diagnosis, mistake in before.items():
            if mistake.to_clear and mistake.is_tested_by(diagnosis, evidence.question):
                after[diagnosis] = replace(mistake, to_clear=mistake.to_clear - 1)
    for diagnosis in evidence.diagnoses:
        times = 1 + (before[diagnosis].times if diagnosis in before else 0)
        after[diagnosis] = Mistake(
            times, evidence.at, evidence.question.id, evidence.problem, min(times, ANSWERS_TO_CLEAR)
        )
    return after
