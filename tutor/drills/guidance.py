"""What the tutor has to say around a problem."""

from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.orm import Session

from question_bank.bank import builtin
from question_bank.catalogue import Misconception
from tutor.attempts.variants import load_variant
from tutor.mastery import placement, study_sessions
from tutor.mastery.learner import Mistake
from tutor.mastery.policy import Why
from tutor.mastery.reasons import reason
from tutor.mastery.standing import Level, Standing
from tutor.mastery.tracking import load_learner
from tutor.models import Problem, StandingChange, StudySession, TutoredProblem

_MASTERED = sa.exists().where(
    StandingChange.problem_id == TutoredProblem.problem_id,
    StandingChange.level == Level.MASTERED,
    StandingChange.level_before != Level.MASTERED,
)
_TUTORED = (
    sa.select(TutoredProblem, StudySession, _MASTERED)
    .outerjoin(TutoredProblem.session)
    .where(TutoredProblem.problem_id == sa.bindparam("problem"))
)


@dataclass(frozen=True)
class Guidance:
    why: Why
    reason: str
    standing: Standing
    misconception: Misconception | None  # the one that the problem was set to test
    mistake: Mistake | None
    mastered: bool  # by this problem
    study: StudySession | None
    position: int
    length: int

    @property
    def is_placement(self) -> bool:
        return self.why is Why.PLACEMENT

    @property
    def ends_session(self) -> bool:
        return (
            not self.is_placement
            and self.study is not None
            and self.study.answered == self.position == self.length
        )


def guidance(session: Session, problem: Problem, now: datetime) -> Guidance:
    tutored, joined, mastered = session.execute(_TUTORED, {"problem": problem.id}).one()
    skill = load_variant(session, problem.variant_id).skill
    learner, why = load_learner(session, problem.user_id), Why(tutored.why)
    is_placement = why is Why.PLACEMENT
    study = joined or study_sessions.current(session, problem.user_id, now, placement=is_placement)
    diagnosis = tutored.about if why is Why.MISTAKE else None
    return Guidance(
        why=why,
        reason=reason(builtin(), why, skill, tutored.about),
        standing=learner.standing(skill),
        misconception=builtin().misconceptions.get(diagnosis or ""),
        mistake=learner.mistakes.get(diagnosis or ""),
        mastered=mastered,
        study=study,
        position=tutored.position or (study.answered if study else 0) + 1,
        length=placement.MOST_QUESTIONS if is_placement else study_sessions.LENGTH,
    )
