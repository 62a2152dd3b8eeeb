"""The administrator's page: who may make courses, ways back in for anyone, and every course."""

import sqlalchemy as sa
from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from tutor.accounts import authenticators
from tutor.accounts import links as account_links
from tutor.accounts.forms import FullConfirmationForm
from tutor.accounts.users import canonical
from tutor.courses import links
from tutor.courses.access import administrators, place_of
from tutor.courses.people import add_member
from tutor.courses.routes.pages import page
from tutor.db import db, lock
from tutor.models import (
    Authenticator,
    Course,
    Instructor,
    Letter,
    Membership,
    Role,
    Site,
    StaffLink,
    User,
    now,
)
from tutor.refusal import Refused
from tutor.web import audit
from tutor.web.access import allow
from tutor.web.pages import saved
from tutor.web.sessions import current_user

blueprint = Blueprint("admin", __name__, url_prefix="/admin")

MOST_SHOWN = 50
RIGHTS = {"member": "Cannot make courses", "instructor": "Instructor", "administrator": "Administrator"}
_TO_TEACH = StaffLink.purpose == links.Purpose.TEACH


@blueprint.get("")
@allow(administrators)
def index() -> ResponseReturnValue:
    session, wanted = db.session, canonical(request.args.get("q"))
    teaches = sa.exists().where(Instructor.user_id == User.id)
    has_two_steps = sa.exists().where(Authenticator.user_id == User.id)
    accounts = sa.select(User, teaches, has_two_steps).order_by(User.username)
    if wanted:
        named = User.username.contains(wanted, autoescape=True) | User.email.contains(wanted, autoescape=True)
        accounts = (
            accounts.where(named)
            .order_by(None)
            .order_by(User.username != wanted, User.username)
            .limit(MOST_SHOWN)
        )
    else:
        accounts = accounts.where(User.is_admin | teaches)
    present = (Membership.course_id == Course.id) & ~Membership.dropped
    students = sa.select(sa.func.count()).where(present, Membership.role == Role.STUDENT).scalar_subquery()
    teaching = present & (Membership.role == Role.INSTRUCTOR) & Membership.user_id.is_not(None)
    names = sa.select(sa.func.aggregate_strings(Membership.name, ", ")).where(teaching).scalar_subquery()
    own = sa.exists().where(teaching, Membership.user_id == current_user().id)
    return page(
        "admin",
        accounts=session.execute(accounts).all(),
        rights=RIGHTS,
        courses=session.execute(
            sa.select(Course, students, names, own).order_by(Course.archived, Course.id.desc())
        ).all(),
        unused_links=session.scalar(
            sa.select(sa.func.count()).where(_TO_TEACH, StaffLink.expires_at > now())
        ),
        unsent=session.scalar(sa.select(sa.func.count()).where(Letter.due_at.is_not(None))),
        trouble=session.scalar(
            sa.select(Letter).where(Letter.error.is_not(None)).order_by(Letter.id.desc()).limit(1)
        ),
    )


@blueprint.post("/accounts/<int:user_id>/rights")
@allow(administrators)
def set_rights(user_id: int) -> ResponseReturnValue:
    user, rights = _account(user_id), request.form.get("rights", "")
    # One at a time, or two administrators could each remove the other.
    lock(db.session, db.session.scalars(sa.select(Site)).one())
    db.session.refresh(current_user())
    if rights not in RIGHTS or user is current_user() or not current_user().is_admin:
        raise Refused("Your own rights can be changed only by another administrator.")
    user.is_admin = rights == "administrator"
    db.session.execute(sa.delete(Instructor).where(Instructor.user_id == user.id))
    if rights == "instructor":
        db.session.add(Instructor(user_id=user.id))
    audit.record(f"rights-set-to-{rights}", user=user.id)
    now_is = (
        "cannot make courses now, and keeps any that they have"
        if rights == "member"
        else f"is now an {rights}"
    )
    return saved(f"{user.username} {now_is}.", ".index")


@blueprint.post("/accounts/<int:user_id>/password-link")
@allow(administrators)
def password_link(user_id: int) -> ResponseReturnValue:
    user = _account(user_id)
    link = account_links.issue(db.session, account_links.Purpose.RESET_PASSWORD, user)
    audit.record("reset-link-made", user=user.id)
    db.session.commit()
    return page("admin_link", link=link, owner=user)


@blueprint.route("/accounts/<int:user_id>/two-step", methods=["GET", "POST"])
@allow(administrators)
def turn_off_two_step(user_id: int) -> ResponseReturnValue:
    """For someone who has lost their phone and their recovery codes."""
    user, form = _account(user_id), FullConfirmationForm(current_user())
    if not form.validate_on_submit():
        return page("admin_two_step", form=form, owner=user)
    authenticators.turn_off(db.session, user)
    return saved(f"Two-step sign-in is off for {user.username}, who is signed out everywhere.", ".index")


@blueprint.post("/instructor-links")
@allow(administrators)
def instructor_link() -> ResponseReturnValue:
    if "cancel" in request.form:
        db.session.execute(sa.delete(StaffLink).where(_TO_TEACH))
        return saved("The unused links no longer work.", ".index")
    link = links.invite_instructor(db.session, current_user())
    db.session.commit()
    return page("admin_link", link=link, days=links.INVITATION_LIFETIME.days)


@blueprint.post("/courses/<int:course_id>/instructors")
@allow(administrators)
def join_course(course_id: int) -> ResponseReturnValue:
    """For a course whose instructor has left. The administrator joins in plain view, on its list of staff."""
    course, user = db.session.get(Course, course_id) or abort(404), current_user()
    lock(db.session, course)
    place = place_of(db.session, course_id, user) or add_member(db.session, course, user, str(user.username))
    place.role, place.dropped = Role.INSTRUCTOR, False
    return saved("You are now an instructor of this course.", "courses.home", course_id=course_id)


def _account(user_id: int) -> User:
    user = db.session.get(User, user_id)
    return user if user and not user.is_guest else abort(404)
