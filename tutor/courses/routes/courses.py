"""Someone's courses, a new one, a course's home, and its copy for a new term."""

from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

import sqlalchemy as sa
from flask import Blueprint, flash, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from sqlalchemy.orm import contains_eager, selectinload

from tutor.accounts.links import site_url
from tutor.courses import local_time
from tutor.courses.access import (
    course_instructors,
    course_members,
    current_course,
    current_membership,
    site_instructors,
    visible_students,
)
from tutor.courses.catalogue import copy_course
from tutor.courses.forms import CopyForm, NewCourseForm
from tutor.courses.routes.pages import page
from tutor.db import db
from tutor.models import Course, Membership, Role, User
from tutor.refusal import Refused
from tutor.web.access import allow, members
from tutor.web.pages import saved
from tutor.web.security import local_path
from tutor.web.sessions import current_user

blueprint = Blueprint("courses", __name__, url_prefix="/courses", template_folder="../templates")
blueprint.add_app_template_global(site_instructors, "may_make_courses")


@blueprint.app_context_processor
def _course_in_templates() -> dict[str, Any]:
    return {"me": place, "course": place.course} if (place := g.get("membership")) else {}


@blueprint.app_template_filter()
def local(time: datetime, course: Course) -> Markup:
    return Markup('<time datetime="{}">{}</time>').format(
        time.isoformat(timespec="seconds"), local_time.show(time, course.zone)
    )


@blueprint.app_template_global()
def join_link(course: Course) -> str:
    return site_url(db.session, "joining.by_code", code=course.join_code)


@blueprint.app_template_test()
def only_on_this_machine(link: str) -> bool:
    return urlsplit(link).hostname in ("localhost", "127.0.0.1", "::1")


@blueprint.app_errorhandler(Refused)
def _explain_refusal(refusal: Refused) -> ResponseReturnValue:
    db.session.rollback()
    flash(str(refusal), "bad")
    came_from = local_path(urlsplit(request.referrer or "")._replace(scheme="", netloc="").geturl())
    return redirect(came_from or url_for("courses.index"), 303)


@blueprint.get("")
@allow(members)
def index() -> ResponseReturnValue:
    return page("index", places=_own_places())


@blueprint.route("/new", methods=["GET", "POST"])
@allow(site_instructors)
def new() -> ResponseReturnValue:
    latest = next(iter(_own_places()), None)
    form = NewCourseForm(name=latest and latest.name, time_zone=latest and latest.course.time_zone)
    if not form.validate_on_submit():
        return page("new", form=form)
    course = form.create(db.session, current_user())
    return saved("Your course is ready.", ".home", course_id=course.id)


@blueprint.get("/<int:course_id>")
@allow(course_members)
def home(course_id: int) -> ResponseReturnValue:
    staff = sa.select(Membership).where(
        Membership.course_id == course_id,
        Membership.role != Role.STUDENT,
        Membership.user_id.is_not(None),
        ~Membership.dropped,
    )
    students = visible_students(current_membership()).order_by(None).subquery()
    listed, joined = db.session.execute(
        sa.select(sa.func.count(), sa.func.count(students.c.user_id)).select_from(students)
    ).one()
    people = db.session.scalars(
        staff.order_by(Membership.role, Membership.sort_key).options(selectinload(Membership.sections))
    ).all()
    return page("home", staff=people, listed=listed, joined=joined)


def _may_copy(user: User | None) -> bool:
    return course_instructors(user) and site_instructors(user)


@blueprint.route("/<int:course_id>/copy", methods=["GET", "POST"])
@allow(_may_copy)
def copy(course_id: int) -> ResponseReturnValue:
    old = current_course()
    form = CopyForm(title=old.title, time_zone=old.time_zone, old_start=old.starts_on)
    if not form.validate_on_submit():
        return page("copy", form=form)
    course = form.course(starts_on=form.starts_on.data)
    copy_course(db.session, current_membership(), course, form.days)
    moved = f"{abs(form.days):,} days {'earlier' if form.days < 0 else 'later'}"
    return saved(
        f"This is the copy. It has no students, and its dates are {moved}.", ".home", course_id=course.id
    )


def _own_places() -> list[Membership]:
    query = sa.select(Membership).join(Membership.course).options(contains_eager(Membership.course))
    own = query.where(Membership.user_id == current_user().id, ~Membership.dropped)
    return list(db.session.scalars(own.order_by(Course.id.desc())))
