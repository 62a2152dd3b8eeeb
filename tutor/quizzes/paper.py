"""A sitting with all that is in it, read in three queries."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.orm import Session, joinedload

from tutor.attempts.variants import load_variant
from tutor.attempts.work import Policy, Work
from tutor.models import Attempt, SavedAnswer, Sitting, SittingQuestion

_FRESH = {"populate_existing": True}
_IN_SITTING = SittingQuestion.sitting_id == sa.bindparam("sitting")
_QUESTIONS = sa.select(SittingQuestion).where(_IN_SITTING).order_by(SittingQuestion.position)
_SAVED = (
    sa.select(
        SavedAnswer.problem_id,
        SavedAnswer.part,
        SavedAnswer.response,
        SavedAnswer.stamp,
        SavedAnswer.saved_at,
    )
    .join(SittingQuestion, SittingQuestion.problem_id == SavedAnswer.problem_id)
    .where(_IN_SITTING)
)
_ATTEMPTS = (
    sa.select(Attempt)
    .join(SittingQuestion, SittingQuestion.problem_id == Attempt.problem_id)
    .options(joinedload(Attempt.grades, innerjoin=True))
    .where(_IN_SITTING)
    .order_by(Attempt.id)
)


class Saved(NamedTuple):
    response: str
    stamp: int
    saved_at: datetime


@dataclass(frozen=True)
class Sheet:
    """One question of a paper."""

    sitting: Sitting
    question: SittingQuestion
    work: Work
    saved: Mapping[str, Saved]  # by part

    def response(self, part: str) -> str:
        """What belongs in the part's box."""
        if self.sitting.checks and self.work.is_settled(0, part):
            return self.work.response(0, part)
        return self.saved[part].response if part in self.saved else ""

    @property
    def responses(self) -> dict[str, str]:
        return {part: response for part in self.work.variant.parts if (response := self.response(part))}

    def is_locked(self, part: str) -> bool:
        return not self.sitting.is_open or (self.sitting.checks and self.work.is_settled(0, part))

    @property
    def is_finished(self) -> bool:
        return all(map(self.is_locked, self.work.variant.parts))

    def attempt_shown(self, part: str) -> Attempt | None:
        """The marked attempt, if any, whose response is in the box."""
        same = [each for each in self.work.attempts_at(0, part) if each.response == self.response(part)]
        return same[-1] if same else None


def load_paper(session: Session, sitting: Sitting, *, attempts: bool = True) -> list[Sheet]:
    """A page that shows no marks can do without the `attempts`."""
    which = {"sitting": sitting.id}
    saved: dict[int, dict[str, Saved]] = defaultdict(dict)
    tried: dict[int, list[Attempt]] = defaultdict(list)
    if sitting.changes:
        for problem_id, part, response, stamp, at in session.connection().execute(_SAVED, which).all():
            saved[problem_id][part] = Saved(response, stamp, at)
    if sitting.changes and attempts:
        for attempt in session.scalars(_ATTEMPTS, which, execution_options=_FRESH).unique():
            tried[attempt.problem_id].append(attempt)
    policy = Policy(sitting.quiz.course.rules, sitting.tries)

    def sheet(question: SittingQuestion) -> Sheet:
        problem = question.problem
        work = Work(problem, load_variant(session, problem.variant_id), tried[problem.id], policy)
        return Sheet(sitting, question, work, saved[problem.id])

    return [
        sheet(question) for question in session.scalars(_QUESTIONS, which, execution_options=_FRESH).all()
    ]
