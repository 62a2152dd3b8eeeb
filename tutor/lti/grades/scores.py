"""What an LMS may be told about a result. It is never more than the student may know."""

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
        return {"activityProgress": "Submitted", "gradingProgress": "PendingManual"}
    return _graded(result, result.share)


def _graded(result: Result, share: Fraction) -> Score:
    points = result.quiz.points or 1
    score: Score = {
        "scoreGiven": round(float(share * points), 6),
        "scoreMaximum": float(points),
        "activityProgress": "InProgress" if result.state is State.IN_PROGRESS else "Completed",
        "gradingProgress": "FullyGraded",
    }
    if result.counted and (ended := result.counted.ended_at):  # or Canvas calls it late if its release is
        on_time = ended if result.is_late else min(ended, result.window.due_at or ended)
        score["submission"] = {"submittedAt": on_time.isoformat(timespec="milliseconds")}
    return score
