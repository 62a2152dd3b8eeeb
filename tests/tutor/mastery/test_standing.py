from dataclasses import replace
from datetime import timedelta

import pytest

from tests.tutor.mastery.course import after, answer, day, mastering
from tutor.mastery.learner import Learner, observe
from tutor.mastery.model import Model
from tutor.mastery.standing import Level


def standing(*answers):
    return after(*answers).standing("logs")


def like(evidence, count):
    """Answers to as many different questions of the same kind."""
    return [replace(evidence, question=replace(evidence.question, id=str(n))) for n in range(count)]


def answers_to_master(evidence, *before):
    return next(n for n in range(1, 30) if standing(*before, *like(evidence, n)).level is Level.MASTERED)


def test_a_student_who_knows_it_is_through_in_two():
    assert answers_to_master(answer("logs-2")) == 2


def test_the_same_question_twice_running_proves_less():
    easy = answer("logs-1")
    assert standing(*like(easy, 3)).known and not standing(*[easy] * 3).known


def test_easy_or_guessable_questions_and_a_bad_start_take_more():
    assert answers_to_master(answer("logs-1")) >= 3
    assert (
        3 <= answers_to_master(answer("logs-2", guess=0.25)) < answers_to_master(answer("logs-2", guess=0.5))
    )
    assert answers_to_master(answer("logs-2"), *[answer("logs-2", 0)] * 200) == 3


@pytest.mark.parametrize("help", [{"hints": 1}, {"saw_solution": True}, {"retry": True}, {"score": 0.9}])
def test_nothing_but_unaided_first_tries_reaches_mastery(help):
    assert standing(answer("logs-2"), *[answer("logs-2", **help)] * 40).progress < 1


@pytest.mark.parametrize(("bias", "needed"), [(-50, 3), (50, 2)])
def test_no_fitted_weights_make_mastery_free_or_impossible(bias, needed):
    learner = Learner()
    for evidence in like(answer("logs-2"), needed):
        assert not learner.standing("logs").known
        learner = observe(Model({}, {"bias": bias}), learner, evidence)
    assert learner.standing("logs").level is Level.MASTERED


def test_reviews_come_at_growing_intervals_up_to_a_limit():
    answers = [answer("logs-2", 0), *mastering("logs"), answer("logs-2")]
    gaps = []
    for _ in range(7):
        due = standing(*answers).due_at
        gaps.append(round((due - answers[-1].at) / timedelta(days=1)))
        answers.append(answer("logs-2", at=due))
    assert gaps == [3, 7, 19, 47, 117, 180, 180]


def test_cramming_does_not_put_off_a_review():
    assert (
        standing(*mastering("logs"), *[answer("logs-2", at=day(1))] * 9).due_at
        == standing(*mastering("logs")).due_at
    )


def test_one_miss_brings_a_second_look_and_two_reopen_the_skill():
    miss = answer("logs-2", 0, at=day(20))
    slipped = standing(*mastering("logs"), miss)
    assert slipped.level is Level.MASTERED
    assert slipped.is_due(day(20))
    recovered = standing(*mastering("logs"), miss, answer("logs-2", at=day(20)))
    assert day(22) < recovered.due_at < day(30)
    lapsed = standing(*mastering("logs"), miss, miss)
    assert (lapsed.level, lapsed.due_at) == (Level.LEARNING, None)
