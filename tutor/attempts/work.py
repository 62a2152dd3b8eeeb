"""Where a problem stands, read from its attempts."""

from collections.abc import Iterable
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.orm import Session, joinedload

from question_bank.grading import Rules
from question_bank.variant import Step, Variant
from tutor.attempts.variants import load_variant
from tutor.models import Attempt, Problem, Status

_ATTEMPTS = (
    sa.select(Attempt)
    .options(joinedload(Attempt.grades, innerjoin=True))
    .where(Attempt.problem_id == sa.bindparam("problem"))
    .order_by(Attempt.id)
    .execution_options(populate_existing=True)
)


@dataclass(frozen=True)
class Policy:
    """What a problem is marked under. The defaults are those of practice."""

    rules: Rules = Rules()  # noqa: RUF009 (it is frozen)
    tries: int | None = None  # for each part


PRACTICE = Policy()


@dataclass(frozen=True)
class Work:
    """A problem with its variant and its attempts, oldest first. Step 0 is the question itself."""

    problem: Problem
    variant: Variant
    attempts: list[Attempt]
    policy: Policy

    def attempts_at(self, step: int, part: str) -> list[Attempt]:
        return [attempt for attempt in self.attempts if (attempt.step, attempt.part) == (step, part)]

    def tries(self, step: int, part: str) -> list[Attempt]:
        """An answer that could not be marked uses no try."""
        return [attempt for attempt in self.attempts_at(step, part) if attempt.grade.score is not None]

    def is_right(self, step: int, part: str) -> bool:
        return any(attempt.grade.verdict == "correct" for attempt in self.attempts_at(step, part))

    def tries_left(self, step: int, part: str) -> int | None:
        """Under a limit, a single choice never has so many tries that each option could be tried in turn."""
        limit, asked = self.policy.tries, step_of(self.variant, step).parts[part]
        if limit is not None and asked.kind == "choice":
            limit = min(limit, len(asked.options) - 1)
        elif asked.kind == "written":
            limit = 1  # it can be reworded until a person has marked it
        return None if limit is None else max(0, limit - len(self.tries(step, part)))

    def is_settled(self, step: int, part: str) -> bool:
        """Whether the part takes no more answers."""
        return self.problem.is_finished or self.tries_left(step, part) == 0 or self.is_right(step, part)

    def response(self, step: int, part: str) -> str:
        """What belongs in the part's box: the last attempt once it is settled, and the draft until then."""
        if not self.is_settled(step, part):
            return self.problem.draft.get(draft_key(step, part), "")
        attempts = self.attempts_at(step, part)
        # After a regrade, the try that is right need not be the last.
        right = [attempt for attempt in attempts if attempt.grade.verdict == "correct"]
        return (right[:1] or attempts)[-1].response if attempts else ""


def load_work(session: Session, problem: Problem, policy: Policy = PRACTICE) -> Work:
    attempts: Iterable[Attempt] = (
        [] if problem.status is Status.NEW else session.scalars(_ATTEMPTS, {"problem": problem.id}).unique()
    )
    return Work(problem, load_variant(session, problem.variant_id), list(attempts), policy)


def step_of(variant: Variant, step: int) -> Step:
    return variant.steps[step - 1] if step else variant


def draft_key(step: int, part: str) -> str:
    return f"{step}.{part}"
