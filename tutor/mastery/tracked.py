"""What is stored of a student, and of one problem that counts towards their mastery."""

from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa
from pydantic import TypeAdapter
from sqlalchemy.orm import Session, aliased

from tutor.mastery.learner import Learner
from tutor.mastery.policy import Why
from tutor.mastery.standing import Level
from tutor.models import Problem, StandingChange, StoredLearner, StudySession, TutoredProblem

LEARNER = TypeAdapter(Learner)

_OF_USER = StoredLearner.user_id == sa.bindparam("user")
_STATE = sa.select(StoredLearner.state).where(_OF_USER)
_MASTERED = sa.exists().where(
    StandingChange.problem_id == TutoredProblem.problem_id,
    StandingChange.level == Level.MASTERED,
    StandingChange.level_before != Level.MASTERED,
)
_any = aliased(StudySession)
_LATEST_STUDY = (
    sa.select(_any.id)
    .where(_any.user_id == sa.bindparam("user"), _any.is_placement == (TutoredProblem.why == Why.PLACEMENT))
    .order_by(_any.last_at.desc())
    .limit(1)
    .correlate(TutoredProblem)
    .scalar_subquery()
)
_TRACKED = (
    sa.select(TutoredProblem, StudySession, _MASTERED, StoredLearner.last_at, StoredLearner.state)
    .select_from(TutoredProblem)
    .outerjoin(StudySession, StudySession.id == sa.func.coalesce(TutoredProblem.session_id, _LATEST_STUDY))
    .outerjoin(StoredLearner, _OF_USER)
    .where(TutoredProblem.problem_id == sa.bindparam("problem"))
    .execution_options(populate_existing=True)
)


@dataclass(frozen=True)
class Tracked:
    tutored: TutoredProblem
    study: StudySession | None  # the one that the problem has joined, or until then the student's latest
    mastered: bool  # whether this problem is what mastered its skill
    last_at: datetime | None  # of the latest evidence in the learner
    learner: Learner


def load_learner(session: Session, user_id: int | None) -> Learner:
    return LEARNER.validate_python(session.connection().scalar(_STATE, {"user": user_id}) or {})


def load_tracked(session: Session, problem: Problem) -> Tracked:
    asked = {"problem": problem.id, "user": problem.user_id}
    tutored, study, mastered, last_at, state = session.execute(_TRACKED, asked).one()
    return Tracked(tutored, study, mastered, last_at, LEARNER.validate_python(state or {}))
