"""A quiz's settings and its dates."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from tutor.courses.access import course_instructors
from tutor.db import db, lock
from tutor.models import Outage, Quiz, SectionDates, now
from tutor.quizzes.building import editing
from tutor.quizzes.building.forms import DatesForm, GoalDatesForm, OutageForm, SettingsForm, Times, TitleForm
from tutor.quizzes.building.routes.quizzes import PUBLISHED
from tutor.quizzes.dates import Window
from tutor.quizzes.pages import page, visible_quiz
from tutor.quizzes.sitting.timing import retime
from tutor.web.access import allow
from tutor.web.filters import counted
from tutor.web.pages import saved

blueprint = Blueprint("quiz_settings", __name__, url_prefix="/courses/<int:course_id>/quizzes/<int:quiz_id>")


@blueprint.route("/settings", methods=["GET", "POST"])
@allow(course_instructors)
def settings(course_id: int, quiz_id: int) -> ResponseReturnValue:
    quiz = visible_quiz(quiz_id)
    form = (TitleForm if quiz.is_mastery else SettingsForm)(obj=quiz, hints=quiz.hint_cost is not None)
    if not form.validate_on_submit():
        return page("settings", quiz=quiz, form=form, begun=editing.begun(db.session, quiz))
    lock(db.session, quiz)
    drawn_for = (quiz.style, quiz.accept)
    values = {name: value for name, value in form.data.items() if name != "csrf_token"}
    if not values.pop("hints", False):
        values["hint_cost"] = None
    for name, value in values.items():
        setattr(quiz, name, value)
    (editing.refill if drawn_for == (quiz.style, quiz.accept) else editing.redraw)(db.session, quiz)
    return _saved(quiz, "The settings are saved.", "quizzes.show")


@blueprint.route("/dates", methods=["GET", "POST"])
@allow(course_instructors)
def dates(course_id: int, quiz_id: int) -> ResponseReturnValue:
    quiz = visible_quiz(quiz_id)
    form = (GoalDatesForm if quiz.is_mastery else DatesForm)(obj=quiz)
    had = {own.section_id: own for own in quiz.section_dates}
    sections = {
        section: Times(request.form or None, had.get(section.id), prefix=f"section-{section.id}")
        for section in quiz.course.sections
    }
    is_valid = form.validate_on_submit() and form.are_in_order()
    usual = Window(form.opens_at.data, form.due_at.data, form.closes_at.data)
    if not (is_valid and all([own.validate() and own.are_in_order(usual) for own in sections.values()])):  # noqa: C419 (each must show its errors)
        return page("dates", quiz=quiz, form=form, sections=sections, error=request.method == "POST")
    lock(db.session, quiz)
    form.populate_obj(quiz)
    quiz.section_dates = [
        SectionDates(section_id=section.id, **own.data)
        for section, own in sections.items()
        if any(own.data.values())
    ]
    return _retimed(quiz, "The dates are saved.", "quizzes.show")


@blueprint.route("/outage", methods=["GET", "POST"])
@allow(course_instructors)
def outage(course_id: int, quiz_id: int) -> ResponseReturnValue:
    quiz, form, moment = visible_quiz(quiz_id), OutageForm(), now()
    if not form.validate_on_submit():
        return page("outage", quiz=quiz, form=form)
    lock(db.session, quiz)
    # The page says how many it showed, so that sending it twice adds the time once.
    if request.form.get("shown", type=int) != len(quiz.outages):
        db.session.rollback()
        return page(
            "outage", quiz=quiz, form=form, error="Time has just been added. Send this again to add more."
        )
    began_at = form.began_at.data or moment
    db.session.add(Outage(quiz_id=quiz.id, began_at=began_at, noted_at=moment, minutes=form.added.data))
    return _retimed(quiz, f"Added {counted(form.added.data, 'minute')} for everyone.", ".outage")


def _retimed(quiz: Quiz, message: str, endpoint: str) -> ResponseReturnValue:
    if resumed := retime(db.session, quiz, now()):
        message += f" {counted(resumed, 'sitting')} that had run out of time can go on."
    return _saved(quiz, message, endpoint)


def _saved(quiz: Quiz, message: str, endpoint: str) -> ResponseReturnValue:
    if "publish" in request.form:
        db.session.commit()  # what was typed is kept, even if the quiz cannot be published yet
        editing.publish(db.session, quiz, now())
        message += f" {PUBLISHED}"
    return saved(message, endpoint, course_id=quiz.course_id, quiz_id=quiz.id)
