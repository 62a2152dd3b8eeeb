"""Things to break: a server, a disk and a PostgreSQL cluster, each of the test's own."""

import resource
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.faults.cluster import Cluster
from tests.faults.disks import LimitedFiles, SmallDisk
from tests.faults.exam import Exam
from tests.servers import Server


@pytest.fixture
def new_exam(known_questions):
    return Exam


@pytest.fixture
def new_server():
    """Unlike `start_server`'s, these are not started, and do not outlive their test."""
    servers = []

    def make(settings, **options):
        servers.append(Server(settings, **options))
        return servers[-1]

    yield make
    for server in servers:
        server.stop()


@pytest.fixture
def cluster():
    # Debian keeps these programs off the path.
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not initdb:
        pytest.skip("PostgreSQL is not installed")
    with TemporaryDirectory() as folder:  # a socket's path must be short
        cluster = Cluster(Path(initdb).resolve().parent, folder)
        cluster.start()
        yield cluster
        with suppress(subprocess.CalledProcessError):
            cluster.stop("immediate")


@pytest.fixture
def disk(new_database):
    """It holds the data folder of `disk.settings`."""
    settings = new_database("sqlite")
    settings.data.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", settings.data]
    if subprocess.run(mount, capture_output=True).returncode == 0:
        yield SmallDisk(settings)
        subprocess.run(["umount", "--lazy", settings.data], check=True)
    elif hasattr(resource, "prlimit"):
        yield LimitedFiles(settings)
    else:
        pytest.skip("No disk can be filled here")
