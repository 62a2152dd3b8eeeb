"""Browsing the course's bank, with samples that are drawn afresh and never stored."""

import secrets
from dataclasses import fields
from typing import Any, get_args

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from question_bank import exhibits
from question_bank.language.errors import AuthorError
from question_bank.question import Task
from question_bank.variant import Variant
from tutor.attempts.files import send_exhibit
from tutor.courses.access import course_instructors, course_staff, current_course
from tutor.courses.bank import bank_of
from tutor.db import db
from tutor.models import Quiz, QuizItem
from tutor.quizzes.building import editing
from tutor.quizzes.building.browsing import Search, suits
from tutor.quizzes.drawing import draw_accepting
from tutor.quizzes.pages import page, visible_quiz
from tutor.refusal import Refused
from tutor.web.access import allow
from tutor.web.answers import Answer
from tutor.web.prompts import render_prompt
from tutor.web.prose import trusted
from tutor.web.row_ids import row_id
from tutor.web.security import local_path

blueprint = Blueprint("bank", __name__, url_prefix="/courses/<int:course_id>")


@blueprint.get("/bank")
@allow(course_staff)
def index(course_id: int) -> ResponseReturnValue:
    """With `quiz` in its query, each question can be added to that quiz."""
    bank = bank_of(current_course())
    search = Search(**{field.name: request.args.get(field.name, "")[:200] for field in fields(Search)})
    kinds = sorted({kind for question in bank.questions.values() for kind in question.kinds})
    found = search.find(bank)
    return page(
        "bank", bank=bank, search=search, found=found, tasks=get_args(Task), kinds=kinds, quiz=_for_quiz()
    )


@blueprint.post("/quizzes/<int:quiz_id>/questions")
@allow(course_instructors)
def add(course_id: int, quiz_id: int) -> ResponseReturnValue:
    quiz, bank = visible_quiz(quiz_id), bank_of(current_course())
    question, scenario = (
        bank.questions.get(request.form.get("question", "")),
        request.form.get("scenario") or None,
    )
    if quiz.is_mastery or question is None or (scenario and not suits(bank, question, scenario)):
        raise Refused("That question cannot be added to this quiz.")
    editing.add_items(db.session, quiz, [QuizItem(question=question.id, scenario=scenario)])
    db.session.commit()
    back = local_path(request.form.get("back")) or url_for(".index", course_id=course_id, quiz=quiz_id)
    return redirect(f"{back}#{question.id}", 303)


@blueprint.get("/bank/<question_id>")
@allow(course_staff)
def sample(course_id: int, question_id: str) -> ResponseReturnValue:
    quiz, rules, seed = _for_quiz(), current_course().rules, secrets.randbelow(2**31)
    how: dict[str, Any] = {"scenario": request.args.get("scenario") or None}
    how |= {"style": quiz.style, "accept": quiz.accept} if quiz else {"style": "r", "accept": ""}
    variant = _draw(question_id, seed, **how)
    where = {"course_id": course_id, "question_id": question_id, "seed": seed, **how}
    html = {
        name: trusted(exhibits.to_html(data, url_for(".sample_file", name=name, **where)))
        for name, data in variant.exhibits.items()
    }
    answers = {
        name: Answer(f"sample-{seed}-{name}", part, rules, locked=True, key=part.shown_answer(rules))
        for name, part in variant.parts.items()
    }
    return page(
        "sample",
        quiz=quiz,
        variant=variant,
        exhibits=html,
        prompt=render_prompt(variant.prompt, answers, html),
    )


@blueprint.get("/bank/<question_id>/<int:seed>/<name>")
@allow(course_staff)
def sample_file(course_id: int, question_id: str, seed: int, name: str) -> ResponseReturnValue:
    asked = request.args
    variant = _draw(
        question_id, seed, asked.get("style", "r"), asked.get("scenario"), asked.get("accept", "")
    )
    try:
        return send_exhibit(exhibits.to_file(variant.exhibits[name], asked))
    except LookupError:
        abort(404)


def _for_quiz() -> Quiz | None:
    quiz_id = request.args.get("quiz", type=row_id)
    return visible_quiz(quiz_id) if quiz_id else None


def _draw(question_id: str, seed: int, style: str, scenario: str | None, accept: str) -> Variant:
    bank = bank_of(current_course())
    question = bank.questions.get(question_id)
    is_known = style in exhibits.STYLES and accept in ("", "exact", "approximate", "either")
    if question is None or not is_known or (scenario and not suits(bank, question, scenario)):
        abort(404, "The bank has no such question.")
    try:
        return draw_accepting(bank, question_id, seed, style, scenario, accept)
    except AuthorError as error:
        abort(422, f"This question cannot be drawn: {error}")
