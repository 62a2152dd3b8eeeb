"""Signing up, in and out, the account page, and the pages that one-time links open."""

from typing import Any

import sqlalchemy as sa
from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from tutor.accounts import links
from tutor.accounts.forms import (
    AccountNameForm,
    ChangeEmailForm,
    ChangePasswordForm,
    ResetPasswordForm,
    SignInForm,
    SignUpForm,
)
from tutor.accounts.links import Purpose
from tutor.accounts.passwords import WINDOW, TooManyTries, check_password
from tutor.accounts.recovery import mail_reset_link
from tutor.accounts.signing_in import refuse_link, register, replace_password, switch_to
from tutor.accounts.users import find_user, has_admin
from tutor.db import db
from tutor.mail import mail_is_on
from tutor.models import Instructor, Membership, User
from tutor.web.access import allow, anyone, members
from tutor.web.security import local_path
from tutor.web.sessions import current_user, end_session, visitor

blueprint = Blueprint("accounts", __name__, template_folder="templates")


@blueprint.route("/sign-up", methods=["GET", "POST"])
@allow(anyone)
def sign_up() -> ResponseReturnValue:
    if members(visitor()):
        return _go_on()
    form = SignUpForm()
    if form.validate_on_submit() and register(form):
        db.session.commit()
        flash("Your account is ready, and all your work is kept in it.", "good")
        return _go_on()
    return _form_page("sign_up", form)


@blueprint.route("/sign-in", methods=["GET", "POST"])
@allow(anyone)
def sign_in() -> ResponseReturnValue:
    if members(visitor()) and request.method == "GET":
        return _go_on()
    form = SignInForm()
    if form.validate_on_submit():
        user = find_user(db.session, form.username.data)
        wrong = "That password does not go with that username or email."
        if _password_fits(user, form.username.data, form.password, wrong) and user:
            switch_to(user)
            db.session.commit()
            return _go_on()
    return _form_page("sign_in", form)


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
    user, form = current_user(), ChangePasswordForm()
    wrong = "That is not your current password."
    if form.validate_on_submit() and _password_fits(user, str(user.username), form.current, wrong):
        replace_password(user, form.password.data)
        db.session.commit()
        return redirect(url_for(".account"), 303)
    return _form_page("account", form)


@blueprint.route("/account/email", methods=["GET", "POST"])
@allow(members)
def change_email() -> ResponseReturnValue:
    user = current_user()
    form, wrong = ChangeEmailForm(email=user.email), "That is not your password."
    if not (form.validate_on_submit() and _password_fits(user, str(user.username), form.confirmation, wrong)):
        return _form_page("change_email", form)
    links.cancel(db.session, Purpose.RESET_PASSWORD, user.id)  # they went to the old address
    user.email = form.email.data or None
    try:
        db.session.commit()
    except sa.exc.IntegrityError:
        abort(409, "Someone has just taken this email. Go back and choose another.")
    flash("Your email is saved.", "good")
    return redirect(url_for(".account"), 303)


@blueprint.route("/forgot-password", methods=["GET", "POST"])
@allow(anyone)
def forgot_password() -> ResponseReturnValue:
    form = AccountNameForm()
    if not (mail_is_on() and form.validate_on_submit()):
        return _form_page("forgot_password", form)
    if user := find_user(db.session, form.username.data):
        mail_reset_link(db.session, user)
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
    user, form = link.user, ResetPasswordForm()
    if not form.validate_on_submit():
        return _form_page("reset_password", form, owner=user)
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
        return _form_page("first_admin", form)
    if not links.use(db.session, link):
        refuse_link()
    current_user().is_admin = True
    db.session.commit()
    flash("You are now this site's administrator.", "good")
    return redirect(url_for("courses.new"), 303)


def _password_fits(user: User | None, name: str, field: Any, wrong: str) -> bool:
    """If it does not, the field says why."""
    try:
        if check_password(db.session, user, name, field.data):
            return True
        field.errors.append(wrong)
    except TooManyTries:
        minutes = WINDOW.seconds // 60
        abort(429, f"Too many wrong passwords were tried for this account. Try again in {minutes} minutes.")
    return False


def _form_page(name: str, form: Any, **context: object) -> ResponseReturnValue:
    return render_template(f"accounts/{name}.html", form=form, **context), 422 if form.errors else 200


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
