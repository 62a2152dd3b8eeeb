from itertools import groupby
from random import Random

import pytest

from tests.tutor.mastery.course import NEEDS, NOW, SYLLABUS, after, answer, day, mastering, policy
from tutor.mastery.learner import Learner, Recent
from tutor.mastery.placement import next_probe
from tutor.mastery.policy import Why
from tutor.mastery.standing import Level
from tutor.mastery.syllabus import Question, Syllabus

LOG_OF_SUM = frozenset({"log-of-sum"})


def follow(learner, scores, now=NOW):
    choices = []
    for score in scores:
        choices.append(policy(learner, now).next())
        learner = after(answer(choices[-1].question.id, score, at=now), learner=learner)
    return choices, learner


def test_a_newcomer_starts_easy_at_the_beginning():
    choice = policy(Learner()).next()
    assert (choice.question.id, choice.why) == ("logs-1", Why.START)


@pytest.mark.parametrize("seed", range(10))
def test_no_skill_starts_before_its_prerequisites_are_known(seed):
    rng, learner = Random(seed), Learner()
    for _ in range(150):
        question = policy(learner).next().question
        if learner.standing(question.skill).level is Level.NEW:
            assert all(learner.standing(need).known for need in NEEDS[question.skill])
        learner = after(answer(question.id, float(rng.random() < 0.7)), learner=learner)
    assert learner.standing("interval").level is not Level.NEW


def test_a_strong_student_is_not_bored():
    choices, _ = follow(Learner(), [1] * 15)
    assert choices[-1].why is Why.KEEP_FRESH
    assert 3 in {choice.question.difficulty for choice in choices[4:8]}


def test_skills_are_mixed():
    choices, _ = follow(Learner(), [0, 1, 1, 0, 0, 1, 0, 0])
    assert max(len(list(run)) for _, run in groupby(choice.question.skill for choice in choices)) == 1


def test_a_skipped_question_is_not_offered_straight_back():
    skipping = policy(Learner(), skipped=Recent("logs-1", "logs"))
    assert skipping.next().question.skill == "percent"
    assert skipping.for_skill("logs").question.id == "logs-2"


def test_a_stuck_student_steps_back_and_then_gets_the_easiest_question():
    stuck = after(*mastering("logs", "percent"), *[answer("rules-2", 0)] * 3)
    (back, easier), _ = follow(stuck, [1, 1])
    assert (back.question.skill, back.why, back.about) == ("logs", Why.STEP_BACK, "rules")
    assert (easier.question.id, easier.why) == ("rules-1", Why.EASIER)


def test_a_prerequisite_that_fails_is_learnt_again_first():
    stuck = after(*mastering("logs", "percent"), *[answer("rules-2", 0)] * 3)
    choices, _ = follow(stuck, [0, 0, 1, 1])
    assert [choice.question.skill for choice in choices] == ["logs"] * 4
    assert choices[-1].why is Why.RELEARN


def test_a_student_who_misses_everything_always_has_a_problem():
    choices, _ = follow(Learner(), [0] * 60)
    assert {choice.question.id for choice in choices[10:]} == {"logs-1", "percent-1"}


def test_mastered_skills_come_back_when_due():
    learner = after(*mastering(*NEEDS))
    assert policy(learner, day(1)).next().why is Why.KEEP_FRESH
    choices, _ = follow(learner, [1] * 7, day(22))
    assert [choice.why for choice in choices] == [Why.REVIEW] * 6 + [Why.KEEP_FRESH]
    assert {choice.question.skill for choice in choices[:6]} == set(NEEDS)


def test_a_pile_of_reviews_leaves_room_for_new_work():
    learner = after(*mastering("logs", "percent", "rules", "slope"))
    choices, _ = follow(learner, [1] * 3, day(30))
    assert [choice.why for choice in choices] == [Why.REVIEW, Why.REVIEW, Why.START]


def test_a_misconception_is_targeted_until_it_is_gone():
    made = answer("rules-1", 0, diagnoses=LOG_OF_SUM)
    learner = after(*mastering("logs"), made, answer("percent-1"), made, answer("percent-2"))
    assert learner.mistakes["log-of-sum"].times == 2
    unhelpful = after(answer("percent-2"), answer("rules-2", hints=1), learner=learner)
    assert unhelpful.mistakes["log-of-sum"].to_clear == 2

    choices, learner = follow(learner, [1] * 6)
    assert [choice.about for choice in choices] == ["log-of-sum"] * 2 + [None] * 4
    assert {choice.question.skill for choice in choices[:2]} == {"rules"}  # "interval" is out of reach
    assert learner.mistakes["log-of-sum"].to_clear == 0


def test_a_mistake_that_only_a_hard_question_tests_waits_until_the_student_has_a_chance():
    learner = after(answer("logs-1", 0), answer("logs-3", 0, diagnoses=LOG_OF_SUM), answer("percent-1", 0))
    choices, learner = follow(learner, [1] * 10)
    assert choices[0].question.difficulty == 1
    assert Why.MISTAKE in {choice.why for choice in choices}
    assert learner.mistakes["log-of-sum"].to_clear == 0


def test_a_slip_is_remembered_but_not_chased():
    learner = after(answer("logs-1", 0, diagnoses=frozenset({"rounding"})))
    assert policy(learner).next().why is not Why.MISTAKE
    assert policy(learner).for_mistake("rounding").question.id == "logs-1"
    assert policy(learner).for_mistake("log-of-sum") is None


def test_a_skill_with_no_questions_does_not_bar_the_way():
    syllabus = Syllabus({"a": (), "b": ("a",), "c": ("b",)}, (Question("a-1", "a"), Question("c-1", "c")))
    assert syllabus.prerequisites["c"] == ("a",)


def take_placement(knows):
    learner, asked = Learner(), []
    while probe := next_probe(SYLLABUS, learner, asked):
        skill = probe.question.skill
        asked.append(skill)
        evidence = answer(probe.question.id, float(skill in knows), vouches_for=probe.vouches_for)
        learner = after(evidence, learner=learner)
    return learner, asked


@pytest.mark.parametrize("known", range(len(NEEDS) + 1))
def test_placement_finds_what_is_known_without_asking_everything(known):
    knows = set(list(NEEDS)[:known])
    learner, asked = take_placement(knows)
    assert {skill for skill in NEEDS if learner.standing(skill).known} == knows
    assert len(asked) < len(NEEDS)


def test_a_placed_skill_is_skipped_but_is_mastered_only_once_confirmed():
    learner, _ = take_placement({"logs", "percent", "rules"})
    assert policy(learner).next().question.skill == "slope"
    assert (learner.standing("logs").level, learner.standing("logs").progress < 1) == (Level.PLACED, True)
    assert Why.CONFIRM in {choice.why for choice in follow(learner, [1] * 3, day(4))[0]}
    assert after(answer("logs-2"), learner=learner).standing("logs").level is Level.MASTERED
    assert after(answer("logs-2", 0), learner=learner).standing("logs").level is Level.LEARNING


def test_help_in_the_placement_check_skips_nothing():
    learner = after(answer("slope-2", hints=1, vouches_for=frozenset(NEEDS)))
    assert not any(learner.standing(skill).known for skill in NEEDS)
