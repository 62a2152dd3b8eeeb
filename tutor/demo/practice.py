"""Six weeks of simulated practice, through the syllabus in order."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cache

from sqlalchemy.orm import Session

from question_bank.bank import builtin
from question_bank.generation import draw
from question_bank.variant import Variant
from tutor.attempts import recording
from tutor.attempts.variants import store_variant
from tutor.demo.students import Student
from tutor.mastery import tracking
from tutor.mastery.from_bank import builtin_syllabus
from tutor.mastery.policy import STUCK_AFTER, Choice, Why
from tutor.models import Problem, StoredVariant

SKILLS = (
    *(
        "log-as-exponent",
        "natural-log",
        "log-rules",
        "ratio-or-change",
        "percent-change",
        "percentage-points",
    ),
    *("log-differences", "growth", "log-y-slope", "log-y-steps", "log-y-groups"),
)
_BETWEEN_SKILLS = timedelta(days=3.5)
_VARIANTS = 3  # of each question, which students share: drawing is the slow part


def simulate_practice(session: Session, students: Sequence[Student], now: datetime) -> None:
    @cache
    def drawn(question: str, seed: int) -> tuple[Variant, StoredVariant]:
        variant = draw(builtin(), question, seed)
        return variant, store_variant(session, variant)

    for student in students:
        rng, user_id = student.rng, student.place.user_id
        assert user_id is not None
        # The least keen have given up.
        for place, skill in enumerate(SKILLS if student.keenness > 0.7 else SKILLS[:4]):
            if skill != student.stuck_on and rng.random() > student.keenness:
                continue
            at = now - (len(SKILLS) - place - 0.5) * _BETWEEN_SKILLS - timedelta(hours=rng.uniform(0, 40))
            questions = list(builtin_syllabus().by_skill[skill])
            count = STUCK_AFTER + rng.randint(1, 2) if skill == student.stuck_on else rng.randint(2, 3)
            for question in rng.sample(questions, min(count, len(questions))):
                variant, stored = drawn(question.id, rng.randrange(_VARIANTS))
                at += timedelta(minutes=rng.uniform(2, 6))
                problem = Problem(
                    user_id=user_id, stored_variant=stored, drill=skill, created_at=at, worked_at=at
                )
                session.add(problem)
                tracking.track(session, problem, Choice(question, Why.CHOSEN), len(variant.parts))
                recording.submit(session, problem, student.answers(variant, help=1), "first", at)
        tracking.rebuild(session, user_id)
