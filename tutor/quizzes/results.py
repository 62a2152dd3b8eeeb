"""Where each student stands in each quiz, in a number of queries that does not grow with the class."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple, cast

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor.models import Membership, Milestone, Quiz, QuizOverride, Sitting
from tutor.quizzes.dates import Window, is_past
from tutor.quizzes.release import Release
from tutor.quizzes.timetable import Timetable, timetables

# Up to this many people are named in a query. For more, it is as quick to read the whole course.
_FEW = 200


class State(StrEnum):
    NOT_OPEN = "not open yet"
    NOT_STARTED = "not started"
    IN_PROGRESS = "in progress"
    DONE = "done"
    MISSED = "missed"
    EXCUSED = "excused"


@dataclass(slots=True)
class Result:
    quiz: Quiz
    window: Window
    state: State
    share: Fraction | None  # of the quiz's points; none while there is no mark
    is_released: bool  # whether the student may know `share`
    is_late: bool = False
    sittings: Sequence[Sitting] = ()
    counted: Sitting | None = None
    sittings_left: int = 0
    skills: Sequence[tuple[str, Fraction]] = ()  # of a mastery goal, each with the share that it earns
    is_overridden: bool = False  # staff set `share`

    @property
    def unmarked(self) -> int:
        """Answers that wait for a person. Until they are marked, `share` is only what is known so far."""
        if self.is_overridden or self.state is State.EXCUSED:
            return 0
        return sum(sitting.undecided for sitting in self.sittings if sitting.checks or not sitting.is_open)

    @property
    def score(self) -> Fraction | None:
        return None if self.share is None else self.share * self.quiz.points

    @property
    def open_sitting(self) -> Sitting | None:
        return next((sitting for sitting in self.sittings if sitting.is_open), None)

    def can_still_work(self, now: datetime) -> bool:
        can_start = self.sittings_left > 0 and not self.window.has_closed(now)
        return self.open_sitting is not None or (can_start and self.state is not State.EXCUSED)


def results(
    session: Session,
    quizzes: Sequence[Quiz],
    people: Sequence[Membership],
    now: datetime,
    *,
    brief: bool = False,
) -> dict[tuple[int, int], Result]:
    """By quiz id and membership id. Use `quizzes_of`, and load `people` with their sections.

    With `brief`, sittings have only what marks depend on, which is several times quicker for a whole class.
    """
    if not quizzes or not people:
        return {}
    whose = (
        Membership.id.in_([person.id for person in people])
        if len(people) <= _FEW
        else Membership.course_id == quizzes[0].course_id
    )
    sittings = (_brief_sittings if brief else _sittings)(session, quizzes, whose)
    milestones = _milestones(session, quizzes, whose)
    release = Release(session, quizzes, now)
    found, ids = {}, [person.id for person in people]
    for table in timetables(session, quizzes, people[0] if len(people) == 1 else None):
        quiz_id, is_goal = table.quiz.id, table.quiz.is_mastery
        for id, person, window in zip(ids, people, table.windows(people), strict=True):
            found[quiz_id, id] = (
                _of_goal(table.quiz, window, milestones[id], now)
                if is_goal
                else _of_sittings(table, person, window, sittings[quiz_id, id], release, now)
            )
    overrides = sa.select(QuizOverride).join(Membership).where(whose)
    for override in session.scalars(overrides.where(QuizOverride.quiz_id.in_([quiz.id for quiz in quizzes]))):
        if result := found.get(key := (override.quiz_id, override.membership_id)):
            found[key] = _overridden(result, override.share, release)
    return found


def _overridden(result: Result, share: Fraction | None, release: Release) -> Result:
    if share is None:
        return replace(result, state=State.EXCUSED, share=None, is_released=True, is_late=False)
    return replace(
        result,
        state=State.IN_PROGRESS if result.open_sitting else State.DONE,
        share=share,
        is_released=result.is_released or release.marks_of(result.quiz),
        is_late=False,
        is_overridden=True,
    )


def counted_sitting(quiz: Quiz, sittings: Iterable[Sitting]) -> Sitting | None:
    """Of a student's sittings, in order. One that is open counts only as the first, and if it has marks."""
    theirs = list(sittings)
    marked = [each for each in theirs if not each.is_open] or [each for each in theirs if each.checks]
    if len(marked) < 2 or quiz.last_counts:
        return marked[-1] if marked else None
    return max(marked, key=lambda sitting: sitting.share, default=None)


def _of_sittings(
    table: Timetable,
    person: Membership,
    window: Window,
    sittings: list[Sitting],
    release: Release,
    now: datetime,
) -> Result:
    counted = counted_sitting(table.quiz, sittings)
    if sittings:
        state = State.IN_PROGRESS if sittings[-1].is_open else State.DONE
    else:
        state = _before_any_work(window, now)
    return Result(
        quiz=table.quiz,
        window=window,
        state=state,
        share=counted.share if counted else None,
        is_released=counted is not None and release.of(counted).marks,
        is_late=counted is not None and counted.is_late,
        sittings=sittings,
        counted=counted,
        sittings_left=max(0, table.sittings_allowed(person) - len(sittings)),
    )


_Reached = dict[str, list[tuple[datetime, int]]]  # by skill: each best standing, in percent, with its time


def _of_goal(quiz: Quiz, window: Window, reached: _Reached, now: datetime) -> Result:
    """The best standing by the due time, plus late credit on whatever was gained from then to the close."""

    def best(skill: str, by: datetime | None) -> int:
        return max((share for at, share in reached[skill] if not is_past(by, at)), default=0)

    skills, is_late, mastered = [], False, True
    for item in quiz.items:
        (skill,) = item.skills
        on_time = best(skill, window.due_at)
        at_close = best(skill, window.closes_at) if window.takes_late_work else on_time
        gained_late = (at_close - on_time) * quiz.late_credit if at_close > on_time else 0
        skills.append((skill, _of_a_hundred(on_time + gained_late)))
        is_late, mastered = is_late or at_close > on_time, mastered and at_close == 100
    share = weighted_mean((share, item.points) for (_, share), item in zip(skills, quiz.items, strict=True))
    if not share or not window.has_opened(now):
        return Result(quiz, window, _before_any_work(window, now), None, True, skills=skills)
    state = State.DONE if mastered or window.has_closed(now) else State.IN_PROGRESS
    return Result(quiz, window, state, share, True, is_late, skills=skills)


@lru_cache(maxsize=1024)
def _of_a_hundred(amount: Fraction | int) -> Fraction:
    return Fraction(amount, 100)


def weighted_mean(shares: Iterable[tuple[Fraction, Fraction]]) -> Fraction | None:
    """Of (share, weight) pairs, or None with no weight. Whole numbers add far faster than fractions."""
    earned, possible, unit = 0, 0, 1
    for share, weight in shares:
        (a, b), (c, d) = share.as_integer_ratio(), weight.as_integer_ratio()
        earned, possible, unit = earned * b * d + a * c * unit, possible * b * d + b * c * unit, unit * b * d
    return Fraction(earned, possible) if possible else None


def _before_any_work(window: Window, now: datetime) -> State:
    if window.has_closed(now):
        return State.MISSED
    return State.NOT_STARTED if window.has_opened(now) else State.NOT_OPEN


def _sittings(
    session: Session, quizzes: Sequence[Quiz], whose: sa.ColumnElement[bool]
) -> dict[tuple[int, int], list[Sitting]]:
    query = sa.select(Sitting).join(Membership).where(whose, ~Sitting.is_preview)
    query = query.where(Sitting.quiz_id.in_([quiz.id for quiz in quizzes])).order_by(Sitting.number)
    sittings = defaultdict(list)
    for sitting in session.scalars(query):
        sittings[sitting.quiz_id, sitting.membership_id].append(sitting)
    return sittings


class _Brief(NamedTuple):
    """Stands in for a Sitting."""

    quiz: Quiz
    share: Fraction
    is_open: bool
    checks: bool
    is_late: bool
    undecided: int
    is_preview: bool = False


def _brief_sittings(
    session: Session, quizzes: Sequence[Quiz], whose: sa.ColumnElement[bool]
) -> dict[tuple[int, int], list[Sitting]]:
    by_id = {quiz.id: quiz for quiz in quizzes}
    columns: list[Any] = [sa.type_coerce(column, sa.String) for column in (Sitting.score, Sitting.points)]
    columns += [Sitting.ended_at.is_(None), Sitting.checks, Sitting.is_late, Sitting.undecided]
    query: sa.Select[*tuple[Any, ...]] = sa.select(Sitting.quiz_id, Sitting.membership_id, *columns)
    query = (
        query.join(Membership)
        .where(whose, ~Sitting.is_preview, Sitting.quiz_id.in_(by_id))
        .order_by(Sitting.number)
    )

    @cache
    def share(score: str, points: str) -> Fraction:
        return Sitting(score=Fraction(score), points=Fraction(points)).share

    sittings = defaultdict(list)
    for quiz_id, person_id, score, points, is_open, checks, is_late, undecided in session.execute(
        query
    ).all():
        sittings[quiz_id, person_id].append(
            cast(Sitting, _Brief(by_id[quiz_id], share(score, points), is_open, checks, is_late, undecided))
        )
    return sittings


def _milestones(
    session: Session, quizzes: Sequence[Quiz], whose: sa.ColumnElement[bool]
) -> dict[int, _Reached]:
    skills = {skill for quiz in quizzes if quiz.is_mastery for item in quiz.items for skill in item.skills}
    reached: dict[int, _Reached] = defaultdict(lambda: defaultdict(list))
    query = (
        sa.select(Membership.id, Milestone.skill, Milestone.at, Milestone.progress)
        .join(Milestone, Milestone.user_id == Membership.user_id)
        .where(whose, Milestone.skill.in_(skills))
    )
    for person_id, skill, at, progress in session.execute(query).all() if skills else ():
        reached[person_id][skill].append((at, round(progress * 100)))  # as the student saw it
    return reached
