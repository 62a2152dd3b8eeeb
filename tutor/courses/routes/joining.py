"""Ways in: a join code, and the pages that staff's links open. Each can make an account on the spot."""

from typing import Any

import sqlalchemy as sa
from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from tutor.accounts.forms import ResetPasswordForm, SignUpForm
from tutor.accounts.signing_in import refuse_link, register, replace_password
from tutor.courses import invitations, links
from tutor.courses.access import place_of
from tutor.courses.catalogue import typed_join_code
from tutor.courses.forms import JoinForm
from tutor.courses.links import Purpose
from tutor.courses.people import add_member
from tutor.courses.routes.pages import page
from tutor.db import db, lock
from tutor.models import Course, Instructor, StaffLink
from tutor.web import proxy
from tutor.web.access import allow, anyone, members
from tutor.web.pages import page_in, saved
from tutor.web.sessions import current_user, visitor
from tutor.web.throttle import QUARTER_HOUR, Limit

blueprint = Blueprint("joining", __name__)

_NO_SUCH_CODE = "No course has that code. Check it with your instructor, who may have changed it."
WRONG_CODES = Limit("join codes from account", 20, QUARTER_HOUR, "Too many wrong codes. Try again in {wait}.")
STRANGERS_CODES = Limit(
    "join codes from address",
    2000,
    QUARTER_HOUR,
    "Too many wrong codes have come from your network. Sign in first, or try again in {wait}.",
)


@blueprint.get("/join")
@allow(anyone)
def enter_code() -> ResponseReturnValue:
    typed = request.args.get("code", "")
    if course := _course_with(typed):
        return redirect(url_for(".by_code", code=course.join_code), 303)
    return page("enter_code", error=typed and _NO_SUCH_CODE)


@blueprint.route("/join/<code>", methods=["GET", "POST"])
@allow(anyone)
def by_code(code: str) -> ResponseReturnValue:
    course = _course_with(code) or abort(404, _NO_SUCH_CODE)
    form, account = JoinForm(course), _account_form()
    submitted = request.method == "POST"
    if submitted and not account:
        lock(db.session, course)  # a double click joins once
    if not account and (own := place_of(db.session, course.id, current_user())):
        if own.dropped:
            abort(
                403,
                "You were dropped from this course. Your work is kept: ask your instructor to restore you.",
            )
        return redirect(url_for("courses.home", course_id=course.id), 303)
    if (
        not submitted
        or not all([form.validate(), not account or account.validate()])
        or not (account is None or register(account, door=f"course {course.id}"))
    ):
        return page("join", joining=course, form=form, account=account)
    member = add_member(db.session, course, current_user(), form.name.data)
    member.sections = [
        each for each in course.sections if not form.section or str(each.id) == form.section.data
    ]
    return saved(f"You have joined {course.name}.", "courses.home", course_id=course.id)


@blueprint.route("/invitation/<token>", methods=["GET", "POST"])
@allow(anyone)
def invitation(token: str) -> ResponseReturnValue:
    place = _link(Purpose.INVITATION, token).membership
    assert place is not None
    if request.method == "POST":
        lock(db.session, place.course)  # staff may be matching, dropping or promoting this very place
        db.session.expire_all()
    link = _link(Purpose.INVITATION, token)
    # The roster's email is not suggested: staff chose it, and an account's email can reset its password.
    account = _account_form(username=place.username if "@" not in place.username else "")
    obstacle = None if account else invitations.why_not_for(db.session, place, current_user())
    if obstacle or not _accepted(link, account):
        return page("invitation", place=place, account=account, obstacle=obstacle)
    invitations.accept(db.session, place, current_user())
    return saved(f"You have joined {place.course.name}.", "courses.home", course_id=place.course_id)


@blueprint.route("/teach/<token>", methods=["GET", "POST"])
@allow(anyone)
def teach(token: str) -> ResponseReturnValue:
    link, account = _link(Purpose.TEACH, token), _account_form()
    if not _accepted(link, account):
        return page("teach", account=account)
    db.session.merge(Instructor(user_id=current_user().id))
    return saved("You can now make courses.", "courses.new")


@blueprint.route("/new-password/<token>", methods=["GET", "POST"])
@allow(anyone)
def reset_password(token: str) -> ResponseReturnValue:
    link = _link(Purpose.RESET, token)
    assert link.membership and link.membership.user
    owner, course_id = link.membership.user, link.membership.course_id
    form = ResetPasswordForm(owner)
    if not form.validate_on_submit():
        return page_in("accounts", "reset_password", form=form, owner=owner)
    if not links.spend(db.session, link):
        refuse_link()
    replace_password(owner, form.password.data)
    db.session.commit()
    return redirect(url_for("courses.home", course_id=course_id), 303)


def _course_with(code: str) -> Course | None:
    if not code:
        return None
    limit, who = (
        (WRONG_CODES, current_user().id) if members(visitor()) else (STRANGERS_CODES, proxy.network())
    )
    limit.check(db.session, who)
    course = db.session.scalar(
        sa.select(Course).where(Course.join_code == typed_join_code(code), ~Course.archived)
    )
    if course is None:
        limit.spend(db.session, who)
        db.session.commit()
    return course


def _link(purpose: Purpose, token: str) -> StaffLink:
    return links.find(db.session, purpose, token) or refuse_link()


def _account_form(**suggestions: Any) -> SignUpForm | None:
    return None if members(visitor()) else SignUpForm(**suggestions)


def _signed_in(account: SignUpForm | None) -> bool:
    return account is None or register(account)


def _accepted(link: StaffLink, account: SignUpForm | None) -> bool:
    if request.method != "POST" or (account and not account.validate()):
        return False
    if not links.spend(db.session, link):
        refuse_link()
    return _signed_in(account)  # if this fails it rolls back, and the link is good again
