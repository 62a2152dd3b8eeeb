"""New grades for old attempts. Working them out changes nothing; `record` appends them."""

from collections.abc import Mapping
from datetime import datetime
from fractions import Fraction
from itertools import groupby, product

from question_bank.grading import Result
from question_bank.variant import Variant
from tutor.attempts.recording import grade_for, status_of
from tutor.attempts.work import Work
from tutor.models import Attempt, Grade

BY_HAND, REGRADED, UNDONE = "marked by hand", "regraded", "regrade undone"
NewGrades = dict[Attempt, Grade]


def replay(work: Work, variant: Variant) -> dict[Attempt, Result]:
    """Marks each try against `variant`, in order, beside the other parts' answers as they then stood."""
    results: dict[Attempt, Result] = {}
    given: dict[str, list[str]] = {name: [] for name in variant.parts}
    for _, submission in groupby(work.attempts, key=lambda attempt: attempt.token):
        sent = [attempt for attempt in submission if not attempt.step]
        for attempt in sent:
            given[attempt.part].insert(0, attempt.response)
        for attempt in sent:
            results[attempt] = _mark(work, variant, attempt, given)
    return results


def _mark(work: Work, variant: Variant, attempt: Attempt, given: Mapping[str, list[str]]) -> Result:
    sources = [name for name in variant.parts[attempt.part].follows if given[name]]
    # Going back to an earlier answer makes no new attempt, so credit that was given may follow from any.
    reach = None if attempt.grades[0].verdict == "correct" else 1
    results = []
    for earlier in product(*(given[name][:reach] for name in sources)):
        responses = dict(zip(sources, earlier, strict=True)) | {attempt.part: attempt.response}
        results.append(variant.mark(responses, work.policy.rules)[attempt.part])
        if results[-1].verdict == "correct":
            return results[-1]
    return results[0]


def regraded(
    variant: Variant,
    results: Mapping[Attempt, Result],
    now: datetime,
    *,
    may_lower: bool,
    regrade_id: int | None,
) -> NewGrades:
    """A person's mark stands, and so does any mark that the checker can no longer decide."""
    grades = {}
    for attempt, result in results.items():
        old = attempt.grade
        if old.reason == BY_HAND or result.score is None or _outcome(result) == _outcome(old):
            continue
        if may_lower or result.score >= (old.score or 0):
            grade = grades[attempt] = grade_for(variant, 0, attempt.part, result, now)
            grade.reason, grade.regrade_id = REGRADED, regrade_id
    return grades


def undone(work: Work, variant: Variant, regrade_id: int, now: datetime) -> NewGrades:
    """Brings back the grades that a regrade replaced. Answers given since may rise, under the old key."""
    grades, untouched = {}, {}
    for attempt, result in replay(work, variant).items():
        ids = [grade.regrade_id for grade in attempt.grades]
        if regrade_id not in ids:
            untouched[attempt] = result
        elif ids[-1] == regrade_id:
            grades[attempt] = _copy(attempt.grades[ids.index(regrade_id) - 1], now)
    return grades | regraded(variant, untouched, now, may_lower=False, regrade_id=None)


def by_hand(work: Work, share: Fraction, feedback: str, marker_id: int | None, now: datetime) -> Grade:
    return Grade(
        revision=work.variant.revision,
        verdict="correct" if share == 1 else "partial" if share else "incorrect",
        score=share,
        message="Marked by a member of staff.",
        feedback=feedback,
        marker_id=marker_id,
        reason=BY_HAND,
        created_at=now,
    )


def record(work: Work, grades: NewGrades, *, as_tries: bool) -> None:
    """The caller holds a lock that covers the problem. With tries, a part may now be settled, or reopen."""
    for attempt, grade in grades.items():
        attempt.grades.append(grade)
    if grades and as_tries:
        work.problem.status = status_of(work)


def as_if(work: Work, grades: NewGrades) -> Work:
    """The work as it would be with these grades, in copies that no session holds."""
    attempts = [
        Attempt(
            step=attempt.step,
            part=attempt.part,
            response=attempt.response,
            hints_used=attempt.hints_used,
            created_at=attempt.created_at,
            grades=[_copy(grades[attempt], attempt.created_at)],
        )
        if attempt in grades
        else attempt
        for attempt in work.attempts
    ]
    return Work(work.problem, work.variant, attempts, work.policy)


def _outcome(marked: Result | Grade) -> tuple[object, ...]:
    return marked.verdict, marked.score, marked.diagnosis, marked.matched


def _copy(grade: Grade, now: datetime) -> Grade:
    """It keeps its `regrade_id`, so that the regrade which gave it can be undone in its turn."""
    kept = ("revision", "verdict", "score", "matched", "diagnosis", "message", "feedback", "regrade_id")
    return Grade(**{name: getattr(grade, name) for name in kept}, reason=UNDONE, created_at=now)
