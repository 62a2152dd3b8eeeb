"""The page that lists where an account is signed in, and signs it out of those places."""

import sqlalchemy as sa
from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from tutor.accounts.forms import ConfirmationForm
from tutor.accounts.routes import page
from tutor.db import db
from tutor.models import BrowserSession, now
from tutor.web import audit
from tutor.web.access import allow, members
from tutor.web.sessions import current_user, end_other_sessions, own_token_hash

blueprint = Blueprint("devices", __name__)

_MOST_SHOWN = 50


@blueprint.route("/account/devices", methods=["GET", "POST"])
@allow(members)
def index() -> ResponseReturnValue:
    form = ConfirmationForm()
    if form.confirmed():
        end_other_sessions(current_user(), one := request.form.get("device", ""))
        db.session.commit()
        audit.record("sessions-ended", user=current_user().id)
        flash("That device is signed out." if one else "Every other device is signed out.", "good")
        return redirect(url_for(".index"), 303)
    theirs = BrowserSession.user_id == current_user().id
    live = sa.select(BrowserSession).where(theirs, BrowserSession.is_live(now()))
    devices = db.session.scalars(live.order_by(BrowserSession.began_at.desc()).limit(_MOST_SHOWN)).all()
    return page("devices", form=form, devices=devices, own=own_token_hash())
