"""The forms about courses and people, and what they accept."""

import re
from fractions import Fraction
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from flask_wtf import FlaskForm
from sqlalchemy.orm import Session
from wtforms import (
    BooleanField,
    DateField,
    EmailField,
    RadioField,
    SelectChoice,
    SelectField,
    SelectMultipleField,
    StringField,
)
from wtforms.validators import DataRequired, InputRequired, Length, Optional, Regexp, ValidationError

from tutor.accounts.users import canonical
from tutor.courses.catalogue import create_course
from tutor.courses.names import one_line
from tutor.courses.rosters.columns import EMAIL, MAX_LENGTH
from tutor.models import Course, Role, User, now

_UNCHOSEN = SelectChoice("", "Choose…")
_REGIONS = (
    "Africa",
    "America",
    "Antarctica",
    "Arctic",
    "Asia",
    "Atlantic",
    "Australia",
    "Europe",
    "Indian",
    "Pacific",
)


def _line(label: str, required: str | None = None, **options: Any) -> Any:
    checks = [DataRequired(required) if required else Optional(), Length(max=MAX_LENGTH)]
    return StringField(label, checks, filters=[one_line], **options)


def _has_a_letter(_form: Any, field: Any) -> None:
    if not any(map(str.isalnum, field.data)):
        raise ValidationError("Enter a name.")


def _name(label: str, description: str) -> Any:
    checks = [DataRequired("Enter a name."), Length(max=MAX_LENGTH), _has_a_letter]
    return StringField(label, checks, filters=[one_line], description=description)


def _day(label: str, description: str = "") -> Any:
    def within_reason(_form: Any, field: Any) -> None:
        if field.data and not 2000 <= field.data.year <= 2100:
            raise ValidationError("Check the year.")

    return DateField(label, [InputRequired("Choose a date."), within_reason], description=description)


@cache
def _zones() -> list[SelectChoice]:
    names = sorted(name for name in available_timezones() if name.partition("/")[0] in _REGIONS)
    return [_UNCHOSEN, *(SelectChoice(name, name.replace("_", " ")) for name in ["UTC", *names])]


class Amount(StringField):  # type: ignore[misc]
    """An exact amount, typed in units of `unit`: with a hundredth, "50" is one half. "150%" is always 3/2."""

    def __init__(self, label: str, low: int, high: int, unit: Fraction = Fraction(1), **options: Any) -> None:
        super().__init__(label, render_kw={"inputmode": "decimal", "autocomplete": "off"}, **options)
        self.low, self.high, self.unit = low, high, unit

    def process_formdata(self, valuelist: list[str]) -> None:
        if not valuelist:
            return
        typed = re.fullmatch(r"(\d{1,4}(?:[.,]\d{1,4})?|[.,]\d{1,4}) ?([%x×]?)", valuelist[0].strip())
        if typed:
            self.data = Fraction(typed[1].replace(",", ".")) * (
                Fraction(1, 100) if typed[2] == "%" else self.unit
            )
        if not typed or not self.low <= self.data / self.unit <= self.high:
            raise ValueError(f"Enter a number from {self.low} to {self.high}.")

    def _value(self) -> str:
        return str(self.raw_data[0]) if self.raw_data else f"{float(self.data / self.unit):.8g}"


class _Course(FlaskForm):  # type: ignore[misc]
    title = _line(
        "Course title", "Give the course a title.", render_kw={"placeholder": "e.g. STAT 301: Regression"}
    )
    term = _line("Term", render_kw={"placeholder": "e.g. Spring 2027"})
    time_zone = SelectField(
        "Time zone",
        [InputRequired("Choose a time zone.")],
        choices=_zones,
        description="Due dates are set and shown in this zone.",
    )

    def course(self, **more: Any) -> Course:
        return Course(title=self.title.data, term=self.term.data, time_zone=self.time_zone.data, **more)


class NewCourseForm(_Course):
    name = _name("Your name", "As your students will see it.")

    def create(self, session: Session, instructor: User) -> Course:
        course = self.course()
        course.starts_on = now().astimezone(course.zone).date()
        create_course(session, course, instructor, self.name.data)
        return course


class DetailsForm(_Course):
    starts_on = _day("First day of term", "When you copy the course, its dates move with this one.")


class CopyForm(_Course):
    old_start = _day("First day of the old term")
    starts_on = _day("First day of the new term")
    keep_weekdays = BooleanField("Keep each date on its day of the week", default=True)

    @property
    def days(self) -> int:
        days: int = (self.starts_on.data - self.old_start.data).days
        return round(days / 7) * 7 if self.keep_weekdays.data else days


class SectionForm(FlaskForm):  # type: ignore[misc]
    name = _line("Section name", "Give the section a name.")


class JoinForm(FlaskForm):  # type: ignore[misc]
    name = _name("Your full name", "As it is on the class list.")
    section = SelectField("Your section", [InputRequired("Choose your section.")])

    def __init__(self, course: Course) -> None:
        super().__init__()
        self.section.choices = [
            _UNCHOSEN,
            *(SelectChoice(str(each.id), each.name) for each in course.sections),
        ]
        if len(course.sections) < 2:
            del self.section


class PersonForm(FlaskForm):  # type: ignore[misc]
    name = _name("Name", "Type it as “Last, First” to set how it sorts.")
    email = EmailField(
        "Email",
        [
            Optional(),
            Length(max=MAX_LENGTH),
            Regexp(rf"{EMAIL.pattern}\Z", message="That is not an email address."),
        ],
        filters=[canonical],
        description="Where an invitation goes. It is never a way to sign in.",
    )
    student_id = _line("Student ID")
    username = _line("Username in your LMS")
    role = RadioField(
        "Role", choices=[SelectChoice(role.value, role.label) for role in Role], default=Role.STUDENT.value
    )
    section_ids = SelectMultipleField("Sections", coerce=int)
    all_sections = BooleanField("Sees every student, in any section or none")
    time_factor = Amount(
        "Extra-time factor",
        1,
        10,
        default=Fraction(1),
        description="1.5 gives time and a half on every timed quiz, and moves its closing time to suit.",
    )

    def __init__(self, course: Course, **options: Any) -> None:
        super().__init__(**options)
        self.section_ids.choices = [SelectChoice(section.id, section.name) for section in course.sections]
