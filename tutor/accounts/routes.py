"""Signing up, in and out, the account page, and the pages that one-time links open."""

from functools import partial

import sqlalchemy as sa
from flask import Blueprint, abort, current_app, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from tutor.accounts import links, second_step
from tutor.accounts.forms import (
    AccountNameForm,
    ChangeEmailForm,
    ChangePasswordForm,
    ResetPasswordForm,
    SignInForm,
    SignUpForm,
)
from tutor.accounts.links import Purpose
from tutor.accounts.recovery import mail_reset_link
from tutor.accounts.signing_in import refuse_link, register, replace_password, switch_to
from tutor.accounts.users import has_admin
from tutor.db import db
from tutor.mail import mail_is_on
from tutor.models import Instructor, Membership
from tutor.web import audit, proxy
from tutor.web.access import allow, anyone, members
from tutor.web.pages import page_in
from tutor.web.security import local_path
from tutor.web.sessions import current_user, end_session, visitor

blueprint = Blueprint("accounts", __name__, template_folder="templates")
page = partial(page_in, "accounts")


@blueprint.route("/sign-up", methods=["GET", "POST"])
@allow(anyone)
def sign_up() -> ResponseReturnValue:
    if members(visitor()):
        return _go_on()
    if not current_app.config["SETTINGS"].open_sign_up:
        return page("sign_up_closed", 403)
    form = SignUpForm()
    if form.validate_on_submit() and register(form, door="sign-up"):
        db.session.commit()
        flash("Your account is ready, and all your work is kept in it.", "good")
        return _go_on()
    return page("sign_up", form=form)


@blueprint.route("/sign-in", methods=["GET", "POST"])
@allow(anyone)
def sign_in() -> ResponseReturnValue:
    if members(visitor()) and request.method == "GET":
        return _go_on()
    form = SignInForm()
    if (user := form.proven_user()) is None:
        return page("sign_in", form=form)
    if second_step.is_needed(user):
        second_step.begin(user, url_for(".sign_in_code"))
        db.session.commit()
        return redirect(url_for(".sign_in_code", next=request.args.get("next")), 303)
    switch_to(user)
    db.session.commit()
    return _go_on()


@blueprint.route("/sign-in/code", methods=["GET", "POST"])
@allow(anyone)
def sign_in_code() -> ResponseReturnValue:
    if (form := second_step.code_form()) is None:
        if not members(visitor()):
            flash("That sign-in has expired. Enter your password again.", "warn")
        return redirect(url_for(".sign_in", next=request.args.get("next")), 303)
    if not second_step.finished(form):
        return page("sign_in_code", form=form)
    switch_to(form.owner)
    db.session.commit()
    return _go_on()


@blueprint.post("/sign-out")
@allow(anyone)
def sign_out() -> ResponseReturnValue:
    end_session()
    db.session.commit()
    flash("You have signed out.")
    return _go_on()


@blueprint.route("/account", methods=["GET", "POST"])
@allow(members)
def account() -> ResponseReturnValue:
    form = ChangePasswordForm(current_user())
    if form.validate_on_submit():
        replace_password(current_user(), form.password.data)
        db.session.commit()
        return redirect(url_for(".account"), 303)
    return page("account", form=form)


@blueprint.route("/account/email", methods=["GET", "POST"])
@allow(members)
def change_email() -> ResponseReturnValue:
    user = current_user()
    form = ChangeEmailForm(user, email=user.email)
    if not form.validate_on_submit():
        return page("change_email", form=form)
    links.cancel(db.session, Purpose.RESET_PASSWORD, user.id)  # they went to the old address
    user.email = form.email.data or None
    try:
        db.session.commit()
    except sa.exc.IntegrityError:
        abort(409, "Someone has just taken this email. Go back and choose another.")
    audit.record("email-changed", user=user.id)
    flash("Your email is saved.", "good")
    return redirect(url_for(".account"), 303)


@blueprint.route("/forgot-password", methods=["GET", "POST"])
@allow(anyone)
def forgot_password() -> ResponseReturnValue:
    form = AccountNameForm()
    if not (mail_is_on() and form.validate_on_submit()):
        return page("forgot_password", form=form)
    mail_reset_link(db.session, form.username.data, proxy.network())
    db.session.commit()
    # The same words either way, so that they show nobody which accounts exist.
    flash("If that account has an email, a link is on its way there.")
    return redirect(url_for(".forgot_password"), 303)


@blueprint.route("/reset-password/<token>", methods=["GET", "POST"])
@allow(anyone)
def reset_password(token: str) -> ResponseReturnValue:
    link = links.find(db.session, Purpose.RESET_PASSWORD, token)
    if link is None or link.user is None:
        refuse_link()
    user, form = link.user, ResetPasswordForm(link.user)
    if not form.validate_on_submit():
        return page("reset_password", form=form, owner=user)
    if not links.use(db.session, link):
        refuse_link()
    replace_password(user, form.password.data)
    db.session.commit()
    return _go_on()


@blueprint.route("/first-admin/<token>", methods=["GET", "POST"])
@allow(anyone)
def first_admin(token: str) -> ResponseReturnValue:
    link = links.find(db.session, Purpose.FIRST_ADMIN, token)
    if link is None or has_admin(db.session):
        refuse_link()
    form = SignUpForm()
    # Someone who signed up before following the link keeps that account.
    if not form.is_submitted() or not (members(visitor()) or (form.validate() and register(form))):
        return page("first_admin", form=form)
    if not links.use(db.session, link):
        refuse_link()
    current_user().is_admin = True
    db.session.commit()
    audit.record("first-administrator", user=current_user().id)
    flash("You are now this site's administrator.", "good")
    return redirect(url_for("courses.new"), 303)


def _go_on() -> ResponseReturnValue:
    return redirect(local_path(request.args.get("next")) or url_for(_own_start()), 303)


def _own_start() -> str:
    if (user := visitor()) is None:
        return "home.front"
    in_course = sa.exists().where(Membership.user_id == user.id, ~Membership.dropped)
    teaches = sa.exists().where(Instructor.user_id == user.id)
    return (
        "courses.index"
        if user.is_admin or db.session.scalar(sa.select(in_course | teaches))
        else "home.front"
    )
