"""All that waits for one member of staff, in a number of queries that does not grow with the class."""

from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.orm import Session, contains_eager, joinedload

from tutor.courses.access import visible_ids
from tutor.models import (
    MarkQuery,
    Membership,
    Problem,
    Quiz,
    QuizOverride,
    Regrade,
    Sitting,
    SittingQuestion,
    Stage,
    StoredVariant,
)


@dataclass(frozen=True)
class Pile:
    """The unmarked answers to one part of one question of a quiz. It names no student."""

    quiz_id: int
    quiz_title: str
    question: str
    title: str
    part: str
    problems: list[int]


class Queue:
    def __init__(
        self, session: Session, staff: Membership, section_id: int | None = None, quiz_id: int | None = None
    ) -> None:
        self._session, self._staff, self._quiz_id = session, staff, quiz_id
        self._theirs = sa.and_(
            Sitting.membership_id.in_(visible_ids(staff, section_id)),
            ~Sitting.is_preview,
            sa.true() if quiz_id is None else Sitting.quiz_id == quiz_id,
        )
        # A whole quiz that is excused or overridden needs no marking.
        is_set = sa.exists().where(
            QuizOverride.quiz_id == Sitting.quiz_id, QuizOverride.membership_id == Sitting.membership_id
        )
        has_marks = Sitting.checks | Sitting.ended_at.is_not(None)
        self._unmarked = sa.and_(self._theirs, Sitting.undecided > 0, has_marks, ~is_set)

    def queries(self, limit: int) -> list[MarkQuery]:
        """Oldest first."""
        sitting = contains_eager(MarkQuery.sitting).options(
            joinedload(Sitting.membership), joinedload(Sitting.quiz)
        )
        query = sa.select(MarkQuery).join(Sitting).where(self._theirs, MarkQuery.replied_at.is_(None))
        return list(self._session.scalars(query.options(sitting).order_by(MarkQuery.id).limit(limit)))

    def count_queries(self) -> int:
        query = sa.select(sa.func.count()).select_from(MarkQuery).join(Sitting)
        return self._session.scalars(query.where(self._theirs, MarkQuery.replied_at.is_(None))).one()

    def piles(self) -> list[Pile]:
        rows = self._session.execute(
            sa.select(
                Quiz.id,
                Quiz.title,
                StoredVariant.question,
                StoredVariant.title,
                Problem.id,
                SittingQuestion.waiting,
            )
            .select_from(Sitting)
            .join(Quiz)
            .join(SittingQuestion)
            .join(Problem)
            .join(StoredVariant, StoredVariant.id == Problem.variant_id)
            .where(self._unmarked)
            .order_by(Problem.id)
        )
        piles: dict[tuple[int, str, str], Pile] = {}
        for quiz_id, quiz_title, question, title, problem_id, waiting in rows:
            for part in waiting:
                new = Pile(quiz_id, quiz_title, question, title, part, [])
                piles.setdefault((quiz_id, question, part), new).problems.append(problem_id)
        return [piles[key] for key in sorted(piles)]

    def proposals(self) -> list[Regrade]:
        """Only an instructor can decide them."""
        if not self._staff.is_instructor:
            return []
        query = sa.select(Regrade).where(
            Regrade.course_id == self._staff.course_id, Regrade.stage == Stage.PROPOSED
        )
        proposed = self._session.scalars(query.options(joinedload(Regrade.author)).order_by(Regrade.id))
        return [each for each in proposed if self._quiz_id is None or each.quiz_id in (None, self._quiz_id)]

    def size(self) -> int:
        unmarked = self._session.scalar(sa.select(sa.func.sum(Sitting.undecided)).where(self._unmarked))
        return (unmarked or 0) + self.count_queries() + len(self.proposals())
