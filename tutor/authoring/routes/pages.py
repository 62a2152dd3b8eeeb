"""What these routes share."""

from functools import partial

from flask import abort, request

from tutor.authoring.question_form import QuestionForm, tidied
from tutor.courses.access import current_course
from tutor.db import db
from tutor.models import CourseFile
from tutor.web.pages import page_in

PREFIX = "/courses/<int:course_id>/authoring"
MAX_EDIT_BYTES = 2_000_000  # well past a file's limit, so that a text that is too long comes back to be cut

page = partial(page_in, "authoring")


def own_file(file_id: int) -> CourseFile:
    file = db.session.get(CourseFile, file_id)
    if file is None or file.course_id != current_course().id:
        abort(404)
    return file


def sent_base(file: CourseFile, default: int) -> int:
    """The number of the revision that the author began from."""
    return min(max(request.form.get("base", default, type=int), 0), file.latest)


def sent_source() -> str:
    return tidied(request.form.get("source", ""))


def sent_text() -> str:
    """The file as the editor has it, in either view. Raises AuthorError."""
    if request.form.get("view") == "form":
        return QuestionForm.of(sent_source()).edited(request.form)
    return sent_source()
