"""The mistakes that a class has been making, in practice and in its quizzes."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from tutor.models import Attempt, Grade, Membership, Problem
from tutor.reports.answers import Answer, attempts_of_students, load_answers
from tutor.reports.cohort import Cohort

EXAMPLES = 3


@dataclass(frozen=True)
class CommonMistake:
    diagnosis: str
    students: int
    times: int
    examples: list[Answer]  # the latest, each from another student


def commonest(cohort: Cohort, since: datetime, most: int) -> list[CommonMistake]:
    """Ranked by how many students made each, so that one student's bad evening does not top the list."""
    query = _diagnosed(cohort, since, Grade.diagnosis, sa.func.count(), sa.func.max(Attempt.id))
    by_diagnosis = defaultdict(list)
    for diagnosis, times, latest in cohort.session.execute(query.group_by(Grade.diagnosis, Membership.id)):
        by_diagnosis[diagnosis].append((latest, times))
    ranked = sorted(by_diagnosis.items(), key=lambda each: (-len(each[1]), each[0]))[:most]
    wanted = [latest for _, students in ranked for latest, _ in sorted(students, reverse=True)[:EXAMPLES]]
    examples = load_answers(cohort.session, cohort.course.id, wanted)
    return [
        CommonMistake(
            diagnosis,
            len(students),
            sum(times for _, times in students),
            [answer for answer in examples if answer.grade.diagnosis == diagnosis],
        )
        for diagnosis, students in ranked
    ]


def attempts_with(cohort: Cohort, since: datetime, diagnosis: str) -> list[int]:
    """By student's name, and then the latest first."""
    query = _diagnosed(cohort, since, Attempt.id).where(Grade.diagnosis == diagnosis)
    return list(cohort.session.scalars(query.order_by(Membership.sort_key, Membership.id, Attempt.id.desc())))


def _diagnosed(cohort: Cohort, since: datetime, *columns: Any) -> sa.Select[*tuple[Any, ...]]:
    recent = (Problem.worked_at >= since, Attempt.created_at >= since)  # the first has an index
    return attempts_of_students(*columns).where(cohort.condition, *recent, Grade.diagnosis.is_not(None))
