from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tutor.courses.local_time import for_input, parse, shift, show

CHICAGO, BERLIN = ZoneInfo("America/Chicago"), ZoneInfo("Europe/Berlin")


def test_a_time_is_stored_in_utc_and_shown_with_its_zone():
    time = parse("2027-03-01T18:00", CHICAGO)
    assert time == datetime(2027, 3, 2, tzinfo=UTC)
    assert (show(time, CHICAGO), for_input(time, CHICAGO)) == (
        "Mon 1 Mar 2027, 18:00 CST",
        "2027-03-01T18:00",
    )
    assert show(time, ZoneInfo("Asia/Kathmandu")) == "Tue 2 Mar 2027, 05:45 UTC+05:45"


@pytest.mark.parametrize(("start", "hours"), [("2027-03-10 18:00", 167), ("2027-11-03 18:00", 169)])
def test_a_week_from_six_ends_at_six_across_a_clock_change(start, hours):
    time = parse(start, CHICAGO)
    later = shift(time, CHICAGO, 7)
    assert for_input(later, CHICAGO).endswith("T18:00")
    assert later - time == timedelta(hours=hours)


def test_an_hour_that_happens_twice_favours_the_student():
    assert show(parse("2027-11-07 01:30", CHICAGO), CHICAGO).endswith("01:30 CST")
    assert show(parse("2027-11-07 01:30", CHICAGO, earlier=True), CHICAGO).endswith("01:30 CDT")


def test_an_hour_that_is_skipped_is_refused_when_typed_and_moved_on_when_shifted():
    with pytest.raises(ValueError, match="no 02:30 on 14 March 2027 in America/Chicago"):
        parse("2027-03-14 02:30", CHICAGO)
    assert show(shift(parse("2027-03-07 02:30", CHICAGO), CHICAGO, 7), CHICAGO).endswith("03:30 CDT")


def test_a_shift_to_another_zone_keeps_the_time_of_day():
    assert (
        for_input(shift(parse("2027-03-01 18:00", CHICAGO), CHICAGO, 182, BERLIN), BERLIN)
        == "2027-08-30T18:00"
    )


@pytest.mark.parametrize(
    "text", ["", "soon", "2027-03-01", "01/02/2027 10:00", "0001-01-01T00:00", "2027-03-01T10:00Z"]
)
def test_what_is_not_a_local_time_is_refused(text):
    with pytest.raises(ValueError, match="Give a date and a time"):
        parse(text, CHICAGO)
