"""What stops the lab, in words for whoever brought the data."""

from collections.abc import Sequence

_LINES_NAMED = 5


class LabError(ValueError):
    """The message names the cause and a remedy."""


class BadRows(LabError):
    """Some rows cannot be used. Each interface adds its own way to leave them out."""


class UnclearDecimals(LabError):
    """Each interface adds its own way to name the decimal mark."""


def listed(items: Sequence[str], most: int = _LINES_NAMED) -> str:
    shown = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most + 1 else items
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def on_lines(lines: Sequence[int]) -> str:
    return f"line{'s' * (len(lines) > 1)} {listed([str(line) for line in lines])}"


def counted_rows(count: int) -> str:
    return f"{count:,} row{'s' * (count != 1)}"
