"""What a study session came to."""

from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.orm import Session

from question_bank.bank import builtin
from tutor.attempts.work import Work, load_work
from tutor.mastery.from_attempts import read_entries
from tutor.mastery.standing import Level
from tutor.models import Problem, StandingChange, StudySession, TutoredProblem


@dataclass(frozen=True)
class Move:
    first: StandingChange
    last: StandingChange

    @property
    def is_mastery(self) -> bool:
        return self.last.level == Level.MASTERED and self.first.level_before != Level.MASTERED


@dataclass(frozen=True)
class Summary:
    works: list[Work]
    unaided: int
    moves: dict[str, Move]  # by skill, in teaching order
    diagnoses: set[str]
    skill_drill: str | None  # the skill that the student had picked, when the session ended


def summarise(session: Session, study: StudySession) -> Summary:
    ids = sa.select(TutoredProblem.problem_id).where(TutoredProblem.session_id == study.id)
    in_session = Problem.id.in_(session.scalars(ids).all())
    evidence = [entry.evidence for entry in read_entries(session, TutoredProblem.session_id, study.id)]
    moves: dict[str, Move] = {}
    changes = sa.select(StandingChange).join(Problem).where(in_session).order_by(StandingChange.id)
    for change in session.scalars(changes):
        moves[change.skill] = Move(moves[change.skill].first if change.skill in moves else change, change)
    problems = session.scalars(sa.select(Problem).where(in_session).order_by(Problem.id)).all()
    drill = problems[-1].drill if problems else None
    return Summary(
        works=[load_work(session, problem) for problem in problems],
        unaided=sum(piece.clean for piece in evidence),
        moves={skill: moves[skill] for skill in builtin().skills if skill in moves},
        diagnoses={diagnosis for piece in evidence for diagnosis in piece.diagnoses},
        skill_drill=drill if drill in moves else None,
    )
