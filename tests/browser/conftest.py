import pytest
import sqlalchemy as sa
from sqlalchemy.orm import Session

from tests.problems import give
from tutor.db import engine_options


@pytest.fixture
def records(server):
    """A session on the server's database."""
    engine = sa.create_engine(**engine_options(server.settings), poolclass=sa.NullPool)
    with Session(engine, expire_on_commit=False) as session:
        yield session


@pytest.fixture
def open_problem(server):
    """`open_problem(page, question)` opens, as a guest, a problem whose answers are known."""

    def open_on(page, question="exact-change"):
        page.goto("/")
        page.get_by_role("button", name="practising").click()
        page.wait_for_url("**/problems/*")
        with Session(sa.create_engine(**engine_options(server.settings), poolclass=sa.NullPool)) as session:
            page.goto(f"/problems/{give(session, question).id}")
        return page

    return open_on
