"""A quiz while it runs: who is at work, how far they are, and who has gone quiet."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa

from tutor.models import Membership, Quiz, SavedAnswer, Sitting, SittingQuestion
from tutor.quizzes.results import Result, State, results
from tutor.reports.cohort import Cohort

QUIET_AFTER = timedelta(minutes=10)
_ORDER = [State.IN_PROGRESS, State.NOT_STARTED, State.DONE, State.MISSED, State.NOT_OPEN, State.EXCUSED]


@dataclass(frozen=True)
class Seat:
    person: Membership
    result: Result
    answered: int  # questions of the open sitting with something in a box
    questions: int
    is_quiet: bool


@dataclass(frozen=True)
class Room:
    seats: list[Seat]  # those who may need help first
    states: Counter[State]
    answered: dict[int, tuple[int, int]]  # item id -> how many open papers have answered it, of how many


def room(cohort: Cohort, quiz: Quiz, now: datetime) -> Room:
    found = results(cohort.session, [quiz], cohort.people, now)
    has_answer = sa.exists().where(
        SavedAnswer.problem_id == SittingQuestion.problem_id, SavedAnswer.response != ""
    )
    rows = cohort.session.execute(
        sa.select(Sitting.membership_id, SittingQuestion.item_id, has_answer)
        .select_from(Sitting)
        .join(SittingQuestion, SittingQuestion.sitting_id == Sitting.id)
        .join(Membership, Membership.id == Sitting.membership_id)
        .where(Sitting.quiz_id == quiz.id, Sitting.ended_at.is_(None), ~Sitting.is_preview, cohort.condition)
    )
    by_person, by_item = defaultdict(list), defaultdict(list)
    for person_id, item_id, is_answered in rows:
        by_person[person_id].append(is_answered)
        by_item[item_id].append(is_answered)

    def seat(person: Membership) -> Seat:
        result, theirs = found[quiz.id, person.id], by_person[person.id]
        sitting = result.open_sitting
        # Only against a clock is a pause a worry.
        is_quiet = bool(sitting and result.window.limit and now - sitting.worked_at > QUIET_AFTER)
        return Seat(person, result, sum(theirs), len(theirs), is_quiet)

    seats = sorted(
        map(seat, cohort.people), key=lambda each: (not each.is_quiet, _ORDER.index(each.result.state))
    )
    answered = {item_id: (sum(papers), len(papers)) for item_id, papers in by_item.items()}
    return Room(seats, Counter(each.result.state for each in seats), answered)
