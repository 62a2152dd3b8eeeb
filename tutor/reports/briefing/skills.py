"""Where each student stands in each skill, read from the tutor's running records and not from attempts."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

import sqlalchemy as sa
from pydantic import TypeAdapter

from tutor.mastery.policy import STUCK_AFTER
from tutor.mastery.standing import Level
from tutor.models import Membership, StoredLearner
from tutor.reports.cohort import Cohort

STUCK = "stuck"


@dataclass(slots=True)
class _Stored:
    """What reports need of a Standing. 70,000 whole ones would cost more than the rest of a page."""

    level: str
    progress: float
    misses_in_row: int


@dataclass
class _State:
    standings: dict[str, _Stored] = field(default_factory=dict)


_read_state = TypeAdapter(_State).validate_json


@dataclass(frozen=True)
class Practice:
    person: Membership
    standings: Mapping[str, _Stored]
    last_at: datetime | None

    def level(self, skill: str) -> str:
        """A Level, or STUCK."""
        return _level(self.standings[skill]) if skill in self.standings else Level.NEW

    def progress(self, skill: str) -> int | None:
        """In percent, as the student sees it."""
        return round(100 * self.standings[skill].progress) if skill in self.standings else None

    @property
    def stuck_on(self) -> list[tuple[str, int]]:
        """Skills with their misses in a row, the worst first."""
        misses = [(skill, each.misses_in_row) for skill, each in self.standings.items()]
        return sorted((each for each in misses if each[1] >= STUCK_AFTER), key=lambda each: -each[1])

    @property
    def mastered(self) -> int:
        return sum(each.level == Level.MASTERED for each in self.standings.values())


@dataclass(frozen=True)
class SkillSummary:
    begun: int
    mastered: int
    stuck: int


def practice_of(cohort: Cohort, people: list[Membership]) -> list[Practice]:
    """For some of the cohort, in their order."""
    query = sa.select(Membership.id, sa.cast(StoredLearner.state, sa.Text), StoredLearner.last_at)
    query = query.join(StoredLearner, StoredLearner.user_id == Membership.user_id).where(cohort.condition)
    if len(people) == 1:
        query = query.where(Membership.id == people[0].id)
    found = {
        id: (_read_state(state).standings, last_at) for id, state, last_at in cohort.session.execute(query)
    }
    return [Practice(person, *found.get(person.id, ({}, None))) for person in people]


def summarise(rows: list[Practice], skills: list[str]) -> dict[str, SkillSummary]:
    def summary(skill: str) -> SkillSummary:
        levels = Counter(_level(row.standings[skill]) for row in rows if skill in row.standings)
        return SkillSummary(levels.total() - levels[Level.NEW], levels[Level.MASTERED], levels[STUCK])

    return {skill: summary(skill) for skill in skills}


def in_order(rows: list[Practice], sort: str) -> list[Practice]:
    """By "name", or with those who need most help first: by "mastered", or in one skill."""
    if sort == "mastered":
        return sorted(rows, key=lambda row: row.mastered)
    if sort == "name":
        return rows
    return sorted(
        rows, key=lambda row: (row.level(sort) != STUCK, sort not in row.standings, row.progress(sort) or 0)
    )


def _level(standing: _Stored) -> str:
    return STUCK if standing.misses_in_row >= STUCK_AFTER else standing.level
