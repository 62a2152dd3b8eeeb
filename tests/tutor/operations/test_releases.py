"""Every release's database must open in this one. tests/fixtures/make_release.py makes them."""

import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from tests.clients import Client
from tests.phones import code_of
from tests.sites import RELEASES, contents, opened, unpack
from tutor.attempts.variants import load_variant
from tutor.db import db
from tutor.migrate import migrate
from tutor.models import Base, Problem, Sitting, now
from tutor.operations.backups import back_up, restore

# No upgrade changes an answer or a mark.
WORK = ["SELECT id, response FROM attempts", "SELECT id, score FROM grades", "SELECT id, score FROM sittings"]


def test_there_is_a_release_to_try():
    assert RELEASES


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_releases_database_migrates_and_its_people_carry_on(release, new_database, database_kind, tmp_path):
    settings = unpack(release, new_database("sqlite"))
    with closing(sqlite3.connect(settings.data / "logtutor.sqlite")) as old:
        work = [sorted(old.execute(query)) for query in WORK]
        (key,) = old.execute("SELECT secret FROM authenticators").fetchone()
    assert all(work)
    if database_kind == "sqlite":
        migrate(settings)
    else:
        back_up(settings, tmp_path / "old")
        restore(settings := new_database(database_kind), tmp_path / "old")

    with opened(settings) as app:
        with app.app_context():
            session = db.session
            assert compare_metadata(MigrationContext.configure(session.connection()), Base.metadata) == []
            assert contents(session)["users"]
            assert [sorted(map(tuple, session.execute(sa.text(query)))) for query in WORK] == work
            for id in session.scalars(sa.select(Problem.variant_id).distinct()):
                assert load_variant(session, id).parts
            sitting = session.scalars(sa.select(Sitting).order_by(Sitting.id)).first()
            course, name = f"/courses/{sitting.quiz.course_id}", sitting.membership.user.username
        student, instructor = Client(app), Client(app)
        student.sign_in(name)
        instructor.sign_in("instructor")
        assert student.get(f"{course}/sittings/{sitting.id}", follow_redirects=True).status_code == 200
        assert student.get("/progress").status_code == instructor.get(course).status_code == 200
        assert student.send("/practice").request.path.startswith("/problems/")
        careful = Client(app)
        careful.send(careful.sign_in("student6").location, code=code_of(key, now()))
        assert careful.is_signed_in
