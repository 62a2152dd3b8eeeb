"""The editor in its two views, and a file's revisions."""

from collections import defaultdict
from typing import Any, get_args

import sqlalchemy as sa
from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from question_bank.bank import Bank
from question_bank.exhibits import STYLES
from question_bank.language.errors import AuthorError
from question_bank.question import Question, Task
from tutor.authoring import checking, publishing, revisions
from tutor.authoring.merging import difference
from tutor.authoring.question_form import QuestionForm, row_count
from tutor.authoring.routes.pages import (
    MAX_EDIT_BYTES,
    PREFIX,
    own_file,
    page,
    sent_base,
    sent_source,
    sent_text,
)
from tutor.courses.access import course_instructors, current_course
from tutor.courses.bank import bank_of
from tutor.db import db
from tutor.models import CourseFile, FileKind, Revision
from tutor.refusal import Refused
from tutor.web.access import allow
from tutor.web.pages import saved
from tutor.web.row_ids import row_id
from tutor.web.sessions import current_user

blueprint = Blueprint("authoring_editor", __name__, url_prefix=f"{PREFIX}/files/<int:file_id>")

_MOST_LISTED = 200


@blueprint.get("")
@allow(course_instructors)
def edit(course_id: int, file_id: int) -> ResponseReturnValue:
    file = own_file(file_id)
    if revisions.latest_of(db.session, file).is_waiting:
        checking.finish_check(db.session, course_id, patience=1.5)
    text = revisions.latest_of(db.session, file).text
    return _editor(file, text, file.latest, request.args.get("view", "form"))


@blueprint.post("")
@allow(course_instructors, max_bytes=MAX_EDIT_BYTES)
def send(course_id: int, file_id: int) -> ResponseReturnValue:
    """Whatever goes wrong, what was typed comes back."""
    file, action, view = own_file(file_id), request.form.get("action"), request.form.get("view", "toml")
    base = sent_base(file, default=0)
    try:
        text = sent_text()
        if action not in ("save", "publish"):
            return _editor(file, text, base, action or view, is_unsaved=True)
        revision = revisions.save(db.session, file, current_user().id, text, base=base)
    except (AuthorError, Refused) as error:
        return _editor(file, sent_source(), base, view, error=str(error), typed=request.form, is_unsaved=True)
    if revision.clashed:
        db.session.commit()
        theirs = revisions.latest_of(db.session, file)
        clash = {"theirs": theirs, "yours": revision, "lines": difference(theirs.text, text)}
        return _editor(file, text, theirs.number, view, clash=clash, is_unsaved=True)
    # What was merged in is more than the author saw, so they look before it is published.
    is_merged = revision.text != text
    checking.request_check(db.session, revision, then_publish=action == "publish" and not is_merged)
    message = f"Saved as revision {revision.number}."
    if is_merged:
        message += (
            " Someone else had saved meanwhile, and their changes are merged in. Look it over, then publish."
        )
    return saved(message, ".edit", course_id=course_id, file_id=file_id, view=view)


@blueprint.get("/revisions")
@allow(course_instructors)
def history(course_id: int, file_id: int) -> ResponseReturnValue:
    file = own_file(file_id)
    query = sa.select(Revision).where(Revision.file_id == file.id).order_by(Revision.number.desc())
    shown = _revision(file, request.args.get("number", file.latest, type=row_id))
    before = db.session.scalar(query.where(Revision.number < shown.number, ~Revision.clashed).limit(1))
    lines = difference(before.text, shown.text) if before else []
    listed = db.session.scalars(query.limit(_MOST_LISTED)).all()
    return page("history", file=file, listed=listed, shown=shown, before=before, lines=lines)


@blueprint.post("/revisions/<int:number>")
@allow(course_instructors)
def restore(course_id: int, file_id: int, number: int) -> ResponseReturnValue:
    file = own_file(file_id)
    old = _revision(file, number)
    revision = revisions.save(db.session, file, current_user().id, old.text, data=old.data)
    checking.request_check(db.session, revision, then_publish=False)
    message = f"Revision {revision.number} is a copy of revision {number}."
    return saved(message, ".edit", course_id=course_id, file_id=file_id)


def _revision(file: CourseFile, number: int) -> Revision:
    return revisions.revision_of(db.session, file, number) or abort(404)


def _editor(file: CourseFile, text: str, base: int, view: str, **context: Any) -> ResponseReturnValue:
    bank, form = bank_of(current_course()), None
    if file.kind is FileKind.QUESTION and view == "form":
        try:
            form = QuestionForm.of(text)
        except AuthorError as error:
            context["no_form"] = str(error)
    if file.kind is FileKind.SCENARIO and file.name in bank.trials:
        context["suitability"] = _suitability(bank, file)
    return page(
        "editor",
        file=file,
        latest=revisions.latest_of(db.session, file),
        was_published=revisions.was_ever_published(db.session, file),
        has_old_work=publishing.has_old_work(db.session, file),
        text=text,
        base=base,
        form=form,
        fields=form and form.fields | dict(context.pop("typed", {}).items()),
        row_count=row_count,
        bank=bank,
        tasks=get_args(Task),
        styles=STYLES,
        **context,
    )


def _suitability(bank: Bank, file: CourseFile) -> dict[str | None, list[Question]]:
    """The questions on data, by why they do not suit the published scenario."""
    found = defaultdict(list)
    for skill in bank.skills:
        for question in bank.questions_for(skill):
            if question.scenario and (not question.scenario.only or file.name in question.scenario.only):
                found[bank.unsuited(question, file.name)].append(question)
    return dict(found)
