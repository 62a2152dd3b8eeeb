"""The progress page, and the whole of a student's history."""

from flask import Blueprint, abort, render_template
from flask.typing import ResponseReturnValue

from tutor.db import db
from tutor.progress.history import recent_work
from tutor.progress.standing import standings
from tutor.web.access import allow, anyone, guests_and_members
from tutor.web.sessions import current_user, visitor

blueprint = Blueprint("progress", __name__, template_folder="templates")

_ON_OVERVIEW = 5
_ON_PAGE = 20


@blueprint.get("/progress")
@allow(anyone)
def overview() -> ResponseReturnValue:
    user = visitor()
    return render_template(
        "progress/overview.html",
        standings=standings(db.session, user.id if user else None),
        recent=recent_work(db.session, user.id, _ON_OVERVIEW) if user else [],
    )


@blueprint.get("/history", defaults={"page": 1})
@blueprint.get("/history/<int:page>")
@allow(guests_and_members)
def history(page: int) -> ResponseReturnValue:
    if not 0 < page < 100_000:
        abort(404)
    # One more than fits tells whether there is another page.
    works = recent_work(db.session, current_user().id, _ON_PAGE + 1, (page - 1) * _ON_PAGE)
    return render_template("progress/history.html", works=works[:_ON_PAGE], page=page, more=works[_ON_PAGE:])
