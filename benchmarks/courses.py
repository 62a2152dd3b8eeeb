"""Times enrolling 2,000 simulated students, and the reading of 100,000 rows.

Each step is also given as a multiple of the same step for 20 students, and each reading as a multiple of
Python's csv module on the same table. Times are CPU time, and the best of three where a step can be repeated.
"""

import csv
import io
import json
import os
import random
import re
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import sqlalchemy as sa
from flask import Flask

from tutor.app import create_app
from tutor.db import db
from tutor.migrate import migrate
from tutor.models import Membership, User
from tutor.settings import Settings
from tutor.spreadsheets import read_table

STUDENTS, FEW, ROWS = 2000, 20, 100_000


def cpu_ms(work: Callable[[], object], repeats: int = 3) -> float:
    def clock() -> float:
        return time.process_time() + os.times().children_user + os.times().children_system

    best = float("inf")
    for _ in range(repeats):
        start = clock()
        work()
        best = min(best, clock() - start)
    return round(best * 1000, 1)


def canvas_download(students: int, sections: int) -> bytes:
    rng = random.Random(1)

    def name() -> str:
        return "".join(rng.choices("aeéinoñrstlu", k=7)).title()

    lines = ["Student,ID,SIS User ID,SIS Login ID,Section," + ",".join(f"Quiz {n} ({n})" for n in range(40))]
    lines += [
        f'"{name()}, {name()}",{n},{n:08},s{n},Lab {n % sections}' + ",8.50" * 40
        for n in range(1, students + 1)
    ]
    return "\n".join(lines).encode()


def time_pages(app: Flask, students: int) -> dict[str, float]:
    client, times = app.test_client(), {}

    def visit(label: str, path: str, form: dict[str, Any] | None = None) -> Any:
        replies = []
        times[label] = cpu_ms(
            lambda: replies.append(client.get(path) if form is None else client.post(path, data=form)),
            repeats=3 if form is None else 1,
        )
        assert replies[0].status_code < 400, label
        return replies[0]

    def import_roster(label: str, content: bytes) -> None:
        preview = visit("upload", f"{course}/roster", {"file": (io.BytesIO(content), "grades.csv")}).location
        (plan,) = re.findall(r'name="plan" value="(\w+)"', visit(f"preview {label}", preview).text)
        assert visit(f"import {label}", preview, {"plan": plan}).status_code == 303

    client.post("/sign-up", data={"username": f"teacher{students}", "password": "plum kettle orbit"})
    with app.app_context():
        db.session.execute(sa.update(User).values(is_admin=True))
        db.session.commit()
    course = client.post("/courses/new", data={"title": "Logs", "time_zone": "UTC", "name": "Ida"}).location
    import_roster("new", canvas_download(students, 40))
    import_roster("again", canvas_download(students, 40))
    import_roster("with everyone moved", canvas_download(students, 37))
    visit("links as a page", f"{course}/people/invitations", {"how": "page"})
    visit("links as a file", f"{course}/people/invitations", {"how": "file"})

    with app.app_context():  # half of the class now joins by code
        listed = sa.select(Membership).filter_by(course_id=int(course.rpartition("/")[2]), user_id=None)
        for place in db.session.scalars(listed.limit(students // 2)).all():
            names = {key: getattr(place, key) for key in ("name", "sort_name", "sort_key", "course_id")}
            db.session.add(Membership(user=User(username=f"u{place.id}"), **names))
        db.session.commit()
    pairs = re.findall(
        r'name="pair" value="([\d-]+)"', visit("likely matches", f"{course}/roster/matches").text
    )
    visit("match half the class", f"{course}/roster/matches", {"pair": pairs})
    return times


def time_reading() -> dict[str, float]:
    rng = random.Random(1)
    frame = pd.DataFrame(
        {name: [round(rng.lognormvariate(3, 1), 3) for _ in range(ROWS)] for name in "abcdefghij"}
    )
    text, workbook, stata = frame.to_csv(index=False), io.BytesIO(), io.BytesIO()
    frame.to_excel(workbook, index=False, engine="xlsxwriter")
    frame.to_stata(stata, write_index=False)
    files = {
        "csv": text.encode(),
        "csv with decimal commas": text.replace(",", ";").replace(".", ",").encode(),
        "xlsx": workbook.getvalue(),
        "dta": stata.getvalue(),
    }

    def read(content: bytes) -> None:
        table = read_table(content)
        assert [table.numbers(name).values[-1] for name in "ab"] == list(frame.iloc[-1, :2])

    return {"csv module": cpu_ms(lambda: list(csv.reader(io.StringIO(text))))} | {
        label: cpu_ms(partial(read, content)) for label, content in files.items()
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data=Path(folder))
        migrate(settings)
        app = create_app(settings)
        app.config["WTF_CSRF_ENABLED"] = False
        time_pages(app, 4)  # compiles the templates and queries
        few, many = time_pages(app, FEW), time_pages(app, STUDENTS)
    for label, ms in many.items():
        print(f"{label:30}{ms:8.0f} ms {ms / few[label]:6.1f} × {FEW} students")
    reading = time_reading()
    for label, ms in reading.items():
        print(f"{label:30}{ms:8.0f} ms {ms / reading['csv module']:6.1f} × the csv module")
    print(
        json.dumps(
            {"students": STUDENTS, "pages_ms": many, "few_ms": few, "rows": ROWS, "reading_ms": reading}
        )
    )


if __name__ == "__main__":
    main()
