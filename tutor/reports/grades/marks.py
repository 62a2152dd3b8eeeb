"""One cell of the gradebook: what it shows, and what it adds to a total."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from tutor.quizzes.results import Result, State
from tutor.reports.figures import points

_WORDS = {
    State.NOT_OPEN: "Not open",
    State.NOT_STARTED: "Not started",
    State.IN_PROGRESS: "In progress",
    State.MISSED: "Missed",
    State.EXCUSED: "Excused",
    State.DONE: "Not released",
}
_ZERO = Fraction(0)


@dataclass(slots=True)
class Mark:
    state: State
    out_of: Fraction
    share: Fraction | None = None
    counts: Fraction | None = None  # the share that goes into totals
    is_late: bool = False
    is_overridden: bool = False
    is_released: bool = True
    unmarked: int = 0

    @property
    def shown(self) -> Decimal | str:
        """Its points or, where there are none to count, a word for why."""
        if self.share is None or self.counts is None:
            return "To be marked" if self.unmarked and self.state is State.DONE else _WORDS[self.state]
        return points(self.share * self.out_of)

    @property
    def so_far(self) -> Decimal | None:
        """The points of work that is under way or partly marked, and does not count yet."""
        return points(self.share * self.out_of) if self.share is not None and self.counts is None else None


def notes_on(mark: Mark, is_dropped: bool) -> str:
    notes = {
        f"{mark.so_far} so far": mark.so_far is not None,
        "late": mark.is_late,
        "by staff": mark.is_overridden,
        "dropped": is_dropped,
        "unreleased": not mark.is_released,
    }
    return ", ".join(note for note, applies in notes.items() if applies)


def mark_of(result: Result, out_of: Fraction, *, for_student: bool) -> Mark:
    """For a student, a mark that is not released holds nothing, so no total can give it away."""
    if result.state is State.MISSED:
        return Mark(result.state, out_of, counts=_ZERO)
    if result.share is None or (for_student and not result.is_released):
        return Mark(result.state, out_of)
    unmarked = result.unmarked
    is_final = not unmarked and (
        result.state is State.DONE
        or result.is_overridden
        or (result.counted is not None and not result.counted.is_open)
    )
    return Mark(
        result.state,
        out_of,
        result.share,
        result.share if is_final else None,
        result.is_late,
        result.is_overridden,
        result.is_released,
        unmarked,
    )
