"""Where each student stands in each skill, read from the tutor's running records and not from attempts."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from tutor.mastery.policy import STUCK_AFTER
from tutor.mastery.standing import Level
from tutor.models import Membership, StoredLearner
from tutor.reports.cohort import Cohort

STUCK = "stuck"
# The stored form of a Standing. Building 70,000 of those would cost more than the rest of the page.
_Stored = Mapping[str, Any]


@dataclass(frozen=True)
class Practice:
    person: Membership
    standings: Mapping[str, _Stored]
    last_at: datetime | None

    def level(self, skill: str) -> str:
        """A Level, or STUCK."""
        if (standing := self.standings.get(skill)) is None:
            return Level.NEW
        return STUCK if standing["misses_in_row"] >= STUCK_AFTER else str(standing["level"])

    def progress(self, skill: str) -> int | None:
        """In percent, as the student sees it."""
        return round(100 * self.standings[skill]["progress"]) if skill in self.standings else None

    @property
    def stuck_on(self) -> list[tuple[str, int]]:
        """Skills with their misses in a row, the worst first."""
        misses = [(skill, each["misses_in_row"]) for skill, each in self.standings.items()]
        return sorted((each for each in misses if each[1] >= STUCK_AFTER), key=lambda each: -each[1])

    @property
    def mastered(self) -> int:
        return sum(each["level"] == Level.MASTERED for each in self.standings.values())


@dataclass(frozen=True)
class SkillSummary:
    begun: int
    mastered: int
    stuck: int


def practice_of(cohort: Cohort, people: list[Membership]) -> list[Practice]:
    """For some of the cohort, in their order."""
    query = sa.select(Membership.id, StoredLearner.state["standings"], StoredLearner.last_at)
    query = query.join(StoredLearner, StoredLearner.user_id == Membership.user_id).where(cohort.condition)
    if len(people) == 1:
        query = query.where(Membership.id == people[0].id)
    found = {id: (standings or {}, last_at) for id, standings, last_at in cohort.session.execute(query)}
    return [Practice(person, *found.get(person.id, ({}, None))) for person in people]


def summarise(rows: list[Practice], skills: list[str]) -> dict[str, SkillSummary]:
    def summary(skill: str) -> SkillSummary:
        levels = [row.level(skill) for row in rows]
        return SkillSummary(
            len(levels) - levels.count(Level.NEW), levels.count(Level.MASTERED), levels.count(STUCK)
        )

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
