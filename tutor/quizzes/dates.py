"""The rules about time, as pure functions. They apply in the order in which they stand here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from fractions import Fraction
from math import ceil
from typing import Protocol
from zoneinfo import ZoneInfo

from tutor.courses.local_time import shift

# What was sent just before the end still counts when it arrives just after.
GRACE = timedelta(seconds=15)
# A quiz with no time limit that is open no longer than this is an exam, and its window is its limit.
LONGEST_STRETCHED_WINDOW = timedelta(hours=24)


class Times(Protocol):
    @property
    def opens_at(self) -> datetime | None: ...
    @property
    def due_at(self) -> datetime | None: ...
    @property
    def closes_at(self) -> datetime | None: ...


@dataclass(frozen=True)
class AddedTime:
    began_at: datetime
    noted_at: datetime
    length: timedelta

    def moved(self, start: datetime | None, end: datetime | None) -> datetime | None:
        """The new end of a span. If it ran out during the outage, the added time counts from the news."""
        if end is None or end < self.began_at or (start and start > self.noted_at):
            return end
        return max(end, self.noted_at) + self.length


@dataclass(frozen=True)
class Window:
    """When someone may work. None is no bound. `due_at` and `closes_at` are both set, or neither."""

    opens_at: datetime | None = None
    due_at: datetime | None = None
    closes_at: datetime | None = None
    limit: timedelta | None = None

    def has_opened(self, now: datetime) -> bool:
        return self.opens_at is None or self.opens_at <= now

    def has_closed(self, now: datetime) -> bool:
        return self.closes_at is not None and self.closes_at <= now

    @property
    def takes_late_work(self) -> bool:
        return self.due_at != self.closes_at


def is_past(deadline: datetime | None, time: datetime) -> bool:
    return deadline is not None and time > deadline + GRACE


def latest(deadlines: Iterable[datetime | None]) -> datetime | None:
    """None, which never comes, is later than any."""
    times = list(deadlines)
    return None if None in times else max(filter(None, times))


def earliest(deadlines: Iterable[datetime | None]) -> datetime | None:
    return min(filter(None, deadlines), default=None)


def for_sections(quiz: Times, sections: Sequence[Times], limit: timedelta | None) -> Window:
    """`sections` are the student's that have dates of their own. In several, they get the best of each."""
    opens = [each.opens_at or quiz.opens_at for each in sections or [quiz]]
    closes = [each.closes_at or quiz.closes_at for each in sections or [quiz]]
    # With only one of the two, a quiz closes when it is due.
    due = [
        each.due_at or earliest([quiz.due_at, close])
        for each, close in zip(sections or [quiz], closes, strict=True)
    ]
    return Window(
        opens_at=None if None in opens else earliest(opens),
        due_at=latest(due),
        closes_at=latest([*due, *filter(None, closes)]),
        limit=limit,
    )


def with_extra_time(window: Window, factor: Fraction) -> Window:
    """The limit grows by the factor, and the quiz is due and closes later by as much as was gained."""
    length = window.limit
    if length is None and window.opens_at and window.due_at:
        span = window.due_at - window.opens_at
        length = span if span <= LONGEST_STRETCHED_WINDOW else None
    if length is None or factor <= 1:
        return window
    return _lengthened(window, timedelta(minutes=ceil(length // timedelta(seconds=1) * (factor - 1) / 60)))


def extended(
    window: Window,
    zone: ZoneInfo,
    *,
    days: int = 0,
    until: datetime | None = None,
    opens_at: datetime | None = None,
    minutes: int = 0,
) -> Window:
    """Days are counted on the wall clock, so a week from 18:00 ends at 18:00 whatever the clocks do."""

    def later(time: datetime | None) -> datetime | None:
        return time and max(shift(time, zone, days), until or time)

    opens = window.opens_at and earliest([window.opens_at, opens_at])
    moved = replace(window, opens_at=opens, due_at=later(window.due_at), closes_at=later(window.closes_at))
    return _lengthened(moved, timedelta(minutes=minutes))


def after_outages(window: Window, outages: Iterable[AddedTime]) -> Window:
    for outage in outages:
        due, closes = (outage.moved(window.opens_at, end) for end in (window.due_at, window.closes_at))
        window = replace(window, due_at=due, closes_at=closes)
    return window


def sitting_end(window: Window, started_at: datetime, outages: Iterable[AddedTime]) -> datetime | None:
    """When its limit runs out or the quiz closes, whichever is first."""
    end = started_at + window.limit if window.limit else None
    for outage in outages:
        end = outage.moved(started_at, end)
    return earliest([end, window.closes_at])


def _lengthened(window: Window, gain: timedelta) -> Window:
    return replace(
        window,
        due_at=window.due_at and window.due_at + gain,
        closes_at=window.closes_at and window.closes_at + gain,
        limit=window.limit and window.limit + gain,
    )
