"""What these routes share. A row that belongs to another section's student is "not found"."""

from functools import partial

from flask import Blueprint, abort, request

from tutor.courses.access import current_membership, may_see
from tutor.db import db
from tutor.models import Sitting, SittingQuestion
from tutor.web.pages import page_in
from tutor.web.row_ids import row_id

PREFIX = "/courses/<int:course_id>"
blueprint = Blueprint("corrections", __name__, url_prefix=PREFIX, template_folder="../templates")

page = partial(page_in, "corrections")


def asked_id(name: str) -> int | None:
    """From the query."""
    return request.args.get(name, type=row_id)


def visible_sitting(sitting_id: int) -> Sitting:
    sitting = db.session.get(Sitting, sitting_id)
    if sitting is None or sitting.is_preview or not may_see(current_membership(), sitting.membership):
        abort(404)
    return sitting


def visible_question(problem_id: int) -> tuple[Sitting, SittingQuestion]:
    question = db.session.get(SittingQuestion, problem_id) or abort(404)
    return visible_sitting(question.sitting_id), question
