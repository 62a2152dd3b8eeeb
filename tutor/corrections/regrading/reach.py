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


@dataclass(frozen=True)
class Reach:
    course_id: int
    quiz_id: int | None
    question: str | None

    @classmethod
    def of(cls, regrade: Regrade) -> "Reach":
        return cls(regrade.course_id, regrade.quiz_id, regrade.question)

    def overlaps(self, other: "Reach") -> bool:
        pairs = [(self.quiz_id, other.quiz_id), (self.question, other.question)]
        return all(None in pair or pair[0] == pair[1] for pair in pairs)

    @property
    def quizzes(self) -> sa.ColumnElement[bool]:
        return Quiz.course_id == self.course_id if self.quiz_id is None else Quiz.id == self.quiz_id

    @property
    def sittings(self) -> sa.ColumnElement[bool]:
        in_quizzes = sa.and_(Sitting.quiz_id.in_(sa.select(Quiz.id).where(self.quizzes)), ~Sitting.is_preview)
        if self.question is None:
            return in_quizzes
        return in_quizzes & sa.exists().where(
            SittingQuestion.sitting_id == Sitting.id,
            Problem.id == SittingQuestion.problem_id,
            StoredVariant.id == Problem.variant_id,
            StoredVariant.question == self.question,
        )

    def variants(self, session: Session) -> list["Drawn"]:
        """Each as it was drawn: those that have been dealt, and those that wait in the pools."""
        about = (
            QuizItem.quiz_id,
            StoredVariant.id,
            StoredVariant.question,
            StoredVariant.title,
            StoredVariant.revision,
        )
        drawn_id = sa.func.coalesce(SittingQuestion.drawn_variant_id, Problem.variant_id)
        dealt = (
            sa.select(*about)
            .select_from(QuizItem)
            .join(SittingQuestion)
            .join(Problem)
            .join(StoredVariant, StoredVariant.id == drawn_id)
            .where(SittingQuestion.hand.is_not(None))
        )
        pooled = sa.select(*about).select_from(QuizItem).join(PooledVariant).join(StoredVariant)
        wanted = sa.and_(
            QuizItem.quiz_id.in_(sa.select(Quiz.id).where(self.quizzes)),
            sa.true() if self.question is None else StoredVariant.question == self.question,
        )
        rows = session.execute(sa.union(dealt.where(wanted), pooled.where(wanted)))
        return sorted(Drawn(*row) for row in rows)


@dataclass(frozen=True, order=True)
class Drawn:
    quiz_id: int
    id: UUID
    question: str
    title: str
    revision: str
