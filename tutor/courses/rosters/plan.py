"""What importing a class list would change, and making those changes. A second import changes nothing."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import sqlalchemy as sa
from sqlalchemy.orm import Session, selectinload

from tutor.courses.catalogue import MAX_SECTIONS
from tutor.courses.names import name_key
from tutor.courses.people import drop, rename, withdraw_links
from tutor.courses.rosters.columns import IDENTIFIERS, comparable, identifiers_of
from tutor.courses.rosters.reading import Entry
from tutor.models import Course, Membership, Section
from tutor.refusal import Refused

_MOST_NAMESAKES = 20  # keeps a list of one name, repeated, from costing its length squared


@dataclass(frozen=True)
class Update:
    entry: Entry
    person: Membership
    changes: dict[str, tuple[str, str]]  # field -> old and new
    by_name: bool


@dataclass
class Plan:
    added: list[Entry] = field(default_factory=list)
    updated: list[Update] = field(default_factory=list)
    returning: list[Update] = field(default_factory=list)
    unchanged: int = 0
    held_back: list[str] = field(default_factory=list)  # rows that cannot be placed safely, and why
    missing: list[Membership] = field(default_factory=list)  # on the roster, but not in this list
    missing_in_listed_sections: list[Membership] = field(default_factory=list)
    new_sections: list[str] = field(default_factory=list)

    @property
    def fingerprint(self) -> str:
        """Tells whether the plan is still the one that was previewed."""
        updates = [(update.person.id, update.changes) for update in self.updated + self.returning]
        missing = [
            [person.id for person in people] for people in (self.missing, self.missing_in_listed_sections)
        ]
        return hashlib.sha256(repr((self.added, updates, len(self.returning), missing)).encode()).hexdigest()


def make_plan(session: Session, course: Course, entries: Sequence[Entry]) -> Plan:
    # Those who joined by code chose their own names, so a list never matches them: see matching.py.
    listed = sa.select(Membership).where(Membership.course_id == course.id, Membership.on_roster)
    people = session.scalars(
        listed.order_by(Membership.sort_key).options(selectinload(Membership.sections))
    ).all()
    by_id = _candidates(entries, people, identifiers_of)
    taken = {person for found in by_id for person in found}
    by_name = _candidates(entries, [person for person in people if person not in taken], _names)
    candidates = [
        sure or [person for person in likely if not _clashes(entry, person)]
        for entry, sure, likely in zip(entries, by_id, by_name, strict=True)
    ]
    claims = Counter(person for found in candidates for person in found)

    plan, placed = Plan(), []
    for entry, found, sure in zip(entries, candidates, by_id, strict=True):
        if not found:
            plan.added.append(entry)
        elif doubt := _doubt(entry, found, claims):
            plan.held_back.append(f"Line {entry.line}: {entry.label} {doubt}.")
            continue
        else:
            update = Update(entry, found[0], _changes(entry, found[0]), by_name=not sure)
            if update.person.dropped:
                plan.returning.append(update)
            elif update.changes:
                plan.updated.append(update)
            else:
                plan.unchanged += 1
        placed.append(entry)

    named = {name.casefold(): name for entry in reversed(placed) for name in entry.sections}
    existing = {section.name.casefold() for section in course.sections}
    plan.new_sections = sorted(name for key, name in named.items() if key not in existing)
    plan.missing = [
        person for person in people if not (person in claims or person.dropped or person.is_staff)
    ]
    plan.missing_in_listed_sections = [
        person
        for person in plan.missing
        if any(section.name.casefold() in named for section in person.sections)
    ]
    return plan


def carry_out(session: Session, course: Course, plan: Plan, leaving: list[Membership]) -> None:
    if len(course.sections) + len(plan.new_sections) > MAX_SECTIONS:
        raise Refused(
            f"A course can have {MAX_SECTIONS} sections. Check which column is read as the section."
        )
    course.sections += [Section(name=name) for name in plan.new_sections]
    sections = {section.name.casefold(): section for section in course.sections}

    def fill(person: Membership, entry: Entry, fields: Iterable[str]) -> None:
        for name in fields:
            if name == "name":
                rename(person, entry.label, entry.sort_name or entry.label)
            elif name == "section":
                person.sections = list({sections[section.casefold()] for section in entry.sections})
            else:
                setattr(person, name, getattr(entry, name))

    for entry in plan.added:
        place = Membership(course_id=course.id, on_roster=True)
        fill(place, entry, ("name", "section", *IDENTIFIERS))
        session.add(place)
    updates = plan.updated + plan.returning
    for update in updates:
        fill(update.person, update.entry, update.changes)
        update.person.dropped = False
    # An invitation that went to a wrong address must stop working.
    withdraw_links(session, [update.person.id for update in updates if update.changes.get("email", [""])[0]])
    drop(session, leaving)


Clues = Iterable[tuple[str, str]]


def _names(record: Entry | Membership) -> Clues:
    """Weaker clues, for lists with no identifier in common: Canvas has no emails, and Moodle no usernames."""
    if name := name_key(record.name):
        yield "name", name
    if handle := record.username or record.email.partition("@")[0]:
        yield "handle", handle.casefold()


def _candidates(
    entries: Sequence[Entry], people: Sequence[Membership], clues: Callable[[Entry | Membership], Clues]
) -> list[list[Membership]]:
    index = defaultdict(list)
    for person in people:
        for clue in clues(person):
            index[clue].append(person)
    return [
        list(dict.fromkeys(person for clue in clues(entry) for person in index[clue][:_MOST_NAMESAKES]))
        for entry in entries
    ]


def _clashes(entry: Entry, person: Membership) -> set[str]:
    """The identifiers that both have, and that differ."""
    held = dict(identifiers_of(person))
    return {name for name, value in identifiers_of(entry) if held.get(name, value) != value}


def _doubt(entry: Entry, found: list[Membership], claims: Counter[Membership]) -> str | None:
    person = found[0]
    if len(found) > 1:
        return f"fits more than one person in the course ({' and '.join(each.name for each in found[:3])})"
    if person.is_staff:
        return "is on this course’s staff"
    if claims[person] > 1:
        return f"and another line both fit {person.name}"
    clashes = _clashes(entry, person)
    if "student_id" in clashes:
        return f"has the ID {entry.student_id}, but otherwise fits {person.name}, who has {person.student_id}"
    # A column of row numbers headed "ID" must not turn one student into another.
    has_name = entry.name and person.name not in (getattr(person, name) for name in IDENTIFIERS)
    strangers = has_name and set(name_key(entry.name).split()).isdisjoint(name_key(person.name).split())
    agreements = len(set(identifiers_of(entry)) & set(identifiers_of(person)))
    if agreements < 2 and (strangers or len(clashes) > 1):
        return f"shares an identifier with {person.name}, but seems to be someone else"
    return None


def _changes(entry: Entry, person: Membership) -> dict[str, tuple[str, str]]:
    """A blank never erases anything, and an ID keeps the zeros that a spreadsheet has dropped."""
    changes = {}
    if entry.name and entry.name != person.name:
        changes["name"] = (person.name, entry.name)
    for name in IDENTIFIERS:
        old, new = getattr(person, name), getattr(entry, name)
        if new and (comparable(name, old) != comparable(name, new) or len(new) > len(old)):
            changes[name] = (old, new)
    held = [section.name for section in person.sections]
    if entry.sections and set(map(str.casefold, held)) != set(map(str.casefold, entry.sections)):
        changes["section"] = (", ".join(held), ", ".join(entry.sections))
    return changes
