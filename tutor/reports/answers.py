"""The answers behind a figure: what was typed, beside its variant's key."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from markupsafe import Markup
from sqlalchemy.orm import Session, aliased

from question_bank import exhibits
from question_bank.parts import Part
from question_bank.variant import Variant
from tutor.attempts.work import step_of
from tutor.models import Attempt, Grade, Membership, Problem, Quiz, Sitting, SittingQuestion, StoredVariant
from tutor.web.prose import prose

_later = aliased(Grade)
# For a query that has joined grades: only the one that stands for each attempt.
STANDS = ~sa.exists().where(_later.attempt_id == Grade.attempt_id, _later.id > Grade.id)


@dataclass(frozen=True)
class Answer:
    person: Membership
    attempt: Attempt
    grade: Grade
    variant: Variant
    quiz: Quiz | None  # none: it was practice
    position: int | None

    @property
    def part(self) -> Part:
        return step_of(self.variant, self.attempt.step).parts[self.attempt.part]

    @property
    def asked(self) -> Markup:
        """The question, with its boxes named and its exhibits as text."""
        step = step_of(self.variant, self.attempt.step)
        box = Markup('<span class="badge{}">{}</span>')
        slots = {
            name: box.format(
                "" if name == self.attempt.part else " plain",
                "this answer" if name == self.attempt.part else "another answer",
            )
            for name in (*self.variant.parts, *step.parts)
        }
        shown = Markup('<pre class="as-text">{}</pre>')
        slots |= {name: shown.format(exhibits.to_text(data)) for name, data in self.variant.exhibits.items()}
        prompts = [self.variant.prompt, step.prompt] if self.attempt.step else [step.prompt]
        return Markup().join(
            prose(prompt, {name: str(html) for name, html in slots.items()}) for prompt in prompts
        )


def attempts_of_students(*columns: Any) -> sa.Select[*tuple[Any, ...]]:
    """Students' practice, and their work in their own course's quizzes. Narrow it by membership."""
    return (
        sa.select(*columns)
        .select_from(Membership)
        .join(Problem, Problem.user_id == Membership.user_id)
        .join(Attempt, Attempt.problem_id == Problem.id)
        .join(Grade, Grade.attempt_id == Attempt.id)
        .outerjoin(SittingQuestion, SittingQuestion.problem_id == Problem.id)
        .outerjoin(Sitting, Sitting.id == SittingQuestion.sitting_id)
        .where(
            STANDS,
            Problem.drill.is_not(None) | ((Sitting.membership_id == Membership.id) & ~Sitting.is_preview),
        )
    )


def load_answers(session: Session, course_id: int, attempt_ids: Sequence[int]) -> list[Answer]:
    """In the order given, and in one query. Pass only attempts that the reader may see."""
    rows = session.execute(
        sa.select(Membership, Attempt, Grade, StoredVariant.content, Quiz, SittingQuestion.position)
        .select_from(Attempt)
        .join(Grade, Grade.attempt_id == Attempt.id)
        .join(Problem, Problem.id == Attempt.problem_id)
        .join(StoredVariant, StoredVariant.id == Problem.variant_id)
        .join(Membership, (Membership.user_id == Problem.user_id) & (Membership.course_id == course_id))
        .outerjoin(SittingQuestion, SittingQuestion.problem_id == Problem.id)
        .outerjoin(Sitting, Sitting.id == SittingQuestion.sitting_id)
        .outerjoin(Quiz, Quiz.id == Sitting.quiz_id)
        .where(Attempt.id.in_(attempt_ids), STANDS)
    )
    found = {
        attempt.id: Answer(person, attempt, grade, Variant.from_json(content), quiz, position)
        for person, attempt, grade, content, quiz, position in rows
    }
    return [found[id] for id in attempt_ids if id in found]


def answers_of(
    session: Session, person: Membership, skill: str | None, limit: int, offset: int
) -> list[Answer]:
    """One student's, the latest first."""
    query = attempts_of_students(Attempt.id).where(Membership.id == person.id)
    if skill:
        query = query.join(StoredVariant, StoredVariant.id == Problem.variant_id).where(
            StoredVariant.skill == skill
        )
    latest = query.order_by(Attempt.created_at.desc(), Attempt.id.desc()).limit(limit).offset(offset)
    return load_answers(session, person.course_id, session.scalars(latest).all())
