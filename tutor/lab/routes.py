"""The lab's pages. A choice of variables lives in the address, so it can be bookmarked and gone back to."""

from urllib.parse import urlencode
from uuid import UUID

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from question_bank import exhibits
from question_bank.bank import builtin
from question_bank.exhibits.frozen import Frozen
from tutor.attempts.files import send_exhibit
from tutor.db import db
from tutor.lab import uploads
from tutor.lab.errors import LabError
from tutor.lab.report import BASES, Choice, report_on
from tutor.lab.sources import Drawn, Source, Uploaded, scenario_menu
from tutor.models import LabUpload
from tutor.spreadsheets import MAX_BYTES, MAX_ROWS, TableError
from tutor.web.access import allow, anyone
from tutor.web.pages import page_in, saved
from tutor.web.sessions import visitor, visitor_or_new_guest

blueprint = Blueprint("lab", __name__, url_prefix="/lab", template_folder="templates")

_FORM_BYTES = 10_000
_MAX_SEED = 1_000_000


@blueprint.get("")
@allow(anyone)
def front(error: str = "") -> ResponseReturnValue:
    if (chosen := request.args.get("scenario")) in builtin().scenarios:
        return redirect(url_for(".scenario", scenario_id=chosen), 303)
    user = visitor()
    return page_in(
        "lab",
        "front",
        error=error,
        subjects=scenario_menu(),
        uploads=uploads.uploads_of(db.session, user) if user else [],
        lifetime=uploads.LIFETIME,
        max_rows=MAX_ROWS,
        max_megabytes=MAX_BYTES // 1_000_000,
    )


@blueprint.post("/tables")
@allow(anyone, max_bytes=MAX_BYTES + _FORM_BYTES)
def upload() -> ResponseReturnValue:
    file = request.files.get("file")
    if file is None or not file.filename:
        return front("Choose a file first.")
    try:
        kept = uploads.keep_upload(db.session, visitor_or_new_guest(), file.filename, file.read())
    except LabError as error:
        return front(str(error))
    db.session.commit()  # before the slow reading, so that nobody waits for the lock
    try:
        Uploaded(kept.id, None).table()
    except TableError as error:
        db.session.delete(kept)
        db.session.commit()
        return front(str(error))
    return redirect(url_for(".table", table_id=kept.id), 303)


@blueprint.post("/tables/<uuid:table_id>/delete")
@allow(anyone)
def delete(table_id: UUID) -> ResponseReturnValue:
    db.session.delete(kept := _own_upload(table_id))
    return saved(f"{kept.name} is deleted.", ".front")


@blueprint.get("/tables/<uuid:table_id>")
@blueprint.get("/tables/<uuid:table_id>/<file>")
@allow(anyone)
def table(table_id: UUID, file: str | None = None) -> ResponseReturnValue:
    kept = _own_upload(table_id)
    source, choice = Uploaded(table_id, request.args.get("sheet") or None), _choice()
    if file:
        return _send(report_on(source, choice).plots.get(file), keep=False)
    return _page(source, choice, title=kept.name)


@blueprint.get("/scenarios/<scenario_id>")
@blueprint.get("/scenarios/<scenario_id>/<file>")
@allow(anyone)
def scenario(scenario_id: str, file: str | None = None) -> ResponseReturnValue:
    source = _drawn(scenario_id)
    declared = builtin().scenarios[source.scenario]
    choice = _choice(y=declared.variables["y"].name, x=declared.variables["x"].name)
    if file:
        return _send(
            source.download() if file == "data" else report_on(source, choice).plots.get(file), keep=True
        )
    return _page(
        source,
        choice,
        title=declared.title,
        sample=source.sample(),
        dependent_rows=bool(declared.features & {"time-series", "panel"}),
        next_seed=source.seed % _MAX_SEED + 1,
    )


def _own_upload(table_id: UUID) -> LabUpload:
    user = visitor()
    kept = uploads.find_upload(db.session, user, table_id) if user else None
    if kept is None:
        abort(
            404, "A table is kept for 24 hours, and only for whoever uploaded it. Upload it again in the lab."
        )
    return kept


def _drawn(scenario_id: str) -> Drawn:
    seed = request.args.get("seed", 1, type=int)
    if scenario_id not in builtin().scenarios or not 0 < seed <= _MAX_SEED:
        abort(404, "There is no such sample. Choose a scenario in the lab.")
    return Drawn(scenario_id, seed)


def _choice(y: str = "", x: str = "") -> Choice:
    args, user = request.args, visitor()
    choice = Choice(
        formula=args["formula"].strip() if "formula" in args else None,
        y=args.get("y", y),
        x=args.get("x", x),
        also=tuple(args.getlist("also")),
        base=args.get("base", "e"),
        shift_y="shift_y" in args,
        shift_x="shift_x" in args,
        robust=args.get("errors") == "robust",
        skip_bad_rows="skip" in args,
        decimal_mark=args.get("decimal_mark") or None,
        style=args.get("style", user.style if user else "r"),
    )
    if (
        choice.base not in BASES
        or choice.style not in exhibits.STYLES
        or choice.decimal_mark not in (None, ".", ",")
    ):
        abort(400, "Choose the base, the software and the decimal mark from their menus.")
    return choice


def _address(file: str = "", **changes: str | int | None) -> str:
    """This page's address or one of its files', with some settings changed, or removed by None."""
    kept = [(name, value) for name, value in request.args.items(multi=True) if name not in changes]
    query = urlencode(kept + [(name, str(value)) for name, value in changes.items() if value is not None])
    return f"{request.script_root}{request.path}{f'/{file}' if file else ''}?{query}"


def _page(source: Source, choice: Choice, **about: object) -> str:
    def exhibit(data: Frozen, file: str = "") -> Markup:
        return Markup(exhibits.to_html(data, _address(file, panel=None, theme=None, format=None)))

    return render_template(
        "lab/models.html",
        source=source,
        choice=choice,
        report=report_on(source, choice),
        styles=exhibits.STYLES,
        exhibit=exhibit,
        address=_address,
        **about,
    )


def _send(exhibit: Frozen | None, *, keep: bool) -> Response:
    """`keep` lets the browser cache it, which is not for someone's own data on a shared computer."""
    if exhibit is None:
        abort(404)
    try:
        response = send_exhibit(exhibits.to_file(exhibit, request.args))
    except LookupError:
        abort(404)
    response.headers["Cache-Control"] = "private, max-age=3600" if keep else "no-store"
    return response
