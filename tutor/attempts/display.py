"""Between a problem and its page: what may be shown of it, and what its form sent back."""

import secrets

from flask import url_for
from markupsafe import Markup
from werkzeug.datastructures import MultiDict

from question_bank import exhibits
from question_bank.variant import Variant
from tutor.attempts.work import Work, step_of
from tutor.models import Problem
from tutor.web.answers import Answer, read_response
from tutor.web.prompts import render_prompt
from tutor.web.prose import trusted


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

    return {
        name: trusted(exhibits.to_html(data, address(name))) for name, data in work.variant.exhibits.items()
    }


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
