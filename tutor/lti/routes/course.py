"""A course's LMS page: its roster, and the grades that are waiting or have failed."""

import sqlalchemy as sa
from flask import Blueprint, Response, abort, g, request
from flask.typing import ResponseReturnValue

from question_bank.bank import builtin
from tutor.courses.access import (
    course_instructors,
    course_members,
    course_staff,
    current_course,
    current_membership,
    visible_person,
)
from tutor.db import db, lock
from tutor.jobs.table import ask
from tutor.lti import places, status, syncing, targets
from tutor.lti.grades import deliveries
from tutor.lti.routes.pages import page
from tutor.models import Delivery, GradeColumn, LmsCourse, PracticeSet
from tutor.refusal import Refused
from tutor.web.access import allow
from tutor.web.pages import saved
from tutor.web.row_ids import row_id

blueprint = Blueprint("lms", __name__, url_prefix="/courses/<int:course_id>/lms")


@blueprint.after_app_request
def _follow_staff_changes(response: Response) -> Response:
    """Releases, dates, extensions and drops all change what an LMS should hold, and all are staff's POSTs."""
    if request.method == "POST" and response.status_code in (302, 303) and (place := g.get("membership")):
        state = sa.inspect(place)
        if state.persistent and place.is_staff:
            db.session.rollback()  # whatever the route chose not to commit
            deliveries.review_course(db.session, place.course_id)
            db.session.commit()
    return response


@blueprint.get("")
@allow(course_staff)
def index(course_id: int) -> ResponseReturnValue:
    links = db.session.scalars(sa.select(LmsCourse).filter_by(course_id=course_id).order_by(LmsCourse.id))
    statuses = [status.status_of(db.session, link, current_membership()) for link in links.all()]
    return page("course", statuses=statuses, listed=status.MOST_LISTED, name_of=targets.name_of)


@blueprint.post("/<int:link_id>/resend")
@allow(course_staff)
def resend(course_id: int, link_id: int) -> ResponseReturnValue:
    column = request.form.get("column", type=row_id)
    which = Delivery.column_id == column if column else status.is_unsent()
    deliveries.resend(db.session, _link(link_id), which & status.is_visible_to(current_membership()))
    return saved("They will be sent again in a moment.", ".index", course_id=course_id)


@blueprint.post("/<int:link_id>/sync")
@allow(course_instructors)
def sync(course_id: int, link_id: int) -> ResponseReturnValue:
    for kind in (syncing.sync_roster, syncing.find_columns):
        ask(db.session, kind, _link(link_id).id)
    return saved("The roster is being fetched. Reload in a moment.", ".index", course_id=course_id)


@blueprint.post("/<int:link_id>/columns")
@allow(course_instructors)
def change_columns(course_id: int, link_id: int) -> ResponseReturnValue:
    link = _link(link_id)
    lock(db.session, link)
    own = sa.select(GradeColumn).filter_by(lms_course_id=link.id)
    if column := db.session.scalar(own.filter_by(id=request.form.get("forget", 0, type=row_id))):
        db.session.delete(column)
    quiz = targets.quiz_of(db.session, link.course, request.form.get("add", ""))
    if quiz and not db.session.scalar(own.filter_by(quiz_id=quiz.id)):
        deliveries.link_column(db.session, link, quiz, None)
    return saved("The columns are saved.", ".index", course_id=course_id)


@blueprint.post("/<int:link_id>/people")
@allow(course_instructors)
def settle(course_id: int, link_id: int) -> ResponseReturnValue:
    """Says whose grades are whose. It opens no account: that still takes its password."""
    link = _link(link_id)
    lock(db.session, link.course)
    person = places.person_in(db.session, link, request.form["subject"]) or abort(404)
    place_id = request.form.get("place", type=row_id)
    place = visible_person(place_id) if place_id else None
    if person.launched_at or (place and place not in places.FreePlaces(db.session, link).resembling(person)):
        raise Refused("That has been settled already.")
    person.membership = place or places.new_place(db.session, person)
    return saved("That is settled.", ".index", course_id=course_id)


@blueprint.post("/<int:link_id>/unlink")
@allow(course_instructors)
def unlink(course_id: int, link_id: int) -> ResponseReturnValue:
    db.session.delete(_link(link_id))
    return saved("The courses are unlinked. People and work are kept.", ".index", course_id=course_id)


@blueprint.get("/practice/<int:set_id>")
@allow(course_members)
def practice_set(course_id: int, set_id: int) -> ResponseReturnValue:
    found = db.session.scalar(sa.select(PracticeSet).filter_by(id=set_id, course_id=course_id))
    if found is None:
        abort(404, "This practice set has been withdrawn. Tell your instructor.")
    return page("practice_set", title=targets.set_title(found), practice=found, questions=builtin().questions)


def _link(link_id: int) -> LmsCourse:
    return db.session.scalar(
        sa.select(LmsCourse).filter_by(id=link_id, course_id=current_course().id)
    ) or abort(404)
