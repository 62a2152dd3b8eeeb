"""Starting a site in awkward circumstances."""

import logging
import resource
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import psutil
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from tests.servers import Server, wait_until
from tutor import archive
from tutor.migrate import exclusive_connection, migrate, upgrade
from tutor.models import Base, User

OLD_REVISION = "a26f763202d9"  # the first


def test_two_servers_start_at_once_on_an_old_schema(new_database, database_kind, new_server):
    with exclusive_connection(settings := new_database(database_kind)) as connection:
        upgrade(connection, OLD_REVISION)
        connection.exec_driver_sql(
            "INSERT INTO users (username, is_admin, style, created_at) "
            "VALUES ('ada', true, 'r', '2026-01-02')"
        )

    def are_waiting(connection, servers):
        if database_kind == "postgresql":
            blocked = "SELECT count(*) FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
            return connection.scalar(sa.text(f"{blocked} AND NOT granted")) == 2
        opened = [psutil.Process(server.process.pid).open_files() for server in servers]
        return all(any(file.path.endswith(".sqlite") for file in files) for files in opened)

    with exclusive_connection(settings) as connection:  # so that both are at the gate when it opens
        servers = [new_server(settings).launch() for _ in range(2)]
        wait_until(lambda: are_waiting(connection, servers), "both wait their turn")
    assert [server.wait_until_ready().health() for server in servers] == [200, 200]

    with exclusive_connection(settings) as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []
        assert connection.scalars(sa.select(User.username)).all() == ["ada"]
    if database_kind == "sqlite":
        assert sum("Upgrading" in server.output for server in servers) == 1
        (copy,) = (settings.data / "backups").iterdir()
        assert archive.check(copy).revision == OLD_REVISION


def test_a_start_waits_for_an_upgrade_however_long_it_takes(new_database, monkeypatch, caplog):
    monkeypatch.setattr("tutor.db.LOCK_WAIT_SECONDS", 0.01)
    caplog.set_level(logging.WARNING, "tutor")
    with ThreadPoolExecutor(1) as thread:
        with exclusive_connection(settings := new_database("sqlite")):
            start = thread.submit(migrate, settings)
            wait_until(lambda: start.done() or "Waiting" in caplog.text, "it says that it waits")
        start.result()


def test_a_start_with_no_room_to_write_says_so_in_one_line(new_database):
    migrate(settings := new_database("sqlite"))
    no_room = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (0, 0))
    with closing(sqlite3.connect(settings.data / "logtutor.sqlite")) as other:
        other.execute("SELECT * FROM site").fetchall()  # which leaves all the files that reading needs
        result = Server(settings).run("serve", "--port", "0", preexec_fn=no_room, timeout=120)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1 and "disk" in line
