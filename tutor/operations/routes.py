"""Pages for people's data, and the administrator's controls over sessions and failed jobs."""

import sqlalchemy as sa
from flask import Blueprint, Response, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from tutor.accounts.forms import ConfirmationForm
from tutor.accounts.users import canonical
from tutor.courses.access import administrators
from tutor.db import db
from tutor.models import BrowserSession, Job, User, now
from tutor.operations.personal_data import Person, erase, export, find_person, summary, why_not_found
from tutor.refusal import Refused
from tutor.web import audit
from tutor.web.access import allow
from tutor.web.pages import page_in, saved
from tutor.web.sessions import current_user, end_every_session, end_session, own_token_hash
from tutor.web.throttle import HOUR, Limit

personal_data = Blueprint("personal_data", __name__, template_folder="templates")
upkeep = Blueprint("upkeep", __name__, url_prefix="/admin")
BLUEPRINTS = [personal_data, upkeep]

_DOWNLOADS = Limit("own data", 10, HOUR, "You have downloaded this many times. Try again in {wait}.")
_MOST_JOBS_SHOWN = 50


def _known(user: User | None) -> bool:
    """Guests too, even once guest practice is off."""
    return user is not None


@personal_data.route("/your-data", methods=["GET", "POST"])
@allow(_known)
def own() -> ResponseReturnValue:
    person, form = Person.of(db.session, current_user()), ConfirmationForm()
    if not form.confirmed():
        return page_in("operations", "own_data", form=form, person=person)
    if request.form.get("do") != "erase":
        _DOWNLOADS.spend(db.session, current_user().id)
        return _download(person, for_themselves=True)
    if person.places:
        raise Refused(
            "Your work is part of a course’s records, so only the site’s administrator can erase it."
        )
    if "sure" not in request.form:
        raise Refused("Tick the box to say that you are sure.")
    erase(db.session, person)
    end_session()
    return saved("All your data is erased.", "home.front")


@personal_data.route("/admin/person", methods=["GET", "POST"])
@allow(administrators)
def anyones() -> ResponseReturnValue:
    name, form = canonical(request.args.get("name")), ConfirmationForm()
    if (person := find_person(db.session, name)) is None:
        flash(why_not_found(db.session, name), "warn")
        return redirect(url_for("admin.index"))
    if not form.confirmed():
        return page_in(
            "operations",
            "anyones_data",
            form=form,
            person=person,
            name=name,
            held=summary(db.session, person),
        )
    if request.form.get("do") != "erase":
        return _download(person, for_themselves=person.user is current_user())
    if person.user is current_user():
        raise Refused("Your own account can be erased here only by another administrator.")
    if canonical(request.form.get("sure")) != name:
        raise Refused(f"To erase this person, type {name} in the box.")
    erase(db.session, person)
    return saved(f"All the data of {name} is erased.", "admin.index")


@upkeep.post("/sessions/end")
@allow(administrators)
def end_sessions() -> ResponseReturnValue:
    """One account's or every account's. A guest who was signed out would lose their work."""
    if "everyone" in request.form:
        accounts = sa.select(User.id).where(User.username.is_not(None))
        theirs = BrowserSession.user_id.in_(accounts) & (BrowserSession.token_hash != own_token_hash())
        db.session.execute(sa.delete(BrowserSession).where(theirs))
        audit.record("all-sessions-ended")
        return saved("Every account is signed out, except here.", "admin.index")
    person = find_person(db.session, request.form.get("name", ""))
    if not (person and person.user):
        raise Refused("No account has that username or email.")
    end_every_session(person.user)
    audit.record("sessions-ended", user=person.user.id)
    return saved(f"{person.user.username} is signed out everywhere.", "admin.index")


@upkeep.post("/jobs")
@allow(administrators)
def change_job() -> ResponseReturnValue:
    failed = (sa.cast(Job.id, sa.String) == request.form.get("job", "")) & Job.error.is_not(None)
    if "dismiss" in request.form:
        db.session.execute(sa.delete(Job).where(failed, Job.due_at.is_(None)))
        return saved("The job is dismissed.", "admin.index")
    db.session.execute(sa.update(Job).where(failed).values(due_at=now(), tries=0, asked=Job.asked + 1))
    return saved("The job will be tried again now.", "admin.index")


@upkeep.app_template_global()
def failed_jobs() -> list[Job]:
    """Those that have been given up on come first."""
    failed = sa.select(Job).where(Job.error.is_not(None)).order_by(Job.due_at.is_not(None), Job.id.desc())
    return list(db.session.scalars(failed.limit(_MOST_JOBS_SHOWN)))


def _download(person: Person, for_themselves: bool) -> Response:
    db.session.commit()
    audit.record("data-exported", user=person.user_id)
    text = "".join(export(db.session, person, for_themselves=for_themselves))
    disposition = {"Content-Disposition": 'attachment; filename="logtutor-data.json"'}
    return Response(text, mimetype="application/json", headers=disposition)
