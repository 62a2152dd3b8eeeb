"""Whole sites, for tests that move, upgrade or erase from one."""

import lzma
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from tutor.app import create_app
from tutor.db import db
from tutor.models import Base

RELEASES = sorted((Path(__file__).parent / "fixtures").glob("release-*.sqlite.xz"))


def unpack(release, settings):
    """The SQLite site of `settings` is then as that release left it."""
    settings.data.mkdir(mode=0o700)
    (settings.data / "logtutor.sqlite").write_bytes(lzma.decompress(release.read_bytes()))
    return settings


@contextmanager
def opened(settings):
    app = create_app(settings)
    app.testing = True
    try:
        yield app
    finally:
        with app.app_context():
            db.engine.dispose()


def contents(connection):
    """Every row, as the models read it."""
    return {
        table.name: sorted(map(repr, map(tuple, connection.execute(sa.select(table)))))
        for table in Base.metadata.sorted_tables
    }
