"""A quiz's exports: asking for one, watching it being written, and printing or downloading it."""

from io import BytesIO

from flask import Blueprint, Response, abort, request, send_file
from flask.typing import ResponseReturnValue
from flask_wtf import FlaskForm
from werkzeug.utils import secure_filename
from wtforms import BooleanField, IntegerField, SelectChoice, SelectField
from wtforms.validators import InputRequired, NumberRange

from question_bank.interchange import FORMATS, MAX_VERSIONS, paper
from tutor.courses.access import course_instructors
from tutor.db import db
from tutor.handouts import making
from tutor.jobs.table import pending
from tutor.models import Handout
from tutor.quizzes.pages import visible_quiz
from tutor.web.access import allow
from tutor.web.pages import page_in, saved

blueprint = Blueprint(
    "handouts",
    __name__,
    url_prefix="/courses/<int:course_id>/quizzes/<int:quiz_id>/exports",
    template_folder="templates",
)

# A paper holds its own styles, font and plots, and may load or run nothing.
_PAPER_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_VERSIONS = f"Give a whole number from 1 to {MAX_VERSIONS}."


class HandoutForm(FlaskForm):  # type: ignore[misc]
    format = SelectField("For", choices=[SelectChoice(id, each.name) for id, each in FORMATS.items()])
    versions = IntegerField(
        "Versions", [InputRequired(_VERSIONS), NumberRange(1, MAX_VERSIONS, _VERSIONS)], default=4
    )
    essays = BooleanField("Include what Moodle or Canvas cannot mark, as essays for me to mark")


@blueprint.route("", methods=["GET", "POST"])
@allow(course_instructors)
def index(course_id: int, quiz_id: int) -> ResponseReturnValue:
    quiz, form = visible_quiz(quiz_id), HandoutForm()
    if form.validate_on_submit():
        making.order(db.session, quiz, form.format.data, form.versions.data, form.essays.data)
        return saved("The export has begun.", ".index", course_id=course_id, quiz_id=quiz_id)
    handouts = making.handouts_of(db.session, quiz)
    jobs = {each.id: pending(db.session, making.write_handout, each.id) for each in handouts if not each.code}
    return page_in("handouts", "index", quiz=quiz, form=form, handouts=handouts, jobs=jobs, formats=FORMATS)


@blueprint.get("/<int:handout_id>/<any(questions, keys, solutions):section>")
@allow(course_instructors)
def pages(course_id: int, quiz_id: int, handout_id: int, section: str) -> ResponseReturnValue:
    handout, version = _finished(quiz_id, handout_id), request.args.get("version", type=int)
    if handout.format != "paper" or not (version is None or 1 <= version <= handout.versions):
        abort(404)
    html = paper.join(making.document_of(db.session, handout), [section], version)
    return Response(html, mimetype="text/html", headers={"Content-Security-Policy": _PAPER_POLICY})


@blueprint.get("/<int:handout_id>/download")
@allow(course_instructors)
def download(course_id: int, quiz_id: int, handout_id: int) -> ResponseReturnValue:
    handout = _finished(quiz_id, handout_id)
    format = FORMATS[handout.format]
    name = secure_filename(f"{handout.title} {handout.format} {handout.code}.{format.ending}")
    content = format.join(making.document_of(db.session, handout))
    response = send_file(BytesIO(content), format.mimetype, as_attachment=True, download_name=name)
    response.headers["Cache-Control"] = "no-store"
    return response


@blueprint.post("/<int:handout_id>/delete")
@allow(course_instructors)
def delete(course_id: int, quiz_id: int, handout_id: int) -> ResponseReturnValue:
    db.session.delete(_handout(quiz_id, handout_id))
    return saved("The export is deleted.", ".index", course_id=course_id, quiz_id=quiz_id)


def _handout(quiz_id: int, handout_id: int) -> Handout:
    handout = db.session.get(Handout, handout_id)
    if handout is None or handout.quiz_id != visible_quiz(quiz_id).id:
        abort(404)
    return handout


def _finished(quiz_id: int, handout_id: int) -> Handout:
    handout = _handout(quiz_id, handout_id)
    if not handout.code:
        abort(409, "This export is not ready. Go back to see how far it has come.")
    return handout
