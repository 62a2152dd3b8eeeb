"""An instructor's own questions and data, made through the pages that they use."""

import io
from pathlib import Path

import pytest
import sqlalchemy as sa

from tutor.authoring import checking
from tutor.authoring.revisions import latest_of
from tutor.authoring.routes.files import STARTER
from tutor.courses.bank import bank_of
from tutor.models import CourseFile

EXAMPLE = STARTER.read_text("utf-8")
SHARED = Path(__file__).parents[2] / "shared" / "data"


def shared(name):
    if not SHARED.is_dir():
        pytest.skip("shared/data is absent")
    return (SHARED / name).read_bytes()


def rents(rows=60):
    """Simulated: log rent falls with distance. Tenants' names must never leave the upload."""
    lines = []
    for i in range(rows):
        km, luck = 1 + i % 14, 1 + (i * 7 % 11 - 5) / 40
        lines.append(f"Tenant{i},{km},{round(2000 * 0.88**km * luck)},{'yes' if i % 3 else 'no'}")
    return "\n".join(["tenant,km,rent,garden", *lines]).encode()


class Author:
    def __init__(self, session, classroom, client=None):
        self.session, self.classroom, self.client = session, classroom, client or classroom.instructor
        self.url = f"{classroom.url}/authoring"

    @property
    def bank(self):
        return bank_of(self.classroom.course)

    def file(self, name):
        self.session.expire_all()
        here = (CourseFile.course_id == self.classroom.id, CourseFile.name == name)
        return self.session.scalar(sa.select(CourseFile).where(*here))

    def latest(self, name):
        return latest_of(self.session, self.file(name))

    def editor(self, name):
        return f"{self.url}/files/{self.file(name).id}"

    def wait(self):
        self.session.expire_all()
        while checking.next_waiting(self.session, self.classroom.id):
            checking.finish_check(self.session, self.classroom.id, patience=1)

    def write(self, name, text=EXAMPLE, action="publish", base=None):
        if self.file(name) is None:
            self.client.send(f"{self.url}/questions", title=name, follow=False)
        base = base or self.file(name).latest
        sent = self.client.send(self.editor(name), source=text, base=base, action=action, follow=False)
        self.wait()
        return sent

    def describe(self, table, fields=(), query="", **more):
        upload = {"table": (io.BytesIO(table), "table.csv")} if table else {}
        return self.client.send(f"{self.url}/data{query}", {**upload, **dict(fields)}, follow=False, **more)

    def add_data(self, table, fields=(), **more):
        usual = {"one": "case", "many": "cases", "title": "Own", "create": "1"}
        sent = self.describe(table, usual | dict(fields) | more)
        self.wait()
        return sent

    def import_files(self, *files):
        uploads = [(io.BytesIO(content), name) for name, content in files]
        sent = self.client.send(f"{self.url}/import", files=uploads, publish="on")
        self.wait()
        return sent
