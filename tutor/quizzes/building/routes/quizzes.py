"""A course's quizzes, a new one, and one quiz's questions, preview and publishing."""

from datetime import timedelta
from typing import Any

import sqlalchemy as sa
from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from tutor.courses import local_time
from tutor.courses.access import (
    course_instructors,
    course_members,
    course_staff,
    current_course,
    current_membership,
    visible_ids,
)
from tutor.courses.bank import bank_of
from tutor.db import db
from tutor.jobs.table import pending
from tutor.models import Quiz, QuizItem, QuizKind, Sitting, now
from tutor.quizzes import pools
from tutor.quizzes.building import copying, editing, previews
from tutor.quizzes.building.forms import NewQuizForm, PointsForm, SkillsForm
from tutor.quizzes.dates import Window
from tutor.quizzes.pages import page, visible_quiz
from tutor.quizzes.results import Result, State
from tutor.quizzes.timetable import Timetable, quizzes_of
from tutor.refusal import Refused
from tutor.web.access import allow
from tutor.web.filters import counted
from tutor.web.pages import saved

PUBLISHED = "Published. Students will find it on the course's home page."

blueprint = Blueprint("quizzes", __name__, url_prefix="/courses/<int:course_id>/quizzes")


@blueprint.app_template_global()
def usual_window(quiz: Quiz) -> Window:
    return Timetable(quiz, {}).window_of(set())


@blueprint.app_template_global()
def course_quizzes() -> tuple[list[tuple[Quiz, int]], list[tuple[Quiz, int]]]:
    """The current ones and the closed, each with how many of this person's students have begun it."""
    seen = visible_ids(current_membership())
    begun = sa.select(Sitting.quiz_id, sa.func.count(Sitting.membership_id.distinct()))
    begun = begun.where(Sitting.membership_id.in_(seen), ~Sitting.is_preview).group_by(Sitting.quiz_id)
    counts = dict(db.session.execute(begun).all())
    current: list[tuple[Quiz, int]] = []
    closed: list[tuple[Quiz, int]] = []
    for quiz in quizzes_of(db.session, current_course(), drafts=True):
        (closed if quiz_phase(quiz) == "Closed" else current).append((quiz, counts.get(quiz.id, 0)))
    return current, closed


@blueprint.app_template_global()
def quiz_phase(quiz: Quiz) -> str:
    table, moment = Timetable(quiz, {}), now()
    windows = [table.window_of(ids) for ids in [set(), *({own.section_id} for own in quiz.section_dates)]]
    if quiz.published_at is None:
        return "Draft"
    if all(window.has_closed(moment) for window in windows):
        return "Closed"
    return "Open" if any(window.has_opened(moment) for window in windows) else "Scheduled"


@blueprint.app_template_global()
def can_sit_again(result: Result) -> bool:
    """Not if staff have set the mark, which no sitting would change."""
    return result.state is State.DONE and not result.is_overridden and result.can_still_work(now())


@blueprint.get("")
@allow(course_staff)
def index(course_id: int) -> ResponseReturnValue:
    return page("index")


@blueprint.route("/new", methods=["GET", "POST"])
@allow(course_instructors)
def new(course_id: int) -> ResponseReturnValue:
    course = current_course()
    in_a_week = now().astimezone(course.zone).date() + timedelta(days=7)
    form = NewQuizForm(due_at=local_time.parse(f"{in_a_week} 23:59", course.zone))
    if not (form.validate_on_submit() and form.are_in_order()):
        return page("new", form=form, bank=bank_of(course))
    times = {"opens_at": form.opens_at.data, "due_at": form.due_at.data}
    quiz = editing.create_quiz(db.session, course, QuizKind(form.kind.data), form.title.data, **times)
    if not form.skills.data:
        return saved("Now choose its questions.", "bank.index", course_id=course_id, quiz=quiz.id)
    editing.add_balanced(db.session, quiz, form.skills.data, form.count.data)
    return _saved(quiz, "Here is your draft. Students see nothing until you publish it.")


@blueprint.get("/<int:quiz_id>")
@allow(course_members)
def show(course_id: int, quiz_id: int) -> ResponseReturnValue:
    if not current_membership().is_staff:  # this is the address that an instructor copies for the class
        return redirect(url_for("covers.show", course_id=course_id, quiz_id=quiz_id))
    return _questions_page(visible_quiz(quiz_id), SkillsForm())


@blueprint.post("/<int:quiz_id>/items")
@allow(course_instructors)
def arrange(course_id: int, quiz_id: int) -> ResponseReturnValue:
    """Every button on the list saves the points, so that none that were typed are lost."""
    quiz = visible_quiz(quiz_id)
    items = {str(item.id): item for item in pools.lock_items(db.session, quiz)}
    for number, (id, item) in enumerate(items.items(), 1):
        if f"{id}-points" in request.form:
            form = PointsForm(request.form, prefix=id)
            if not form.validate():
                raise Refused(f"The points for item {number} must be a number from 0 to 1000.")
            item.points = form.points.data
    action, _, id = request.form.get("action", "").partition("-")
    if id not in items:
        return _saved(quiz, "The points are saved.")
    if action == "remove":
        editing.remove_item(db.session, quiz, items[id])
    else:
        editing.move_item(db.session, quiz, items[id], -1 if action == "up" else 1)
    db.session.commit()
    anchor = "items" if action == "remove" else f"{action}-{id}"
    return redirect(url_for(".show", course_id=course_id, quiz_id=quiz_id, _anchor=anchor), 303)


@blueprint.post("/<int:quiz_id>/skills")
@allow(course_instructors)
def add_from_skills(course_id: int, quiz_id: int) -> ResponseReturnValue:
    quiz, form = visible_quiz(quiz_id), SkillsForm()
    if not form.validate():
        return _questions_page(quiz, form)
    skills, count = form.skills.data, form.count.data
    if quiz.is_mastery or request.form.get("how") != "random":
        editing.add_balanced(db.session, quiz, skills, count)
    else:
        editing.add_items(db.session, quiz, [QuizItem(skills=skills, count=count)])
    return _saved(quiz, "Added." if quiz.is_mastery else f"Added {counted(count, 'question')}.")


@blueprint.post("/<int:quiz_id>/preview")
@allow(course_staff)
def preview(course_id: int, quiz_id: int) -> ResponseReturnValue:
    quiz, me = visible_quiz(quiz_id), current_membership()
    if "end" in request.form:
        previews.discard(db.session, sa.and_(Sitting.quiz_id == quiz.id, Sitting.membership_id == me.id))
        return _saved(quiz, "The preview is over, and nothing of it was kept.")
    sitting = previews.start_preview(db.session, quiz, me, now())
    db.session.commit()
    return redirect(url_for("sittings.show", course_id=course_id, sitting_id=sitting.id), 303)


@blueprint.post("/<int:quiz_id>/<any(publish, withdraw, duplicate, delete):change>")
@allow(course_instructors)
def change(course_id: int, quiz_id: int, change: str) -> ResponseReturnValue:
    quiz = visible_quiz(quiz_id)
    match change:
        case "publish":
            editing.publish(db.session, quiz, now())
            return _saved(quiz, PUBLISHED)
        case "withdraw":
            editing.withdraw(db.session, quiz)
            return _saved(quiz, "It is a draft again.")
        case "duplicate":
            return _saved(copying.duplicate(db.session, quiz), "This is the copy. It is a draft.")
    editing.delete_quiz(db.session, quiz)
    return saved(f"{quiz.title} is deleted.", ".index", course_id=course_id)


def _questions_page(quiz: Quiz, form: Any) -> ResponseReturnValue:
    job = pending(db.session, pools.fill_pools, quiz.id)
    return page(
        "questions",
        quiz=quiz,
        form=form,
        bank=bank_of(quiz.course),
        begun=editing.begun(db.session, quiz),
        pool=job and (*pools.readiness(db.session, quiz), job.error),
    )


def _saved(quiz: Quiz, message: str) -> ResponseReturnValue:
    return saved(message, "quizzes.show", course_id=quiz.course_id, quiz_id=quiz.id)
