"""The table of background work."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import sqlalchemy as sa
from sqlalchemy.orm import Session

from tests.quizzes import HOUR, run_jobs
from tutor.jobs import table
from tutor.jobs.table import ask, job, pending, run_next
from tutor.models import Job, Site, now


@pytest.fixture
def kind(monkeypatch):
    monkeypatch.setattr(table, "_KINDS", {})
    return job("test")


def later(monkeypatch, by):
    moment = table.now() + by
    monkeypatch.setattr(table, "now", lambda: moment)


def test_a_job_runs_once_when_it_is_due_and_again_if_it_says_so(session, kind, monkeypatch):
    runs = []
    twice = kind(lambda _, id: runs.append(id) or (table.now() + HOUR if len(runs) == 1 else None))
    for hours in (3, 1, 2):
        ask(session, twice, 7, now() + hours * HOUR)
    for expected in ([], [7], [7, 7], [7, 7]):
        run_jobs(session)
        assert runs == expected
        later(monkeypatch, HOUR)
    assert pending(session, twice, 7) is None


def test_a_failure_is_undone_and_retried_ever_later_until_it_is_given_up(session, kind, monkeypatch):
    @kind
    def failing(session, _):
        session.execute(sa.update(Site).values(address="half done"))
        raise OSError("no route")

    monkeypatch.setattr(table, "MAX_TRIES", 4)
    ask(session, failing, 1)
    later(monkeypatch, timedelta(0))
    waits = []
    while run_next(session) and (due := pending(session, failing, 1).due_at):
        assert not run_next(session)
        waits.append((due - table.now()).seconds)
        later(monkeypatch, due - table.now())
    assert (waits, pending(session, failing, 1).error) == ([5, 10, 20], "no route")
    assert session.scalar(sa.select(Site.address)) != "half done"
    ask(session, failing, 1)
    assert run_next(session)


def test_the_job_of_a_worker_that_died_is_taken_up_when_its_lease_ends(session, kind, monkeypatch):
    runs = []

    @kind
    def dying(*_):
        runs.append(1)
        if len(runs) == 1:
            raise SystemExit

    ask(session, dying, 1)
    with pytest.raises(SystemExit):
        run_next(session)
    assert not run_next(session)
    later(monkeypatch, table.LEASE)
    run_jobs(session)
    assert (len(runs), pending(session, dying, 1)) == (2, None)


def test_a_request_that_comes_while_it_runs_is_not_lost_nor_run_alongside(session, kind):
    runs = []

    @kind
    def interrupted(*_):
        with Session(session.get_bind()) as other:
            if not runs:
                ask(other, interrupted, 1)
                other.commit()
            runs.append(run_next(other))

    ask(session, interrupted, 1)
    run_jobs(session)
    assert runs == [False, False]


def test_several_workers_run_each_job_once(session, kind):
    runs = []
    counting = kind(lambda _, id: runs.append(id))
    for id in range(30):
        ask(session, counting, id)
    session.commit()

    def drain(_):
        with Session(session.get_bind(), expire_on_commit=False) as own:
            run_jobs(own)

    with ThreadPoolExecutor(4) as workers:
        list(workers.map(drain, range(4)))
    assert (sorted(runs), session.scalars(sa.select(Job)).all()) == (list(range(30)), [])
