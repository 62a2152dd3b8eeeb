"""The threads in each server process that drain the table of jobs, and give way to requests."""

import sys
import threading
import time

from flask import Flask

from tutor.db import db
from tutor.jobs.table import Lane, run_next
from tutor.logs import describe
from tutor.web.outages import cause_of

_POLL_SECONDS = 1.0
_OUTAGE_SECONDS = 5.0
# A request hands over the interpreter at every query. While a job computes, it would wait 5 ms each time.
_SWITCH_SECONDS = 0.0005


class Worker:
    def __init__(self, app: Flask) -> None:
        self._app = app
        self._starting = threading.Lock()
        self._asked_at = 0.0

    def start(self) -> None:
        if self._starting.acquire(blocking=False):
            sys.setswitchinterval(_SWITCH_SECONDS)
            for lane in Lane:
                threading.Thread(target=self._run, args=[lane], name=f"{lane} jobs", daemon=True).start()

    def note_request(self) -> None:
        """Starts the thread too, for servers other than ours. Tests run their own jobs."""
        self._asked_at = time.monotonic()
        if not self._app.testing:
            self.start()

    def _run(self, lane: Lane) -> None:
        while True:
            time.sleep(self._round(lane))

    def _round(self, lane: Lane) -> float:
        """Runs a job, and says how long to rest. While serving, jobs get half the time at most."""
        began = time.monotonic()
        try:
            with self._app.app_context():
                if not run_next(db.session, lane):
                    return _POLL_SECONDS
        except Exception as error:  # the thread must outlive an outage of the database
            self._app.logger.error("Jobs could not be run. %s", describe(error), exc_info=not cause_of(error))
            return _OUTAGE_SECONDS
        is_serving = self._asked_at > began - _POLL_SECONDS
        return min(time.monotonic() - began, _POLL_SECONDS) if is_serving else 0


def init_app(app: Flask) -> None:
    worker = app.extensions["jobs"] = Worker(app)
    app.before_request(worker.note_request)
