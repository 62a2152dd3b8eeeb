"""What the statistics of a quiz rest on: each student's first finished sitting, read in three queries.

Later sittings are left out because a student has by then seen the questions, and for the same reason an
answer is a part's first try or, where nothing is checked along the way, the one that was handed in.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

import sqlalchemy as sa

from question_bank.variant import Variant
from tutor.models import Attempt, Grade, Membership, Problem, Quiz, Sitting, SittingQuestion, StoredVariant
from tutor.reports.answers import STANDS
from tutor.reports.cohort import Cohort

# As it was drawn, so that mending a key does not split those who shared a variant.
_DRAWN = sa.func.coalesce(SittingQuestion.drawn_variant_id, Problem.variant_id)


class Response(NamedTuple):
    attempt_id: int
    text: str
    verdict: str
    diagnosis: str | None
    matched: str | None


@dataclass(slots=True)
class Dealt:
    """One question of one student's paper."""

    person_id: int
    item_id: int
    variant_id: str  # as the database spells it, which spares making 20,000 UUIDs
    hand: int | None
    points: float
    score: float
    is_void: bool
    is_set: bool  # staff excused it, or gave a score of their own
    is_waiting: bool  # for a person to mark it
    rest: float = 0.0  # the student's share of their other questions
    responses: dict[str, Response] = field(default_factory=dict)  # by part

    @property
    def counts(self) -> bool:
        return bool(self.points) and not (self.is_void or self.is_set or self.is_waiting)


@dataclass(frozen=True)
class Evidence:
    papers: dict[int, list[Dealt]]  # by membership id
    variants: dict[str, Variant]


def gather(cohort: Cohort, quiz: Quiz, item_id: int | None = None) -> Evidence:
    """With `item_id`, answers and variants are read only for that item."""
    connection = cohort.session.connection()

    def select(*columns: Any) -> sa.Select[*tuple[Any, ...]]:
        return (
            sa.select(*columns)
            .select_from(Sitting)
            .join(Membership, Membership.id == Sitting.membership_id)
            .join(SittingQuestion, SittingQuestion.sitting_id == Sitting.id)
            .join(Problem, Problem.id == SittingQuestion.problem_id)
            .where(
                Sitting.quiz_id == quiz.id,
                Sitting.number == 1,
                Sitting.ended_at.is_not(None),
                cohort.condition,
            )
        )

    asked = SittingQuestion
    is_set = asked.is_excused | asked.override.is_not(None)
    waits = sa.func.json_array_length(asked.waiting) > 0
    papers: dict[int, list[Dealt]] = defaultdict(list)
    by_problem: dict[int, Dealt] = {}
    columns = (
        Sitting.membership_id,
        asked.item_id,
        sa.cast(_DRAWN, sa.String),
        asked.hand,
        asked.points,
        asked.score,
    )
    rows = connection.execute(select(asked.problem_id, *columns, asked.void, is_set, waits))
    for problem, person, item, variant, hand, points, score, void, by_staff, waiting in rows.all():
        dealt = Dealt(
            person, item, variant, hand, _float(points), _float(score), bool(void), by_staff, waiting
        )
        by_problem[problem] = dealt
        papers[person].append(dealt)
    for paper in papers.values():
        _set_rests(paper)

    wanted = sa.true() if item_id is None else asked.item_id == item_id
    answers = (
        select(Problem.id, Sitting.checks, Attempt.part, Attempt.id, Attempt.response)
        .add_columns(Grade.verdict, Grade.diagnosis, Grade.matched)
        .join(Attempt, Attempt.problem_id == Problem.id)
        .join(Grade, Grade.attempt_id == Attempt.id)
        .where(wanted, STANDS, Attempt.step == 0, Grade.score.is_not(None))
    )
    for problem, checks, part, *columns_of_response in connection.execute(answers).all():
        if problem in by_problem:  # or it was handed in a moment ago
            responses, response = by_problem[problem].responses, Response._make(columns_of_response)
            if part not in responses or (response.attempt_id < responses[part].attempt_id) == checks:
                responses[part] = response

    contents = sa.select(sa.cast(StoredVariant.id, sa.String), StoredVariant.content)
    stored = connection.execute(contents.where(StoredVariant.id.in_(select(_DRAWN).where(wanted))))
    return Evidence(papers, {id: Variant.from_json(content) for id, content in stored})


def _float(value: Fraction) -> float:
    return value.numerator / value.denominator


def _set_rests(paper: list[Dealt]) -> None:
    counted = [dealt for dealt in paper if dealt.counts]
    score, points = sum(dealt.score for dealt in counted), sum(dealt.points for dealt in counted)
    for dealt in counted:
        others = points - dealt.points
        # Rounded, so that equal marks tie whatever order they were added in.
        dealt.rest = round((score - dealt.score) / others, 12) if len(counted) > 1 else 0.0
