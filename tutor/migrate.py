"""Creates the database or brings it up to date. Any number of processes may do so at once."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from tutor.db import LOCK_WAIT_SECONDS, database_url, engine_options
from tutor.settings import Settings, SiteError

# A wheel carries the migrations inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).parent
MIGRATIONS = _PACKAGE / "migrations" if (_PACKAGE / "migrations").is_dir() else _PACKAGE.parent / "migrations"

_POSTGRESQL_LOCK = 0x6C6F67  # any number that every server agrees on


def migrate(settings: Settings) -> None:
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    try:
        with exclusive_connection(settings) as connection:
            if not known.issuperset(MigrationContext.configure(connection).get_current_heads()):
                raise SiteError("This database belongs to a newer release of Logtutor. Upgrade to open it.")
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    except sa.exc.DBAPIError as error:
        cause = str(error.orig).splitlines()[0]
        raise SiteError(f"Cannot open the database {database_url(settings)}: {cause}") from error


@contextmanager
def exclusive_connection(settings: Settings) -> Iterator[sa.Connection]:
    """One transaction, in which nobody else changes the schema. It commits whole or not at all."""
    url = database_url(settings)
    if url.get_backend_name() == "sqlite":
        _create_private(Path(str(url.database)))
    try:
        engine = sa.create_engine(**engine_options(settings), poolclass=sa.NullPool)
    except ImportError as error:
        raise SiteError("PostgreSQL needs its driver: pip install 'logtutor[postgresql]'") from error
    with engine.begin() as connection:
        if engine.dialect.name == "sqlite":
            # Foreign keys stay off here: SQLite alters a table by copying it, and the drop would cascade.
            _use_write_ahead_log(connection)
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_POSTGRESQL_LOCK)))
        yield connection


def _create_private(file: Path) -> None:
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not file.exists():
            file.touch(mode=0o600)  # SQLite gives its journal files the same mode
    except OSError as error:
        raise SiteError(f"Cannot write to the data folder {file.parent}: {error.strerror}.") from error


def _use_write_ahead_log(connection: sa.Connection) -> None:
    # This is the one statement for which SQLite does not wait its turn.
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        try:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL").all()
            return
        except sa.exc.OperationalError as error:
            busy = getattr(error.orig, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
            if not busy or time.monotonic() > deadline:
                raise
            time.sleep(0.05)
