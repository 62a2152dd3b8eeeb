"""Creates the database or brings it up to date. Any number of processes may do so at once."""

import logging
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from tutor import archive
from tutor.db import database_url, engine_options
from tutor.settings import Settings, SiteError

# A wheel carries the migrations inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).parent
MIGRATIONS = _PACKAGE / "migrations" if (_PACKAGE / "migrations").is_dir() else _PACKAGE.parent / "migrations"

_POSTGRESQL_LOCK = 0x6C6F67  # any number that every server agrees on

_log = logging.getLogger(__name__)


def migrate(settings: Settings) -> None:
    with database_errors(settings, "open"), exclusive_connection(settings) as connection:
        revision = revision_of(connection)
        if revision is not None and not is_known(revision):
            raise SiteError("This database belongs to a newer release of Logtutor. Upgrade to open it.")
        if revision == _scripts().get_current_head():
            return
        if revision is not None and connection.dialect.name == "sqlite":
            # Named by revision, so that a start that fails again and again does not fill the disk.
            copy = backups_folder(settings) / f"before-upgrade-from-{revision}.backup"
            _log.info("Upgrading the database. It is being saved first, in %s", copy)
            archive.write(connection, copy)
        upgrade(connection)


def upgrade(connection: sa.Connection, revision: str = "head") -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)


def revision_of(connection: sa.Connection) -> str | None:
    """None for a database that holds no site."""
    return MigrationContext.configure(connection).get_current_revision()


def is_known(revision: str) -> bool:
    return any(script.revision == revision for script in _scripts().walk_revisions())


def backups_folder(settings: Settings) -> Path:
    """For the copies that Logtutor makes unasked."""
    _create_folder(settings.data)
    _create_folder(folder := settings.data / "backups")
    return folder


@contextmanager
def database_errors(settings: Settings, verb: str) -> Iterator[None]:
    """Turns them into one line for the operator."""
    try:
        yield
    except sa.exc.DBAPIError as error:
        cause = str(error.orig).splitlines()[0]
        raise SiteError(f"Cannot {verb} the database {database_url(settings)}: {cause}") from error


def own_engine(settings: Settings) -> sa.Engine:
    """One that keeps no connection open."""
    try:
        return sa.create_engine(**engine_options(settings), poolclass=sa.NullPool)
    except ImportError as error:
        raise SiteError("PostgreSQL needs its driver: pip install 'psycopg[binary]'") from error


@contextmanager
def exclusive_connection(settings: Settings) -> Iterator[sa.Connection]:
    """One transaction, in which nobody else changes the schema. It commits whole or not at all."""
    url = database_url(settings)
    if url.get_backend_name() == "sqlite":
        _create_private(Path(str(url.database)))
    with own_engine(settings).begin() as connection:
        if connection.dialect.name == "sqlite":
            # Foreign keys stay off here: SQLite alters a table by copying it, and the drop would cascade.
            _in_turn(connection, "PRAGMA journal_mode = WAL")
            _in_turn(connection, "BEGIN IMMEDIATE")
        else:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_POSTGRESQL_LOCK)))
        yield connection


@cache
def _scripts() -> ScriptDirectory:
    return ScriptDirectory(str(MIGRATIONS))


def _create_folder(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SiteError(f"Cannot write to the data folder {folder}: {error.strerror}.") from error


def _create_private(file: Path) -> None:
    _create_folder(file.parent)
    try:
        if not file.exists():
            file.touch(mode=0o600)  # SQLite gives its journal files the same mode
    except OSError as error:
        raise SiteError(f"Cannot write to the data folder {file.parent}: {error.strerror}.") from error


def _in_turn(connection: sa.Connection, statement: str) -> None:
    """Waits as long as it takes: saving and migrating a large site outlasts SQLite's own patience."""
    began, has_said = time.monotonic(), False
    while True:
        try:
            return connection.exec_driver_sql(statement).close()
        except sa.exc.OperationalError as error:
            if getattr(error.orig, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_BUSY:
                raise
        if not has_said and (has_said := time.monotonic() - began > 1):
            _log.warning("Waiting for another process to finish with the database.")
        time.sleep(0.05)
