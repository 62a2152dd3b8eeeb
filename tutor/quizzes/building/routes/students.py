"""How each student stands in one quiz, their extensions, and the release of marks and solutions."""

from collections.abc import Sequence
from typing import Any

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import selectinload

from tutor.courses.access import (
    course_instructors,
    course_staff,
    current_membership,
    visible_person,
    visible_students,
)
from tutor.courses.names import folded
from tutor.courses.people import Refused
from tutor.courses.routes.pages import saved
from tutor.db import db, lock
from tutor.models import Extension, Membership, Quiz, now
from tutor.quizzes.building.forms import ExtensionForm, ReopenForm
from tutor.quizzes.pages import page, visible_quiz
from tutor.quizzes.release import Release
from tutor.quizzes.results import Result
from tutor.quizzes.sitting import timing
from tutor.quizzes.sitting.starting import sittings_of
from tutor.quizzes.timetable import timetable_of
from tutor.web.access import allow

blueprint = Blueprint("quiz_students", __name__, url_prefix="/courses/<int:course_id>/quizzes/<int:quiz_id>")

_PAGE_SIZE = 100


@blueprint.get("/students")
@allow(course_staff)
def index(course_id: int, quiz_id: int) -> ResponseReturnValue:
    quiz, skip = visible_quiz(quiz_id), min(max(request.args.get("skip", 0, type=int), 0), 10**6)
    query = visible_students(current_membership()).options(selectinload(Membership.sections))
    for word in folded(request.args.get("q", "")[:200]).split():
        query = query.where(Membership.sort_key.contains(word, autoescape=True))
    people = db.session.scalars(query.offset(skip).limit(_PAGE_SIZE + 1)).all()
    return page(
        "students",
        quiz=quiz,
        rows=_standing(quiz, people[:_PAGE_SIZE]),
        extensions=timetable_of(db.session, quiz).extensions,
        last_close=Release(db.session, [quiz], now()).last_close(quiz),
        earlier=max(0, skip - _PAGE_SIZE) if skip else None,
        later=skip + _PAGE_SIZE if len(people) > _PAGE_SIZE else None,
    )


@blueprint.get("/students/<int:membership_id>")
@allow(course_staff)
def student(course_id: int, quiz_id: int, membership_id: int) -> ResponseReturnValue:
    return _student_page(visible_quiz(quiz_id), _student(membership_id))


@blueprint.post("/students/<int:membership_id>/extension")
@allow(course_instructors)
def extend(course_id: int, quiz_id: int, membership_id: int) -> ResponseReturnValue:
    quiz, person, form = visible_quiz(quiz_id), _student(membership_id), ExtensionForm()
    if not form.validate():
        return _student_page(quiz, person, extension=form)
    lock(db.session, quiz)
    terms = {name: form[name].data or 0 for name in ("days", "minutes", "sittings")}
    terms |= {"until": form.until.data, "opens_at": form.opens_at.data}
    if any(terms.values()):
        given = {
            "reason": form.reason.data or "",
            "given_by_id": current_membership().user_id,
            "given_at": now(),
        }
        db.session.merge(Extension(quiz_id=quiz.id, membership_id=person.id, **terms, **given))
    elif had := db.session.get(Extension, (quiz.id, person.id)):
        db.session.delete(had)
    resumed = timing.retime(db.session, quiz, now(), person)
    message = "The extension is saved." if any(terms.values()) else "They have no extension."
    return _saved(quiz, person, message + " Their sitting can go on." * resumed)


@blueprint.post("/students/<int:membership_id>/reopen")
@allow(course_instructors)
def reopen(course_id: int, quiz_id: int, membership_id: int) -> ResponseReturnValue:
    quiz, person, form = visible_quiz(quiz_id), _student(membership_id), ReopenForm()
    if not form.validate() or form.reopened_until.data is None:
        return _student_page(quiz, person, reopening=form)
    if not (sittings := sittings_of(db.session, quiz, person)):
        raise Refused("They have no sitting to reopen. Give them an extension instead.")
    timing.reopen(db.session, sittings[-1], form.reopened_until.data, now())
    return _saved(quiz, person, "Their sitting is open again, with their answers as they left them.")


@blueprint.post("/release/<any(marks, solutions):what>")
@allow(course_instructors)
def release(course_id: int, quiz_id: int, what: str) -> ResponseReturnValue:
    undo = "undo" in request.form
    setattr(visible_quiz(quiz_id), f"{what}_released_at", None if undo else now())
    message = f"The {what} follow the quiz's settings again." if undo else f"The {what} are released."
    return saved(message, ".index", course_id=course_id, quiz_id=quiz_id)


def _student(membership_id: int) -> Membership:
    person = visible_person(membership_id)
    return abort(404) if person.is_staff else person


def _standing(quiz: Quiz, people: Sequence[Membership]) -> list[tuple[Membership, Result]]:
    found = timing.current_results(db.session, [quiz], people, now())
    return [(person, found[quiz.id, person.id]) for person in people]


def _student_page(quiz: Quiz, person: Membership, **forms: Any) -> ResponseReturnValue:
    had = db.session.get(Extension, (quiz.id, person.id))
    blank = {"extension": ExtensionForm(formdata=None, obj=had), "reopening": ReopenForm(formdata=None)}
    ((_, result),) = _standing(quiz, [person])
    return page("student", quiz=quiz, person=person, result=result, **blank | forms)


def _saved(quiz: Quiz, person: Membership, message: str) -> ResponseReturnValue:
    return saved(message, ".student", course_id=quiz.course_id, quiz_id=quiz.id, membership_id=person.id)
