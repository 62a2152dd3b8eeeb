"""What any page with a problem on it calls: the preview of an answer, and an exhibit's files."""

from typing import Any
from uuid import UUID

import sqlalchemy as sa
from flask import Blueprint, abort, g, get_template_attribute, request
from flask.typing import ResponseReturnValue

from tutor.attempts.display import field_name
from tutor.attempts.files import send_variant_file
from tutor.attempts.variants import load_variant
from tutor.attempts.work import PRACTICE, step_of
from tutor.db import db
from tutor.models import Problem, SittingQuestion, User
from tutor.web.access import allow, guests_and_members
from tutor.web.answers import Answer, read_response
from tutor.web.sessions import OWNER, current_user, find_visitor

blueprint = Blueprint("attempts", __name__)

_OWN = (Problem.id == sa.bindparam("problem_id")) & (Problem.user_id == User.id)
_OWNER_AND_PROBLEM = OWNER.add_columns(Problem).outerjoin_from(User, Problem, _OWN)


@blueprint.url_value_preprocessor
def look_up(_endpoint: str | None, values: dict[str, Any] | None) -> None:
    """One query finds the visitor, and their problem that the address names."""
    if values and "problem_id" in values:
        found = find_visitor(_OWNER_AND_PROBLEM)
        g.problem = found and found.Problem


def own_problem() -> Problem:
    problem: Problem | None = g.problem
    return problem or abort(404)


@blueprint.post("/problems/<int:problem_id>/preview/<int:step>/<name>")
@allow(guests_and_members)
def preview(problem_id: int, step: int, name: str) -> ResponseReturnValue:
    """A POST, to keep answers out of addresses and logs. It writes nothing and never looks at the key."""
    problem = own_problem()
    variant = load_variant(db.session, problem.variant_id)
    if step > len(variant.steps) or (part := step_of(variant, step).parts.get(name)) is None:
        abort(404)
    field = field_name(problem.id, step, name)
    answer = Answer(field, part, PRACTICE.rules, read_response(part, field, request.form))
    return str(get_template_attribute("answers.html", "preview")(answer))


@blueprint.get("/variants/<uuid:variant_id>/exhibits/<name>")
@allow(guests_and_members)
def exhibit_file(variant_id: UUID, name: str) -> ResponseReturnValue:
    # A quiz serves its own, since it may hold back an exhibit that belongs to a hint or a solution.
    in_a_quiz = sa.exists().where(SittingQuestion.problem_id == Problem.id)
    given = sa.select(Problem.id).where(
        Problem.variant_id == variant_id, Problem.user_id == current_user().id, ~in_a_quiz
    )
    if db.session.scalar(given.limit(1)) is None:
        abort(404)
    return send_variant_file(variant_id, name)
