"""Between a problem and its page: what may be shown of it, and what its form sent back."""

import secrets
from collections.abc import Callable
from functools import lru_cache
from uuid import UUID

from flask import url_for
from markupsafe import Markup, escape
from werkzeug.datastructures import MultiDict

from question_bank import exhibits
from question_bank.variant import Variant
from tutor.attempts.variants import load_variant
from tutor.attempts.work import Work, step_of
from tutor.db import db
from tutor.models import Problem
from tutor.web.answers import Answer, read_response
from tutor.web.prompts import render_prompt
from tutor.web.prose import trusted

_NOWHERE = "\0address\0"


def new_token() -> str:
    """For a form, each time that it is shown."""
    return secrets.token_urlsafe(12)


def field_name(problem_id: int, step: int, part: str) -> str:
    return f"answer-{problem_id}-{step}-{part}"


def read_responses(
    problem: Problem, variant: Variant, form: MultiDict[str, str], step: int = 0
) -> dict[str, str]:
    parts = step_of(variant, step).parts
    return {
        name: read_response(part, field_name(problem.id, step, name), form) for name, part in parts.items()
    }


def prompt_html(work: Work, step: int = 0, *, marks: bool, keys: bool) -> Markup:
    """`marks` shows grades and feedback. `keys` shows the answers too, for the parts that are settled."""
    sheet = step_of(work.variant, step)
    answers = {name: _answer(work, step, name, marks, keys) for name in sheet.parts}
    return render_prompt(sheet.prompt, answers, exhibits_html(work))


def exhibits_html(work: Work) -> dict[str, str]:
    def address(name: str) -> str:
        return url_for("attempts.exhibit_file", variant_id=work.problem.variant_id, name=name)

    return exhibits_at(work, address)


def exhibits_at(work: Work, address: Callable[[str], str]) -> dict[str, str]:
    """`address` says where the files of the exhibit with this name are served."""
    return {
        name: Markup(_exhibit(work.problem.variant_id, name).replace(_NOWHERE, escape(address(name))))
        for name in work.variant.exhibits
    }


@lru_cache(maxsize=1024)
def _exhibit(variant_id: UUID, name: str) -> str:
    """A class shares its pools, so each exhibit is laid out once, with a gap for the address."""
    return str(trusted(exhibits.to_html(load_variant(db.session, variant_id).exhibits[name], _NOWHERE)))


def _answer(work: Work, step: int, name: str, marks: bool, keys: bool) -> Answer:
    part, response = step_of(work.variant, step).parts[name], work.response(step, name)
    settled = work.is_settled(step, name)
    grades = [attempt.grade for attempt in work.attempts_at(step, name) if attempt.response == response]
    return Answer(
        field=field_name(work.problem.id, step, name),
        part=part,
        rules=work.policy.rules,
        response=response,
        preview_url=url_for("attempts.preview", problem_id=work.problem.id, step=step, name=name),
        locked=settled,
        grade=grades[-1] if marks and grades else None,
        key=part.shown_answer(work.policy.rules)
        if keys and settled and not work.is_right(step, name)
        else None,
        comparison=part.comparison() if keys and settled else None,
    )
