from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from threading import Barrier
from uuid import uuid4

import pytest
import sqlalchemy as sa
from sqlalchemy.orm import Session

from tests.problems import give, known_variant
from tutor.attempts.recording import open_solution, submit, take_hint
from tutor.attempts.work import Policy
from tutor.models import Attempt, Grade, Problem, Status, User, now


@pytest.fixture
def problem(session):
    session.add(User())
    return give(session)


def send(session, problem, token=None, step=0, tries=None, **responses):
    token = token or uuid4().hex
    submission = submit(session, problem, responses, token, now(), step=step, policy=Policy(tries=tries))
    session.commit()
    return submission


def record(session):
    rows = sa.select(Attempt.part, Attempt.response, Grade.score).join(Grade).order_by(Attempt.id)
    return [tuple(row) for row in session.execute(rows)]


def at_once(session, problem, sendings):
    barrier = Barrier(len(sendings))

    def run(sending):
        with Session(session.get_bind(), expire_on_commit=False) as own:
            mine = own.get(Problem, problem.id)
            barrier.wait()
            send(own, mine, **sending)

    with ThreadPoolExecutor(len(sendings)) as pool:
        list(pool.map(run, sendings))


def test_an_attempt_keeps_the_response_as_typed_and_its_grade_exactly(session, problem):
    take_hint(session, problem, 1, {}, now())
    send(session, problem, change="20 percent")
    session.expire_all()
    attempt = session.scalars(sa.select(Attempt)).one()
    assert (attempt.response, attempt.hints_used) == ("20 percent", 1)
    assert (attempt.grade.score, attempt.grade.diagnosis) == (Fraction(1, 2), "approximation-for-exact")
    assert attempt.grade.revision == known_variant("exact-change").revision
    assert problem.status == Status.TRIED


@pytest.mark.parametrize(
    ("hints", "responses", "status"),
    [
        (0, ["22.1 +", "22.1"], Status.UNAIDED),
        (1, ["22.1"], Status.SOLVED),
        (0, ["5", "22.1"], Status.SOLVED),
    ],
)
def test_how_a_problem_ends(session, problem, hints, responses, status):
    take_hint(session, problem, hints, {}, now())
    for response in responses:
        send(session, problem, change=response)
    assert problem.status == status


def test_a_blank_a_typo_and_a_repeat_cost_nothing(session, problem):
    send(session, problem, change="20%")
    assert send(session, problem, change="2o%").unreadable
    for response in ("", "20%", "20 %", "20.00"):
        assert not send(session, problem, change=response).recorded
    assert record(session) == [("change", "20%", Fraction(1, 2))]


def test_only_zeros_after_the_last_digit_make_a_repeat(session, problem):
    for response in ("5", "5.0", "50", "5.10", "5.1", "5.01", "5.101"):
        send(session, problem, change=response)
    assert [response for _, response, _ in record(session)] == ["5", "50", "5.10", "5.01", "5.101"]


def test_a_token_counts_once_whatever_comes_with_it(session, problem):
    send(session, problem, token="once", change="5")
    submission = send(session, problem, token="once", change="6")
    assert submission.replayed and submission.work.response(0, "change") == "6"
    assert record(session) == [("change", "5", 0)]


def test_one_submission_sent_many_times_at_once_counts_once(session, problem):
    at_once(session, problem, [{"token": "same", "change": str(n)} for n in range(5, 9)])
    assert len(record(session)) == 1


def test_submissions_sent_at_once_cannot_beat_a_limit_on_tries(session, problem):
    at_once(session, problem, [{"tries": 2, "change": str(n)} for n in range(5, 9)])
    assert len(record(session)) == 2


def test_nothing_counts_once_the_solution_is_open(session, problem):
    open_solution(session, problem, now())
    send(session, problem, change="22.1")
    assert (record(session), problem.status) == ([], Status.SHOWN)


def test_opening_the_solution_of_a_solved_problem_costs_nothing(session, problem):
    send(session, problem, change="22.1")
    open_solution(session, problem, now())
    take_hint(session, problem, 1, {}, now())
    assert (problem.status, problem.solution_opened_at, problem.hints_used) == (Status.UNAIDED, None, 0)


def test_hints_come_in_order_and_once_each(session, problem):
    used = []
    for number in (2, 1, 1, 2, 3):
        take_hint(session, problem, number, {}, now())
        used.append(problem.hints_used)
    assert used == [0, 1, 1, 2, 2]


def test_a_step_is_marked_apart_from_the_question(session, problem):
    work = send(session, problem, step=1, change="1.22").work
    assert work.is_right(1, "change") and not work.is_settled(0, "change")
    send(session, problem, change="22.1")
    assert problem.status == Status.SOLVED


def test_a_right_part_stays_right_and_only_the_others_are_retried(session, problem):
    problem = give(session, "two-parts")
    send(session, problem, factor="1.25", price="90")
    # 120 would follow from 1.5, but the factor is settled at 1.25.
    send(session, problem, factor="1.5", price="120")
    send(session, problem, price="100")
    assert record(session) == [
        ("factor", "1.25", 1),
        ("price", "90", 0),
        ("price", "120", 0),
        ("price", "100", 1),
    ]
    assert problem.status == Status.SOLVED


def test_a_repeated_answer_counts_when_it_now_follows_through(session, problem):
    problem = give(session, "two-parts")
    send(session, problem, factor="1.4", price="120")
    send(session, problem, factor="1.5", price="120")
    assert record(session)[-1] == ("price", "120", 1)


def test_marking_an_answer_takes_few_queries(session, problem):
    send(session, problem, change="5")
    statements = []

    def note(connection, cursor, statement, *_):
        statements.append(statement.split()[0])

    sa.event.listen(session.get_bind(), "before_cursor_execute", note)
    send(session, problem, change="6")
    sa.event.remove(session.get_bind(), "before_cursor_execute", note)
    assert sorted(statements) == ["INSERT", "INSERT", "SELECT", "UPDATE", "UPDATE"]
