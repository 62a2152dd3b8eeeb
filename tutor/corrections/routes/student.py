"""The staff's report on one student in one quiz, and the overrides and replies that are made from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from flask import abort, flash, redirect, url_for
from flask.typing import ResponseReturnValue
from flask_wtf import FlaskForm

from tutor.attempts.files import send_variant_file
from tutor.attempts.work import load_work
from tutor.corrections import log, overrides, queries
from tutor.corrections.forms import OverrideForm, ReplyForm, read_points
from tutor.corrections.report import report_on
from tutor.corrections.routes.pages import blueprint, page, visible_question, visible_sitting
from tutor.courses.access import course_staff, current_membership, may_see, place_of, visible_person
from tutor.db import db
from tutor.models import (
    MarkQuery,
    Membership,
    Problem,
    Quiz,
    ScoreChange,
    Sitting,
    SittingQuestion,
    User,
    now,
)
from tutor.quizzes.pages import visible_quiz
from tutor.quizzes.paper import load_paper
from tutor.quizzes.results import results
from tutor.quizzes.scoring import earned
from tutor.quizzes.sitting.starting import sittings_of
from tutor.quizzes.sitting.timing import catch_up
from tutor.refusal import Refused
from tutor.web.access import allow


@dataclass(frozen=True)
class Returned:
    """A form that was not acted on, to be shown again as it was filled in."""

    place: str
    form: FlaskForm
    fault: str = ""
    meanwhile: tuple[ScoreChange, ...] = ()


@blueprint.get("/quizzes/<int:quiz_id>/students/<int:membership_id>/answers")
@allow(course_staff)
def student(course_id: int, quiz_id: int, membership_id: int) -> ResponseReturnValue:
    return _report(visible_quiz(quiz_id), _student(membership_id))


@blueprint.get("/problems/<int:problem_id>")
@allow(course_staff)
def problem(course_id: int, problem_id: int) -> ResponseReturnValue:
    if db.session.get(SittingQuestion, problem_id):
        sitting, question = visible_question(problem_id)
        return redirect(address_of(sitting, f"question-{sitting.id}-{question.position}"))
    practised, person = _practice(problem_id)
    report = report_on(db.session, course_id, load_work(db.session, practised), None)
    return page("practice", report=report, person=person)


@blueprint.get("/problems/<int:problem_id>/exhibits/<name>")
@allow(course_staff)
def exhibit_file(course_id: int, problem_id: int, name: str) -> ResponseReturnValue:
    if db.session.get(SittingQuestion, problem_id):
        return send_variant_file(visible_question(problem_id)[1].variant_as_drawn, name)
    return send_variant_file(_practice(problem_id)[0].variant_id, name)


@blueprint.post("/quizzes/<int:quiz_id>/students/<int:membership_id>/override")
@allow(course_staff)
def override_quiz(course_id: int, quiz_id: int, membership_id: int) -> ResponseReturnValue:
    quiz, person, form = visible_quiz(quiz_id), _student(membership_id), OverrideForm()

    def act() -> str:
        overrides.override_quiz(
            db.session, quiz, person, form.mark(quiz.points), form.reason.data, **_by(form)
        )
        return "The mark for the quiz is saved."

    return _try(quiz, person, "quiz", form, act)


@blueprint.post("/problems/<int:problem_id>/override")
@allow(course_staff)
def override_question(course_id: int, problem_id: int) -> ResponseReturnValue:
    (sitting, question), form = visible_question(problem_id), OverrideForm()

    def act() -> str:
        mark = form.mark(question.points)
        overrides.override_question(
            db.session, sitting, question.position, mark, form.reason.data, **_by(form)
        )
        return f"The mark for question {question.position} is saved."

    return _try(sitting.quiz, sitting.membership, f"problem-{problem_id}", form, act)


@blueprint.post("/queries/<int:query_id>/reply")
@allow(course_staff)
def reply(course_id: int, query_id: int) -> ResponseReturnValue:
    query, form = db.session.get(MarkQuery, query_id) or abort(404), ReplyForm()
    sitting = visible_sitting(query.sitting_id)

    def act() -> str:
        if typed := (form.points.data or "").strip():
            mark = read_points(typed, sitting.questions[query.position - 1].points)
            reason = "After your query."
            overrides.override_question(db.session, sitting, query.position, mark, reason, **_by(form))
        if not queries.reply(db.session, query, form.reply.data, current_membership(), now()):
            raise Refused("This query was answered while you were writing, so nothing of yours was sent.")
        return f"Your reply to {sitting.membership.name} is sent."

    return _try(
        sitting.quiz,
        sitting.membership,
        f"query-{query_id}",
        form,
        act,
        url_for("marking.queue", course_id=course_id),
    )


def address_of(sitting: Sitting, anchor: str | None = None) -> str:
    whose = {"quiz_id": sitting.quiz_id, "membership_id": sitting.membership_id}
    return url_for("corrections.student", course_id=sitting.quiz.course_id, _anchor=anchor, **whose)  # type: ignore[arg-type]


def _by(form: OverrideForm | ReplyForm) -> dict[str, Any]:
    return {"by": current_membership(), "now": now(), "seen": form.seen.data or 0}


def _try(
    quiz: Quiz,
    person: Membership,
    place: str,
    form: FlaskForm,
    act: Callable[[], str],
    then: str | None = None,
) -> ResponseReturnValue:
    try:
        if not form.validate():
            raise Refused(" ".join(error for errors in form.errors.values() for error in errors))
        flash(act(), "good")
    except Refused as refusal:
        returned = Returned(place, form, str(refusal))
    except overrides.ChangedMeanwhile as conflict:
        returned = Returned(place, form, meanwhile=tuple(conflict.changes))
    else:
        db.session.commit()
        here = url_for(".student", course_id=quiz.course_id, quiz_id=quiz.id, membership_id=person.id)
        return redirect(then or here, 303)
    db.session.rollback()
    return _report(quiz, person, returned)


def _report(quiz: Quiz, person: Membership, returned: Returned | None = None) -> ResponseReturnValue:
    # Read before the scores, so that a change in between is warned of rather than missed.
    changes = log.changes(db.session, person.id, ScoreChange.quiz_id == quiz.id)
    sittings = sittings_of(db.session, quiz, person)
    if sittings and catch_up(db.session, sittings[-1], now()):
        db.session.commit()
    papers = [
        (
            each,
            [
                report_on(db.session, quiz.course_id, sheet.work, sheet)
                for sheet in load_paper(db.session, each)
            ],
        )
        for each in sittings
    ]
    return page(
        "student",
        status=200 if returned is None else 409 if returned.meanwhile else 422,
        quiz=quiz,
        person=person,
        result=results(db.session, [quiz], [person], now())[quiz.id, person.id],
        papers=papers,
        changes=changes,
        seen=changes[-1].id if changes else 0,
        queries=queries.queries(db.session, Sitting.membership_id == person.id, Sitting.quiz_id == quiz.id),
        returned=returned,
        earned=earned,
    )


def _student(membership_id: int) -> Membership:
    person = visible_person(membership_id)
    return abort(404) if person.is_staff else person


def _practice(problem_id: int) -> tuple[Problem, Membership]:
    me, problem = current_membership(), db.session.get(Problem, problem_id) or abort(404)
    person = place_of(db.session, me.course_id, db.session.get_one(User, problem.user_id))
    if person is None or person.is_staff or person.dropped or not problem.drill or not may_see(me, person):
        abort(404)
    return problem, person
