"""A throwaway site, the servers that run on it, and what Linux says that their workers use."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import sqlalchemy as sa

from benchmarks.quiz.browser import HOST
from tutor.commands.serve import free_address
from tutor.db import database_url
from tutor.settings import Settings

LOGTUTOR = [str(Path(sys.executable).with_name("logtutor")), "serve"]
FLOOR = [sys.executable, "-m", "benchmarks.quiz.floor"]
_START_SECONDS = 60


@contextmanager
def throwaway_site(postgresql: str | None) -> Iterator[Settings]:
    """On PostgreSQL, it makes a database beside the one that is named, and drops it afterwards."""
    with tempfile.TemporaryDirectory() as folder:
        if not postgresql:
            yield Settings(data=Path(folder))
            return
        url, name = database_url(Settings(database_url=postgresql)), f"logtutor_load_{uuid4().hex}"
        with sa.create_engine(url, isolation_level="AUTOCOMMIT").connect() as connection:
            connection.exec_driver_sql(f"CREATE DATABASE {name}")
            try:
                yield Settings(Path(folder), url.set(database=name).render_as_string(hide_password=False))
            finally:
                connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


@dataclass(frozen=True)
class Server:
    port: int
    pid: int

    def memory_mb(self, measure: str = "Rss") -> int:
        """The largest worker's. Rss counts all that it shares with other processes, and Pss its own share."""
        reports = "".join((each / "smaps_rollup").read_text() for each in self._workers())
        return max(map(int, re.findall(rf"^{measure}:\s*(\d+)", reports, re.MULTILINE))) // 1024

    def cpu_seconds(self) -> float:
        stats = ((each / "stat").read_text().rpartition(")")[2].split() for each in self._workers())
        return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")

    def _workers(self) -> list[Path]:
        lists = Path(f"/proc/{self.pid}/task").glob("*/children")
        return [Path("/proc", pid) for children in lists for pid in children.read_text().split()]


@contextmanager
def serving(command: list[str], settings: Settings, workers: int) -> Iterator[Server]:
    _, port = free_address(HOST, 0)
    # An operator's own settings, such as their mail server, stay out of it.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("LOGTUTOR_")}
    environment |= {"LOGTUTOR_DATA": str(settings.data), "LOGTUTOR_DATABASE_URL": settings.database_url}
    command, log = [*command, f"--port={port}", f"--workers={workers}"], settings.data / "server.log"
    with (
        log.open("w") as output,
        subprocess.Popen(command, env=environment, stdout=output, stderr=output) as process,
    ):
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not _is_listening(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise SystemExit(f"The server did not start:\n{log.read_text()[-2000:]}")
                time.sleep(0.1)
            yield Server(port, process.pid)
        finally:
            process.terminate()
            if "Traceback" in (said := log.read_text()):
                print(said[said.index("Traceback") :][:5000], file=sys.stderr)


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
