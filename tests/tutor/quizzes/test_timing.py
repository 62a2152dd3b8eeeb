"""Ending sittings, giving time back, and releasing marks and solutions."""

from datetime import timedelta
from fractions import Fraction

import pytest

from tests.quizzes import DAY, HOUR, NEARLY, RIGHT, hand_in, run_jobs, save, start
from tutor.models import Extension, Outage, Reveal, SectionDates, now
from tutor.quizzes.dates import GRACE
from tutor.quizzes.release import Released, released
from tutor.quizzes.sitting import answering, timing
from tutor.refusal import Refused

MINUTE, SECOND = timedelta(minutes=1), timedelta(seconds=1)
NOTHING, MARKS, ALL = Released(False, False), Released(True, False), Released(True, True)


@pytest.fixture
def timed_out(session, new_quiz, student):
    """A 50-minute exam that began an hour ago, and that the background job has marked."""
    sitting = start(session, new_quiz(), student, now() - HOUR)
    save(session, sitting, at=now() - HOUR, change=NEARLY)
    run_jobs(session)
    return sitting


def test_what_was_saved_is_marked_though_the_student_never_returns(timed_out):
    assert (timed_out.timed_out, timed_out.score) == (True, Fraction(1, 2))
    assert timed_out.ended_at == timed_out.started_at + 50 * MINUTE


def test_the_servers_clock_decides_with_a_short_grace(session, new_quiz, student):
    sitting = start(session, new_quiz(), student)
    save(session, sitting, at=sitting.ends_at + GRACE, change=RIGHT)
    assert not timing.catch_up(session, sitting, sitting.ends_at + GRACE)
    with pytest.raises(answering.Ended):
        save(session, sitting, at=sitting.ends_at + GRACE + SECOND, change="5")
    assert timing.catch_up(session, sitting, sitting.ends_at + GRACE + SECOND)
    assert (sitting.is_open, sitting.score) == (False, 1)


def test_a_start_is_refused_outside_the_window_and_past_the_last_sitting(session, new_quiz, student):
    quiz = new_quiz(opens_at=now() - HOUR)
    for at, reason in [(now() - DAY, "opens on"), (now() + 2 * DAY, "closed on")]:
        with pytest.raises(Refused, match=reason):
            start(session, quiz, student, at)
    hand_in(session, first := start(session, quiz, student))
    assert start(session, quiz, student) is first  # the same page, sent again
    with pytest.raises(Refused, match="all your sittings"):
        start(session, quiz, student, number=2)


def test_extra_time_that_is_given_during_a_sitting_applies_to_it(session, new_quiz, student):
    sitting = start(session, new_quiz(), student, now() - HOUR)
    student.time_factor = Fraction(3, 2)
    session.commit()
    run_jobs(session)
    assert (sitting.is_open, sitting.ends_at) == (True, sitting.started_at + 75 * MINUTE)


def test_added_time_restarts_a_sitting_and_its_last_answer_counts(session, timed_out):
    moment = now()
    session.add(Outage(quiz_id=timed_out.quiz_id, began_at=moment - 20 * MINUTE, noted_at=moment, minutes=10))
    assert timing.retime(session, timed_out.quiz, moment) == 1
    assert timed_out.ends_at == moment + 10 * MINUTE
    save(session, timed_out, change="5")
    hand_in(session, timed_out)
    assert timed_out.score == 0


def test_a_later_close_does_not_restart_a_sitting_whose_own_limit_ran_out(session, timed_out):
    timed_out.quiz.due_at += DAY
    assert timing.retime(session, timed_out.quiz, now()) == 0


def test_a_sitting_is_reopened_only_while_its_solutions_are_unseen(session, timed_out):
    timing.reopen(session, timed_out, until := now() + HOUR, now())
    save(session, timed_out, change=RIGHT)
    assert timed_out.ends_at == until
    hand_in(session, timed_out)
    assert timed_out.score == 1
    timed_out.solutions_seen_at, timed_out.timed_out, timed_out.quiz.minutes = now(), True, 600
    assert timing.retime(session, timed_out.quiz, now()) == 0
    with pytest.raises(Refused, match="seen the solutions"):
        timing.reopen(session, timed_out, until, now())


def test_an_extension_after_the_fact_takes_away_the_late_penalty(session, new_quiz, student):
    sitting = start(session, new_quiz(due_at=now() - HOUR, closes_at=now() + DAY), student)
    save(session, sitting, change=RIGHT)
    hand_in(session, sitting)
    assert (sitting.score, sitting.is_late) == (Fraction(1, 2), True)
    session.add(Extension(quiz_id=sitting.quiz_id, membership_id=student.id, days=1))
    timing.retime(session, sitting.quiz, now(), student)
    run_jobs(session)
    assert (sitting.score, sitting.is_late, sitting.is_open) == (1, False, False)


@pytest.mark.parametrize(("minutes", "left"), [(50, 50 * MINUTE), (None, timing.NOTICE)])
def test_a_mistyped_date_neither_cuts_off_a_student_nor_makes_their_work_late(
    session, new_quiz, student, minutes, left
):
    moment = now()
    sitting = start(session, new_quiz(minutes=minutes), student, moment)
    save(session, sitting, at=moment, change=RIGHT)
    sitting.quiz.due_at = moment - 30 * DAY
    timing.retime(session, sitting.quiz, moment)
    assert sitting.ends_at == moment + left
    save(session, sitting, 2, at=moment + 5 * MINUTE, factor="1.25", price="100")
    hand_in(session, sitting, moment + 6 * MINUTE)
    assert (sitting.score, sitting.is_late) == (2, False)


@pytest.mark.parametrize(
    ("marks", "solutions", "while_open", "handed_in", "closed"),
    [
        ("at-once", "at-once", ALL, ALL, ALL),
        ("at-once", "close", MARKS, MARKS, ALL),
        ("hand-in", "at-once", NOTHING, ALL, ALL),
        ("hand-in", "by-hand", NOTHING, MARKS, MARKS),
        ("close", "hand-in", NOTHING, NOTHING, ALL),
        ("by-hand", "close", NOTHING, NOTHING, NOTHING),
    ],
)
def test_release_follows_the_settings(
    session, new_quiz, student, marks, solutions, while_open, handed_in, closed
):
    sitting = start(session, new_quiz(marks=Reveal(marks), solutions=Reveal(solutions)), student)
    assert released(session, sitting, now()) == while_open
    hand_in(session, sitting)
    assert [released(session, sitting, now() + by * DAY) for by in (0, 2)] == [handed_in, closed]


def test_solutions_wait_for_the_last_section_extra_time_and_extension(
    session, classroom, new_quiz, student, other_student
):
    quiz = new_quiz()
    hand_in(session, sitting := start(session, quiz, student))

    def released_after(time):
        return [released(session, sitting, time + GRACE + by * SECOND) for by in (0, 1)] == [NOTHING, ALL]

    due = quiz.due_at
    assert released_after(due)
    quiz.section_dates.append(SectionDates(section_id=classroom.sections["B"], due_at=due + HOUR))
    assert released_after(due + HOUR)
    other_student.time_factor = Fraction(2)
    assert released_after(due + HOUR + 50 * MINUTE)
    session.add(Extension(quiz_id=quiz.id, membership_id=other_student.id, until=due + DAY))
    assert released_after(due + DAY)
    other_student.dropped = True
    assert released_after(due + HOUR)


def test_solutions_released_by_hand_wait_for_a_running_clock(session, new_quiz, student, other_student):
    quiz = new_quiz(solutions_released_at=now())
    hand_in(session, sitting := start(session, quiz, student))
    other = start(session, quiz, other_student)
    assert released(session, sitting, now()) == released(session, other, now()) == NOTHING
    hand_in(session, other)
    assert released(session, sitting, now()) == ALL


def test_a_quiz_with_dates_only_by_section_closes_once_they_cover_every_student(
    session, classroom, new_quiz, student
):
    quiz = new_quiz(due_at=None)
    hand_in(session, sitting := start(session, quiz, student))
    for section, expected in [("A", NOTHING), ("B", ALL)]:
        quiz.section_dates.append(SectionDates(section_id=classroom.sections[section], due_at=now()))
        assert released(session, sitting, now() + HOUR) == expected
