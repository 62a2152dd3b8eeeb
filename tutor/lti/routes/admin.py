"""The administrator's pages: registering platforms, and this site's keys."""

import secrets
from datetime import timedelta

import sqlalchemy as sa
from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from tutor.accounts.links import site_url
from tutor.courses.access import administrators
from tutor.db import db
from tutor.jobs.table import ask
from tutor.lti import keys, platform_keys
from tutor.lti.forms import LinkForm, PlatformForm
from tutor.lti.registration import SCOPES
from tutor.lti.routes.pages import page
from tutor.models import Platform, RegistrationLink, now
from tutor.web import audit
from tutor.web.access import allow
from tutor.web.pages import saved
from tutor.web.sessions import current_user, digest

blueprint = Blueprint("platforms", __name__, url_prefix="/admin/lms")


@blueprint.route("", methods=["GET", "POST"])
@allow(administrators)
def index() -> ResponseReturnValue:
    form, link = LinkForm(), None
    if form.validate_on_submit():
        token = secrets.token_urlsafe(24)
        details = {"name": form.name.data, "origins": form.origins.data, "issuer": current_user()}
        db.session.add(
            RegistrationLink(token_hash=digest(token), expires_at=now() + timedelta(days=7), **details)
        )
        db.session.commit()
        audit.record("lms-registration-link-made")
        link = site_url(db.session, "lti.register", token=token)
    urls = {name: site_url(db.session, f"lti.{name}") for name in ("login", "launch", "jwks")}
    platforms = db.session.scalars(sa.select(Platform).order_by(Platform.name)).all()
    return page(
        "admin",
        form=form,
        link=link,
        urls=urls,
        scopes=SCOPES,
        keys=keys.published(db.session),
        platforms=platforms,
    )


@blueprint.route("/new", methods=["GET", "POST"])
@blueprint.route("/<int:platform_id>", methods=["GET", "POST"])
@allow(administrators)
def edit(platform_id: int | None = None) -> ResponseReturnValue:
    platform = Platform() if platform_id is None else _platform(platform_id)
    form = PlatformForm(obj=platform)
    if form.validate_on_submit():
        twin = db.session.scalar(
            sa.select(Platform).filter_by(issuer=form.issuer.data, client_id=form.client_id.data)
        )
        if twin in (None, platform):
            form.populate_obj(platform)
            platform.keys, platform.keys_tried_at = [], None
            db.session.add(platform)
            db.session.flush()
            ask(db.session, platform_keys.refresh, platform.id)
            audit.record("lms-saved", platform=platform.id)
            return saved(f"{platform.name} is registered.", ".index")
        form.client_id.errors.append("This issuer and client ID are registered already.")
    return page("platform", form=form, platform=platform)


@blueprint.post("/<int:platform_id>/deployments")
@allow(administrators)
def accept_deployment(platform_id: int) -> ResponseReturnValue:
    platform, deployment = _platform(platform_id), request.form["deployment"]
    platform.deployments = [*dict.fromkeys([*platform.deployments, deployment])]
    platform.offered_deployments = [each for each in platform.offered_deployments if each != deployment]
    audit.record("lms-deployment-accepted", platform=platform_id)
    return saved("The deployment is accepted.", ".index")


@blueprint.post("/<int:platform_id>/remove")
@allow(administrators)
def remove(platform_id: int) -> ResponseReturnValue:
    db.session.delete(_platform(platform_id))
    audit.record("lms-removed", platform=platform_id)
    return saved("The LMS is removed. Accounts, courses and work are kept.", ".index")


@blueprint.post("/keys")
@allow(administrators)
def rotate_keys() -> ResponseReturnValue:
    keys.rotate(db.session, leaked="leaked" in request.form)
    audit.record("lti-keys-rotated")
    return saved("Another key now signs.", ".index")


def _platform(platform_id: int) -> Platform:
    return db.session.get(Platform, platform_id) or abort(404)
