"""Mastery over time: how many skills a student had begun, and had mastered, at each moment."""

from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor.mastery.standing import Level
from tutor.models import StandingChange

WIDTH, HEIGHT = 1000, 100  # of the chart's own coordinates, which the page stretches
_MARGIN = 0.03  # so that the latest change has some width


@dataclass(frozen=True)
class Point:
    at: datetime
    begun: int
    mastered: int


@dataclass(frozen=True)
class Timeline:
    points: list[Point]
    until: datetime
    size: tuple[int, int] = (WIDTH, HEIGHT)

    @property
    def top(self) -> int:
        """The top of the scale: an even number, so that the middle line is a whole one."""
        return max(4, self.points[-1].begun + self.points[-1].begun % 2)

    @property
    def by_day(self) -> list[Point]:
        return list({point.at.date(): point for point in self.points}.values())

    def area(self, count: str) -> str:
        """An SVG path under the steps of `begun` or `mastered`."""
        start = self.points[0].at
        seconds = max((self.until - start).total_seconds(), 1) * (1 + _MARGIN)
        steps = (
            f"H{WIDTH * (point.at - start).total_seconds() / seconds:.1f}"
            f"V{HEIGHT * (1 - getattr(point, count) / self.top):.1f}"
            for point in self.points
        )
        return f"M0 {HEIGHT}{''.join(steps)}H{WIDTH}V{HEIGHT}Z"


def timeline(session: Session, user_id: int, now: datetime) -> Timeline | None:
    changes = session.execute(
        sa.select(StandingChange.at, StandingChange.level_before, StandingChange.level)
        .where(StandingChange.user_id == user_id, StandingChange.level != StandingChange.level_before)
        .order_by(StandingChange.at, StandingChange.id)
    )
    points, begun, mastered = [], 0, 0
    for at, before, after in changes:
        begun += before == Level.NEW
        mastered += (after == Level.MASTERED) - (before == Level.MASTERED)
        points.append(Point(at, begun, mastered))
    return Timeline(points, max(now, points[-1].at)) if points else None
