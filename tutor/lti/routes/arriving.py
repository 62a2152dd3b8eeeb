"""From a checked launch to its page, by way of an account and a course if there is none yet."""

from datetime import timedelta

import sqlalchemy as sa
from flask import redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import TooManyRequests

from tutor.accounts import second_step
from tutor.accounts.forms import CodeForm, SignInForm
from tutor.accounts.signing_in import switch_to
from tutor.accounts.users import find_user
from tutor.courses.forms import NewCourseForm
from tutor.db import db, lock
from tutor.jobs.table import ask
from tutor.lti import deep_links, identities, launches, places, syncing, targets
from tutor.lti.errors import NoEntry
from tutor.lti.grades import deliveries
from tutor.lti.messages import Message
from tutor.lti.routes.pages import entrance, page
from tutor.lti.routes.protocol import began_here, send_back
from tutor.models import Course, Identity, Launch, LmsCourse, Membership, PracticeSet, Role, User, now
from tutor.web.access import allow, anyone
from tutor.web.sessions import current_user, digest, visitor

blueprint = entrance("arriving", "/lti/launches")
SIGNED_IN_FOR = timedelta(days=1)  # signing out of the LMS does not sign anyone out here
_PICK_AGAIN = "The instructor must pick it again in the LMS."


@blueprint.route("/<state>/<ticket>", methods=["GET", "POST"])
@allow(anyone)
def arrive(state: str, ticket: str) -> ResponseReturnValue:
    launch = launches.find(db.session, state)
    if not began_here(launch) or digest(ticket) != launch.ticket_hash:
        raise NoEntry("This launch’s state belongs to another browser")
    message, course = Message.model_validate(launch.message), _linked(launch)
    if course is None and message.role is not Role.INSTRUCTOR:
        raise NoEntry(
            "This course is not set up yet", "Its instructor must open Logtutor from the LMS first."
        )
    if launch.user_id is None:
        if question := _sign_in(launch, message, course):
            return question
        if request.method == "POST":
            return redirect(request.path, 303)
    elif (user := visitor()) is None or user.id != launch.user_id:
        raise NoEntry(launches.USED)
    if course is None:
        return _link_course(launch, message)
    place = _admit(launch, course, message)
    return _pick(launch, message, course, place) if message.deep_linking else _open(course, message)


def _linked(launch: Launch) -> LmsCourse | None:
    context_id = (launch.message or {})["context_id"]
    return db.session.scalar(
        sa.select(LmsCourse).filter_by(platform_id=launch.platform_id, context_id=context_id)
    )


def _sign_in(launch: Launch, message: Message, course: LmsCourse | None) -> ResponseReturnValue | None:
    """A page, if there is something to ask first."""
    key = (launch.platform.issuer, message.subject)
    user: User | None
    if code := second_step.code_form():
        if not second_step.finished(code):
            return page("code", form=code)
        user = code.owner
    elif identity := db.session.get(Identity, key):
        user = identity.user
        # A browser that is signed in to the account has given its code already.
        if user is not visitor() and second_step.is_needed(user):
            if launch.created_at < now() - second_step.LIFETIME:
                raise NoEntry(launches.EXPIRED)
            return _ask_for_code(user)
    else:
        holder, likely = _likely_accounts(course, message)
        form, wants_new = SignInForm(), ("new" in request.form or message.is_test_user) and not holder
        user = identities.new_account(db.session, message) if wants_new else _proven(form, holder)
        if user is None:
            return page("first_time", form=form, message=message, holder=holder, likely=likely)
        if not wants_new and second_step.is_needed(user):
            return _ask_for_code(user)
    if db.session.get(Identity, key) is None:
        lock(db.session, launch.platform)  # a double click makes one account
        if db.session.get(Identity, key) is None:
            identities.bind(db.session, *key, user)
    user = db.session.get_one(Identity, key).user
    switch_to(user, SIGNED_IN_FOR)
    launch.user_id, session["from_lms"] = user.id, True
    db.session.commit()
    return None


def _ask_for_code(user: User) -> ResponseReturnValue:
    second_step.begin(user, request.path)
    db.session.commit()
    return redirect(request.path, 303) if request.method == "POST" else page("code", form=CodeForm(user))


def _likely_accounts(course: LmsCourse | None, message: Message) -> tuple[User | None, bool]:
    """The account that holds this person's place, and whether any other looks like theirs."""
    likely = bool(
        ((user := visitor()) and user.password_hash)
        or ("@" in message.email and find_user(db.session, message.email))
    )
    if course is None:
        return None, likely
    person = places.person_in(db.session, course, message.subject) or places.described(course, message)
    if person.membership:
        return person.membership.user, likely
    free = places.FreePlaces(db.session, course)
    return None, likely or any(each.user_id for each in free.resembling(person))


def _proven(form: SignInForm, holder: User | None) -> User | None:
    """The password is asked for even of someone who is signed in: the computer may be shared."""
    user = None
    try:
        user = form.proven_user()
        if user and holder not in (None, user):
            form.username.errors.append("That is not the account that you have in this course.")
    except TooManyRequests:
        form.password.errors.append("Too many wrong passwords were tried for this account. Try again later.")
    return None if form.errors else user


def _link_course(launch: Launch, message: Message) -> ResponseReturnValue:
    user = current_user()
    taught = (
        sa.select(Course).join(Membership).filter_by(user_id=user.id, role=Role.INSTRUCTOR, dropped=False)
    )
    own = {str(course.id): course for course in db.session.scalars(taught.where(~Course.archived))}
    form = NewCourseForm(title=message.context_title, name=message.name)
    course = own.get(request.form.get("course", ""))
    if course is None and not form.validate_on_submit():
        return page("link_course", form=form, own=own, message=message)
    lock(db.session, launch.platform)
    if _linked(launch) is None:
        course = course or form.create(db.session, user)
        db.session.add(
            LmsCourse(
                platform=launch.platform, context_id=message.context_id, course=course, title=course.title
            )
        )
    db.session.commit()
    return redirect(request.path, 303)


def _admit(launch: Launch, course: LmsCourse, message: Message) -> Membership:
    lock(db.session, course.course)
    place = places.admit(db.session, course, message, current_user(), launch.created_at)
    is_news = message.roster_url and message.roster_url != course.roster_url
    course.title, course.roster_url = (
        message.context_title or course.title,
        message.roster_url or course.roster_url,
    )
    course.columns_url = message.columns_url or course.columns_url
    course.grade_scopes = message.grade_scopes or course.grade_scopes
    if place.is_instructor or message.role is Role.INSTRUCTOR or is_news:
        ask(db.session, syncing.sync_roster, course.id)
        ask(db.session, syncing.find_columns, course.id)
    if not place.is_staff:
        ask(db.session, deliveries.review_student, place.id)
    db.session.commit()
    return place


def _pick(launch: Launch, message: Message, course: LmsCourse, place: Membership) -> ResponseReturnValue:
    if not place.is_staff:
        raise NoEntry("Only staff can add links", "Ask your instructor.")
    offered = targets.offered(db.session, course.course)
    several = (message.deep_linking or {}).get("accept_multiple") in (True, "true")
    if request.method == "GET":
        return page("pick", offered=offered, several=several, linked=course.course)
    titles = {target: title for group in offered.values() for target, title in group.items()}
    ticked = [] if "cancel" in request.form else request.form.getlist("target")[: None if several else 1]
    reply = deep_links.reply(
        db.session, course, message, {each: titles[each] for each in ticked if each in titles}
    )
    frame = db.session.get(Launch, launch.frame_state or "")
    if waits := frame is not None and frame.hints == launch.hints:
        assert frame is not None
        frame.reply = reply  # an LMS's dialog listens to its frame, not to this window
    ask(db.session, syncing.find_columns, course.id, now() + timedelta(minutes=2))
    db.session.commit()
    return send_back(launch, reply, at_once=not waits)


def _open(course: LmsCourse, message: Message) -> ResponseReturnValue:
    target, course_id = message.target, course.course_id
    if target.startswith("drill-"):
        return redirect(url_for("drills.enter", drill=target.removeprefix("drill-")), 303)
    if target.startswith("set-"):
        if (found := targets.find(db.session, PracticeSet, target)) is None or found.course_id != course_id:
            raise NoEntry("This link’s practice set is not in the course", _PICK_AGAIN)
        return redirect(url_for("lms.practice_set", course_id=course_id, set_id=found.id), 303)
    if not target.startswith("quiz-"):
        return redirect(url_for("courses.home", course_id=course_id), 303)
    if (quiz := targets.quiz_of(db.session, course.course, target)) is None:
        raise NoEntry("This link’s quiz is not in the course", _PICK_AGAIN)
    if message.column_url:
        deliveries.link_column(db.session, course, quiz, message.column_url)
        db.session.commit()
    return redirect(url_for("covers.show", course_id=course_id, quiz_id=quiz.id), 303)
