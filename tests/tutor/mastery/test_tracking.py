"""Mastery in the database: kept in step with attempts, rebuilt from them, and refitted to them."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from fractions import Fraction
from itertools import count
from random import Random

import pytest
import sqlalchemy as sa

from tests.problems import answer, give
from tests.quizzes import run_jobs
from tests.tutor.mastery.course import NOW
from tutor.attempts import recording
from tutor.attempts.work import load_work
from tutor.mastery import fits
from tutor.mastery.from_attempts import read_entries
from tutor.mastery.milestones import best_standings
from tutor.mastery.model import DAY_ONE, History
from tutor.mastery.standing import Level
from tutor.mastery.tracked import load_learner, load_tracked
from tutor.mastery.tracking import rebuild, take_in
from tutor.models import Attempt, Grade, Milestone, ModelFit, Problem, StandingChange, User, now

RIGHT, RATIO = {"change": "22.1"}, {"change": "122.1"}
SKILL = "log-y-slope"
_ticks = count(1)


@pytest.fixture
def user(session):
    session.add(user := User())
    session.commit()
    return user


def tick():
    return NOW + timedelta(seconds=next(_ticks))


def send(session, problem, responses, at=None, step=0):
    sent = recording.submit(session, problem, responses, f"token-{next(_ticks)}", at or tick(), step=step)
    tracked = take_in(session, sent.work)
    session.commit()
    stored = load_tracked(session, problem)
    assert replace(tracked, study=None) == replace(stored, study=None)
    assert (tracked.study and tracked.study.id) == (stored.study and stored.study.id)


def give_up(session, problem):
    recording.open_solution(session, problem, tick())
    take_in(session, load_work(session, problem))
    session.commit()


def evidence_in(session, problem):
    return [entry.evidence for entry in read_entries(session, Problem.id, problem.id)]


def everything(session, user_id):
    columns = [column for column in StandingChange.__table__.c if column.name != "id"]
    changes = session.execute(sa.select(*columns).order_by(StandingChange.id)).all()
    return load_learner(session, user_id), changes, session.scalars(sa.select(Milestone.id)).all()


def assert_rebuilds_the_same(session, user_id):
    running = everything(session, user_id)
    rebuild(session, user_id)
    session.commit()
    assert everything(session, user_id) == running


def test_parts_sent_one_at_a_time_make_one_first_try(session, user):
    problem = give(session, "two-parts")
    send(session, problem, {"factor": "1.25"})
    assert load_learner(session, user.id).history.answered == 0
    send(session, problem, {"price": "100"})
    assert [piece.clean for piece in evidence_in(session, problem)] == [True]


def test_a_hint_a_step_and_the_solution_each_count_as_help(session, user):
    hinted, stepped, shown = give(session), give(session), give(session)
    recording.take_hint(session, hinted, 1, {}, tick())
    send(session, hinted, RIGHT)
    send(session, stepped, {"change": "1.22"}, step=1)
    send(session, stepped, RIGHT)
    give_up(session, shown)
    assert [e.credit for p in (hinted, stepped, shown) for e in evidence_in(session, p)] == [0.5, 0.5, 0]


def test_a_problem_counts_once_however_many_tries_it_takes(session, user):
    problem = give(session)
    for response in ("((", "122.1", "122.14", "7", "22.1"):
        send(session, problem, {"change": response})
    give_up(session, problem)
    learner = load_learner(session, user.id)
    assert (learner.history.answered, learner.history.skills[SKILL].failures) == (1, 1)
    assert (learner.mistakes["ratio-for-change"].times, learner.standing(SKILL).run) == (1, 0)


def test_rebuilt_mastery_equals_the_running_value_across_refits_and_stray_clocks(session, user):
    rng, problems = Random(5), []
    for turn in range(90):
        if turn in (30, 60):
            weights = {
                "typical": {"bias": turn / 50 - 1},
                "personal": {"bias": 1 / 3, "successes": turn / 60},
            }
            session.add(ModelFit(id=turn, through_problem=0, weights=weights, started_at=NOW))
        if rng.random() < 0.4 or not problems:
            problems.append(give(session, rng.choice(["exact-change", "two-parts"])))
        problem, action = rng.choice(problems[-3:]), rng.random()
        at = tick() - timedelta(seconds=9 if turn < 40 and rng.random() < 0.2 else 0)
        if action < 0.08:
            give_up(session, problem)
        elif action < 0.16:
            recording.take_hint(session, problem, problem.hints_used + 1, {}, at)
        else:
            options = {
                "change": ["22.1", "22.1", "20", "122.1"],
                "factor": ["1.25", ""],
                "price": ["100", "9"],
            }
            send(session, problem, {name: rng.choice(each) for name, each in options.items()}, at)
    assert load_learner(session, user.id).history.answered > 20
    assert_rebuilds_the_same(session, user.id)


def test_answers_from_several_tabs_at_once_all_count(guest, new_client, session):
    problems = [give(session) for _ in range(4)]

    def from_a_tab(problem):
        tab = new_client()
        tab.set_cookie("logtutor", guest.get_cookie("logtutor").value)
        return answer(tab, problem, **RIGHT).status_code

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(from_a_tab, problems)) == [200] * 4
    assert load_learner(session, problems[0].user_id).history.answered == 4
    assert_rebuilds_the_same(session, problems[0].user_id)


def test_an_answer_that_is_rolled_back_leaves_no_trace(session, user):
    problem = give(session)
    take_in(session, recording.submit(session, problem, RIGHT, "token", tick()).work)
    assert load_learner(session, user.id).history.answered == 1
    session.rollback()
    assert load_learner(session, user.id).history.answered == 0


def test_a_rebuild_follows_the_grade_that_stands(session, user):
    send(session, give(session), RATIO)
    attempt = session.scalars(sa.select(Attempt)).one()
    words = {"revision": "", "message": "", "feedback": "", "reason": "override"}
    session.add(Grade(attempt_id=attempt.id, verdict="correct", score=Fraction(1), **words))
    rebuild(session, user.id)
    learner = load_learner(session, user.id)
    assert (learner.history.skills[SKILL].failures, learner.mistakes) == (0, {})


def test_practice_never_lowers_the_best_standing(session, user):
    times = [tick() for _ in range(8)]
    for at, responses in zip(times, [RIGHT] * 4 + [RATIO] * 4, strict=True):
        send(session, give(session), responses, at)
    assert load_learner(session, user.id).standing(SKILL).level is Level.LEARNING
    best = best_standings(session, user.id, tick())[SKILL]
    assert (best.progress, best.at) == (1, times[3])
    assert 0 < best_standings(session, user.id, times[1])[SKILL].progress < 1
    assert best_standings(session, user.id, NOW) == {}


def test_a_guests_work_is_merged_in_order_and_lowers_no_best_standing(member, new_client, session):
    ada = member("ada")
    guest = new_client()
    earlier = [give(session) for _ in range(4)]
    guest.send("/software", style="r")
    for problem in earlier:  # the misses break up the run that mastered it
        answer(ada, problem, **RIGHT)
        answer(guest, give(session), **RATIO)
    user_id = earlier[0].user_id
    guest.sign_in("ada")
    learner = load_learner(session, user_id)
    assert (learner.history.answered, learner.standing(SKILL).ever_mastered) == (8, False)
    assert best_standings(session, user_id, now())[SKILL].progress == 1
    assert_rebuilds_the_same(session, user_id)


def test_a_sites_own_attempts_improve_its_model_unasked(session, monkeypatch):
    """The author calls both questions easy. The simulated class finds one of them hard."""
    rng = Random(0)
    for _ in range(8):
        session.add(User())
        session.commit()
        for _ in range(3):
            send(session, hard := give(session), RIGHT if rng.random() < 0.2 else RATIO)
            send(session, easy := give(session, "two-parts"), {"factor": "1.25", "price": "100"})
    monkeypatch.setattr(fits, "FIRST_FIT_AT", easy.id)
    assert [fits.refit_if_due(session, easy.id + step, tick()) for step in (-1, 0, 1)] == [False, True, False]
    run_jobs(session)

    fitted = fits.load_model(session, fits.latest_fit_id(session))
    for problem, truth in ((hard, 0.2), (easy, 1)):
        question = evidence_in(session, problem)[0].question
        errors = [abs(model.chance(History(), question, NOW) - truth) for model in (fitted, DAY_ONE)]
        assert errors[0] < 0.75 * errors[1]
    send(session, give(session), RIGHT)
    running = load_learner(session, easy.user_id)
    rebuild(session, easy.user_id)
    assert load_learner(session, easy.user_id) == running


def test_a_fit_that_was_cut_short_is_passed_over(session):
    session.add(ModelFit(id=1, through_problem=300, weights=None, started_at=NOW))
    assert fits.load_model(session, fits.latest_fit_id(session)) == DAY_ONE
