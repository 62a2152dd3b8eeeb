"""The people in a course: the list, each person's page, their invitations and their password links."""

from collections.abc import Sequence

import sqlalchemy as sa
from flask import Blueprint, Response, abort, request
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import joinedload, selectinload

from tutor.courses import invitations, links, matching, people
from tutor.courses.access import (
    course_instructors,
    course_staff,
    current_course,
    current_membership,
    visible_person,
    visible_sections,
    visible_students,
)
from tutor.courses.forms import PersonForm
from tutor.courses.names import folded, names_of
from tutor.courses.rosters.columns import comparable
from tutor.courses.routes.pages import page
from tutor.db import db, lock
from tutor.mail import mail_is_on
from tutor.models import Letter, Membership, Role, User
from tutor.refusal import Refused
from tutor.spreadsheets import write_csv
from tutor.web.access import allow
from tutor.web.filters import counted
from tutor.web.pages import saved
from tutor.web.sessions import current_user

blueprint = Blueprint("people", __name__, url_prefix="/courses/<int:course_id>/people")

PAGE_SIZE = 100
_FILTERS = {
    "": ("All students", sa.true()),
    "joined": ("Joined", Membership.user_id.is_not(None)),
    "waiting": ("Not joined yet", Membership.user_id.is_(None)),
    "code": ("Joined by code", ~Membership.on_roster),
    "unplaced": ("In no section", ~Membership.sections.any()),
    "time": ("With extra time", Membership.time_factor != 1),
    "dropped": ("Dropped", sa.true()),
}
_DETAILS = (selectinload(Membership.sections), joinedload(Membership.user))


@blueprint.get("")
@allow(course_staff)
def index(course_id: int) -> ResponseReturnValue:
    me, session = current_membership(), db.session
    found = _found()
    total = _count(found)
    pages = max(1, -(-total // PAGE_SIZE))
    number = min(max(request.args.get("page", 1, int), 1), pages)
    here = sa.select(Membership).where(Membership.course_id == course_id)
    staff = here.where(Membership.role != Role.STUDENT).order_by(
        Membership.dropped, Membership.role, Membership.sort_key
    )
    letters = sa.select(Letter).where(Letter.membership_id.in_(here.with_only_columns(Membership.id)))
    waiting = session.execute(_waiting().with_only_columns(Membership.email, Membership.invited_at)).all()
    return page(
        "people",
        students=session.scalars(
            found.options(*_DETAILS).offset((number - 1) * PAGE_SIZE).limit(PAGE_SIZE)
        ).all(),
        total=total,
        number=number,
        pages=pages,
        filters={key: label for key, (label, _) in _FILTERS.items()},
        sections=visible_sections(me),
        staff=session.scalars(staff.options(*_DETAILS)).all() if me.is_instructor else [],
        letters={letter.membership_id: letter for letter in session.scalars(letters)},
        waiting=waiting,
        unmatched=me.is_instructor and _count(matching.joined_by_code(me.course)),
    )


@blueprint.post("")
@allow(course_instructors)
def change_several(course_id: int) -> ResponseReturnValue:
    course, ticked = current_course(), set(request.form.getlist("person"))
    everyone = sa.select(Membership).where(Membership.course_id == course_id, Membership.role == Role.STUDENT)
    students = [
        person for person in db.session.scalars(everyone.options(*_DETAILS)) if str(person.id) in ticked
    ]
    action = request.form.get("change")
    section = next((each for each in course.sections if str(each.id) == action), None)
    if not students or not (section or action in ("drop", "restore")):
        raise Refused("Tick some students, and choose what to do with them.")
    if section:
        for student in students:
            student.sections = [section]
    elif action == "drop":
        people.drop(db.session, students)
    else:
        for student in students:
            student.dropped = False
    done = (
        f"moved to {section.name}"
        if section
        else "dropped, with their work kept"
        if action == "drop"
        else "restored"
    )
    return saved(f"{counted(len(students), 'student')} {done}.", ".index", course_id=course_id)


@blueprint.route("/new", methods=["GET", "POST"])
@allow(course_instructors)
def add(course_id: int) -> ResponseReturnValue:
    course = current_course()
    form = PersonForm(course, role=request.args.get("role", Role.STUDENT), all_sections=not course.sections)
    if not form.validate_on_submit() or not _is_distinct(form, None):
        return page("add_person", form=form)
    person = Membership(course_id=course_id, role=Role(form.role.data), on_roster=True)
    _fill(person, form)
    db.session.add(person)
    db.session.flush()
    return saved(
        f"{person.name} is added. Now invite them.", ".person", course_id=course_id, membership_id=person.id
    )


@blueprint.get("/<int:membership_id>")
@allow(course_staff)
def person(course_id: int, membership_id: int) -> ResponseReturnValue:
    shown = visible_person(membership_id)
    return _person_page(
        shown, PersonForm(shown.course, obj=shown, section_ids=[each.id for each in shown.sections])
    )


@blueprint.post("/<int:membership_id>")
@allow(course_instructors)
def edit(course_id: int, membership_id: int) -> ResponseReturnValue:
    person = visible_person(membership_id)
    form = PersonForm(person.course, role=person.role, time_factor=person.time_factor)
    if not form.validate() or not _is_distinct(form, person):
        return _person_page(person, form)
    people.set_role(db.session, person, Role(form.role.data))
    if person.email not in ("", form.email.data):
        people.withdraw_links(db.session, [person.id])
    _fill(person, form)
    return _after_change(person, f"{person.name} is saved.")


@blueprint.post("/<int:membership_id>/standing")
@allow(course_instructors)
def change_standing(course_id: int, membership_id: int) -> ResponseReturnValue:
    person = visible_person(membership_id)
    lock(db.session, person)
    match request.form.get("change"):
        case "drop":
            people.drop(db.session, [person])
            return _after_change(person, f"{person.name} is dropped. Their work is kept.")
        case "restore":
            person.dropped = False
            return _after_change(person, f"{person.name} is back in the course.")
        case "cancel-links":
            people.withdraw_links(db.session, [person.id])
            return _after_change(person, f"No earlier link for {person.name} works now.")
        case "detach" if person.user_id and person.on_roster and not person.is_staff:
            place = people.detach(db.session, person)
            return _after_change(
                place, f"The account {person.name} is dropped, and this place is free again."
            )
        case "delete" if person.user_id is None:
            db.session.delete(person)
            return saved(f"{person.name} is off the roster.", ".index", course_id=course_id)
    raise Refused("That no longer applies to this person.")


@blueprint.post("/invitations")
@allow(course_staff)
def invite_all(course_id: int) -> ResponseReturnValue:
    lock(db.session, current_course())
    query = _waiting().options(selectinload(Membership.sections))
    if request.form.get("how") == "mail-new":
        query = query.where(Membership.invited_at.is_(None))
    return _invite(db.session.scalars(query).all())


@blueprint.post("/<int:membership_id>/invitations")
@allow(course_staff)
def invite_one(course_id: int, membership_id: int) -> ResponseReturnValue:
    lock(db.session, current_course())
    place = visible_person(membership_id)
    return _invite([] if place.user_id or place.dropped else [place])


@blueprint.post("/<int:membership_id>/password-link")
@allow(course_staff)
def password_link(course_id: int, membership_id: int) -> ResponseReturnValue:
    person = visible_person(membership_id)
    link = links.offer_reset(db.session, current_membership(), person)
    db.session.commit()
    return page("password_link", person=person, link=link)


def _invite(places: Sequence[Membership]) -> ResponseReturnValue:
    """By mail, or as links to hand out on a page or in a file."""
    how, course_id = request.form.get("how"), current_course().id
    if current_course().archived:
        raise Refused("Nobody can join an archived course.")
    if not places:
        raise Refused("There is nobody left to invite.")
    if how in ("mail", "mail-new") and mail_is_on():
        sent = invitations.send(db.session, current_membership(), places)
        rest = f" Hand out links to the {len(places) - sent:,} with no address." if sent < len(places) else ""
        return saved(f"Sending {counted(sent, 'invitation')}.{rest}", ".index", course_id=course_id)
    made = list(zip(places, links.invite(db.session, current_user(), places), strict=True))
    db.session.commit()
    if how != "file":
        return page("invitations", made=made, days=links.INVITATION_LIFETIME.days)
    rows = [
        (
            place.name,
            place.student_id,
            place.username,
            place.email,
            ", ".join(each.name for each in place.sections),
            link,
        )
        for place, link in made
    ]
    content = write_csv([("Name", "Student ID", "Username", "Email", "Section", "Link"), *rows])
    return Response(
        content, mimetype="text/csv", headers={"Content-Disposition": "attachment; filename=invitations.csv"}
    )


def _found() -> sa.Select[Membership]:
    show = request.args.get("show", "")
    query = visible_students(current_membership(), _section_id(), dropped=show == "dropped")
    query = query.where(_FILTERS.get(show, _FILTERS[""])[1])
    columns = (Membership.sort_key, Membership.student_id, Membership.username, Membership.email)
    for word in folded(request.args.get("q", "")).replace(",", " ").split()[:10]:
        account = Membership.user.has(User.username.contains(word, autoescape=True))
        query = query.where(sa.or_(account, *(column.icontains(word, autoescape=True) for column in columns)))
    return query


def _count(query: sa.Select[Membership]) -> int:
    return db.session.scalars(sa.select(sa.func.count()).select_from(query.order_by(None).subquery())).one()


def _waiting() -> sa.Select[Membership]:
    return visible_students(current_membership(), _section_id()).where(Membership.user_id.is_(None))


def _section_id() -> int | None:
    if not (chosen := request.values.get("section")):
        return None
    return next(
        (each.id for each in visible_sections(current_membership()) if str(each.id) == chosen), None
    ) or abort(404)


def _person_page(person: Membership, form: PersonForm) -> ResponseReturnValue:
    return page(
        "person",
        person=person,
        form=form,
        letter=db.session.scalar(sa.select(Letter).where(Letter.membership_id == person.id)),
        no_reset=links.why_no_reset(db.session, current_membership(), person),
    )


def _is_distinct(form: PersonForm, person: Membership | None) -> bool:
    """Whether nobody else in the course has these identifiers. If somebody has, the field says who."""
    lock(db.session, current_course())
    others = sa.select(Membership.name, Membership.email, Membership.student_id, Membership.username).where(
        Membership.course_id == current_course().id, Membership.id != (person.id if person else 0)
    )
    for other in db.session.execute(others):
        for field in (form.email, form.student_id, form.username):
            held = getattr(other, field.name)
            if held and field.data and comparable(field.name, held) == comparable(field.name, field.data):
                field.errors.append(f"{other.name} has this already. Dropped students count too.")
    return not form.errors


def _fill(person: Membership, form: PersonForm) -> None:
    if form.name.data != person.name:
        people.rename(person, *names_of(form.name.data))
    person.email, person.student_id, person.username = (
        form.email.data,
        form.student_id.data,
        form.username.data,
    )
    # With an identifier from an instructor, someone who joined by code is as good as listed.
    person.on_roster = person.on_roster or bool(person.email or person.student_id or person.username)
    person.sections = [each for each in current_course().sections if each.id in (form.section_ids.data or ())]
    person.all_sections = person.role is Role.TA and form.all_sections.data
    person.time_factor = form.time_factor.data


def _after_change(person: Membership, message: str) -> ResponseReturnValue:
    db.session.flush()
    me = current_membership()
    if me.dropped or not me.is_instructor:  # they have stepped down
        return saved(message, "courses.index")
    return saved(message, ".person", course_id=person.course_id, membership_id=person.id)
