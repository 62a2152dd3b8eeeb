"""What an LMS may be told about a result. It is never more than the student may know."""

from datetime import datetime
from fractions import Fraction
from typing import Any

from tutor.quizzes.results import Result, State

Score = dict[str, Any]
BLANK: Score = {"activityProgress": "Initialized", "gradingProgress": "NotReady"}  # clears the cell


def score_of(result: Result, marks_are_out: bool) -> Score:
    if result.state is State.EXCUSED:
        return {"activityProgress": "Completed", "gradingProgress": "FullyGraded", "comment": "Excused"}
    if result.state is State.MISSED and (marks_are_out or result.is_released):
        return _graded(result, Fraction(0)) | {"comment": "Not handed in"}
    if result.share is None or not result.is_released:
        return BLANK
    if result.unmarked:
        return {"activityProgress": "Submitted", "gradingProgress": "PendingManual"} | _handed_in(result)
    return _graded(result, result.share)


def _graded(result: Result, share: Fraction) -> Score:
    points = result.quiz.points or 1
    return {
        "scoreGiven": round(float(share * points), 6),
        "scoreMaximum": float(points),
        "activityProgress": "InProgress" if result.state is State.IN_PROGRESS else "Completed",
        "gradingProgress": "FullyGraded",
    } | _handed_in(result)


def _handed_in(result: Result) -> Score:
    """Without this, Canvas calls work late if its release is."""
    if not (result.counted and (ended := result.counted.ended_at)):
        return {}
    on_time = ended if result.is_late else min(ended, result.window.due_at or ended)
    return {"submission": {"submittedAt": on_time.isoformat(timespec="milliseconds")}}


def for_canvas(score: Score, last_sent_at: datetime | None) -> Score:
    """Canvas counts every score as another attempt unless told not to, and refuses those past its limit."""
    handed_in = score.get("submission", {}).get("submittedAt")
    is_new = bool(handed_in) and (last_sent_at is None or last_sent_at < datetime.fromisoformat(handed_in))
    return {"https://canvas.instructure.com/lti/submission": {"new_submission": is_new}}
