"""The list of a course's files, a new question, what can be done with a file, and export and import."""

import random
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from urllib.parse import quote

from flask import Blueprint, request, send_file
from flask.typing import ResponseReturnValue

from question_bank.bank import builtin
from question_bank.language.errors import AuthorError
from tutor.authoring import checking, folders, publishing, revisions, transfer
from tutor.authoring.routes.pages import PREFIX, own_file, page
from tutor.authoring.toml_editing import rewritten, table_of
from tutor.courses.access import course_instructors, current_course
from tutor.courses.bank import bank_of
from tutor.db import db, lock
from tutor.models import FileKind, QuizItem, QuizKind
from tutor.quizzes.building import editing
from tutor.quizzes.drawing import pick_questions
from tutor.refusal import Refused
from tutor.web.access import allow
from tutor.web.filters import counted
from tutor.web.pages import saved
from tutor.web.sessions import current_user

blueprint = Blueprint("authoring", __name__, url_prefix=PREFIX, template_folder="../templates")

STARTER = Path(__file__).parents[1] / "starter.toml"
_QUIZ_LENGTH = 8


@blueprint.app_template_filter()
def field_id(name: str) -> str:
    """A field may be named after a column's heading, and an id can hold no spaces."""
    return quote(name, safe=":")


@blueprint.get("")
@allow(course_instructors)
def index(course_id: int) -> ResponseReturnValue:
    checking.finish_check(db.session, course_id, patience=0.5)
    return page("index", latest=revisions.latest_revisions(db.session, course_id), built_in=builtin())


@blueprint.post("/questions")
@allow(course_instructors)
def new_question(course_id: int) -> ResponseReturnValue:
    original = builtin().questions.get(request.form.get("copy", ""))
    text = (Path(original.file) if original else STARTER).read_text("utf-8")
    table = table_of(text)
    title = " ".join(request.form.get("title", "").split())[:100]
    title = title or f"{table['title']}{' (copy)' if original else ''}"
    file = revisions.new_file(db.session, current_course(), FileKind.QUESTION, title)
    revisions.save(db.session, file, current_user().id, rewritten(text, table | {"title": title}))
    message = "Here is your draft. Change it as you like: students see nothing until you publish it."
    return saved(message, "authoring_editor.edit", course_id=course_id, file_id=file.id)


@blueprint.post("/files/<int:file_id>/<any(drills, withdraw, delete):change>")
@allow(course_instructors)
def change(course_id: int, file_id: int, change: str) -> ResponseReturnValue:
    file = own_file(file_id)
    if change == "drills":
        file.in_drills = "on" in request.form
        message = f"It {'is in' if file.in_drills else 'is out of'} your students' practice."
    elif change == "withdraw":
        publishing.withdraw(db.session, file)
        message = "It is a draft again. Work that students have done on it stays as it is."
    else:
        lock(db.session, file)
        if revisions.was_ever_published(db.session, file):
            raise Refused("It has been published, so its revisions are kept. You can unpublish it.")
        db.session.delete(file)
        return saved("The draft is deleted.", ".index", course_id=course_id)
    return saved(message, "authoring_editor.edit", course_id=course_id, file_id=file_id)


@blueprint.post("/files/<int:file_id>/quiz")
@allow(course_instructors)
def new_quiz(course_id: int, file_id: int) -> ResponseReturnValue:
    file, course = own_file(file_id), current_course()
    bank = bank_of(course)
    if file.kind is not FileKind.SCENARIO or file.name not in bank.trials:
        raise Refused("Publish the data set first.")
    suited = {id: each for id, each in bank.questions.items() if bank.unsuited(each, file.name) is None}
    count = min(len(suited), _QUIZ_LENGTH)
    ids = pick_questions(replace(bank, questions=suited), list(bank.skills), count, (), random.Random())
    quiz = editing.create_quiz(db.session, course, QuizKind.HOMEWORK, bank.scenarios[file.name].title)
    editing.add_items(
        db.session, quiz, [QuizItem(question=id, scenario=file.name) for id in dict.fromkeys(ids)]
    )
    message = "Here is a draft on your data. Set its dates, then publish it."
    return saved(message, "quizzes.show", course_id=course_id, quiz_id=quiz.id)


@blueprint.get("/export")
@allow(course_instructors)
def export(course_id: int) -> ResponseReturnValue:
    packed = folders.write_zip(transfer.exported(db.session, course_id))
    return send_file(BytesIO(packed), "application/zip", as_attachment=True, download_name="questions.zip")


@blueprint.post("/import")
@allow(course_instructors, max_bytes=folders.MAX_TOTAL_BYTES)
def import_files(course_id: int) -> ResponseReturnValue:
    uploads = [upload for upload in request.files.getlist("files") if upload.filename]
    try:
        if len(uploads) == 1 and str(uploads[0].filename).lower().endswith(".zip"):
            files = folders.read_zip(uploads[0].read())
        else:
            files = folders.gather(
                (str(upload.filename), folders.reader(upload.stream)) for upload in uploads
            )
        new = transfer.import_files(
            db.session, current_course(), current_user().id, files, "publish" in request.form
        )
    except AuthorError as error:
        raise Refused(f"Nothing was imported: {str(error)[:400]}.") from error
    return saved(f"Imported {counted(len(new), 'new or changed file')}.", ".index", course_id=course_id)
