"""The sittings and variants that a regrade would reach: of one quiz or all, and of one question or all."""

from dataclasses import dataclass
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor.models import (
    PooledVariant,
    Problem,
    Quiz,
    QuizItem,
    Regrade,
    Sitting,
    SittingQuestion,
    StoredVariant,
)

_Condition = sa.ColumnElement[bool]
_IS_DEALT = SittingQuestion.hand.is_not(None)  # a preview's question is not


@dataclass(frozen=True)
class Reach:
    course_id: int
    quiz_id: int | None
    question: str | None

    @classmethod
    def of(cls, regrade: Regrade) -> Reach:
        return cls(regrade.course_id, regrade.quiz_id, regrade.question)

    def overlaps(self, other: Reach) -> bool:
        pairs = [(self.quiz_id, other.quiz_id), (self.question, other.question)]
        return all(None in pair or pair[0] == pair[1] for pair in pairs)

    @property
    def quizzes(self) -> _Condition:
        return Quiz.course_id == self.course_id if self.quiz_id is None else Quiz.id == self.quiz_id

    @property
    def sittings(self) -> _Condition:
        in_quizzes = sa.and_(Sitting.quiz_id.in_(sa.select(Quiz.id).where(self.quizzes)), ~Sitting.is_preview)
        if self.question is None:
            return in_quizzes
        return in_quizzes & sa.exists().where(
            SittingQuestion.sitting_id == Sitting.id,
            Problem.id == SittingQuestion.problem_id,
            StoredVariant.id == Problem.variant_id,
            StoredVariant.question == self.question,
        )

    def variants(self, session: Session) -> list[Drawn]:
        """Each as it was drawn: those that have been dealt, and those that wait in the pools."""
        if self.question is None:
            return self._drawn(session, sa.true())
        could_ask = QuizItem.question.is_(None) | (QuizItem.question == self.question)
        return [each for each in self._drawn(session, could_ask) if each.question == self.question]

    def questions(self, session: Session) -> dict[str, str]:
        """The title of each that its quizzes have drawn."""
        # An item that names its question deals it to everyone, so one student's paper is enough.
        any_dealt = sa.select(SittingQuestion.problem_id).where(
            SittingQuestion.item_id == QuizItem.id, _IS_DEALT
        )
        one = SittingQuestion.problem_id == any_dealt.limit(1).correlate(QuizItem).scalar_subquery()
        named = self._drawn(session, QuizItem.question.is_not(None), one)
        return {
            each.question: each.title for each in named + self._drawn(session, QuizItem.question.is_(None))
        }

    def _drawn(self, session: Session, items: _Condition, *of_dealt: _Condition) -> list[Drawn]:
        items &= QuizItem.quiz_id.in_(sa.select(Quiz.id).where(self.quizzes))
        drawn_id = sa.func.coalesce(SittingQuestion.drawn_variant_id, Problem.variant_id).label("variant_id")
        dealt = (
            sa.select(QuizItem.quiz_id, drawn_id).select_from(QuizItem).join(SittingQuestion).join(Problem)
        )
        pooled = sa.select(QuizItem.quiz_id, PooledVariant.variant_id).join(PooledVariant)
        ids = sa.union(dealt.where(items, _IS_DEALT, *of_dealt), pooled.where(items)).subquery()
        about = (StoredVariant.id, StoredVariant.question, StoredVariant.title, StoredVariant.revision)
        query = sa.select(ids.c.quiz_id, *about).join(StoredVariant, StoredVariant.id == ids.c.variant_id)
        return sorted(Drawn(*row) for row in session.execute(query))


@dataclass(frozen=True, order=True)
class Drawn:
    quiz_id: int
    id: UUID
    question: str
    title: str
    revision: str
