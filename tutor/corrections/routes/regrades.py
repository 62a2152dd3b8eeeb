"""Describing a regrade, previewing it, and deciding it. TAs propose; instructors apply and undo."""

from dataclasses import replace

import sqlalchemy as sa
from flask import Blueprint, abort, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import joinedload

from tutor.corrections.regrading import stages
from tutor.corrections.regrading.changes import VoidQuestion, change_of
from tutor.corrections.regrading.effects import effects, key_examples
from tutor.corrections.regrading.form import RegradeForm, Unsuitable
from tutor.corrections.regrading.keys import Keys, standing
from tutor.corrections.regrading.passes import carry_on, progress
from tutor.corrections.regrading.reach import Reach
from tutor.corrections.regrading.subject import diagnoses_given, find_subject
from tutor.corrections.report import rule_of
from tutor.corrections.routes.pages import PREFIX, asked_id, page
from tutor.courses.access import course_instructors, course_staff, current_course, current_membership
from tutor.courses.bank import bank_of
from tutor.db import db
from tutor.jobs.table import pending
from tutor.models import Regrade, Stage, now
from tutor.quizzes.pages import visible_quiz
from tutor.quizzes.timetable import quizzes_of
from tutor.web.access import allow

blueprint = Blueprint("regrades", __name__, url_prefix=f"{PREFIX}/regrades")

_ROWS = 200


@blueprint.get("")
@allow(course_staff)
def index(course_id: int) -> ResponseReturnValue:
    query = sa.select(Regrade).where(Regrade.course_id == course_id).order_by(Regrade.id.desc())
    query = query.where((Regrade.stage != Stage.DRAFT) | (Regrade.author_id == current_membership().id))
    if quiz_id := asked_id("quiz"):
        query = query.where(Regrade.quiz_id.is_(None) | (Regrade.quiz_id == quiz_id))
    regrades = db.session.scalars(query.options(joinedload(Regrade.quiz), joinedload(Regrade.author))).all()
    return page("regrades", regrades=regrades, quiz_id=quiz_id)


@blueprint.route("/new", methods=["GET", "POST"])
@allow(course_staff)
def new(course_id: int) -> ResponseReturnValue:
    me, bank, form = current_membership(), bank_of(current_course()), RegradeForm()
    quiz = visible_quiz(quiz_id) if (quiz_id := asked_id("quiz")) else None
    reach = Reach(course_id, quiz.id if quiz else None, request.args.get("question") or None)
    subject = find_subject(db.session, reach, bank)
    if reach.question and subject is None:
        flash("No student has been set that question here, so there is nothing of it to regrade.", "warn")
        return redirect(url_for(".new", course_id=course_id, quiz=reach.quiz_id), 303)
    parts = subject.example.parts if subject else {}
    part = request.args.get("part", "") if request.args.get("part") in parts else next(iter(parts), "")
    form.offer(
        subject, part, diagnoses_given(db.session, reach, part, me) if subject else {}, bank, bool(quiz)
    )
    if form.validate_on_submit():
        try:
            change, summary = form.change()
            if isinstance(change, VoidQuestion):
                assert quiz and subject
                if Keys(db.session, standing(db.session, course_id)).void(quiz, subject.question):
                    raise Unsuitable(
                        "This question is void already. Undo that first, to void it another way."
                    )
            elif form.everywhere.data:
                reach = replace(reach, quiz_id=None)
        except Unsuitable as fault:
            form.way.errors = [str(fault)]
        else:
            regrade = stages.draft(db.session, reach, change, summary, form.reason.data, me, now())
            return _saved(regrade)
    return page(
        "new_regrade",
        form=form,
        quiz=quiz,
        quizzes=[each for each in quizzes_of(db.session, me.course) if not each.is_mastery],
        questions=sorted(reach.questions(db.session).items(), key=lambda each: each[1]),
        subject=subject,
        part=part,
        rule=list(rule_of(parts[part])) if subject else [],
    )


@blueprint.get("/<int:regrade_id>")
@allow(course_staff)
def show(course_id: int, regrade_id: int) -> ResponseReturnValue:
    regrade, me = _regrade(regrade_id), current_membership()
    is_undecided = regrade.stage in (Stage.DRAFT, Stage.PROPOSED)
    has_effects = not regrade.is_busy and regrade.stage is not Stage.DECLINED
    found = effects(db.session, regrade, me) if has_effects else []
    skip = asked_id("skip") or 0
    return page(
        "regrade",
        regrade=regrade,
        is_undecided=is_undecided,
        is_void=isinstance(change_of(regrade), VoidQuestion),
        progress=progress(db.session, regrade) if regrade.is_busy else None,
        job=pending(db.session, carry_on, regrade.id) if regrade.is_busy else None,
        gainers=len({each.membership_id for each in found if each.after > each.before}),
        losers=len({each.membership_id for each in found if each.if_lowering < each.before}),
        effects=found[skip : skip + _ROWS],
        earlier=max(0, skip - _ROWS) if skip else None,
        later=skip + _ROWS if len(found) > skip + _ROWS else None,
        examples=key_examples(db.session, regrade, me.course.rules) if is_undecided and has_effects else [],
        built_on=stages.applied_since(db.session, regrade) if regrade.stage is Stage.APPLIED else None,
    )


@blueprint.post("/<int:regrade_id>/<any(propose, decline, refresh):step>")
@allow(course_staff)
def advance(course_id: int, regrade_id: int, step: str) -> ResponseReturnValue:
    regrade, me = _regrade(regrade_id), current_membership()
    if not me.is_instructor and regrade.author_id != me.id:
        abort(403)
    if step == "propose":
        stages.propose(db.session, regrade)
        flash("It is in the instructors' queue. No mark changes until one of them applies it.", "good")
    elif step == "decline":
        stages.decline(db.session, regrade, me, now())
    else:
        stages.preview_again(db.session, regrade, now())
    return _saved(regrade)


@blueprint.post("/<int:regrade_id>/apply")
@allow(course_instructors)
def apply(course_id: int, regrade_id: int) -> ResponseReturnValue:
    regrade = _regrade(regrade_id)
    if not stages.apply(db.session, regrade, current_membership(), now(), may_lower="lower" in request.form):
        flash(
            "Another regrade changed this work after the preview. Nothing was applied; look at it afresh.",
            "warn",
        )
    return _saved(regrade)


@blueprint.post("/<int:regrade_id>/undo")
@allow(course_instructors)
def undo(course_id: int, regrade_id: int) -> ResponseReturnValue:
    stages.undo(db.session, regrade := _regrade(regrade_id), current_membership(), now())
    return _saved(regrade)


@blueprint.app_template_filter()
def question_title(id: str) -> str:
    """A question that has left the bank still has its variants."""
    if question := bank_of(current_course()).questions.get(id):
        return question.title
    return id.replace("-", " ").capitalize()


def _regrade(regrade_id: int) -> Regrade:
    regrade = db.session.get(Regrade, regrade_id)
    return regrade if regrade and regrade.course_id == current_course().id else abort(404)


def _saved(regrade: Regrade) -> ResponseReturnValue:
    db.session.commit()
    return redirect(url_for(".show", course_id=regrade.course_id, regrade_id=regrade.id), 303)
