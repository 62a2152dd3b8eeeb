"""Which question a drill asks next."""

import random

import sqlalchemy as sa
from sqlalchemy.orm import Session

from question_bank.bank import Bank
from tutor.models import Problem, StoredVariant
from tutor.progress.standing import standings

MIXED = "mixed"
_SKILLS_IN_PLAY = 4
_REMEMBERED = 40


def choose_question(session: Session, bank: Bank, user_id: int, drill: str, rng: random.Random) -> str:
    """The skill's easiest question that has not come up lately, or else the one that came up longest ago."""
    recent = session.execute(
        sa.select(StoredVariant.question, StoredVariant.skill)
        .join(Problem)
        .where(Problem.user_id == user_id)
        .order_by(Problem.worked_at.desc())
        .limit(_REMEMBERED)
    ).all()
    skill = (
        _choose_skill(session, bank, user_id, recent[0].skill if recent else None, rng)
        if drill == MIXED
        else drill
    )
    asked = [row.question for row in recent]
    questions = [question.id for question in bank.questions_for(skill)]
    if drill == MIXED:  # a lab needs the student's own software, which may not be to hand
        questions = [id for id in questions if bank.questions[id].task != "lab"] or questions
    return max(questions, key=lambda id: asked.index(id) if id in asked else len(asked))


def _choose_skill(session: Session, bank: Bank, user_id: int, last: str | None, rng: random.Random) -> str:
    """One of the first few skills that are not yet secure, and not the same one twice running."""
    standing = standings(session, user_id)
    skills = [skill for skill in bank.skills if bank.questions_for(skill)]
    others = [skill for skill in skills if skill != last] or skills
    return rng.choice(
        [skill for skill in others if not standing[skill].is_secure][:_SKILLS_IN_PLAY] or others
    )
