"""Times every page and command on a new site, and on one with 2,000 students and a million attempts.

Times are CPU time on SQLite. A page's is also given as a multiple of a bare Flask route that reads one row,
and a command's as a multiple of starting Python and importing Flask.
"""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import sqlalchemy as sa

from benchmarks.large_course import Size
from benchmarks.pages.commands import COMMANDS, time_command, write_inputs
from benchmarks.pages.sites import NEW, site_of
from benchmarks.pages.timing import time_pages
from benchmarks.pages.tour import CLASS_EXPORTS, Tour, class_list
from tutor import cli
from tutor.db import db
from tutor.models import Attempt, Course


def measure(size: Size, keep: Path | None, only: str) -> dict[str, Any]:
    with site_of(size, keep) as app, TemporaryDirectory() as scratch:
        with app.app_context():
            course = db.session.scalars(sa.select(Course)).one()
            attempts = db.session.scalar(sa.select(sa.func.count(Attempt.id)))
            write_inputs(folder := Path(scratch), class_list(db.session, course))
        tour, data = Tour(app, course.id), app.config["SETTINGS"].data
        click.echo(f"Timing the site of {size.students:,}…", err=True)
        pages = time_pages(app, [visit for visit in tour.visits if re.search(only, visit.name)])
        commands = {
            f"logtutor {name}": time_command(name, data, folder, course.id, tour.student)
            for name in COMMANDS
            if re.search(only, f"logtutor {name}")
        }
    timed = {"pages": pages, "commands": commands}
    untimed = {*cli.main.list_commands(click.Context(cli.main))} - {name.split()[0] for name in COMMANDS}
    left_out = [*tour.left_out, *(f"logtutor {name}" for name in sorted(untimed))]
    return {"students": size.students, "attempts": attempts, "left_out": left_out} | timed


def show(new: dict[str, Any], large: dict[str, Any]) -> None:
    def cells(figures: dict[str, float]) -> str:
        return f"{figures['ms']:11,.1f}{figures['ratio']:9,.1f}{figures.get('queries', ''):>9}"

    for kind in ("pages", "commands"):
        click.echo(f"\n{kind.title():44}{'new: ms':>11}   × bare  queries{'large: ms':>11}   × bare  queries")
        for name in sorted(large[kind], key=lambda name: large[kind][name]["ms"]):
            click.echo(f"{name:44}{cells(new[kind][name])}{cells(large[kind][name])}")
    click.echo(f"\nNot timed: {', '.join(large['left_out'])}")


def slowest_ms(pages: dict[str, dict[str, float]]) -> float:
    return max((page["ms"] for name, page in pages.items() if not name.startswith(CLASS_EXPORTS)), default=0)


@click.command(help=__doc__)
@click.option("--students", default=Size.students, show_default=True, type=click.IntRange(3))
@click.option("--only", default="", metavar="PATTERN", help="Time only the names that match, such as ^lab.")
@click.option(
    "--keep",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder to keep the sites in, so that the next run need not build them.",
)
def main(students: int, only: str, keep: Path | None) -> None:
    new, large = measure(NEW, keep, only), measure(Size(students), keep, only)
    show(new, large)
    click.echo(json.dumps(large | {"slowest_ms": slowest_ms(large["pages"]), "new": new}))


if __name__ == "__main__":
    main()
