"""Times every report page and export of a simulated course of 2,000 students and a million attempts.

A page's time is the CPU time of its first request after the server has warmed up, on SQLite, as an instructor
who sees the whole class. It is also given as a multiple of the same page for a class of 20.
"""

import json
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import click
import sqlalchemy as sa
from flask.testing import FlaskClient

from benchmarks.large_course import LargeCourse, Size, report_paths
from tutor.app import create_app
from tutor.db import db
from tutor.migrate import migrate
from tutor.models import Attempt, User, now
from tutor.settings import Settings


def measure(client: FlaskClient, path: str, queries: list[object]) -> dict[str, float]:
    queries.clear()
    began, size, first = time.process_time(), 0, None
    with client.get(path) as response:
        assert response.status_code == 200, f"{path}: {response.status}"
        for piece in response.iter_encoded():
            size += len(piece)
            if first is None and size > 3:  # more than a byte-order mark
                first = time.process_time()
    ended = time.process_time()
    times = {"ms": round(1000 * (ended - began)), "first_ms": round(1000 * ((first or ended) - began))}
    return times | {"queries": len(queries), "kb": size // 1000}


def run(folder: Path, size: Size) -> dict[str, Any]:
    migrate(settings := Settings(data=folder))
    app = create_app(settings)
    app.config.update(WTF_CSRF_ENABLED=False, TESTING=True)
    client, began = app.test_client(), time.process_time()
    queries: list[object] = []
    client.post("/sign-up", data={"username": "instructor", "password": "plum kettle orbit"})
    with app.app_context():
        built = LargeCourse(db.session, db.session.scalars(sa.select(User)).one(), size, now())
        attempts = db.session.scalar(sa.select(sa.func.count(Attempt.id)))
        paths, base = report_paths(built), f"/courses/{built.course.id}/exports"
        one_section = f"section={built.course.sections[0].id}"
        files = ["gradebook.csv", "gradebook.xlsx", "skills.csv", f"quizzes/{built.exam.id}/questions.xlsx"]
        files += [f"lms?system={system}" for system in ("canvas", "moodle", "blackboard", "brightspace")]
        sa.event.listen(db.engine, "before_cursor_execute", lambda *arguments: queries.append(arguments[2]))
    del built
    build_seconds = round(time.process_time() - began)
    for path in paths.values():  # compiles templates and queries
        client.get(f"{path}{'&' if '?' in path else '?'}{one_section}")
    return {
        "students": size.students,
        "attempts": attempts,
        "build_s": build_seconds,
        "pages": {name: measure(client, path, queries) for name, path in paths.items()},
        "exports": {name: measure(client, f"{base}/{name}", queries) for name in [*files, "attempts.csv"]},
    }


@click.command()
@click.option("--students", default=Size.students, show_default=True, type=click.IntRange(20))
def main(students: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        print(f"Building classes of 20 and {students:,}…", file=sys.stderr)
        small, large = (
            run(Path(folder, "small"), Size(20, pool=5)),
            run(Path(folder, "large"), Size(students)),
        )
    for name, page in large["pages"].items():
        few = small["pages"][name]
        page |= {"times_small": round(page["ms"] / max(1, few["ms"]), 1), "queries_small": few["queries"]}
        print(f"{name:28}{page['ms']:6} ms {page['queries']:3} queries ({few['queries']} for 20 students)")
    for name, file in large["exports"].items():
        print(f"{name:28}{file['ms']:6} ms, first rows after {file['first_ms']} ms, {file['kb']:,} kB")
    print(json.dumps(large | {"slowest_ms": max(page["ms"] for page in large["pages"].values())}))


if __name__ == "__main__":
    main()
