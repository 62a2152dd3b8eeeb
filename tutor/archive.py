"""The backup file: every row of a database, in a form that either kind of database can take back.

It is JSON lines, gzipped. The first is a header. Each table has a line that names its columns, then a list
for each row. The last line holds the SHA-256 of those before it. Tables are read as the database has them,
not as the models do, so this works on any release's schema.
"""

import gzip
import hashlib
import json
import logging
import os
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import UTC, date, datetime
from importlib.metadata import version
from pathlib import Path
from tempfile import mkstemp
from typing import IO, Any
from uuid import UUID

import sqlalchemy as sa

from tutor.settings import SiteError

FORMAT = 1
VERSION_TABLE = "alembic_version"

_log = logging.getLogger(__name__)

Progress = Callable[[str], None]

_OPENING = b'{"logtutor_backup":'
_SEQUENCES = sa.table("sqlite_sequence", sa.column("name"), sa.column("seq"))
_BATCH_ROWS, _BATCH_BYTES = 500, 2**21


@dataclass(frozen=True)
class Header:
    logtutor_backup: int
    release: str
    revision: str
    made_at: str


def tables_of(connection: sa.Connection) -> list[sa.Table]:
    """Each comes after those that it refers to."""
    metadata = sa.MetaData()
    metadata.reflect(connection)
    return [table for table in metadata.sorted_tables if table.name != VERSION_TABLE]


def write(connection: sa.Connection, path: Path, progress: Progress = lambda _: None) -> int:
    """Returns the number of rows. The connection must be in a transaction that sees one moment."""
    revision: str = connection.scalars(
        sa.select(sa.column("version_num")).select_from(sa.table(VERSION_TABLE))
    ).one()
    header = Header(FORMAT, version("logtutor"), revision, datetime.now(UTC).isoformat(timespec="seconds"))
    checksum, rows = hashlib.sha256(), 0
    encode = json.JSONEncoder(separators=(",", ":"), default=_as_text).encode
    # Level 1 is several times as fast as the default, and the site shares the processor.
    with private_file(path) as file, gzip.GzipFile("", "wb", 1, file) as packed:

        def put(*items: object) -> None:
            lines = "".join(f"{encode(item)}\n" for item in items).encode()
            checksum.update(lines)
            packed.write(lines)

        put(asdict(header))
        for table in tables_of(connection):
            progress(table.name)
            put(
                {"table": table.name, "columns": table.columns.keys(), "last_id": _last_id(connection, table)}
            )
            for batch in _batches(connection, table):
                put(*map(tuple, batch))
                rows += len(batch)
        put({"sha256": checksum.hexdigest()})
    return rows


def check(path: Path) -> Header:
    """Reads the whole file, and refuses one that is not exactly as it was written."""
    lines = _lines(path)
    last, checksum = next(lines), hashlib.sha256()
    header = Header(**json.loads(last))
    for line in lines:
        checksum.update(last)
        last = line
    if last != f'{{"sha256":"{checksum.hexdigest()}"}}\n'.encode():
        raise _damaged(path)
    return header


def load(connection: sa.Connection, path: Path, progress: Progress) -> int:
    """Fills tables that are at the file's revision, from a file that passed `check`."""
    tables = {table.name: table for table in tables_of(connection)}
    for table in reversed(tables.values()):
        connection.execute(table.delete())  # a migration may have put rows in
    count = 0
    last_ids = {}
    for heading, rows in _contents(path):
        name, columns = heading["table"], heading["columns"]
        if name not in tables:
            if not rows:
                _log.warning("The table %s is left out, as it is not one of Logtutor's.", name)
            continue
        if not rows:
            progress(name)
            last_ids[name] = heading["last_id"]
            continue
        records = [dict(zip(columns, row, strict=True)) for row in rows]
        for column in tables[name].columns:
            if isinstance(column.type, sa.LargeBinary | sa.Boolean):
                convert = bool if isinstance(column.type, sa.Boolean) else b64decode
                for record in records:
                    value = record[column.name]
                    record[column.name] = None if value is None else convert(value)
        connection.execute(sa.table(name, *map(sa.column, columns)).insert(), records)
        count += len(records)
    for name, last_id in last_ids.items():
        if last_id:
            _count_on_from(connection, tables[name], last_id)
    return count


@contextmanager
def private_file(path: Path) -> Iterator[IO[bytes]]:
    """It appears whole or not at all, and only its owner can read it."""
    try:
        descriptor, draft = mkstemp(prefix=f".{path.name}.", dir=path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield file
                file.flush()
                os.fsync(descriptor)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise SiteError(f"Cannot write {path}: {error.strerror}.") from error


def _batches(connection: sa.Connection, table: sa.Table) -> Iterator[list[sa.Row[Any]]]:
    # Untyped columns give what is stored. JSON stays text, which keeps its null apart from SQL's.
    columns = [
        sa.cast(column, sa.Text) if isinstance(column.type, sa.JSON) else sa.column(column.name)
        for column in table.columns
    ]
    holds_files = any(isinstance(column.type, sa.LargeBinary) for column in table.columns)
    query = sa.select(*columns).select_from(table).order_by(*table.primary_key)
    with connection.execute(query.execution_options(yield_per=1 if holds_files else _BATCH_ROWS)) as result:
        yield from map(list, result.partitions())


def _last_id(connection: sa.Connection, table: sa.Table) -> int | None:
    """The highest ever given out, as far as the database knows, so that a deleted row's is not used again."""
    if (key := table.autoincrement_column) is None:
        return None
    if connection.dialect.name == "postgresql":
        given = connection.scalar(sa.select(sa.func.pg_sequence_last_value(_sequence(table, key))))
    elif _has_sqlite_sequence(connection):
        given = connection.scalar(sa.select(_SEQUENCES.c.seq).where(_SEQUENCES.c.name == table.name))
    else:
        given = None
    return max(given or 0, connection.scalar(sa.select(sa.func.max(key))) or 0)


def _count_on_from(connection: sa.Connection, table: sa.Table, last_id: int) -> None:
    if (key := table.autoincrement_column) is None:
        return
    if connection.dialect.name == "postgresql":
        connection.execute(sa.select(sa.func.setval(_sequence(table, key), last_id)))
    elif _has_sqlite_sequence(connection):
        connection.execute(_SEQUENCES.delete().where(_SEQUENCES.c.name == table.name))
        connection.execute(_SEQUENCES.insert().values(name=table.name, seq=last_id))


def _sequence(table: sa.Table, key: sa.Column[Any]) -> sa.ColumnElement[Any]:
    return sa.func.pg_get_serial_sequence(table.name, key.name)


def _has_sqlite_sequence(connection: sa.Connection) -> bool:
    return sa.inspect(connection).has_table(_SEQUENCES.name)


def _as_text(value: object) -> str:
    """As SQLite holds it, which PostgreSQL reads too."""
    match value:
        case datetime():
            return value.isoformat(" ", "microseconds")
        case date():
            return value.isoformat()
        case UUID():
            return value.hex
        case bytes():
            return b64encode(value).decode()
    raise TypeError(f"A backup cannot hold a {type(value).__name__}.")


def _contents(path: Path) -> Iterator[tuple[dict[str, Any], list[list[Any]]]]:
    """For each table, no rows at first, and then its rows in batches."""
    heading, size = dict[str, Any](), 0
    rows: list[list[Any]] = []
    for line in _lines(path):
        item = json.loads(line)
        if is_row := isinstance(item, list):
            rows.append(item)
            size += len(line)
        if rows and (not is_row or size > _BATCH_BYTES or len(rows) == _BATCH_ROWS):
            yield heading, rows
            rows, size = [], 0
        if not is_row and "table" in item:
            yield (heading := item), []


def _lines(path: Path) -> Iterator[bytes]:
    try:
        with gzip.open(path) as packed:
            first = packed.readline(1000)
            if not first.startswith(_OPENING):
                raise _damaged(path)
            header = json.loads(first)
            if header["logtutor_backup"] != FORMAT:
                raise SiteError(f"{path} was made by a newer release of Logtutor. Upgrade to restore it.")
            if header.keys() != Header.__annotations__.keys():
                raise _damaged(path)
            yield first
            yield from packed
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError) as error:
        raise _damaged(path) from error
    except OSError as error:
        raise SiteError(f"Cannot read {path}: {error.strerror}.") from error


def _damaged(path: Path) -> SiteError:
    return SiteError(f"{path} is damaged, or is not a Logtutor backup. Nothing was changed.")
