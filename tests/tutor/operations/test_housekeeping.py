from datetime import timedelta

import pytest
import sqlalchemy as sa

from tests import quizzes
from tests.clients import text_of
from tests.problems import give
from tutor.accounts.users import find_user
from tutor.db import db
from tutor.jobs.table import WHOLE_SITE, pending, run_next
from tutor.models import (
    Base,
    BrowserSession,
    Job,
    Letter,
    Problem,
    RosterUpload,
    StoredVariant,
    Tally,
    User,
    now,
)
from tutor.operations import housekeeping

DAY = timedelta(days=1)


@pytest.fixture
def keep_house(app):
    def run():
        with app.app_context():
            housekeeping.schedule(db.session)
            db.session.execute(sa.update(Job).filter_by(kind="discard-unused-variants").values(due_at=now()))
            db.session.commit()
            while run_next(db.session):
                pass
            assert db.session.scalar(sa.select(Job.error).where(Job.error.is_not(None))) is None

    return run


def count(session, table):
    return session.scalar(sa.select(sa.func.count()).select_from(table))


def pass_days(session, days):
    for row in session.scalars(sa.select(BrowserSession), execution_options={"populate_existing": True}):
        row.seen_at, row.expires_at = row.seen_at - days * DAY, row.expires_at - days * DAY
    session.commit()


def test_a_guest_who_stays_away_goes_with_their_work_and_one_who_visits_stays(
    new_client, member, session, keep_house, monkeypatch
):
    monkeypatch.setattr(housekeeping, "_GUESTS_AT_ONCE", 2)
    guests = [new_client() for _ in range(6)]
    for guest in guests:
        guest.send("/software", style="r")
    member("ada")
    ids = session.scalars(sa.select(User.id).order_by(User.id)).all()
    for id in ids:
        give(session, "exact-change", id)
    pass_days(session, 89)
    keep_house()
    assert count(session, User) == 7
    guests[0].get("/progress")
    pass_days(session, 2)
    keep_house()
    assert set(session.scalars(sa.select(User.id))) == {ids[0], ids[-1]}
    assert set(session.scalars(sa.select(Problem.user_id))) == {ids[0], ids[-1]}
    assert pending(session, housekeeping.expire, WHOLE_SITE).due_at > now()


def test_only_variants_that_are_old_and_that_nothing_uses_go(known_questions, classroom, session, keep_house):
    quizzes.make_quiz(session, classroom.course, questions=["exact-change"], pool_size=2)
    user_id = find_user(session, "student").id
    _, abandoned = (give(session, "exact-change", user_id) for _ in range(2))
    session.execute(sa.update(StoredVariant).values(created_at=now() - 2 * DAY))
    fresh = give(session, "exact-change", user_id)
    before = set(session.scalars(sa.select(StoredVariant.id)))
    session.execute(sa.delete(Problem).where(Problem.id.in_([abandoned.id, fresh.id])))
    session.commit()
    keep_house()
    assert before - set(session.scalars(sa.select(StoredVariant.id))) == {abandoned.variant_id}


def test_old_uploads_tallies_and_failed_letters_go(classroom, session, keep_house):
    session.execute(sa.delete(Tally))
    for age in (0 * DAY, 31 * DAY):
        session.add(RosterUpload(course_id=classroom.id, content=b"", created_at=now() - age))
        session.add(Tally(key=str(age), count=1, expires_at=now() + DAY - age))
        session.add(letter := Letter(recipient="jo@example.edu", subject="", body="", created_at=now() - age))
        session.flush()
        letter.due_at = None
    session.commit()
    keep_house()
    assert [count(session, table) for table in (RosterUpload, Tally, Letter)] == [1, 1, 1]


def test_every_table_with_an_expiry_is_cleared():
    expiring = {table for table in Base.metadata.tables.values() if "expires_at" in table.columns}
    assert expiring == {kind.__table__ for kind in housekeeping.EXPIRING}


def test_the_administrator_sees_a_failed_job_and_can_repeat_or_dismiss_it(member, session):
    admin = member("admin")
    find_user(session, "admin").is_admin = True
    assert not session.scalar(sa.select(Job.id))
    jobs = [Job(kind="fill-pools", subject_id=n, tries=30, error=f"<b>fault {n}</b>") for n in (1, 2)]
    session.add_all(jobs)
    session.commit()
    assert "fill-pools 1 Given up <b>fault 1</b>" in text_of(admin.get("/admin"))
    assert "fill-pools 1 Will be tried again" in text_of(admin.send("/admin/jobs", job=jobs[0].id))
    assert "fault 2" not in text_of(admin.send("/admin/jobs", job=jobs[1].id, dismiss=1))
    assert session.scalars(sa.select(Job.due_at)).one() <= now()
