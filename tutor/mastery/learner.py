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
    to_clear: int  # right answers still needed, on questions that test it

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

    def due(self, skills: Iterable[str], by: datetime) -> list[str]:
        """Those of the skills that are due for review, the longest overdue first."""
        times = {
            skill: self.standing(skill).due_at or by for skill in skills if self.standing(skill).is_due(by)
        }
        return sorted(times, key=times.__getitem__)


_UNTOUCHED = Standing()


def observe(model: Model, learner: Learner, evidence: Evidence) -> Learner:
    history = model.update(learner.history, evidence)
    mistakes = _mistakes_after(learner.mistakes, evidence)
    if evidence.retry:
        return replace(learner, history=history, mistakes=mistakes)

    skill = evidence.question.skill
    chance = model.chance(history, Question(id="", skill=skill), evidence.at)
    standings = {**learner.standings, skill: after_answer(learner.standing(skill), evidence, chance)}
    if evidence.clean:
        for vouched in evidence.vouches_for:
            standings[vouched] = placed(standings.get(vouched, _UNTOUCHED), evidence.at)
    recent = (Recent(evidence.question.id, skill), *learner.recent)[:RECENT_PROBLEMS]
    return Learner(history, standings, mistakes, recent)


def _mistakes_after(before: Mapping[str, Mistake], evidence: Evidence) -> Mapping[str, Mistake]:
    after = dict(before)
    if evidence.clean:
        for diagnosis, mistake in before.items():
            if mistake.to_clear and mistake.is_tested_by(diagnosis, evidence.question):
                after[diagnosis] = replace(mistake, to_clear=mistake.to_clear - 1)
    for diagnosis in evidence.diagnoses:
        times = 1 + (before[diagnosis].times if diagnosis in before else 0)
        after[diagnosis] = Mistake(times, evidence.at, evidence.question.id, min(times, ANSWERS_TO_CLEAR))
    return after
