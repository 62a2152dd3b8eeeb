"""Runs the tasks on unverified files in another process, which is ended if it takes too much time or memory.

The process stays for the next task, since starting one costs more than most tasks do. It runs no code of an
author's, so what it sends back can be trusted.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

_MAX_MEMORY_BYTES = 2_000_000_000
_IDLE_SECONDS = 600
_READY = b"."
_WALL_FACTOR = 3  # of the CPU time allowed: for a busy machine, and for systems that have no limit on CPU


class Stopped(Exception):
    """The task did not finish, for the reason given."""


class Sandbox:
    def __init__(self, patience: float = -1) -> None:
        """One task runs at a time, and another waits `patience` seconds for its turn."""
        self._patience, self._turn = patience, threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._idle: threading.Timer | None = None

    def run[T](self, seconds: int, task: Callable[..., T], *arguments: Any) -> T:
        if not self._turn.acquire(timeout=self._patience):
            raise Stopped("the server is busy with another preview; try again in a moment")
        try:
            if self._idle:
                self._idle.cancel()
            finished, result = self._exchange(seconds, (seconds, task, arguments))
        finally:
            self._idle = _after(_IDLE_SECONDS, self._rest)
            self._turn.release()
        if not finished:
            raise Stopped(result)
        value: T = result
        return value

    def _exchange(self, seconds: int, request: object) -> Any:
        if self._process is None or self._process.poll() is not None:
            self._process = _start()
        process = self._process
        assert process.stdin and process.stdout
        watchdog = _after(seconds * _WALL_FACTOR, process.kill)
        try:
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            return pickle.load(process.stdout)
        except EOFError, OSError, pickle.UnpicklingError:
            self._stop()
            return False, f"it needs more than {seconds} seconds, or too much memory; simplify it"
        finally:
            watchdog.cancel()

    def _rest(self) -> None:
        with self._turn:
            self._stop()

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def _start() -> subprocess.Popen[bytes]:
    """Returns once it has loaded, which on a slow machine takes longer than a preview may."""
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": os.pathsep.join(sys.path)},
        start_new_session=True,  # Ctrl-C is for the server; this ends when its input closes
    )
    assert process.stdout
    process.stdout.read(len(_READY))
    return process


def _after(seconds: float, action: Callable[[], None]) -> threading.Timer:
    timer = threading.Timer(seconds, action)
    timer.daemon = True
    timer.start()
    return timer


def _limit(seconds: int) -> None:
    if sys.platform == "linux":
        import resource

        used = sum(resource.getrusage(resource.RUSAGE_SELF)[:2])
        limits = {
            resource.RLIMIT_CPU: int(used) + 1 + seconds,
            resource.RLIMIT_AS: _MAX_MEMORY_BYTES,
            resource.RLIMIT_CORE: 0,
        }
        for kind, most in limits.items():
            hard = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (most if hard == resource.RLIM_INFINITY else min(most, hard), hard))


def _load() -> None:
    import scipy.special  # noqa: F401

    from question_bank.bank import builtin

    builtin()


def _serve() -> None:
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    _load()
    replies.write(_READY)
    replies.flush()
    while requests.peek(1):  # type: ignore[union-attr]
        seconds, task, arguments = pickle.load(requests)
        _limit(seconds)
        try:
            reply = True, task(*arguments)
        except MemoryError:
            reply = False, "it needs too much memory; simplify it"
        except Exception as error:
            reply = False, f"it cannot be worked out ({type(error).__name__}: {str(error)[:200]})"
        pickle.dump(reply, replies)
        replies.flush()


if __name__ == "__main__":
    _serve()
