"""A worker's requests take turns, unless one is slow.

Threads that share the interpreter gain nothing by overlapping, and they swap at every query. One that holds
SQLite's write lock then waits its turn a dozen times, while every other writer sleeps. A single thread would
avoid that too, but would keep a class waiting behind one long report.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Condition
from time import monotonic
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

TURN_SECONDS = 0.05  # a few times what a student's slowest request takes


class Turns:
    def __init__(self, app: WSGIApplication, seconds: float = TURN_SECONDS) -> None:
        self._app, self._seconds = app, seconds
        self._ended = Condition()
        self._ends_at = 0.0

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        with self._turn():
            return self._app(environ, start_response)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._ended:
            while (left := self._ends_at - monotonic()) > 0:
                self._ended.wait(left)
            own_end = self._ends_at = monotonic() + self._seconds
        try:
            yield
        finally:
            with self._ended:
                if self._ends_at == own_end:  # or it ran over, and the turn is another's by now
                    self._ends_at = 0.0
                    self._ended.notify()
