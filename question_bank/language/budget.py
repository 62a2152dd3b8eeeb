"""A limit on the work that one variant may take, redraws included, since authors are not trusted."""

import sys
import time

from question_bank.language.errors import AuthorError

# A unit is a node of a formula, a placeholder, or about as much other work: some microseconds.
MAX_UNITS = 300_000
MAX_SECONDS = 4


class Budget:
    def __init__(self, *, timed: bool = False) -> None:
        """The clock is for work that units do not count, such as the grader's. It starts at first use."""
        self._left, self._timed = MAX_UNITS, timed
        self._seconds, self._read_at, self._modules = 0.0, 0.0, 0

    def spend(self, units: int) -> None:
        self._left -= units
        if self._left < 0 or (self._timed and self._is_late()):
            raise AuthorError(
                "a variant takes too much work; simplify the formulas, throw fewer draws away, "
                "or give each student a sample of the data"
            )

    def _is_late(self) -> bool:
        now, modules = time.thread_time(), len(sys.modules)
        # A first fit loads SciPy, which can take seconds on a slow disk, and is not the author's doing.
        if modules == self._modules:
            self._seconds += now - self._read_at
        self._read_at, self._modules = now, modules
        return self._seconds > MAX_SECONDS
