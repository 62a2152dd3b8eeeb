import asyncio
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone
from subprocess import PIPE, Popen

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy.orm import Session

from tutor.db import database_url, lock
from tutor.migrate import exclusive_connection, migrate
from tutor.models import Base, Site, User
from tutor.settings import Settings, SiteError


def test_the_migrations_build_what_the_models_describe(session):
    assert compare_metadata(MigrationContext.configure(session.connection()), Base.metadata) == []


def test_a_request_starts_no_event_loop_of_its_own(client):
    async def inside_a_loop():  # where starting another is an error
        return client.get("/healthz").status_code

    with ThreadPoolExecutor(1) as thread:  # the browser tests may have a loop running in this one
        assert thread.submit(asyncio.run, inside_a_loop()).result() == 200


# Each process imports all that it needs, says so, and waits for the word to start.
MIGRATE_ON_CUE = """
import sys, pathlib, tutor.migrate, tutor.models, tutor.settings
print(flush=True)
input()
tutor.migrate.migrate(tutor.settings.Settings(pathlib.Path(sys.argv[1]), sys.argv[2]))
"""


def test_servers_that_start_at_once_migrate_once(new_database, database_kind):
    settings = new_database(database_kind)
    command = [sys.executable, "-c", MIGRATE_ON_CUE, settings.data, settings.database_url]
    servers = [Popen(command, stdin=PIPE, stdout=PIPE, bufsize=0) for _ in range(3)]
    for server in servers:
        server.stdout.readline()
    for server in servers:
        server.stdin.write(b"\n")
    for server in servers:
        server.communicate()
    assert [server.returncode for server in servers] == [0, 0, 0]
    with exclusive_connection(settings) as connection:
        assert len(connection.scalars(sa.select(Site.secret_key)).one()) == 64


def test_a_new_site_is_private_and_has_its_own_secret(new_database):
    secrets = set()
    for settings in (new_database("sqlite"), new_database("sqlite")):
        migrate(settings)
        assert stat.S_IMODE(settings.data.stat().st_mode) == 0o700
        assert {stat.S_IMODE(file.stat().st_mode) for file in settings.data.iterdir()} == {0o600}
        with exclusive_connection(settings) as connection:
            secrets.add(connection.scalar(sa.select(Site.secret_key)))
    assert len(secrets) == 2


def test_a_database_from_a_newer_release_is_refused(new_database):
    settings = new_database("sqlite")
    migrate(settings)
    with exclusive_connection(settings) as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = 'later'")
    with pytest.raises(SiteError, match="newer release"):
        migrate(settings)


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "logtutor.sqlite").write_text("These are my notes, and they are not a database.")
    with pytest.raises(SiteError, match=r"logtutor\.sqlite: file is not a database"):
        migrate(Settings(data=tmp_path))


@pytest.mark.parametrize("url", ["mysql://localhost/tutor", "no address", "sqlite://"])
def test_another_kind_of_database_is_refused(url):
    with pytest.raises(SiteError, match="DATABASE_URL must"):
        database_url(Settings(database_url=url))


@pytest.mark.parametrize("database_kind", ["sqlite"])
def test_sqlite_is_durable_and_checks_references(session):
    names = ("journal_mode", "synchronous", "foreign_keys")
    assert [session.scalar(sa.text(f"PRAGMA {name}")) for name in names] == ["wal", 2, 1]


def test_a_lock_loses_no_update(session):
    session.add(user := User(style=""))
    session.commit()

    def append(_):
        with Session(session.get_bind()) as own:
            row = own.get(User, user.id)
            lock(own, row)
            row.style += "x"
            own.commit()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(append, range(20)))
    assert session.scalar(sa.select(User.style)) == "x" * 20


@pytest.mark.parametrize("database_kind", ["postgresql"])
def test_postgresql_keeps_its_plans_between_requests_that_only_read(session):
    plans = sa.text("SELECT count(*) FROM pg_prepared_statements WHERE statement LIKE 'SELECT users.style%'")
    with session.get_bind().connect() as connection:
        for _ in range(10):
            connection.scalar(sa.select(User.style))
            connection.rollback()
        assert connection.scalar(plans) == 1


@pytest.mark.parametrize("database_kind", ["postgresql"])
def test_a_read_that_locks_rows_holds_them_until_the_transaction_ends(session):
    session.add(User())
    session.commit()
    session.execute(sa.select(User.id).with_for_update(key_share=True))
    with Session(session.get_bind()) as other:
        assert other.scalars(sa.select(User.id).with_for_update(skip_locked=True)).all() == []


def test_times_come_back_in_utc(session):
    time = datetime(2026, 3, 8, 23, 30, tzinfo=timezone(timedelta(hours=-6)))
    session.add(User(created_at=time))
    assert session.scalar(sa.select(User.created_at)).isoformat() == "2026-03-09T05:30:00+00:00"
