"""From a table to a scenario, on one page. The browser sends the table each time, so none is stored early."""

from typing import Any

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from question_bank.language.errors import AuthorError
from tutor.authoring import checking, revisions
from tutor.authoring.datasets.columns import ROLES
from tutor.authoring.datasets.describing import DESIGNS, KINDS, Description, fields_of
from tutor.authoring.routes.pages import PREFIX, own_file, page, sent_base
from tutor.courses.access import course_instructors, current_course
from tutor.db import db
from tutor.models import FileKind, Revision
from tutor.refusal import Refused
from tutor.spreadsheets import MAX_BYTES, TableError, read_table
from tutor.web.access import allow
from tutor.web.pages import saved
from tutor.web.row_ids import row_id
from tutor.web.sessions import current_user

blueprint = Blueprint("authoring_data", __name__, url_prefix=PREFIX)


@blueprint.route("/data", methods=["GET", "POST"])
@allow(course_instructors, max_bytes=MAX_BYTES + 1_000_000)
def describe(course_id: int) -> ResponseReturnValue:
    """With `file` in its query, it revises that scenario, from its stored columns or from a new table."""
    old, sent = _revised(), request.form.to_dict()
    context: dict[str, Any] = {"old": old, "roles": ROLES, "kinds": KINDS, "designs": DESIGNS}
    upload = request.files.get("table")
    source = (upload and upload.read()) or sent.get("pasted", "").strip("\r\n") or (old and old.data)
    if not source:
        return page("data", error="Choose a file, or paste a table." if sent else None, **context)
    try:
        if old and not sent:
            sent = fields_of(old.text)
        context["about"] = about = Description(read_table(source, sent.get("sheet") or None), sent)
        if not about.has_columns:
            return page("data", **context)
        context["chosen"] = about.chosen
        if about.chosen.is_ambiguous:
            return page("data", error="Say which decimal mark the table uses.", **context)
        context["is_ready"] = True
        if "create" not in sent:
            return page("data", **context)
        if objections := about.objections():
            return page("data", error=" ".join(objections), **context)
        revision = _save(about, old)
    except (TableError, AuthorError, Refused) as error:
        db.session.rollback()
        return page("data", error=str(error), **context)
    message = "Your data are saved. Each question that might suit them is tried on them."
    return saved(message, "authoring_editor.edit", course_id=course_id, file_id=revision.file_id)


def _revised() -> Revision | None:
    if (file_id := request.args.get("file", type=row_id)) is None:
        return None
    file = own_file(file_id)
    if file.kind is not FileKind.SCENARIO:
        raise Refused("That is a question, and has no data.")
    base = sent_base(file, default=file.latest)
    return revisions.revision_of(db.session, file, base) or revisions.latest_of(db.session, file)


def _save(about: Description, old: Revision | None) -> Revision:
    file = (
        old.file if old else revisions.new_file(db.session, current_course(), FileKind.SCENARIO, about.title)
    )
    text, data = about.files(file.name, old.text) if old else about.files(file.name)
    base = old.number if old else None
    revision = revisions.save(db.session, file, current_user().id, text, base=base, data=data)
    if revision.clashed:
        db.session.commit()
        raise Refused(
            f"Someone else changed the same things. Yours is kept as revision {revision.number}: "
            "compare the two under Revisions."
        )
    checking.request_check(db.session, revision, then_publish=revision.text == text)
    return revision
