"""Importing a class list, and matching those who joined by code to their places on it."""

from collections.abc import Sized
from uuid import UUID

import sqlalchemy as sa
from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from tutor.courses import matching
from tutor.courses.access import course_instructors, current_course
from tutor.courses.people import merge
from tutor.courses.rosters.columns import LABELS
from tutor.courses.rosters.plan import carry_out, make_plan
from tutor.courses.rosters.reading import read_roster
from tutor.courses.routes.pages import page
from tutor.db import db, lock
from tutor.models import RosterUpload
from tutor.refusal import Refused
from tutor.spreadsheets import TableError
from tutor.web.access import allow
from tutor.web.filters import counted
from tutor.web.pages import saved

blueprint = Blueprint("rosters", __name__, url_prefix="/courses/<int:course_id>/roster")

MAX_UPLOAD_BYTES = 20 * 2**20


@blueprint.route("", methods=["GET", "POST"])
@allow(course_instructors, max_bytes=MAX_UPLOAD_BYTES)
def upload(course_id: int) -> ResponseReturnValue:
    if request.method != "POST":
        return page("roster_upload")
    file, text = request.files.get("file"), request.form.get("text", "")
    if bool(file) == bool(text.strip()):
        return page("roster_upload", error="Either choose a file or paste a list.")
    content = file.read() if file else text.encode("utf-8-sig")
    try:
        read_roster(content)
    except TableError as error:
        return page("roster_upload", error=str(error))
    kept = RosterUpload(course_id=course_id, content=content)
    db.session.add(kept)
    db.session.commit()
    return redirect(url_for(".preview", course_id=course_id, upload_id=kept.id), 303)


@blueprint.route("/<uuid:upload_id>", methods=["GET", "POST"])
@allow(course_instructors)
def preview(course_id: int, upload_id: UUID) -> ResponseReturnValue:
    course, kept = current_course(), db.session.get(RosterUpload, upload_id)
    if kept is None or kept.course_id != course_id:
        flash("That list has been imported already, or was left for over a day.")
        return redirect(url_for("people.index", course_id=course_id), 303)
    chosen = {field: at for field in LABELS if (at := request.args.get(field, -1, int)) >= 0}
    try:
        roster = read_roster(kept.content, chosen)
    except TableError as error:
        flash(f"Those columns cannot be used. {error}", "bad")
        return redirect(request.path if chosen else url_for(".upload", course_id=course_id), 303)
    if request.method == "POST":
        lock(db.session, course)
    plan = make_plan(db.session, course, roster.entries)
    if request.form.get("plan") != plan.fingerprint:
        stale = (
            request.method == "POST"
            and "The course changed after your preview. Check it again: nothing is imported yet."
        )
        return page("roster_preview", roster=roster, plan=plan, labels=LABELS, error=stale)
    leaving = {"all": plan.missing, "sections": plan.missing_in_listed_sections}.get(
        request.form.get("drop", ""), []
    )
    carry_out(db.session, course, plan, leaving)
    db.session.execute(sa.delete(RosterUpload).where(RosterUpload.id == upload_id))
    counts: dict[str, Sized] = {
        "added": plan.added,
        "updated": plan.updated,
        "back in the course": plan.returning,
        "dropped": leaving,
        "held back": plan.held_back,
    }
    summary = ", ".join(f"{len(group):,} {what}" for what, group in counts.items() if group)
    return saved(
        f"The list is imported: {summary or 'nothing changed'}.", "people.index", course_id=course_id
    )


@blueprint.route("/matches", methods=["GET", "POST"])
@allow(course_instructors)
def matches(course_id: int) -> ResponseReturnValue:
    course = current_course()
    if request.method == "POST":
        lock(db.session, course)
    members = {str(each.id): each for each in db.session.scalars(matching.joined_by_code(course))}
    places = {str(each.id): each for each in db.session.scalars(matching.unclaimed(course))}
    if request.method != "POST":
        likely = matching.likely_matches(db.session, course)
        return page("matches", likely=likely, members=members.values(), places=places.values())
    pairs = [pair.partition("-")[::2] for pair in request.form.getlist("pair")]
    pairs += zip(request.form.getlist("member"), request.form.getlist("place"), strict=False)
    if not pairs:
        raise Refused("Tick the accounts that you know to be those students.")
    matched = {}
    for member_id, place_id in pairs:
        if member_id not in members or place_id not in places:
            raise Refused(
                "Each account can take one free place, and each place one account. Nothing was changed."
            )
        matched[places.pop(place_id)] = members.pop(member_id)
    merge(db.session, matched)
    return saved(
        f"{counted(len(pairs), 'account')} matched to the roster.", "people.index", course_id=course_id
    )
