"""What a link in an LMS can open: "quiz-12-…", "set-3-…" (a practice set) or "drill-" and a skill."""

import re
from typing import Any

import sqlalchemy as sa
from sqlalchemy.orm import Session

from question_bank.bank import builtin
from tutor.drills.selection import MIXED, drill_name, is_drill
from tutor.models import Course, PracticeSet, Quiz
from tutor.quizzes.timetable import quizzes_of


def offered(session: Session, course: Course) -> dict[str, dict[str, str]]:
    """By heading, each target with its title."""
    sets = session.scalars(
        sa.select(PracticeSet).filter_by(course_id=course.id).order_by(PracticeSet.id.desc())
    )
    return {
        "Quizzes": {name_of(quiz): quiz.title for quiz in quizzes_of(session, course)},
        "Practice sets": {name_of(each): set_title(each) for each in sets},
        "Practice by skill": {
            f"drill-{drill}": drill_name(drill) for drill in (MIXED, *builtin().skills) if is_drill(drill)
        },
        "The whole course": {"course": course.name},
    }


def set_title(practice_set: PracticeSet) -> str:
    return (
        "Practice: "
        + "; ".join(map(builtin().diagnosis_name, dict.fromkeys(practice_set.questions.values())))[:200]
    )


def name_of(row: Quiz | PracticeSet) -> str:
    """With the time of its making: SQLite gives a deleted row's id to the next, and links outlive rows."""
    return f"{'quiz' if isinstance(row, Quiz) else 'set'}-{row.id}-{row.created_at.timestamp():.3f}"


def find[Row: (Quiz, PracticeSet)](session: Session, kind: type[Row], target: str) -> Row | None:
    match = re.fullmatch(r"[a-z]+-([0-9]{1,9})-.+", target)
    row = session.get(kind, int(match[1])) if match else None
    return row if row and name_of(row) == target else None


def quiz_of(session: Session, course: Course, target: str) -> Quiz | None:
    """A link copied with an LMS's course names last term's quiz. It opens the one with that title."""
    quiz = find(session, Quiz, target)
    if quiz is None or quiz.course_id == course.id:
        return quiz
    copies = session.scalars(sa.select(Quiz).filter_by(course_id=course.id, title=quiz.title)).all()
    return copies[0] if len(copies) == 1 else None


def column_for(quiz: Quiz) -> dict[str, Any]:
    return {"label": quiz.title, "scoreMaximum": float(quiz.points or 1), "resourceId": name_of(quiz)}
