"""Times as a course's clocks show them. They are stored in UTC, and moved by whole days on the wall clock."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

_EXAMPLE = "2027-03-01 18:00"


def parse(text: str, zone: ZoneInfo, *, earlier: bool = False) -> datetime:
    """A datetime-local field's value, in UTC. Raises ValueError, with a message for whoever typed it.

    An hour that happens twice is read as the second, which favours students for a deadline. Opening times
    pass `earlier`.
    """
    try:
        wall = datetime.fromisoformat(text.strip())
    except ValueError:
        wall = None
    if wall is None or wall.tzinfo or ":" not in text or not 2000 <= wall.year <= 2200:
        raise ValueError(f"Give a date and a time, such as {_EXAMPLE}.")
    time = _on_clock(wall, zone, earlier)
    if _wall(time, zone) != wall:
        raise ValueError(
            f"There is no {wall:%H:%M} on {wall.day} {wall:%B %Y} in {zone.key}: the clocks go forward then."
        )
    return time


def for_input(time: datetime, zone: ZoneInfo) -> str:
    return f"{time.astimezone(zone):%Y-%m-%dT%H:%M}"


def show(time: datetime, zone: ZoneInfo) -> str:
    """Such as "Mon 1 Mar 2027, 18:00 CST"."""
    local = time.astimezone(zone)
    name = f"{local:%Z}"
    if name[0] in "+-":  # many zones have no abbreviation
        name = f"UTC{name[:3]}:{name[3:] or '00'}"
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M} {name}"


def shift(time: datetime, zone: ZoneInfo, days: int, to_zone: ZoneInfo | None = None) -> datetime:
    """The same time of day, `days` later. One that the clocks skip moves on by the hour that was skipped."""
    if not days and to_zone in (None, zone):
        return time
    return _on_clock(_wall(time, zone) + timedelta(days=days), to_zone or zone, earlier=False)


def _wall(time: datetime, zone: ZoneInfo) -> datetime:
    return time.astimezone(zone).replace(tzinfo=None, fold=0)


def _on_clock(wall: datetime, zone: ZoneInfo, earlier: bool) -> datetime:
    readings = [wall.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1)]
    return min(readings) if earlier else max(readings)
