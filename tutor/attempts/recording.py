"""All that changes a problem: answers, hints and the solution. Each is safe to repeat, even at once."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy.orm import Session

from question_bank.grading import Result
from question_bank.variant import Variant
from tutor import rows
from tutor.attempts.variants import load_variant
from tutor.attempts.work import PRACTICE, Policy, Work, draft_key, load_work, step_of
from tutor.db import lock
from tutor.models import Attempt, Grade, Problem, Status

FinalAnswers = Mapping[
    str, tuple[str, datetime, Result]
]  # by part: a response, when it was saved, its result

# 5.0 is 5 again, and 5.10 is 5.1.
_TRAILING_ZEROS = re.compile(r"(?:\.0+|(\.[0-9]*[1-9])0+)(?![0-9])")


@dataclass(frozen=True)
class Submission:
    work: Work  # as it now stands
    recorded: list[Attempt]
    unreadable: dict[str, str]  # a part's name, and the remedy
    replayed: bool  # this token has counted before


def submit(
    session: Session,
    problem: Problem,
    responses: Mapping[str, str],
    token: str,
    now: datetime,
    *,
    step: int = 0,
    policy: Policy = PRACTICE,
) -> Submission:
    """Marks and records one submission of a question, or of one of its steps. The caller commits.

    Each part becomes an attempt with a grade, unless it is blank, unreadable, tried before or settled.
    """
    sheet = step_of(load_variant(session, problem.variant_id), step)
    sent = {name: responses[name] for name in sheet.parts if responses.get(name)}
    # Marked before the lock, which on SQLite holds up every other writer.
    results = sheet.mark(sent, policy.rules)

    lock(session, problem)
    work = load_work(session, problem, policy)
    settled = {name: work.response(step, name) for name in sheet.parts if work.is_settled(step, name)}
    if any(part.follows for part in sheet.parts.values()) and sent | settled != sent:
        # Credit follows through from a settled part as it was settled, whatever was sent for it now.
        results = sheet.mark(sent | settled, policy.rules)

    replayed = any(attempt.token == token for attempt in work.attempts)
    submission = Submission(work, [], {}, replayed)
    boxes = {name: response for name, response in responses.items() if name in sheet.parts}
    for name in [] if replayed else [name for name in sent if name not in settled]:
        if results[name].verdict == "invalid":
            submission.unreadable[name] = results[name].message
        elif earlier := _same_attempt(work, step, name, sent[name], results[name]):
            boxes[name] = earlier.response
        else:
            submission.recorded.append(_attempt(work, step, name, sent[name], results[name], token, now))

    changes: dict[str, object] = {"draft": _draft(problem, step, boxes)}
    if submission.recorded:
        _store(session, submission.recorded)
        work.attempts.extend(submission.recorded)
        changes |= {"status": status_of(work), "worked_at": now}
    rows.update(session, {problem: changes})
    return submission


def record_final(
    session: Session, handed_in: Iterable[tuple[Work, FinalAnswers]], token: str, *, as_try: bool
) -> None:
    """Records what a sitting hands in.

    With `as_try`, each answer is one more try, within the limit. Otherwise it takes the place of any before.
    The caller holds a lock that covers the problems, and has read their work since taking it.
    """
    recorded, changes = [], {}
    for work, answers in handed_in:
        new = [
            _attempt(work, 0, name, response, result, token, at)
            for name, (response, at, result) in answers.items()
            if result.verdict != "invalid" and _counts_at_the_end(work, name, response, result, as_try)
        ]
        if new:
            recorded += new
            work.attempts.extend(new)
            # A problem that is finished takes no hint, which would show, if reopened, that it was right.
            status = status_of(work) if as_try else Status.TRIED
            changes[work.problem] = {"status": status, "worked_at": max(each.created_at for each in new)}
    _store(session, recorded)
    rows.update(session, changes)


def _counts_at_the_end(work: Work, name: str, response: str, result: Result, as_try: bool) -> bool:
    earlier = _same_attempt(work, 0, name, response, result)
    if as_try:
        return not earlier and not work.is_settled(0, name)
    return not (earlier and earlier.response == response and earlier is work.attempts_at(0, name)[-1])


def _store(session: Session, attempts: Sequence[Attempt]) -> None:
    """With their grades. The objects get their ids, but stay outside the session."""
    ids = rows.insert_for_ids(session, Attempt, [*map(vars, attempts)])
    for attempt, id in zip(attempts, ids, strict=True):
        attempt.id = attempt.grade.attempt_id = id
    rows.insert(session, Grade, [vars(attempt.grade) for attempt in attempts])


def take_hint(
    session: Session, problem: Problem, number: int, draft: Mapping[str, str], now: datetime
) -> None:
    """Shows hint `number`, counted from 1, if it is the next. What was typed stays in its box, unmarked."""
    hints = load_variant(session, problem.variant_id).hints
    lock(session, problem)
    problem.draft = _draft(problem, 0, draft)
    if number == problem.hints_used + 1 <= len(hints) and not problem.is_finished:
        problem.hints_used, problem.worked_at = number, now


def open_steps(session: Session, problem: Problem, draft: Mapping[str, str], now: datetime) -> None:
    """Gives the first step its empty boxes. The first hint comes with it, so that this counts as help."""
    first = load_variant(session, problem.variant_id).steps[0]
    take_hint(session, problem, 1, draft, now)
    boxes = {name: problem.draft.get(draft_key(1, name), "") for name in first.parts}
    problem.draft = _draft(problem, 1, boxes)


def open_solution(session: Session, problem: Problem, now: datetime) -> None:
    """Ends the problem: nothing answered with the solution in view could count."""
    lock(session, problem)
    if not problem.is_finished:
        problem.status, problem.solution_opened_at, problem.worked_at = Status.SHOWN, now, now


def _draft(problem: Problem, step: int, boxes: Mapping[str, str]) -> dict[str, str]:
    if problem.is_finished:
        return problem.draft
    return problem.draft | {draft_key(step, name): text for name, text in boxes.items()}


def _same_attempt(work: Work, step: int, name: str, response: str, result: Result) -> Attempt | None:
    """An earlier attempt that reads and fared the same. Following through can make it fare better now."""
    part, rules = step_of(work.variant, step).parts[name], work.policy.rules

    def as_read(text: str) -> str:
        return _TRAILING_ZEROS.sub(r"\1", part.read(text, rules).latex) or text

    attempts = work.attempts_at(step, name)
    for attempt in attempts[-1:] if part.kind == "written" else attempts:  # only the last wording is marked
        alike = any(
            (each.score, each.diagnosis) == (result.score, result.diagnosis) for each in attempt.grades
        )
        if alike and as_read(attempt.response) == as_read(response):
            return attempt
    return None


def _attempt(
    work: Work, step: int, name: str, response: str, result: Result, token: str, at: datetime
) -> Attempt:
    attempt = Attempt(step=step, part=name, response=response, token=token, created_at=at)
    attempt.problem_id, attempt.hints_used = work.problem.id, work.problem.hints_used
    attempt.grades = [grade_for(work.variant, step, name, result, at)]
    return attempt


def grade_for(variant: Variant, step: int, name: str, result: Result, now: datetime) -> Grade:
    return Grade(
        revision=variant.revision,
        verdict=result.verdict,
        score=result.score,
        matched=result.matched,
        diagnosis=result.diagnosis,
        message=result.message,
        feedback=step_of(variant, step).feedback(name, result),
        reason="submitted",
        created_at=now,
    )


def status_of(work: Work) -> Status:
    parts = work.variant.parts
    if not all(work.is_right(0, name) for name in parts):
        return Status.TRIED
    tries = sum(attempt.grade.score is not None for attempt in work.attempts)
    return Status.UNAIDED if tries == len(parts) and not work.problem.hints_used else Status.SOLVED
