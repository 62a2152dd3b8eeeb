"""How each student stands in one quiz, their extensions, and the release of marks and solutions."""

from collections.abc import Sequence
from datetime import datetime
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
from tutor.db import db, lock
from tutor.models import Extension, Membership, Quiz, Reveal, now
from tutor.quizzes.building.forms import ExtensionForm, ReopenForm
from tutor.quizzes.dates import is_past
from tutor.quizzes.pages import page, visible_quiz
from tutor.quizzes.release import Release
from tutor.quizzes.results import Result
from tutor.quizzes.sitting import timing
from tutor.quizzes.sitting.starting import sittings_of
from tutor.quizzes.timetable import timetable_of
from tutor.refusal import Refused
from tutor.web.access import allow
from tutor.web.pages import saved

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
    last_close = _last_close(quiz)
    return page(
        "students",
        quiz=quiz,
        rows=_standing(quiz, people[:_PAGE_SIZE]),
        extensions=timetable_of(db.session, quiz).extensions,
        last_close=last_close,
        has_closed=is_past(last_close, now()),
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
    if not any(terms.values()):
        return _saved(quiz, person, "They have no extension.")
    message = "The extension is saved." + " Their sitting can go on." * resumed
    ((_, result),) = _standing(quiz, [person])
    if result.window.has_closed(now()) and not result.open_sitting:
        message += " Even so, it has closed for them. Give them a later time."
    elif result.sittings and not result.can_still_work(now()):
        message += " Their sitting has ended all the same. For more work, reopen it or give them another."
    elif quiz.solutions_released_at:
        message += " You have released the solutions, and can take them back on the Students tab."
    return _saved(quiz, person, message)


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
    """Solutions that could reach someone who has yet to finish need a second press."""
    quiz, when = visible_quiz(quiz_id), request.form.get("when")
    if "undo" in request.form:
        setattr(quiz, f"{what}_released_at", None)
        message = f"The {what} follow the quiz's settings again."
    elif what == "solutions" and when == "close":
        quiz.solutions = Reveal.CLOSE
        quiz.marks = Reveal.CLOSE if quiz.marks is Reveal.BY_HAND else quiz.marks
        message = "The solutions will appear when it has closed for everyone."
    elif what == "solutions" and when != "now" and (unfinished := _unfinished(quiz)):
        return page("release", quiz=quiz, unfinished=unfinished, last_close=_last_close(quiz))
    else:
        setattr(quiz, f"{what}_released_at", now())
        message = f"The {what} are released."
        if what == "solutions" and quiz.minutes:
            message += " They stay hidden while any time limit is running."
    return saved(message, ".index", course_id=course_id, quiz_id=quiz_id)


def _unfinished(quiz: Quiz) -> list[tuple[Membership, Result]]:
    """Those who can still work on it, with the last to close first."""
    query = visible_students(current_membership()).options(selectinload(Membership.sections))
    moment, standing = now(), _standing(quiz, db.session.scalars(query).all())
    rows = [(person, result) for person, result in standing if result.can_still_work(moment)]
    return sorted(rows, key=lambda row: (not row[1].window.closes_at, row[1].window.closes_at), reverse=True)


def _last_close(quiz: Quiz) -> datetime | None:
    return Release(db.session, [quiz], now()).last_close(quiz)


def _student(membership_id: int) -> Membership:
    person = visible_person(membership_id)
    return abort(404) if person.is_staff else person


def _standing(quiz: Quiz, people: Sequence[Membership]) -> list[tuple[Membership, Result]]:
    found = timing.current_results(db.session, [quiz], people, now())
    return [(person, found[quiz.id, person.id]) for person in people]


def _student_page(quiz: Quiz, person: Membership, **forms: Any) -> ResponseReturnValue:
    had = db.session.get(Extension, (quiz.id, person.id))
    blank: dict[str, Any] = {
        "extension": ExtensionForm(formdata=None, obj=had),
        "reopening": ReopenForm(formdata=None),
    }
    ((_, result),) = _standing(quiz, [person])
    return page("student", quiz=quiz, person=person, result=result, **blank | forms)


def _saved(quiz: Quiz, person: Membership, message: str) -> ResponseReturnValue:
    return saved(message, ".student", course_id=quiz.course_id, quiz_id=quiz.id, membership_id=person.id)
