"""A student's way in: what is due, a quiz's cover page, and its start."""

import secrets

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from tutor.courses.access import course_members, current_membership
from tutor.db import db
from tutor.models import Quiz, User, now
from tutor.quizzes.pages import page, visible_quiz
from tutor.quizzes.release import Release
from tutor.quizzes.results import Result
from tutor.quizzes.sitting import starting, timing
from tutor.quizzes.timetable import quizzes_of
from tutor.web.access import allow
from tutor.web.throttle import QUARTER_HOUR, Limit

_CODES = Limit("access codes", 10, QUARTER_HOUR)

blueprint = Blueprint("covers", __name__, url_prefix="/courses/<int:course_id>/quizzes/<int:quiz_id>/sit")


def _students(user: User | None) -> bool:
    return course_members(user) and not current_membership().is_staff


@blueprint.app_template_global()
def own_results(quizzes: list[Quiz] | None = None) -> list[Result]:
    """In the order in which they fall due for this student."""
    me = current_membership()
    found = timing.current_results(db.session, quizzes or quizzes_of(db.session, me.course), [me], now())
    return sorted(found.values(), key=lambda result: (result.window.due_at is None, result.window.due_at))


@blueprint.get("")
@allow(course_members)
def show(course_id: int, quiz_id: int) -> ResponseReturnValue:
    if current_membership().is_staff:  # one link to a quiz serves everyone
        return redirect(url_for("quizzes.show", course_id=course_id, quiz_id=quiz_id))
    return _cover(visible_quiz(quiz_id))


@blueprint.post("")
@allow(_students)
def start(course_id: int, quiz_id: int) -> ResponseReturnValue:
    quiz = visible_quiz(quiz_id)
    if quiz.access_code and (error := _code_fault(quiz, request.form.get("code", ""))):
        return _cover(quiz, error)
    number = request.form.get("number", 1, type=int)
    sitting = starting.start(db.session, quiz, current_membership(), number, now())
    db.session.commit()
    return redirect(url_for("sittings.show", course_id=course_id, sitting_id=sitting.id), 303)


def _cover(quiz: Quiz, error: str | None = None) -> ResponseReturnValue:
    (result,) = own_results([quiz])
    release = Release(db.session, [quiz], now())
    return page("cover", quiz=quiz, result=result, release=release, now=now(), error=error)


def _code_fault(quiz: Quiz, typed: str) -> str | None:
    allowed = _CODES.allows(db.session, f"{quiz.id} {quiz.access_code} {current_membership().id}")
    db.session.commit()
    if not allowed:
        return "Too many codes have been tried. Wait 15 minutes, or ask for the code to be changed."
    wanted, given = ("".join(code.split()).casefold().encode() for code in (quiz.access_code, typed))
    return None if secrets.compare_digest(wanted, given) else "That is not the access code."
