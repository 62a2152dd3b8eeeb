"""From saved answers to a stored score."""

from datetime import timedelta
from fractions import Fraction

import pytest
import sqlalchemy as sa

from tests.quizzes import DAY, HOUR, NEARLY, RIGHT, check, hand_in, save, start
from tutor.models import Attempt, Milestone, QuizKind, now
from tutor.quizzes.building import editing
from tutor.quizzes.dates import GRACE
from tutor.quizzes.results import State, results
from tutor.quizzes.sitting import answering

HALF = Fraction(1, 2)


def attempts(session):
    return session.scalars(sa.select(Attempt.response).order_by(Attempt.id)).all()


def test_an_exam_is_marked_only_at_hand_in_and_once(session, new_quiz, student):
    sitting = start(session, new_quiz(), student)
    save(session, sitting, change="5")
    save(session, sitting, change=RIGHT)
    save(session, sitting, 2, factor="1.5", price="120")  # the price follows from the wrong factor
    assert attempts(session) == []
    hand_in(session, sitting)
    hand_in(session, sitting)
    assert attempts(session) == [RIGHT, "1.5", "120"]
    assert (sitting.score, sitting.points) == (1 + HALF, 2)
    assert [question.score for question in sitting.questions] == [1, HALF]
    with pytest.raises(answering.Ended):
        save(session, sitting, change="5")


def test_blank_and_unreadable_answers_earn_nothing(session, new_quiz, student):
    sitting = start(session, new_quiz(), student)
    save(session, sitting, change="22.1 +")
    save(session, sitting, 2, factor="")
    hand_in(session, sitting)
    assert (attempts(session), sitting.score, sitting.is_open) == ([], 0, False)


def test_the_best_try_counts_less_the_hints_taken_before_it(session, new_quiz, student):
    sitting = start(session, new_quiz("homework", hint_cost=Fraction(3, 10)), student)
    check(session, sitting, change=NEARLY)
    assert sitting.score == HALF
    for number in (1, 1, 2):
        answering.take_hint(session, sitting, sitting.questions[0], number, now())
    check(session, sitting, change=RIGHT)
    assert sitting.score == HALF  # the right answer now earns only 2/5
    answering.take_hint(session, sitting, sitting.questions[1], 1, now())
    check(session, sitting, 2, factor="1.25", price="100")
    assert sitting.score == HALF + Fraction(7, 10)


def test_handing_in_marks_an_unchecked_answer_only_within_the_tries(session, new_quiz, student):
    sitting = start(session, new_quiz("homework", tries=1), student)
    check(session, sitting, change="5")
    save(session, sitting, change=RIGHT)
    save(session, sitting, 2, factor="1.25")
    hand_in(session, sitting)
    assert (attempts(session), sitting.score) == (["5", "1.25"], HALF)


def test_a_choice_cannot_be_found_by_trying_every_option(session, new_quiz, student):
    sitting = start(session, new_quiz("homework", ["every-kind"], fill=False), student)
    check(session, sitting, scale="b")
    check(session, sitting, scale="a")
    assert (attempts(session), sitting.score) == (["b"], 0)


@pytest.mark.parametrize("kind", ["homework", "exam"])
def test_only_what_was_saved_after_the_due_time_is_late(session, new_quiz, student, kind):
    due = now() + DAY
    sitting = start(session, new_quiz(kind, minutes=None, due_at=due, closes_at=due + DAY), student)
    save(session, sitting, at=due + GRACE, change=RIGHT)
    save(session, sitting, at=due + HOUR, change=RIGHT)  # sent again, which changes nothing
    save(session, sitting, 2, at=due + GRACE + timedelta(seconds=1), factor="1.25", price="100")
    hand_in(session, sitting, due + 2 * HOUR)
    assert (sitting.score, sitting.is_late) == (1 + HALF, True)


@pytest.mark.parametrize(("last_counts", "share"), [(False, 1), (True, HALF)])
def test_the_best_or_the_last_sitting_counts(session, new_quiz, student, last_counts, share):
    quiz = new_quiz(questions=["exact-change"], sittings=3, last_counts=last_counts)
    for number, response in enumerate([RIGHT, NEARLY], 1):
        sitting = start(session, quiz, student, number=number)
        save(session, sitting, change=response)
        hand_in(session, sitting)
    start(session, quiz, student, number=3)  # one that is under way takes nothing away
    result = results(session, [quiz], [student], now())[quiz.id, student.id]
    assert (result.share, result.state, result.sittings_left) == (share, State.IN_PROGRESS, 0)
    assert len({sitting.questions[0].problem.variant_id for sitting in result.sittings}) == 3


def test_a_mastery_goal_keeps_the_best_standing_with_late_credit(session, classroom, student, other_student):
    due = now() - 2 * DAY
    goal = editing.create_quiz(session, classroom.course, QuizKind.MASTERY, due_at=due, closes_at=due + DAY)
    editing.add_balanced(session, goal, ["percent-change", "log-y-slope"], 0)
    for skill, progress, at in [
        ("percent-change", 1.0, due - 30 * DAY),
        ("log-y-slope", 0.4, due - HOUR),
        ("log-y-slope", 0.8, due + HOUR),
        ("log-y-slope", 1.0, due + DAY + HOUR),
    ]:
        session.add(Milestone(user_id=student.user_id, skill=skill, progress=progress, at=at))
    found = results(session, [goal], [student, other_student], now())
    result = found[goal.id, student.id]
    assert (result.score, result.is_late, result.state) == (Fraction(8, 5), True, State.DONE)
    assert (found[goal.id, other_student.id].share, found[goal.id, other_student.id].state) == (
        None,
        State.MISSED,
    )
