"""What the site holds about a person, found by following the schema's foreign keys from their rows.

A row is a person's if it would be deleted with them. A key that is only set to null, such as a grade's
marker, is a mention of them in somebody else's row.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import sqlalchemy as sa

from tutor.models import Base

Conditions = dict[sa.Table, sa.ColumnElement[bool]]


@dataclass(frozen=True)
class Holding:
    about: str
    leave_out: str = ""  # columns that hold secrets, files or other people's data
    for_staff_only: bool = False  # it is not in the copy that people download for themselves


# A test fails until each table is either here or known to hold nothing about anyone.
HOLDINGS = {
    "users": Holding("The account", "password_hash"),
    "instructors": Holding("The right to make courses"),
    "browser_sessions": Holding("Devices that are signed in", "token_hash"),
    "authenticators": Holding("Two-step sign-in", "secret last_step recovery_hashes"),
    "one_time_links": Holding("Unused password links and unfinished sign-ins", "token_hash"),
    "staff_links": Holding("Unused invitations and links, given or received", "token_hash password_stamp"),
    "letters": Holding("Invitations that are yet to be sent", "body"),
    "memberships": Holding("Places in courses"),
    "membership_sections": Holding("Sections"),
    "problems": Holding("Problems"),
    "attempts": Holding("Answers"),
    "grades": Holding("Grades of answers"),
    "hand_marks": Holding("Markers' comments"),
    "tutored_problems": Holding("Why the tutor chose each problem"),
    "study_sessions": Holding("Practice sessions"),
    "learners": Holding("The tutor's estimates"),
    "standing_changes": Holding("Changes in mastery"),
    "milestones": Holding("Best progress in each skill"),
    "sittings": Holding("Sittings of quizzes"),
    "sitting_questions": Holding("Questions in sittings"),
    "saved_answers": Holding("Answers saved in sittings"),
    "extensions": Holding("Extensions"),
    "quiz_overrides": Holding("Marks that staff set for a whole quiz"),
    "score_changes": Holding("Changes to marks"),
    "mark_queries": Holding("Queries about marks"),
    "forecasts": Holding("Previews of regrades", for_staff_only=True),
    "lab_uploads": Holding("Tables uploaded to the lab", "content"),
    "grade_uploads": Holding("Gradebooks uploaded to be filled in", "content"),
    "draft_variants": Holding("Previews in the question editor", "content"),
    "identities": Holding("Accounts in an LMS"),
    "lms_people": Holding("Details that an LMS gave"),
    "deliveries": Holding("Scores for an LMS", for_staff_only=True),
    "launches": Holding(
        "Recent launches from an LMS", "state nonce hints cookie_hash ticket_hash message frame_state reply"
    ),
    "registration_links": Holding("Unused links to register an LMS", "token_hash"),
}


def rows_under(roots: Mapping[sa.Table, sa.ColumnElement[bool]]) -> Conditions:
    """For each table, which of its rows are among `roots` or would be deleted with them."""
    found: Conditions = {}
    for table in Base.metadata.sorted_tables:
        ways = [roots[table]] if table in roots else []
        ways += [refers_to(key, found) for key in _keys(table, found) if key.ondelete != "SET NULL"]
        if ways:
            found[table] = sa.or_(*ways)
    return found


def mentions(found: Conditions) -> dict[str, sa.ColumnElement[bool]]:
    """By column, the rows that name the person but are not theirs."""
    people = {table: found[table] for table in found if table.name in ("users", "memberships")}
    return {
        str(key.parent): refers_to(key, people)
        for table in Base.metadata.sorted_tables
        for key in _keys(table, people)
        if key.ondelete == "SET NULL"
    }


def refers_to(key: sa.ForeignKey, found: Conditions) -> sa.ColumnElement[bool]:
    parents = sa.select(key.column).where(found[key.column.table]).correlate(None)
    return sa.and_(key.parent.is_not(None), key.parent.in_(parents))  # never null, so it can be negated


def _keys(table: sa.Table, parents: Conditions) -> list[sa.ForeignKey]:
    return [key for column in table.columns for key in column.foreign_keys if key.column.table in parents]
