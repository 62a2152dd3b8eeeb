"""The simulated sites that are timed."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from flask import Flask

from benchmarks.large_course import LargeCourse, Size
from tutor.app import create_app
from tutor.db import db
from tutor.migrate import migrate
from tutor.models import User, now
from tutor.settings import Settings

NEW = Size(students=2, attempts_each=0, quizzes=3, pool=2)  # the least that gives every page a subject


@contextmanager
def site_of(size: Size, kept_in: Path | None = None) -> Iterator[Flask]:
    """A throwaway site with one course. Its original is built only if `kept_in` does not hold it yet."""
    with TemporaryDirectory() as folder:
        original = (kept_in or Path(folder)) / f"{size.students}-students"
        if not original.exists():
            click.echo(f"Building a course of {size.students:,}…", err=True)
            _build(Path(folder, "unfinished"), size)
            shutil.move(Path(folder, "unfinished"), original)
        migrate(settings := Settings(data=shutil.copytree(original, Path(folder, "site"))))
        app = create_app(settings)
        app.testing = True  # or jobs would run beside the requests, and count in their times
        yield app


def _build(folder: Path, size: Size) -> None:
    migrate(settings := Settings(data=folder))
    with create_app(settings).app_context():
        db.session.add(instructor := User(username="instructor"))
        LargeCourse(db.session, instructor, size, now())
        db.session.close()
        db.engine.dispose()
