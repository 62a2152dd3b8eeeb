"""One person's data: a copy of it, and its erasure."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor.accounts.users import canonical, find_user
from tutor.courses.people import keep_an_instructor
from tutor.db import lock
from tutor.models import Base, Letter, Membership, Quiz, Site, Sitting, SittingQuestion, User, now
from tutor.operations.holdings import HOLDINGS, Conditions, mentions, rows_under
from tutor.quizzes.release import Release
from tutor.refusal import Refused
from tutor.web import audit

_TABLES = Base.metadata.tables
# What a person's rows point at, given by name so that the copy can be understood. Never a variant's keys.
_CONTEXT = {
    "courses": "id title term",
    "sections": "id name",
    "quizzes": "id title kind",
    "variants": "id question title skill scenario",
}


@dataclass(frozen=True)
class Person:
    """An account with its places in courses, or else roster places that no account has claimed."""

    user: User | None
    places: Sequence[Membership]

    @classmethod
    def of(cls, session: Session, user: User) -> Person:
        return cls(user, session.scalars(sa.select(Membership).where(Membership.user_id == user.id)).all())

    @property
    def user_id(self) -> int | None:
        return self.user.id if self.user else None

    @property
    def rows(self) -> Conditions:
        user_ids, place_ids = [self.user.id] if self.user else [], [place.id for place in self.places]
        return rows_under(
            {_TABLES["users"]: User.id.in_(user_ids), _TABLES["memberships"]: Membership.id.in_(place_ids)}
        )


def find_person(session: Session, name: str) -> Person | None:
    """By an account's username or email or, failing that, by an email on a roster.

    Never both: an account's email is as its owner typed it, and proves nothing about a roster.
    """
    if user := find_user(session, name):
        return Person.of(session, user)
    listed = sa.select(Membership).where(_is_listed_as(name), Membership.user_id.is_(None))
    places = session.scalars(listed).all()
    return Person(None, places) if places else None


def why_not_found(session: Session, name: str) -> str:
    """A roster's email does not stand for the account in that place: the wrong one may have taken it."""
    holders = sa.select(User.username).join(Membership, Membership.user_id == User.id)
    usernames = session.scalars(holders.where(_is_listed_as(name)).distinct().order_by(User.username)).all()
    if not usernames:
        return f"No account or roster has {name!r} as a username or email."
    taken_by = " and ".join(map(repr, usernames))
    return f"{name} is on a roster, where {taken_by} took the place. If that is them, give the username."


def _is_listed_as(email: str) -> sa.ColumnElement[bool]:
    """A place with no email has an empty one, which names nobody."""
    return sa.func.lower(Membership.email) == canonical(email) if "@" in email else sa.false()


def summary(session: Session, person: Person) -> dict[str, int]:
    counts = {HOLDINGS[table.name].about: _count(session, theirs) for table, theirs in person.rows.items()}
    return {about: count for about, count in counts.items() if count}


def export(session: Session, person: Person, *, for_themselves: bool) -> Iterator[str]:
    """One JSON object, in pieces. Their own copy leaves out each quiz whose marks they may not yet see."""
    found = person.rows
    about: dict[str, object] = {"format": 1, "made_at": now()}
    if for_themselves:
        unreleased = _unreleased(session, person)
        about["left_out"] = "Work and marks in any quiz whose marks have yet to be released."
        in_them = sa.select(SittingQuestion.problem_id).join(Sitting).where(Sitting.quiz_id.in_(unreleased))
        problems = _TABLES["problems"]
        withheld = rows_under(
            {
                _TABLES["quizzes"]: Quiz.id.in_(unreleased),
                problems: problems.c.id.in_(in_them.correlate(None)),
            }
        )
        found = {
            table: theirs & ~withheld.get(table, sa.false())
            for table, theirs in found.items()
            if not HOLDINGS[table.name].for_staff_only
        }
    counts = {column: _count(session, naming) for column, naming in mentions(found).items()}
    about["named_as_staff_in"] = {column: count for column, count in counts.items() if count}
    about["contents"] = {table.name: HOLDINGS[table.name].about for table in found}
    yield f'{{"about": {_json(about, indent=2)}'
    for name, query in _queries(found).items():
        yield f',\n"{name}": ['
        for index, row in enumerate(session.execute(query, execution_options={"yield_per": 500})):
            yield f"{',' * bool(index)}\n  {_json(row._asdict())}"
        yield "]"
    yield "}\n"


def erase(session: Session, person: Person) -> None:
    """Marks that they gave and questions that they wrote stay, without their name. The caller commits."""
    if session.get_bind().dialect.name == "sqlite":
        session.execute(sa.text("PRAGMA secure_delete = ON"))  # or the rows would linger in free pages
    lock(session, session.scalars(sa.select(Site)).one())  # as for any change of administrators
    if user := person.user:
        lock(session, user)
        person = Person.of(session, user)
        if user.is_admin and not _count(session, User.is_admin & (User.id != user.id)):
            raise Refused("The site needs an administrator. Make another one first.")
    for place in person.places:
        try:
            if place.user_id and not place.dropped:
                keep_an_instructor(session, place)
        except Refused:
            raise Refused(f"{place.course.name} has no other instructor. Give it one first.") from None
    _erase_copies(session, person)
    for table, theirs in reversed(person.rows.items()):
        session.execute(table.delete().where(theirs))
    audit.record("person-erased", user=person.user_id, places=len(person.places))


def _erase_copies(session: Session, person: Person) -> None:
    """Passing files and letters may name them, with no key to say so."""
    emails = [each.email.lower() for each in (person.user, *person.places) if each and each.email]
    session.execute(sa.delete(Letter).where(sa.func.lower(Letter.recipient).in_(emails)))
    courses = [place.course_id for place in person.places]
    rosters, gradebooks = _TABLES["roster_uploads"], _TABLES["grade_uploads"]
    session.execute(rosters.delete().where(rosters.c.course_id.in_(courses)))
    staff = sa.select(Membership.id).where(Membership.course_id.in_(courses))
    session.execute(gradebooks.delete().where(gradebooks.c.membership_id.in_(staff)))


def _unreleased(session: Session, person: Person) -> list[int]:
    hidden = []
    for place in person.places:
        quizzes = session.scalars(sa.select(Quiz).where(Quiz.course_id == place.course_id)).all()
        sittings = session.scalars(sa.select(Sitting).where(Sitting.membership_id == place.id)).all()
        release = Release(session, quizzes, now())
        for quiz in quizzes:
            shown = [release.of(sitting).marks for sitting in sittings if sitting.quiz_id == quiz.id]
            if not (quiz.published_at and all(shown or [release.marks_of(quiz)])):
                hidden.append(quiz.id)
    return hidden


def _queries(found: Conditions) -> dict[str, sa.Select[Any]]:
    queries = {}
    for table, theirs in found.items():
        left_out = HOLDINGS[table.name].leave_out.split()
        columns = [column for column in table.columns if column.name not in left_out]
        queries[table.name] = sa.select(*columns).where(theirs).order_by(*table.primary_key)
    for name, shown in _CONTEXT.items():
        context = _TABLES[name]
        named = [
            key.column.in_(sa.select(key.parent).where(theirs).correlate(None))
            for table, theirs in found.items()
            for key in table.foreign_keys
            if key.column.table is context
        ]
        columns = [context.c[column] for column in shown.split()]
        queries[name] = sa.select(*columns).where(sa.or_(sa.false(), *named)).order_by(context.c.id)
    return queries


def _count(session: Session, condition: sa.ColumnElement[bool]) -> int:
    return session.scalars(sa.select(sa.func.count()).where(condition)).one()


def _json(value: object, indent: int | None = None) -> str:
    return json.dumps(
        value,
        ensure_ascii=False,
        indent=indent,
        default=lambda item: item.isoformat() if isinstance(item, date) else str(item),
    )
