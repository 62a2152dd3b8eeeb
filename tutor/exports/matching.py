"""Which student each row of an LMS's download belongs to."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from tutor.courses.names import name_key
from tutor.courses.rosters.columns import identifiers_of
from tutor.courses.rosters.reading import Entry
from tutor.models import Membership


@dataclass(frozen=True)
class Matches:
    people: dict[int, Membership]  # by line of the file
    by_name: list[Membership]  # with nothing else to go on
    unknown: list[Entry]
    absent: list[Membership]


def match(entries: Sequence[Entry], people: Sequence[Membership]) -> Matches:
    """Never a guess: a row that fits two students, or a student with two rows, is left alone."""
    index: dict[tuple[str, str], list[Membership]] = defaultdict(list)
    for person in people:
        for key in [*identifiers_of(person), ("name", name_key(person.name))]:
            index[key].append(person)

    def candidates(entry: Entry, keys: list[tuple[str, str]]) -> set[Membership]:
        return {person for key in keys for person in index.get(key, ()) if not _differ(entry, person)}

    claims: dict[Membership, list[Entry]] = defaultdict(list)
    unplaced = []
    for entry in entries:
        if len(found := candidates(entry, identifiers_of(entry))) == 1:
            claims[found.pop()].append(entry)
        elif not found and entry.name:
            unplaced.append(entry)
    identified = set(claims)
    for entry in unplaced:
        if len(found := candidates(entry, [("name", name_key(entry.name))]) - identified) == 1:
            claims[found.pop()].append(entry)
    lines = {rows[0].line: person for person, rows in claims.items() if len(rows) == 1}
    matched = set(lines.values())
    return Matches(
        lines,
        [person for person in lines.values() if person not in identified],
        [entry for entry in entries if entry.line not in lines],
        [person for person in people if person not in matched],
    )


def _differ(entry: Entry, person: Membership) -> bool:
    """In the strongest identifier that both have. An email may change while a student's number does not."""
    theirs = dict(identifiers_of(person))
    return next((value != theirs[field] for field, value in identifiers_of(entry) if field in theirs), False)
