"""Read evidence off attempts. The running value, a rebuild and a fit all come through here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from fractions import Fraction
from functools import cache
from itertools import groupby
from typing import NamedTuple

import sqlalchemy as sa
from pydantic import TypeAdapter
from sqlalchemy.orm import InstrumentedAttribute, Session

from tutor.attempts.work import Work
from tutor.mastery.evidence import Evidence
from tutor.mastery.syllabus import Question
from tutor.models import Attempt, Grade, Problem, TutoredProblem

QUESTION = TypeAdapter(Question)
Selector = InstrumentedAttribute[int] | InstrumentedAttribute[int | None]


@dataclass(frozen=True)
class Entry:
    tutored: TutoredProblem
    evidence: Evidence


class _Marked(NamedTuple):
    token: str
    step: int
    part: str
    hints: int
    at: datetime
    score: Fraction
    diagnosis: str | None


def entries_in(work: Work, tutored: TutoredProblem) -> list[Entry]:
    marked = [
        _Marked(each.token, each.step, each.part, each.hints_used, each.created_at, score, grade.diagnosis)
        for each in work.attempts
        if (score := (grade := each.grade).score) is not None
    ]
    return [Entry(tutored, each) for each in _evidence(tutored, marked, work.problem.solution_opened_at)]


def read_entries(session: Session, by: Selector, id: int) -> list[Entry]:
    """The evidence in one student's or study session's problems, in order of time."""
    tutored_problems, attempts = _queries(by)
    problems = session.execute(tutored_problems, {"id": id}).all()
    marked = defaultdict(list)
    # The latest grade stands.
    for row in {row.id: row for row in session.connection().execute(attempts, {"id": id})}.values():
        if row.score is not None:
            marked[row.problem_id].append(_Marked._make(row[2:]))
    entries = [
        Entry(tutored, evidence)
        for tutored, solution_opened_at in problems
        for evidence in _evidence(tutored, marked[tutored.problem_id], solution_opened_at)
    ]
    return sorted(entries, key=lambda entry: (entry.evidence.at, entry.tutored.problem_id))


@cache
def _queries(by: Selector) -> tuple[sa.Executable, sa.Executable]:
    which = by == sa.bindparam("id")
    problems = sa.select(TutoredProblem, Problem.solution_opened_at).join(Problem).where(which)
    attempt = (Attempt.token, Attempt.step, Attempt.part, Attempt.hints_used, Attempt.created_at)
    attempts = (
        sa.select(Attempt.id, Attempt.problem_id, *attempt, Grade.score, Grade.diagnosis)
        .select_from(TutoredProblem)
        .join(Problem)
        .join(Attempt)
        .join(Grade)
        .where(which)
        .order_by(Attempt.id, Grade.id)
    )
    return problems.execution_options(populate_existing=True), attempts


def _evidence(
    tutored: TutoredProblem, attempts: Iterable[_Marked], solution_opened_at: datetime | None
) -> Iterator[Evidence]:
    """More attempts only ever add to what this yields, which lets the running value take in just the rest.

    Parts may be sent one at a time. The first try is over once a part is not right, or all of them are.
    """
    question, vouches_for = QUESTION.validate_python(tutored.question), frozenset(tutored.vouches_for)
    scores: dict[str, Fraction] = {}
    steps: set[int] = set()
    diagnosed: set[str] = set()
    tried, at = False, None
    for _, group in groupby(attempts, key=lambda attempt: attempt.token):
        sent = list(group)
        at = max(at or sent[0].at, sent[0].at)  # two servers' clocks may differ
        steps |= {attempt.step for attempt in sent if attempt.step}
        scores |= {attempt.part: attempt.score for attempt in sent if not attempt.step}
        diagnoses = frozenset(attempt.diagnosis for attempt in sent if attempt.diagnosis) - diagnosed
        diagnosed |= diagnoses  # a mistake counts once in a problem
        score = float(sum(scores.values()) / tutored.parts)
        evidence = Evidence(
            question, at, score, sent[0].hints + len(steps), diagnoses=diagnoses, problem=tutored.problem_id
        )
        if not tried and (score == 1 or any(part < 1 for part in scores.values())):
            tried = True
            yield replace(evidence, vouches_for=vouches_for)
        elif diagnoses or score == 1:
            yield replace(evidence, retry=True)
        if score == 1:
            return
    if solution_opened_at and not tried:
        yield Evidence(question, max(at or solution_opened_at, solution_opened_at), 0.0, saw_solution=True)
