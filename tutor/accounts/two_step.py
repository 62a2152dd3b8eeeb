"""The pages on which people turn two-step sign-in on and off, and get recovery codes."""

from datetime import timedelta
from urllib.parse import urlsplit

from flask import Blueprint, current_app, redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from tutor.accounts import authenticators, totp
from tutor.accounts.forms import FirstCodeForm, FullConfirmationForm
from tutor.accounts.routes import page
from tutor.accounts.signing_in import note_two_steps, switch_to
from tutor.db import db
from tutor.models import now
from tutor.web.access import allow, members
from tutor.web.pages import saved
from tutor.web.security import local_path
from tutor.web.sessions import current_user, own_token_hash

blueprint = Blueprint("two_step", __name__, url_prefix="/account/two-step")

TO_SET_UP = timedelta(minutes=30)  # they may have an app to install first


@blueprint.route("", methods=["GET", "POST"])
@allow(members)
def index() -> ResponseReturnValue:
    user = current_user()
    note_two_steps(user)  # the reply that turned it on may never have arrived
    form = FullConfirmationForm(user)
    if not form.validate_on_submit():
        return page("two_step", form=form, authenticator=authenticators.of(db.session, user))
    if not form.code:
        db.session.commit()
        # Kept, since a phone may reload the page on coming back from the app.
        until = (now() + TO_SET_UP).timestamp()
        secret, codes = totp.new_secret(), authenticators.new_recovery_codes()
        session["new_app"] = {"secret": secret, "codes": codes, "for": own_token_hash(), "until": until}
        return _to(".add_app")
    if request.form.get("do") != "turn-off":
        return _show_once(authenticators.renew_recovery_codes(db.session, user))
    authenticators.turn_off(db.session, user)
    switch_to(user)
    return saved("Two-step sign-in is off, and every other device is signed out.", ".index")


@blueprint.route("/app", methods=["GET", "POST"])
@allow(members)
def add_app() -> ResponseReturnValue:
    user, new = current_user(), session.get("new_app")
    if not new or new["for"] != own_token_hash() or new["until"] < now().timestamp():
        return _to(".index")
    form = FirstCodeForm(secret := new["secret"])
    if (step := form.proven_step()) is None:
        site = urlsplit(current_app.config["SETTINGS"].base_url).hostname
        link = totp.app_link(secret, f"{user.username}@{site}" if site else str(user.username))
        return page("add_app", form=form, secret=secret, link=link, qr_code=totp.qr_code(link))
    del session["new_app"]
    is_on = authenticators.turn_on(db.session, user, secret, step, new["codes"])
    note_two_steps(user)
    return _show_once(new["codes"] if is_on else None, is_new=True)


def _show_once(codes: list[str] | None, *, is_new: bool = False) -> ResponseReturnValue:
    db.session.commit()
    if codes is None:
        return _to(".index")
    onward = local_path(request.args.get("next")) or url_for(".index")
    return page("recovery_codes", codes=codes, is_new=is_new, onward=onward)


def _to(endpoint: str) -> ResponseReturnValue:
    return redirect(url_for(endpoint, next=request.args.get("next")), 303)
