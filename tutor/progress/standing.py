"""How a student stands in each skill, from their latest problems in it."""

from collections import defaultdict
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor.models import Problem, Status, StoredVariant

_LATEST = 5
_CREDIT = {Status.UNAIDED: 1.0, Status.SOLVED: 0.5}
_SECURE = 4.0


@dataclass(frozen=True)
class Standing:
    outcomes: tuple[Status, ...] = ()

    @property
    def fraction(self) -> float:
        """Of the way to secure."""
        return min(1.0, sum(_CREDIT.get(outcome, 0) for outcome in self.outcomes) / _SECURE)

    @property
    def is_secure(self) -> bool:
        return self.fraction == 1

    @property
    def label(self) -> str:
        if not self.outcomes:
            return "Not started"
        return "Secure" if self.is_secure else "Getting there" if self.fraction >= 0.5 else "Started"


def standings(session: Session, user_id: int | None, skill: str | None = None) -> dict[str, Standing]:
    """By skill: all of them, or only the one named. A skill that is not started has the empty standing."""
    age = sa.func.row_number().over(partition_by=StoredVariant.skill, order_by=Problem.id.desc())
    worked = (
        sa.select(StoredVariant.skill, Problem.status, age.label("age"))
        .join(Problem)
        .where(Problem.user_id == user_id, Problem.drill.is_not(None), Problem.status != Status.NEW)
        .where(StoredVariant.skill == skill if skill else sa.true())
        .subquery()
    )
    found: dict[str, Standing] = defaultdict(Standing)
    for row in session.execute(sa.select(worked).where(worked.c.age <= _LATEST)):
        found[row.skill] = Standing((*found[row.skill].outcomes, row.status))
    return found
