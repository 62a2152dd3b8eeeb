"""A course's details, join code, sections and rules of marking, and its end."""

import sqlalchemy as sa
from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from tutor.courses.access import course_instructors, current_course, current_membership
from tutor.courses.catalogue import MAX_SECTIONS, new_join_code, section_named
from tutor.courses.forms import DetailsForm, SectionForm
from tutor.courses.routes.pages import page
from tutor.db import db, lock
from tutor.models import Course, Membership, Role, Section
from tutor.refusal import Refused
from tutor.web.access import allow
from tutor.web.pages import saved

blueprint = Blueprint("course_settings", __name__, url_prefix="/courses/<int:course_id>/settings")


@blueprint.route("", methods=["GET", "POST"])
@allow(course_instructors)
def details(course_id: int) -> ResponseReturnValue:
    form = DetailsForm(obj=current_course())
    if not form.validate_on_submit():
        return page("settings", form=form, sizes=_section_sizes(course_id), deletable=_is_unused(course_id))
    form.populate_obj(current_course())
    return _back("The course’s details are saved.")


@blueprint.route("/marking", methods=["GET", "POST"])
@allow(course_instructors)
def marking(course_id: int) -> ResponseReturnValue:
    from tutor.courses.marking import marking_form  # it loads the grader and the bank

    form = marking_form(current_course())
    if not form.validate_on_submit():
        return page("marking", form=form)
    form.save(current_course())
    return saved("Saved. Answers from now on are marked by these rules.", ".marking", course_id=course_id)


@blueprint.post("/join-code")
@allow(course_instructors)
def join_code(course_id: int) -> ResponseReturnValue:
    off = "off" in request.form
    current_course().join_code = None if off else new_join_code()
    return _back("Joining by code is off. Invitations still work." if off else "Only the new code works now.")


@blueprint.post("/sections")
@blueprint.post("/sections/<int:section_id>")
@allow(course_instructors)
def save_section(course_id: int, section_id: int | None = None) -> ResponseReturnValue:
    course, form = _locked_course(), SectionForm()
    section = None if section_id is None else _section(section_id)
    if not form.validate():
        raise Refused(form.name.errors[0])
    if section_named(course, form.name.data) not in (None, section):
        raise Refused(f"There is already a section called {form.name.data}.")
    if section:
        section.name = form.name.data
    elif len(course.sections) < MAX_SECTIONS:
        course.sections.append(Section(name=form.name.data))
    else:
        raise Refused(f"A course can have {MAX_SECTIONS} sections.")
    return _back(f"The section {form.name.data} is saved.")


@blueprint.post("/sections/<int:section_id>/delete")
@allow(course_instructors)
def delete_section(course_id: int, section_id: int) -> ResponseReturnValue:
    course, section = _locked_course(), _section(section_id)
    if section.id in _section_sizes(course_id):
        raise Refused(f"Move the students of {section.name} to another section first.")
    course.sections.remove(section)
    return _back(f"The section {section.name} is deleted.")


@blueprint.post("/archive")
@allow(course_instructors)
def archive(course_id: int) -> ResponseReturnValue:
    archived = current_course().archived = "reopen" not in request.form
    return _back(
        "The course is archived. All its work is kept." if archived else "The course is current again."
    )


@blueprint.post("/delete")
@allow(course_instructors)
def delete(course_id: int) -> ResponseReturnValue:
    course = _locked_course()
    if not _is_unused(course_id):
        raise Refused("Someone else has joined this course, so it can be archived but not deleted.")
    db.session.execute(sa.delete(Course).where(Course.id == course_id))
    return saved(f"{course.name} is deleted.", "courses.index")


def _back(message: str) -> ResponseReturnValue:
    return saved(message, ".details", course_id=current_course().id)


def _locked_course() -> Course:
    lock(db.session, current_course())
    return current_course()


def _section(section_id: int) -> Section:
    return next((each for each in current_course().sections if each.id == section_id), None) or abort(404)


def _section_sizes(course_id: int) -> dict[int, int]:
    sizes = (
        sa.select(Section.id, sa.func.count())
        .select_from(Membership)
        .join(Membership.sections)
        .where(Membership.course_id == course_id, Membership.role == Role.STUDENT, ~Membership.dropped)
    )
    return dict(db.session.execute(sizes.group_by(Section.id)).all())


def _is_unused(course_id: int) -> bool:
    others = Membership.course_id == course_id, Membership.user_id != current_membership().user_id
    return not db.session.scalar(sa.select(sa.exists().where(*others)))
