"""Downloads of the reports, files for an LMS, and filling in the LMS's own download."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from uuid import UUID

from flask import Blueprint, Response, abort, flash, redirect, request, stream_with_context, url_for
from flask.typing import ResponseReturnValue

from tutor.courses.access import course_staff
from tutor.courses.names import folded
from tutor.courses.rosters.columns import plain
from tutor.db import db
from tutor.exports import lms, screens
from tutor.exports.attempts import attempts_table
from tutor.exports.download import Download, read_download
from tutor.exports.matching import match
from tutor.models import GradeUpload, Membership, Section, now
from tutor.refusal import Refused
from tutor.reports.analysis.evidence import gather
from tutor.reports.analysis.questions import question_reports
from tutor.reports.briefing import skills as standings
from tutor.reports.cohort import Cohort
from tutor.reports.grades.forms import positive_number
from tutor.reports.grades.gradebook import Gradebook
from tutor.reports.routes.analysis import quiz_of
from tutor.reports.routes.pages import current_cohort, report
from tutor.spreadsheets import Cell, TableError, stream_csv, stream_xlsx
from tutor.web.access import allow

blueprint = Blueprint(
    "exports", __name__, url_prefix="/courses/<int:course_id>/exports", template_folder="templates"
)

MAX_UPLOAD_BYTES = 20 * 2**20
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@blueprint.get("")
@allow(course_staff)
def index(course_id: int) -> ResponseReturnValue:
    cohort = current_cohort()
    unknown = {key: [p for p in cohort.people if not system.knows(p)] for key, system in lms.SYSTEMS.items()}
    columns = lms.columns_of(Gradebook(db.session, cohort.course, now()))
    return report("exports/index", cohort, systems=lms.SYSTEMS, unknown=unknown, columns=columns)


@blueprint.get("/gradebook.<any(csv, xlsx):format>")
@allow(course_staff)
def gradebook(course_id: int, format: str) -> ResponseReturnValue:
    def rows(cohort: Cohort) -> Iterator[list[Cell]]:
        book = Gradebook(db.session, cohort.course, now())
        people = book.in_order(cohort.matching(request.args.get("q", "")), request.args.get("sort", "name"))
        return screens.gradebook_table(book, people)

    return _send(rows, "Gradebook", format)


@blueprint.get("/skills.<any(csv, xlsx):format>")
@allow(course_staff)
def skills(course_id: int, format: str) -> ResponseReturnValue:
    def rows(cohort: Cohort) -> Iterator[list[Cell]]:
        found = standings.practice_of(cohort, cohort.matching(request.args.get("q", "")))
        return screens.skills_table(standings.in_order(found, request.args.get("sort", "name")))

    return _send(rows, "Skills", format)


@blueprint.get("/quizzes/<int:quiz_id>/questions.<any(csv, xlsx):format>")
@allow(course_staff)
def questions(course_id: int, quiz_id: int, format: str) -> ResponseReturnValue:
    def rows(cohort: Cohort) -> Iterator[list[Cell]]:
        quiz = quiz_of(cohort, quiz_id)
        return screens.questions_table(question_reports(quiz, gather(cohort, quiz)))

    quiz_of(current_cohort(), quiz_id)  # while it can still be "not found"
    return _send(rows, "Questions", format)


@blueprint.get("/attempts.csv")
@allow(course_staff)
def attempts(course_id: int) -> ResponseReturnValue:
    named = request.args.get("names") != "no"
    return _send(lambda cohort: attempts_table(cohort, named=named), "Attempts", "csv", for_excel=False)


@blueprint.get("/lms")
@allow(course_staff)
def for_lms(course_id: int) -> ResponseReturnValue:
    system, asked = (
        lms.SYSTEMS.get(request.args.get("system", "canvas")) or abort(404),
        request.args.getlist("column"),
    )
    if "choosing" in request.args and not asked:
        raise Refused("Tick at least one column to send.")

    def rows(cohort: Cohort) -> Iterator[list[Cell]]:
        book = Gradebook(db.session, cohort.course, now())
        columns = [
            each for each in lms.columns_of(book) if (each.id in asked if asked else each.id != lms.TOTAL)
        ]
        people = [person for person in cohort.people if system.knows(person)]
        return system.write(columns, book.each_row(people, for_student="unreleased" not in request.args))

    return _send(rows, system.name, "csv", for_excel=system is not lms.SYSTEMS["moodle"])


@blueprint.post("/uploads")
@allow(course_staff, max_bytes=MAX_UPLOAD_BYTES)
def upload(course_id: int) -> ResponseReturnValue:
    cohort, file = current_cohort(), request.files.get("file")
    if file is None or not file.filename:
        raise Refused("Choose the file that your LMS’s gradebook gave you.")
    content = file.read()
    try:
        download = read_download(content)
    except TableError as error:
        raise Refused(str(error)) from error
    name = file.filename[-100:] if download.content is content else "grades.csv"
    db.session.add(
        kept := GradeUpload(membership_id=cohort.staff.id, filename=name, content=download.content)
    )
    db.session.commit()
    return redirect(url_for(".fill", course_id=course_id, upload_id=kept.id, section=cohort.section_id), 303)


@blueprint.route("/uploads/<uuid:upload_id>", methods=["GET", "POST"])
@allow(course_staff)
def fill(course_id: int, upload_id: UUID) -> ResponseReturnValue:
    cohort, kept = current_cohort(), db.session.get(GradeUpload, upload_id)
    if kept is None or kept.membership_id != cohort.staff.id:
        flash("That file is no longer here. Upload it again.")
        return redirect(url_for(".index", course_id=course_id), 303)
    download, book = read_download(kept.content), Gradebook(db.session, cohort.course, now())
    columns, matches = lms.columns_of(book), match(download.roster.entries, cohort.people)
    if request.method == "GET":
        titles = [plain(column.title) for column in columns]
        guesses = {
            title: each.id for title, each in zip(titles, columns, strict=True) if titles.count(title) == 1
        }
        slots = [(slot, guesses.get(plain(slot.title))) for slot in download.slots]
        return report(
            "exports/fill",
            cohort,
            kept=kept,
            download=download,
            slots=slots,
            columns=columns,
            matches=matches,
        )
    chosen = _chosen(download, columns)
    rows = book.rows(list(matches.people.values()), for_student="unreleased" not in request.form)
    mark, excused = "," if request.form.get("decimal_mark") == "," else ".", "EX" * download.is_canvas
    cells = {
        line: {
            index: str(cell).replace(".", mark)
            for index, (column, out_of) in chosen.items()
            if (cell := column.cell(row, excused, out_of)) is not None
        }
        for line, row in zip(matches.people, rows, strict=True)
    }
    stem, _, extension = kept.filename.rpartition(".")
    extension = extension.lower() if extension.lower() in ("csv", "xls", "txt", "tsv") else "csv"
    return _attachment(download.filled(cells), f"{stem} filled", extension, "application/octet-stream")


def _chosen(download: Download, columns: list[lms.Column]) -> dict[int, tuple[lms.Column, Fraction | None]]:
    by_id, chosen = {column.id: column for column in columns}, {}
    for slot in download.slots:
        if column := by_id.get(request.form.get(f"column-{slot.index}", "")):
            typed = request.form.get(f"out-of-{slot.index}", "").strip()
            if typed and not positive_number(typed):
                raise Refused(f"“Out of” for {slot.title} must be a number above 0, such as 10.")
            chosen[slot.index] = column, positive_number(typed)
    if not chosen:
        raise Refused("Choose what to put in at least one column.")
    return chosen


def _send(
    rows: Callable[[Cohort], Iterator[list[Cell]]], title: str, format: str, *, for_excel: bool = True
) -> Response:
    cohort = current_cohort()
    staff_id, section_id = cohort.staff.id, cohort.section_id

    def pieces() -> Iterator[bytes]:
        # The request's own session has closed by the time that the first piece is asked for.
        staff = db.session.get_one(Membership, staff_id)
        table = rows(Cohort(db.session, staff, db.session.get(Section, section_id) if section_id else None))
        yield from stream_xlsx(table, title) if format == "xlsx" else stream_csv(table, for_excel=for_excel)

    name = f"{cohort.course.title} {cohort.section.name if cohort.section else ''} {title}"
    return _attachment(stream_with_context(pieces()), name, format, _XLSX if format == "xlsx" else "text/csv")


def _attachment(content: bytes | Iterator[bytes], name: str, extension: str, mimetype: str) -> Response:
    filename = "-".join(re.findall("[a-z0-9]+", folded(name)))
    headers = {"Content-Disposition": f'attachment; filename="{filename}.{extension}"'}
    return Response(content, mimetype=mimetype, headers=headers)
