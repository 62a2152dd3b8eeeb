from dataclasses import replace
from random import Random
from statistics import fmean

import pytest

from tests.tutor.mastery.course import NOW, QUESTIONS, after, answer, day
from tutor.mastery.fitting import fit
from tutor.mastery.model import DAY_ONE, History, Model


def chance(*answers, on="logs-2", now=NOW):
    return DAY_ONE.chance(after(*answers).history, QUESTIONS[on], now)


def test_on_day_one_the_authors_difficulty_orders_the_questions():
    assert 0.8 > chance(on="logs-1") > chance(on="logs-2") > chance(on="logs-3") > 0.3


def test_help_counts_for_what_it_is():
    assert (
        chance(answer("logs-2"))
        > chance(answer("logs-2", hints=1))
        > chance(answer("logs-2", hints=2))
        > chance(answer("logs-2", saw_solution=True))
        == chance(answer("logs-2", 0))
    )


def test_a_right_retry_earns_a_little_and_a_wrong_one_costs_nothing_more():
    miss = answer("logs-2", 0)
    assert chance(miss) < chance(miss, answer("logs-2", retry=True)) < chance(answer("logs-2", hints=1))
    assert chance(miss, answer("logs-2", 0, retry=True)) == chance(miss)


def test_finishing_a_choice_by_elimination_earns_nothing():
    miss = answer("logs-2", 0, guess=0.25)
    assert chance(miss, answer("logs-2", guess=0.25, retry=True)) == chance(miss)


def test_a_guessable_answer_proves_less_and_is_easier_to_get():
    assert (
        chance(answer("logs-2")) > chance(answer("logs-2", guess=0.25)) > chance(answer("logs-2", guess=0.5))
    )
    hopeless = after(*[answer("logs-2", 0)] * 50).history
    assert DAY_ONE.chance(hopeless, replace(QUESTIONS["logs-3"], guess=0.5), NOW) > 0.5


def test_a_hard_question_proves_more():
    assert chance(answer("logs-3")) > chance(answer("logs-1"))


def test_recent_answers_count_for_more():
    right, wrong = [answer("logs-2")] * 5, [answer("logs-2", 0)] * 5
    assert chance(*wrong, *right) > 0.8 > 0.5 > chance(*right, *wrong)


def test_a_long_record_of_coin_flips_is_not_taken_for_skill():
    rng = Random(1)
    learner, chances = after(), []
    for _ in range(1000):
        learner = after(answer("logs-2", rng.randrange(2)), learner=learner)
        chances.append(DAY_ONE.chance(learner.history, QUESTIONS["logs-2"], NOW))
    assert fmean(chances) == pytest.approx(0.55, abs=0.1)


def test_other_skills_say_something_and_time_away_says_something():
    assert chance(answer("logs-2")) > chance(answer("percent-2")) > chance() > chance(answer("percent-2", 0))
    assert chance(answer("logs-2"), now=day(60)) < chance(answer("logs-2"))


def test_extreme_weights_do_not_overflow():
    for bias, expected in ((1e4, 1), (-1e4, 0)):
        assert Model({}, {"bias": bias}).chance(History(), QUESTIONS["logs-1"], NOW) == expected


def simulated_class(size, rng, guess=0.0):
    """The authors were wrong: the easiest question by their label is the hardest."""
    truth = {"logs-1": 0.2, "logs-2": 0.6, "logs-3": 0.85}
    return [
        [
            answer(id, float(rng.random() < truth[id] + talent or rng.random() < guess), guess=guess)
            for id in rng.choices(list(truth), k=12)
        ]
        for talent in (rng.uniform(-0.15, 0.15) for _ in range(size))
    ]


def squared_error(model, students):
    errors = []
    for log in students:
        history = History()
        for evidence in log:
            errors.append((model.chance(history, evidence.question, NOW) - evidence.score) ** 2)
            history = model.update(history, evidence)
    return fmean(errors)


@pytest.mark.parametrize("guess", [0, 0.25])
def test_more_attempts_give_better_predictions_for_other_students(guess):
    rng = Random(0)
    few, many, others = (simulated_class(size, rng, guess) for size in (4, 150, 150))
    assert squared_error(fit(many), others) < squared_error(fit(few), others) < squared_error(DAY_ONE, others)
    typed = fit(many).chance(History(), QUESTIONS["logs-1"], NOW)
    assert typed == pytest.approx(0.2, abs=0.08)  # luck has been taken out


def test_little_data_moves_the_weights_little():
    assert fit([]) == DAY_ONE
    assert fit([[answer("logs-2", 0)]]).chance(History(), QUESTIONS["logs-2"], NOW) > 0.35
