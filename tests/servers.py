"""`logtutor serve`, run as an operator would run it, from a folder outside the checkout."""

import os
import re
import subprocess
import sys
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path

import psutil

# CI points this at the command of an installed wheel.
LOGTUTOR = os.environ.get("LOGTUTOR_TEST_COMMAND") or str(Path(sys.executable).with_name("logtutor"))


def wait_until(condition, what):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, f"Gave up waiting until {what}."
        time.sleep(0.05)


def wait_until_dead(processes):
    def is_dead(process):
        # An orphan stays a zombie where nothing reaps it, and keeps its port until its last thread has gone.
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() == 1
        return True

    wait_until(lambda: all(map(is_dead, processes)), "the server's processes have ended")


class Server:
    def __init__(self, settings, workers=1, subcommand=None):
        self.arguments = [subcommand] if subcommand else ["serve", "--workers", str(workers)]
        self.settings, self.port = settings, 0
        self.folder = settings.data.parent
        self.log = self.folder / f"serve-{id(self)}.log"
        self.environment = os.environ | {
            "LOGTUTOR_DATA": str(settings.data),
            "LOGTUTOR_DATABASE_URL": settings.database_url,
        }

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def output(self):
        return self.log.read_text()

    @property
    def workers(self):
        children = psutil.Process(self.process.pid).children()
        return [child for child in children if "--multiprocessing-fork" in child.cmdline()]

    def start(self):
        return self.launch().wait_until_ready()

    def launch(self):
        """On a free port at first, and on the same one after that."""
        command = [LOGTUTOR, *self.arguments, "--port", str(self.port)]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                command, cwd=self.folder, env=self.environment, stdout=log, stderr=log
            )
        return self

    def wait_until_ready(self):
        while not self._has_printed_its_address():
            # The demo prints each step of its simulation, so only a long silence means that it has hung.
            if self.process.poll() is not None or time.time() - self.log.stat().st_mtime > 120:
                self.process.kill()
                raise AssertionError(self.output)
            time.sleep(0.05)
        return self

    def stop(self):
        self.process.terminate()
        self.process.wait(30)

    def kill(self):
        """Every process of it, with no warning."""
        children = psutil.Process(self.process.pid).children(recursive=True)
        for process in (self.process, *children):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()
        wait_until_dead(children)

    def health(self):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request("GET", "/healthz")
            return connection.getresponse().status

    def run(self, *arguments, **options):
        """Another subcommand, on the same site."""
        command = [LOGTUTOR, *arguments]
        return subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True, **options
        )

    def _has_printed_its_address(self):
        if not (printed := re.search(r"running at http://127\.0\.0\.1:(\d+) ", self.output)):
            return False
        self.port = int(printed[1])
        return True
