"""Variants of what is in the editor, saved or not, and answers tried on them."""

import secrets
from types import SimpleNamespace
from typing import Any
from uuid import UUID

import sqlalchemy as sa
from flask import Blueprint, abort, get_template_attribute, request, url_for
from flask.typing import ResponseReturnValue

from question_bank import exhibits
from question_bank.language.errors import AuthorError
from question_bank.variant import Variant
from tutor.attempts.files import send_exhibit
from tutor.authoring import checking, revisions, tasks
from tutor.authoring.routes.pages import MAX_EDIT_BYTES, PREFIX, own_file, page, sent_text
from tutor.authoring.sandbox import Sandbox, Stopped
from tutor.courses.access import course_instructors, current_course, current_membership
from tutor.db import db
from tutor.models import DraftVariant
from tutor.web.access import allow
from tutor.web.answers import Answer, read_response
from tutor.web.prompts import render_prompt
from tutor.web.prose import trusted

blueprint = Blueprint("authoring_previews", __name__, url_prefix=PREFIX)

PREVIEW_SECONDS = 4
_KEPT = 10
_sandbox = Sandbox(patience=1.5)


@blueprint.post("/files/<int:file_id>/preview")
@allow(course_instructors, max_bytes=MAX_EDIT_BYTES)
def draw(course_id: int, file_id: int) -> ResponseReturnValue:
    file, style = own_file(file_id), request.form.get("style", "")
    seed = request.form.get("seed", secrets.randbelow(10**6), type=int)
    try:
        own = revisions.latest_of(db.session, file).files | {file.kind.path(file.name): sent_text().encode()}
        draft = checking.draft_of(db.session, file, own)
        style = style if style in exhibits.STYLES else "r"
        content, faults = _sandbox.run(PREVIEW_SECONDS, tasks.preview, draft, seed, style)
    except (AuthorError, Stopped) as error:
        content, faults = None, [tasks.unlocated(error)]
    return _show(_keep(content) if content else None, faults)


@blueprint.post("/drafts/<uuid:draft_id>")
@allow(course_instructors)
def try_answers(course_id: int, draft_id: UUID) -> ResponseReturnValue:
    draft = _own_draft(draft_id)
    parts = Variant.from_json(draft.content).parts
    responses = {name: read_response(part, _field(name), request.form) for name, part in parts.items()}
    given = {name: response for name, response in responses.items() if response}
    try:
        marks = _sandbox.run(PREVIEW_SECONDS, tasks.mark, draft.content, given, current_course().rules)
    except Stopped as error:
        return _show(draft, [tasks.unlocated(error)], responses)
    return _show(draft, [], responses, marks)


@blueprint.post("/drafts/<uuid:draft_id>/readings/<name>")
@allow(course_instructors)
def reading(course_id: int, draft_id: UUID, name: str) -> ResponseReturnValue:
    part = Variant.from_json(_own_draft(draft_id).content).parts.get(name) or abort(404)
    answer = Answer(
        _field(name), part, current_course().rules, read_response(part, _field(name), request.form)
    )
    return str(get_template_attribute("answers.html", "preview")(answer))


@blueprint.get("/drafts/<uuid:draft_id>/exhibits/<name>")
@allow(course_instructors)
def exhibit_file(course_id: int, draft_id: UUID, name: str) -> ResponseReturnValue:
    try:
        return send_exhibit(exhibits.to_file(_own_draft(draft_id).content["exhibits"][name], request.args))
    except LookupError:
        abort(404)


def _field(part: str) -> str:
    return f"try-{part}"


def _own_draft(draft_id: UUID) -> DraftVariant:
    draft = db.session.get(DraftVariant, draft_id)
    if draft is None or draft.membership_id != current_membership().id:
        abort(404, "That variant has been replaced. Draw another.")
    return draft


def _keep(content: dict[str, Any]) -> DraftVariant:
    own = DraftVariant.membership_id == current_membership().id
    newest = sa.select(DraftVariant.id).where(own).order_by(DraftVariant.created_at.desc()).limit(_KEPT)
    db.session.execute(sa.delete(DraftVariant).where(own, DraftVariant.id.not_in(newest)))
    db.session.add(draft := DraftVariant(membership_id=current_membership().id, content=content))
    db.session.commit()
    return draft


def _show(
    draft: DraftVariant | None,
    faults: list[tasks.Fault],
    responses: dict[str, str] | None = None,
    marks: dict[str, dict[str, Any]] | None = None,
) -> ResponseReturnValue:
    if draft is None:
        return page("preview", faults=faults)
    variant, rules = Variant.from_json(draft.content), current_course().rules
    where: dict[str, Any] = {"course_id": current_course().id, "draft_id": draft.id}
    html = {
        name: trusted(exhibits.to_html(data, url_for(".exhibit_file", name=name, **where)))
        for name, data in variant.exhibits.items()
    }
    answers = {
        name: Answer(
            _field(name),
            part,
            rules,
            (responses or {}).get(name, ""),
            url_for(".reading", name=name, **where),
            grade=SimpleNamespace(**marks[name]) if marks and name in marks else None,
        )
        for name, part in variant.parts.items()
    }
    try:
        prompt = render_prompt(variant.prompt, answers, html)
        return page("preview", faults=faults, draft=draft, variant=variant, prompt=prompt, exhibits=html)
    except AuthorError as error:  # maths that broke only in this variant's numbers
        return page("preview", faults=faults or [tasks.unlocated(error)])
