"""The front page and the health check."""

import sqlalchemy as sa
from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from tutor.db import db
from tutor.models import Site
from tutor.web.access import allow, anyone

blueprint = Blueprint("home", __name__, template_folder="templates")


@blueprint.get("/")
@allow(anyone)
def front() -> ResponseReturnValue:
    return render_template("home/front.html")


@blueprint.get("/healthz")
@allow(anyone)
def health() -> ResponseReturnValue:
    try:
        db.session.scalars(sa.select(Site.id)).one()
    except sa.exc.SQLAlchemyError:
        return {"status": "database unavailable"}, 503
    return {"status": "ok"}
