"""Who gains and who loses by a regrade, among the students whom one member of staff may see."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import sqlalchemy as sa
from sqlalchemy.orm import Session

from question_bank.grading import Rules
from tutor.corrections.regrading.keys import Keys, standing
from tutor.corrections.regrading.reach import Reach
from tutor.courses.access import visible_ids
from tutor.models import Cause, Forecast, Membership, Quiz, Regrade, ScoreChange, Sitting, Stage

_EXAMPLES = 3
_VARIANTS_TRIED = 30


@dataclass(frozen=True)
class Effect:
    membership_id: int
    name: str
    quiz_id: int
    quiz_title: str
    number: int  # of the sitting
    before: Fraction
    after: Fraction
    if_lowering: Fraction
    out_of: Fraction


def effects(session: Session, regrade: Regrade, staff: Membership) -> list[Effect]:
    """By name: sittings' scores as forecast until it is applied, and questions' as logged afterwards."""
    who = (Membership.id, Membership.sort_name, Quiz.id, Quiz.title, Sitting.number)
    query: Any  # the log's scores may be null, though never a regrade's
    if regrade.stage in (Stage.APPLIED, Stage.UNDONE):
        cause = Cause.REGRADE if regrade.stage is Stage.APPLIED else Cause.UNDO
        query = (
            sa.select(
                *who,
                ScoreChange.before,
                ScoreChange.after,
                ScoreChange.after.label("same"),
                ScoreChange.out_of,
            )
            .join_from(ScoreChange, Sitting)
            .where(ScoreChange.regrade_id == regrade.id, ScoreChange.cause == cause)
        )
    else:
        query = (
            sa.select(*who, Forecast.before, Forecast.after, Forecast.if_lowering, Sitting.points)
            .join_from(Forecast, Sitting)
            .where(Forecast.regrade_id == regrade.id)
        )
    query = query.join(Membership, Membership.id == Sitting.membership_id).join(
        Quiz, Quiz.id == Sitting.quiz_id
    )
    if not staff.is_instructor:
        query = query.where(Membership.id.in_(visible_ids(staff)))
    return [Effect(*row) for row in session.execute(query.order_by(Membership.sort_key, Sitting.id))]


def key_examples(session: Session, regrade: Regrade, rules: Rules) -> list[tuple[str, str, str]]:
    """From a few variants whose answer would change: the part's label, and its answer before and after."""
    earlier = standing(session, regrade.course_id)
    before, after, examples = Keys(session, earlier), Keys(session, [*earlier, regrade]), []
    for drawn in Reach.of(regrade).variants(session)[:_VARIANTS_TRIED] if regrade.question else []:
        quiz = session.get_one(Quiz, drawn.quiz_id)
        old, new = (keys.mended(quiz, drawn.id).variant.parts for keys in (before, after))
        pairs = [
            (old[name].label, old[name].shown_answer(rules), new[name].shown_answer(rules)) for name in old
        ]
        examples += [each for each in pairs if each[1] != each[2] and each not in examples]
        if len(examples) >= _EXAMPLES:
            break
    return examples
