"""Backing up a site while it serves, and restoring one to either kind of database."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from shutil import move
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from tutor import archive
from tutor.archive import Header, Progress
from tutor.db import database_url
from tutor.migrate import (
    backups_folder,
    database_errors,
    exclusive_connection,
    is_known,
    own_engine,
    revision_of,
    upgrade,
)
from tutor.settings import Settings, SiteError

_SQLITE_SUFFIXES = ("", "-wal", "-shm")
_IN_USE = "Something else has this database open. Stop the site's servers, then restore."


@dataclass(frozen=True)
class Restored:
    header: Header
    rows: int
    displaced: Path | None  # where the site that it replaced was put


def back_up(settings: Settings, path: Path, progress: Progress = lambda _: None) -> int:
    """Returns the number of rows. It changes nothing in the database, and holds up no request."""
    spare_the_database(settings, path)
    require_site(settings)
    with database_errors(settings, "read"), _snapshot(settings) as connection:
        return archive.write(connection, path, progress)


def spare_the_database(settings: Settings, path: Path) -> None:
    """Refuses a file to write that is one of the database's own."""
    file = _sqlite_file(settings)
    if file and path.resolve() in [Path(f"{file}{suffix}") for suffix in _SQLITE_SUFFIXES]:
        raise SiteError(f"{path} is the database itself. Name another file.")


def require_site(settings: Settings) -> None:
    """Refuses settings that name no site, and makes none."""
    file = _sqlite_file(settings)
    if file is None or file.exists():
        with database_errors(settings, "read"), own_engine(settings).connect() as connection:
            if revision_of(connection) is not None:
                return
    raise SiteError(f"There is no site in {database_url(settings)}. Use the server's settings.")


def restore(
    settings: Settings, path: Path, *, may_replace: bool = False, progress: Progress = lambda _: None
) -> Restored:
    """All or nothing. A backup from an older release is migrated once it is in."""
    header = archive.check(path)
    if not is_known(header.revision):
        raise SiteError(f"{path} was made by a newer release of Logtutor. Upgrade to restore it.")
    file = _sqlite_file(settings)
    with database_errors(settings, "restore"):
        if file is None:
            with exclusive_connection(settings) as connection:
                displaced = _clear_postgresql(connection, settings, may_replace)
                return Restored(header, _fill(connection, path, header, progress), displaced)
        # Built beside the old file, which may be too damaged to open.
        _check_sqlite_is_free(settings, file, may_replace)
        backups_folder(settings)
        try:
            with TemporaryDirectory(prefix=".restoring-", dir=file.parent) as folder:
                draft = Settings(data=Path(folder))
                with exclusive_connection(draft) as connection:
                    rows = _fill(connection, path, header, progress)
                _check_sqlite_is_free(settings, file, may_replace)
                displaced = _set_aside(settings, file)
                Path(str(database_url(draft).database)).replace(file)
        except OSError as error:
            raise SiteError(f"Cannot write to {file.parent}: {error.strerror}.") from error
    return Restored(header, rows, displaced)


@contextmanager
def _snapshot(settings: Settings) -> Iterator[sa.Connection]:
    with own_engine(settings).connect() as connection:
        if connection.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN DEFERRED")
        else:
            connection.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)
        yield connection


def _fill(connection: sa.Connection, path: Path, header: Header, progress: Progress) -> int:
    upgrade(connection, header.revision)
    rows = archive.load(connection, path, progress)
    upgrade(connection)
    if connection.dialect.name == "sqlite" and (
        broken := connection.exec_driver_sql("PRAGMA foreign_key_check").first()
    ):
        raise SiteError(f"In {path}, {broken[0]} refers to a row of {broken[2]} that is not there.")
    return rows


def _clear_postgresql(connection: sa.Connection, settings: Settings, may_replace: bool) -> Path | None:
    existing = sa.MetaData()
    existing.reflect(connection)
    if not existing.tables:
        return None
    if revision_of(connection) is None:
        raise SiteError(f"{database_url(settings)} holds another program's tables. Use an empty database.")
    if not may_replace:
        raise _occupied(settings)
    others = "datname = current_database() AND usename = current_user AND pid <> pg_backend_pid()"
    if connection.scalar(sa.text(f"SELECT count(*) FROM pg_stat_activity WHERE {others}")):
        raise SiteError(_IN_USE)
    archive.write(connection, displaced := _place_for_replaced(settings, "backup"))
    existing.drop_all(connection)
    return displaced


def _check_sqlite_is_free(settings: Settings, file: Path, may_replace: bool) -> None:
    if not file.exists() or not file.stat().st_size:
        return
    if not may_replace:
        raise _occupied(settings)
    with closing(sqlite3.connect(file, timeout=0)) as connection:
        try:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.execute("BEGIN EXCLUSIVE")
        except sqlite3.DatabaseError as error:  # any other error is damage, which is a reason to restore
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise SiteError(_IN_USE) from error


def _set_aside(settings: Settings, file: Path) -> Path | None:
    """A log that outlived its database goes too, or SQLite would replay it into the new one."""
    displaced = _place_for_replaced(settings, "sqlite")
    for suffix in _SQLITE_SUFFIXES:
        if Path(f"{file}{suffix}").exists():
            move(f"{file}{suffix}", f"{displaced}{suffix}")
    return displaced if displaced.exists() else None


def _place_for_replaced(settings: Settings, extension: str) -> Path:
    return backups_folder(settings) / f"replaced-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.{extension}"


def _occupied(settings: Settings) -> SiteError:
    return SiteError(f"There is already a site in {database_url(settings)}. To replace it, add --replace.")


def _sqlite_file(settings: Settings) -> Path | None:
    url = database_url(settings)
    return Path(str(url.database)).resolve() if url.get_backend_name() == "sqlite" else None
