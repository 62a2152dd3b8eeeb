"""Two ways for a site to run out of room. Neither fills the machine's own disk."""

import errno
import resource
import sqlite3
from contextlib import closing, contextmanager

import pytest

from tests.servers import wait_until


class SmallDisk:
    """A file system in memory."""

    def __init__(self, settings):
        assert settings.data.is_mount()
        self.settings = settings

    @contextmanager
    def full(self, server):
        filler = self.settings.data / "filler"
        with closing(sqlite3.connect(self.settings.data / "logtutor.sqlite", timeout=60)) as database:
            # SQLite would otherwise go on for a while in the room that its log already has.
            emptying = "PRAGMA wal_checkpoint(TRUNCATE)"
            wait_until(lambda: not database.execute(emptying).fetchone()[0], "the log is empty")
            with pytest.raises(OSError, check=lambda error: error.errno == errno.ENOSPC):
                filler.write_bytes(bytes(2**25))
        yield
        filler.unlink()


class LimitedFiles:
    """For someone who may not mount one: the server's workers cannot write to any file."""

    def __init__(self, settings):
        self.settings = settings

    @contextmanager
    def full(self, server):
        usual = resource.getrlimit(resource.RLIMIT_FSIZE)
        for worker in server.workers:
            resource.prlimit(worker.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
        yield
        for worker in server.workers:
            resource.prlimit(worker.pid, resource.RLIMIT_FSIZE, usual)
