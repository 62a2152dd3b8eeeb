"""A throwaway site, the servers that run on it, and what Linux says that their workers use."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from string import Template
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
    pids: Sequence[int]  # of the processes whose children do the work

    def memory_mb(self, measure: str = "Rss") -> int:
        """The largest worker's. Rss counts all that it shares with other processes, and Pss its own share."""
        reports = "".join((each / "smaps_rollup").read_text() for each in self._workers())
        return max(map(int, re.findall(rf"^{measure}:\s*(\d+)", reports, re.MULTILINE))) // 1024

    def cpu_seconds(self) -> float:
        stats = ((each / "stat").read_text().rpartition(")")[2].split() for each in self._workers())
        return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")

    def _workers(self) -> list[Path]:
        lists = (each for pid in self.pids for each in Path(f"/proc/{pid}/task").glob("*/children"))
        return [Path("/proc", pid) for children in lists for pid in children.read_text().split()]


@contextmanager
def serving(command: list[str], settings: Settings, workers: int, servers: int = 1) -> Iterator[Server]:
    """Several servers stand behind nginx, and share nothing but the database: each has its own folder."""
    if servers == 1:
        with _server(command, settings, workers) as only:
            yield only
        return
    with ExitStack() as stack:
        apart = [replace(settings, data=Path(tempfile.mkdtemp(dir=settings.data))) for _ in range(servers)]
        behind = [stack.enter_context(_server(command, each, workers)) for each in apart]
        proxy = stack.enter_context(_nginx(behind, settings.data))
        yield Server(proxy.port, [pid for each in (proxy, *behind) for pid in each.pids])


def _server(command: list[str], settings: Settings, workers: int) -> AbstractContextManager[Server]:
    _, port = free_address(HOST, 0)
    # An operator's own settings, such as their mail server, stay out of it.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("LOGTUTOR_")}
    environment |= {"LOGTUTOR_DATA": str(settings.data), "LOGTUTOR_DATABASE_URL": settings.database_url}
    return _running([*command, f"--port={port}", f"--workers={workers}"], port, settings.data, environment)


def _nginx(behind: Sequence[Server], folder: Path) -> AbstractContextManager[Server]:
    _, port = free_address(HOST, 0)
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if program is None:
        raise SystemExit("Several servers need nginx, which is not installed.")
    upstream = "".join(f"server {HOST}:{each.port} max_fails=0;" for each in behind)
    template = Template(Path(__file__).with_name("nginx.conf").read_text())
    (folder / "nginx.conf").write_text(template.safe_substitute(upstream=upstream, listen=f"{HOST}:{port}"))
    return _running([program, "-p", str(folder), "-c", "nginx.conf", "-e", "stderr"], port, folder, {})


@contextmanager
def _running(command: list[str], port: int, folder: Path, environment: dict[str, str]) -> Iterator[Server]:
    log = folder / f"{port}.log"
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
            yield Server(port, [process.pid])
        finally:
            process.terminate()
            if " ERROR " in (said := log.read_text()):
                print(said[said.index(" ERROR ") :][:5000], file=sys.stderr)


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
