"""What these routes share. A row that belongs to another section's student is "not found"."""

from typing import Any

from flask import Blueprint, abort, render_template, request
from flask_wtf import FlaskForm

from tutor.courses.access import current_membership, may_see
from tutor.db import db
from tutor.models import Sitting, SittingQuestion

PREFIX = "/courses/<int:course_id>"
blueprint = Blueprint("corrections", __name__, url_prefix=PREFIX, template_folder="../templates")


def page(name: str, /, status: int = 200, **context: Any) -> tuple[str, int]:
    if status == 200 and any(each.errors for each in context.values() if isinstance(each, FlaskForm)):
        status = 422
    return render_template(f"corrections/{name}.html", **context), status


def asked_id(name: str) -> int | None:
    """From the query."""
    id = request.args.get(name, type=int)
    return id if id and 0 < id < 2**31 else None


def visible_sitting(sitting_id: int) -> Sitting:
    sitting = db.session.get(Sitting, sitting_id)
    if sitting is None or sitting.is_preview or not may_see(current_membership(), sitting.membership):
        abort(404)
    return sitting


def visible_question(problem_id: int) -> tuple[Sitting, SittingQuestion]:
    question = db.session.get(SittingQuestion, problem_id) or abort(404)
    return visible_sitting(question.sitting_id), question
