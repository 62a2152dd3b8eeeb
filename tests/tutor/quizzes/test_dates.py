"""The rules about time."""

from datetime import timedelta
from fractions import Fraction
from zoneinfo import ZoneInfo

import pytest

from tutor.courses.local_time import parse, show
from tutor.quizzes import dates
from tutor.quizzes.dates import AddedTime, Window

CHICAGO = ZoneInfo("America/Chicago")
HALF_MORE = Fraction(3, 2)


def at(clock, day="2027-03-10"):
    return parse(f"{day} {clock}", CHICAGO)


def minutes(count):
    return timedelta(minutes=count)


def window(opens, due, closes, limit=None):
    return Window(*(clock and at(clock) for clock in (opens, due, closes)), limit and minutes(limit))


@pytest.mark.parametrize(
    ("quiz", "sections", "expected"),
    [
        ((None, None, None), [], (None, None, None)),
        (("09:00", "10:00", None), [], ("09:00", "10:00", "10:00")),
        ((None, None, "10:00"), [], (None, "10:00", "10:00")),
        (("09:00", "10:00", "12:00"), [(None, "11:00", None)], ("09:00", "11:00", "12:00")),
        (("09:00", "10:00", "12:00"), [("13:00", "14:00", None)], ("13:00", "14:00", "14:00")),
        (("09:00", "11:00", None), [(None, None, "10:00")], ("09:00", "10:00", "10:00")),
        (
            ("09:00", "10:00", None),
            [("07:00", "08:00", None), ("13:00", "14:00", None)],
            ("07:00", "14:00", "14:00"),
        ),
        ((None, None, None), [("07:00", "08:00", None), ("09:00", None, None)], ("07:00", None, None)),
    ],
)
def test_sections_fill_their_blanks_from_the_quiz_and_a_student_gets_the_best(quiz, sections, expected):
    assert dates.for_sections(window(*quiz), [window(*each) for each in sections], None) == window(*expected)


def test_extra_time_stretches_the_limit_and_the_close_with_it():
    exam = window("09:00", "09:50", "09:50", 50)
    assert dates.with_extra_time(exam, HALF_MORE) == window("09:00", "10:15", "10:15", 75)
    assert dates.with_extra_time(exam, Fraction(5, 4)).limit == minutes(63)  # rounded up


def test_extra_time_stretches_a_short_window_with_no_limit_but_not_a_week():
    assert dates.with_extra_time(window("09:00", "10:00", "10:00"), HALF_MORE).closes_at == at("10:30")
    week = Window(at("09:00", "2027-03-03"), at("09:00"), at("09:00"))
    assert dates.with_extra_time(week, HALF_MORE) == week


@pytest.mark.parametrize(
    ("day", "shown"),
    [("2027-03-10", "Wed 17 Mar 2027, 18:00 CDT"), ("2027-11-03", "Wed 10 Nov 2027, 18:00 CST")],
)
def test_a_weeks_extension_from_six_ends_at_six_across_a_change_of_clocks(day, shown):
    due = at("18:00", day)
    assert show(dates.extended(Window(None, due, due), CHICAGO, days=7).closes_at, CHICAGO) == shown


def test_a_time_limit_is_real_time_across_a_change_of_clocks():
    end = dates.sitting_end(Window(limit=minutes(60)), at("01:30", "2027-03-14"), [])
    assert show(end, CHICAGO) == "Sun 14 Mar 2027, 03:30 CDT"


def test_an_extension_never_gives_less():
    usual = window("09:00", "10:00", "12:00")
    assert dates.extended(usual, CHICAGO, until=at("08:00"), opens_at=at("09:30")) == usual
    assert dates.extended(usual, CHICAGO, until=at("11:00"), opens_at=at("08:00")) == window(
        "08:00", "11:00", "12:00"
    )
    assert dates.extended(Window(), CHICAGO, days=1, until=at("11:00"), opens_at=at("08:00")) == Window()


@pytest.mark.parametrize(
    ("started", "ends"),
    [
        ("09:00", "09:30"),  # over before the outage
        ("09:20", "10:15"),  # ran out during it, so the time counts from the news
        ("09:45", "10:30"),
        ("10:05", "10:35"),  # began after it
        ("11:00", "11:15"),  # cut short by the close, which has moved too
    ],
)
def test_added_time_reaches_just_the_clocks_that_were_running(started, ends):
    outages = [AddedTime(at("09:40"), at("10:00"), minutes(15))]
    moved = dates.after_outages(window("09:00", "11:00", "11:00", 30), outages)
    assert dates.sitting_end(moved, at(started), outages) == at(ends)
