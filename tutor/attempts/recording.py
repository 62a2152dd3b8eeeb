"""All that changes a problem: answers, hints and the solution. Each is safe to repeat, even at once."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy.orm import Session

from question_bank.grading import Result
from tutor.attempts.variants import load_variant
from tutor.attempts.work import PRACTICE, Policy, Work, draft_key, load_work, step_of
from tutor.db import lock
from tutor.models import Attempt, Grade, Problem, Status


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
            attempt = Attempt(step=step, part=name, response=sent[name], token=token, created_at=now)
            attempt.problem_id, attempt.hints_used = problem.id, problem.hints_used
            attempt.grades = [_grade(work, step, name, results[name], now)]
            submission.recorded.append(attempt)

    _keep_draft(problem, step, boxes)
    if submission.recorded:
        session.add_all(submission.recorded)
        work.attempts.extend(submission.recorded)
        problem.status, problem.worked_at = _status(work), now
    return submission


def take_hint(
    session: Session, problem: Problem, number: int, draft: Mapping[str, str], now: datetime
) -> None:
    """Shows hint `number`, counted from 1, if it is the next. What was typed stays in its box, unmarked."""
    hints = load_variant(session, problem.variant_id).hints
    lock(session, problem)
    _keep_draft(problem, 0, draft)
    if number == problem.hints_used + 1 <= len(hints) and not problem.is_finished:
        problem.hints_used, problem.worked_at = number, now


def open_solution(session: Session, problem: Problem, now: datetime) -> None:
    """Ends the problem: nothing answered with the solution in view could count."""
    lock(session, problem)
    if not problem.is_finished:
        problem.status, problem.solution_opened_at, problem.worked_at = Status.SHOWN, now, now


def _keep_draft(problem: Problem, step: int, boxes: Mapping[str, str]) -> None:
    if not problem.is_finished:
        problem.draft = problem.draft | {draft_key(step, name): text for name, text in boxes.items()}


def _same_attempt(work: Work, step: int, name: str, response: str, result: Result) -> Attempt | None:
    """An earlier attempt that reads and fared the same. Following through can make it fare better now."""
    part, rules = step_of(work.variant, step).parts[name], work.policy.rules

    def as_read(text: str) -> str:
        return part.read(text, rules).latex or text

    for attempt in work.attempts_at(step, name):
        checked = attempt.grades[0]
        alike = (checked.score, checked.diagnosis) == (result.score, result.diagnosis)
        if alike and as_read(attempt.response) == as_read(response):
            return attempt
    return None


def _grade(work: Work, step: int, name: str, result: Result, now: datetime) -> Grade:
    return Grade(
        revision=work.variant.revision,
        verdict=result.verdict,
        score=result.score,
        matched=result.matched,
        diagnosis=result.diagnosis,
        message=result.message,
        feedback=step_of(work.variant, step).feedback(name, result),
        reason="submitted",
        created_at=now,
    )


def _status(work: Work) -> Status:
    parts = work.variant.parts
    if not all(work.is_right(0, name) for name in parts):
        return Status.TRIED
    tries = sum(attempt.grade.score is not None for attempt in work.attempts)
    return Status.UNAIDED if tries == len(parts) and not work.problem.hints_used else Status.SOLVED
