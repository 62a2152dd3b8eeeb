"""What a study session came to."""

from collections import Counter
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor.attempts.work import Work, load_work
from tutor.mastery.from_attempts import read_entries
from tutor.models import Problem, StandingChange, StudySession, TutoredProblem


@dataclass(frozen=True)
class Move:
    first: StandingChange
    last: StandingChange


@dataclass(frozen=True)
class Summary:
    works: list[Work]
    unaided: int
    moves: dict[str, Move]  # by skill
    mistakes: Counter[str]


def summarise(session: Session, study: StudySession) -> Summary:
    ids = sa.select(TutoredProblem.problem_id).where(TutoredProblem.session_id == study.id)
    in_session = Problem.id.in_(session.scalars(ids).all())
    evidence = [entry.evidence for entry in read_entries(session, in_session)]
    moves: dict[str, Move] = {}
    changes = sa.select(StandingChange).join(Problem).where(in_session).order_by(StandingChange.id)
    for change in session.scalars(changes):
        moves[change.skill] = Move(moves[change.skill].first if change.skill in moves else change, change)
    problems = session.scalars(sa.select(Problem).where(in_session).order_by(Problem.id)).all()
    return Summary(
        works=[load_work(session, problem) for problem in problems],
        unaided=sum(piece.clean for piece in evidence),
        moves=moves,
        mistakes=Counter(diagnosis for piece in evidence for diagnosis in sorted(piece.diagnoses)),
    )
