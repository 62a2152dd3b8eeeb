"""Giving an LMS's people their places in a course, without doubling anyone or opening any account."""

from collections import defaultdict
from contextlib import suppress
from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.orm import Session, joinedload

from tutor.accounts.users import canonical
from tutor.courses import people
from tutor.courses.access import place_of
from tutor.courses.names import name_key, names_of
from tutor.lti.errors import NoEntry
from tutor.lti.messages import Message, Person
from tutor.models import Identity, LmsCourse, LmsPerson, Membership, Role, User, now
from tutor.refusal import Refused


class FreePlaces:
    """The places in a course that nobody in the LMS's course has yet. Lock the course before taking one."""

    def __init__(self, session: Session, course: LmsCourse) -> None:
        self._session, self._course = session, course
        self._taken: set[Membership] = set()
        self._by_clue: dict[tuple[str, str], list[Membership]] = defaultdict(list)
        linked = sa.exists().where(
            LmsPerson.membership_id == Membership.id, LmsPerson.lms_course_id == course.id
        )
        free = sa.select(Membership).where(Membership.course_id == course.course_id, ~linked)
        owners = sa.select(Membership.id, Identity.subject).join(
            Identity, Identity.user_id == Membership.user_id
        )
        owners = owners.where(
            Identity.issuer == course.platform.issuer, Membership.course_id == course.course_id
        )
        siblings = sa.select(LmsPerson.membership_id, LmsPerson.subject).join(LmsCourse)
        siblings = siblings.filter_by(course_id=course.course_id, platform_id=course.platform_id)
        subjects = {id: subject for query in (siblings, owners) for id, subject in session.execute(query)}
        for place in session.scalars(free.options(joinedload(Membership.user))):
            clues = [("id", place.student_id), ("email", place.email.lower()), ("name", name_key(place.name))]
            clues.append(("typed", (place.user and place.user.email) or ""))
            for clue in [("subject", subjects[place.id])] if place.id in subjects else clues:
                self._by_clue[clue].append(place)

    def surely(self, person: LmsPerson) -> Membership | None:
        return next(iter(self._with("subject", person.subject)), None) or self.listed(person)

    def listed(self, person: LmsPerson) -> Membership | None:
        """People can often change their email or ID in an LMS, so neither leads to anyone's work."""
        found = self._with("id", person.student_id) or [
            place
            for place in self._with("email", person.email)
            if not (place.student_id and person.student_id)
        ]
        is_sure = len(found) == 1 and found[0].user_id is None and found[0].role is person.role
        return found[0] if is_sure else None

    def resembling(self, person: LmsPerson) -> list[Membership]:
        clues = {
            "id": person.student_id,
            "email": person.email,
            "typed": person.email,
            "name": name_key(person.name),
        }
        return list(dict.fromkeys(place for clue in clues.items() for place in self._with(*clue)))

    def seat(self, person: LmsPerson) -> None:
        """Anyone who only resembles someone is left for their own launch, or an instructor, to settle."""
        if place := self.surely(person):
            self._taken.add(place)
            _restore_if_moved(self._session, person, place)
            person.membership = place
        elif not self.resembling(person):
            person.membership = new_place(self._session, person)

    def _with(self, kind: str, value: str) -> list[Membership]:
        return [place for place in self._by_clue[kind, value] if place not in self._taken] if value else []


def described(course: LmsCourse, said: Person) -> LmsPerson:
    """Not yet in the session."""
    details = {"name": said.listed_name, "email": canonical(said.email), "student_id": said.student_id}
    return LmsPerson(lms_course=course, subject=said.subject, role=said.role, is_active=True, **details)


def update(session: Session, person: LmsPerson, said: Person) -> None:
    """Only what has changed in the LMS is carried over, so a role or a drop that was set here stands."""
    role = _role_now(person, said)
    if place := person.membership:
        if not person.is_active:
            place.dropped = False
        if role is not person.role:
            _take_role(session, place, role)
        if said.listed_name not in ("", person.name):
            people.rename(place, *names_of(said.listed_name))
    person.role, person.is_active, person.name = role, True, said.listed_name or person.name
    person.email, person.student_id = (
        canonical(said.email) or person.email,
        said.student_id or person.student_id,
    )


def _role_now(person: LmsPerson, said: Person) -> Role:
    """Moodle never says TA: its non-editing teachers launch as instructors, and are listed as students."""
    assert said.role is not None
    course = person.lms_course
    if not (course.platform.token_url.endswith("/mod/lti/token.php") and course.roster_url):
        return said.role
    if isinstance(said, Message):
        disagree = said.role is Role.INSTRUCTOR and person.role is not Role.INSTRUCTOR
    else:
        disagree = said.role is Role.STUDENT and person.role is not Role.STUDENT and bool(person.launched_at)
    return Role.TA if disagree else said.role


def _restore_if_moved(session: Session, person: LmsPerson, place: Membership) -> None:
    """From one of the LMS courses that share this course to another, as when a student changes section."""
    left = sa.select(LmsPerson.id).filter_by(membership_id=place.id, subject=person.subject, is_active=False)
    if place.dropped and session.scalar(left.limit(1)):
        place.dropped = False


def new_place(session: Session, person: LmsPerson) -> Membership:
    course = person.lms_course.course
    place = Membership(course=course, role=person.role, on_roster=True, all_sections=not course.sections)
    place.email, place.student_id = person.email, person.student_id
    people.rename(place, *names_of(person.name or person.email or f"LMS user {person.subject[:8]}"))
    session.add(place)
    return place


def person_in(session: Session, course: LmsCourse, subject: str) -> LmsPerson | None:
    return session.scalar(sa.select(LmsPerson).filter_by(lms_course_id=course.id, subject=subject))


def admit(session: Session, course: LmsCourse, said: Message, user: User, began: datetime) -> Membership:
    """The place of someone who has launched, and has shown that `user` is theirs. Lock the course first."""
    person = person_in(session, course, said.subject) or described(course, said)
    session.add(person)
    if not (person.launched_at and person.launched_at > began):  # a reload must not undo what came since
        update(session, person, said)
    own, place = place_of(session, course.course_id, user), person.membership
    if own is None or place is not own:
        place = _settle(session, person, user, own)
        _take_role(session, place, person.role)
        _restore_if_moved(session, person, place)
    assert place is not None
    if place.dropped:
        raise NoEntry(
            "You were dropped from this course", "Your work is kept: ask your instructor to restore you."
        )
    person.launched_at = now()
    return place


def _settle(session: Session, person: LmsPerson, user: User, own: Membership | None) -> Membership:
    free = FreePlaces(session, person.lms_course)
    place = person.membership or (free.listed(person) if own and not own.on_roster else free.surely(person))
    if place and place.user_id not in (None, user.id):
        if own is None:
            person.membership = place
            session.commit()  # so that the instructor sees the link, and can undo it
            raise NoEntry(
                "Another account holds your place in this course",
                "Ask your instructor to look at the course’s LMS page.",
            )
        place = None
    if own is None:
        if person.lms_course.course.archived:
            raise NoEntry("This course is archived", "It takes no new people.")
        own = place or new_place(session, person)
        own.on_roster = place is not None or not free.resembling(
            person
        )  # or "Match accounts" will offer them
        own.user, own.joined_at = user, now()
        session.flush()
        people.withdraw_links(session, [own.id])
    else:
        session.execute(
            sa.update(LmsPerson)
            .filter_by(lms_course_id=person.lms_course.id, membership_id=own.id)
            .values(membership_id=None)
        )
        if place and place is not own:
            person.membership, place.role, place.all_sections = None, own.role, own.all_sections
            place.sections = list(place.sections or own.sections)
            people.merge(session, {place: own})
    person.membership = own
    return own


def _take_role(session: Session, place: Membership, role: Role) -> None:
    with suppress(Refused):  # a course keeps its last instructor
        people.set_role(session, place, role)
