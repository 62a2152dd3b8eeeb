"""The log, on standard error. It names people by number, and never holds what anyone typed.

An exception's message often quotes the value that caused it, which may be an answer or a password. So a
traceback here gives the code and the kind of error, and a message only where the system wrote all of it.
"""

import logging
import sys
import threading
import time
import traceback
from typing import Any

from sqlalchemy.exc import DBAPIError, OperationalError, StatementError

_SERVER = "_granian"


class Formatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s", "%Y-%m-%dT%H:%M:%SZ")
        self.converter = time.gmtime

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # another formatter may have left its own here
        return super().format(record)

    def formatMessage(self, record: logging.LogRecord) -> str:
        first, *rest = record.message.splitlines() or [""]
        if record.name.startswith(_SERVER):  # its tracebacks arrive as text
            rest = [line for line in rest if line.startswith('  File "')]
        record.message = " | ".join([first, *rest])  # so that nothing can pass for an entry of its own
        return super().formatMessage(record)

    def formatException(self, ei: Any) -> str:
        chain: list[BaseException] = []
        error = ei[1]
        while error is not None and error not in chain:
            chain.append(error)
            error = error.__cause__ or error.__context__
        parts = [f"{''.join(traceback.format_tb(each.__traceback__))}  {describe(each)}" for each in chain]
        return "\n  which led to\n".join(reversed(parts))


def describe(error: BaseException) -> str:
    kind = type(error).__name__
    if isinstance(error, OperationalError):  # the database is away, locked or full
        return f"{kind}: {str(error.orig).partition(chr(10))[0]}"
    if isinstance(error, StatementError):
        cause = type(error.orig).__name__ if isinstance(error, DBAPIError) else "a bad value"
        return f"{kind} ({cause}) in: {' '.join((error.statement or '').split())[:300]}"
    if isinstance(error, OSError) and isinstance(error.strerror, str):
        return f"{kind}: {error.strerror}"
    return kind


def start_logging() -> None:
    """For a process that is Logtutor's own: every library's log goes the same way."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(Formatter())
    logging.basicConfig(handlers=[handler], force=True)
    logging.getLogger("tutor").setLevel(logging.INFO)
    server = logging.getLogger(_SERVER)
    server.handlers, server.propagate = [], True
    threading.excepthook = lambda failure: logging.getLogger("tutor").error(
        "A thread failed.", exc_info=failure.exc_value
    )
