"""The forms about quizzes, and what they accept."""

from datetime import datetime
from fractions import Fraction
from typing import Any

from flask_wtf import FlaskForm
from wtforms import (
    BooleanField,
    Field,
    Form,
    IntegerField,
    RadioField,
    SelectChoice,
    SelectField,
    SelectMultipleField,
    StringField,
    TextAreaField,
)
from wtforms.validators import DataRequired, InputRequired, Length, NumberRange, Optional, ValidationError
from wtforms.widgets import DateTimeLocalInput

from question_bank.exhibits import STYLES
from tutor.courses import local_time
from tutor.courses.access import current_course
from tutor.courses.bank import bank_of
from tutor.courses.forms import Amount
from tutor.courses.names import one_line
from tutor.models import QuizKind, Reveal, now
from tutor.quizzes import dates
from tutor.quizzes.building.editing import MAX_QUESTIONS

_PERCENT = Fraction(1, 100)
_DAY_MINUTES = 24 * 60


class LocalTime(Field):  # type: ignore[misc]
    """Typed on the course's clock, and held in UTC."""

    widget = DateTimeLocalInput()
    data: datetime | None

    def __init__(self, label: str, *, earlier: bool = False, required: bool = False, **options: Any) -> None:
        super().__init__(label, [InputRequired("Give a time.") if required else Optional()], **options)
        self.earlier = earlier

    def process_formdata(self, valuelist: list[str]) -> None:
        typed, self.data = "".join(valuelist[:1]).strip(), None
        if typed:
            self.data = local_time.parse(typed, current_course().zone, earlier=self.earlier)

    def _value(self) -> str:
        if self.raw_data:
            return str(self.raw_data[0])
        return local_time.for_input(self.data, current_course().zone) if self.data else ""


def _whole(label: str, low: int, high: int, *, optional: bool = False, **options: Any) -> Any:
    message = f"Enter a whole number from {low:,} to {high:,}."
    checks = [Optional() if optional else InputRequired(message), NumberRange(low, high, message)]
    return IntegerField(label, checks, **options)


def _menu(label: str, choices: dict[Any, str], **options: Any) -> Any:
    return SelectField(label, choices=[SelectChoice(*each) for each in choices.items()], **options)


def _skills() -> list[SelectChoice]:
    bank = bank_of(current_course())
    return [SelectChoice(id, skill.title) for id, skill in bank.skills.items() if bank.questions_for(id)]


def _in_future(_form: Any, field: Any) -> None:
    if field.data and field.data <= now():
        raise ValidationError("That time has passed.")


class Times(Form):  # type: ignore[misc]
    opens_at = LocalTime("Opens", earlier=True, description="If blank, as soon as it is published.")
    due_at = LocalTime("Due", description="It closes then, unless you allow late work.")
    closes_at = LocalTime("Closes", description="Set this to take late work until then.")

    def are_in_order(self, inherited: dates.Times | None = None) -> bool:
        """`inherited` fills in a section's blanks."""
        own = dates.Window(self.opens_at.data, self.due_at.data, self.closes_at.data)
        window = dates.for_sections(inherited or own, [own], None)
        if own.due_at and own.closes_at and own.closes_at < own.due_at:
            self.closes_at.errors = ["It cannot close before it is due."]
        elif window.opens_at and window.due_at and window.due_at <= window.opens_at:
            (self.opens_at if own.opens_at else self.due_at).errors = ["It must open before it is due."]
        return not self.errors


class NewQuizForm(FlaskForm, Times):  # type: ignore[misc]
    kind = RadioField(
        "Kind", choices=[SelectChoice(kind, kind.label) for kind in QuizKind], default="homework"
    )
    skills = SelectMultipleField("Skills", choices=_skills)
    count = _whole("Questions", 1, MAX_QUESTIONS, default=8)
    title = StringField("Title", [Optional(), Length(max=120)], filters=[one_line])

    validate_due_at = _in_future

    def validate_skills(self, field: Any) -> None:
        if self.kind.data == QuizKind.MASTERY and not field.data:
            raise ValidationError("Choose the skills to master.")


class SkillsForm(FlaskForm):  # type: ignore[misc]
    skills = SelectMultipleField("Skills", [DataRequired("Choose at least one skill.")], choices=_skills)
    count = _whole("Questions", 1, MAX_QUESTIONS, default=3)


class PointsForm(Form):  # type: ignore[misc]
    points = Amount("Points", 0, 1000)


class TitleForm(FlaskForm):  # type: ignore[misc]
    title = StringField("Title", [DataRequired("Give it a title."), Length(max=120)], filters=[one_line])
    instructions = TextAreaField(
        "Instructions", [Optional(), Length(max=5000)], filters=[lambda text: text or ""]
    )


class SettingsForm(TitleForm):
    marks = _menu(
        "Marks and feedback appear",
        {
            Reveal.AT_ONCE: "As each answer is checked",
            Reveal.HAND_IN: "On handing in",
            Reveal.CLOSE: "When it has closed for everyone",
            Reveal.BY_HAND: "When I release them",
        },
        coerce=Reveal,
    )
    solutions = _menu(
        "Solutions appear",
        {
            Reveal.CLOSE: "When it has closed for everyone",
            Reveal.BY_HAND: "When I release them",
            Reveal.HAND_IN: "On handing in",
            Reveal.AT_ONCE: "As each question is finished",
        },
        coerce=Reveal,
        description="Never before the marks.",
    )
    tries = _whole("Tries at each part", 1, 100, optional=True, description="If blank, any number.")
    hints = BooleanField("Offer hints")
    hint_cost = Amount("Each hint costs, in % of its question", 0, 100, _PERCENT, default=_PERCENT * 10)
    calculator = BooleanField("Offer a calculator")
    shuffle = BooleanField("Shuffle the questions for each student")
    style = _menu("Software output", dict(STYLES))
    accept = _menu(
        "Exact value or rule of thumb",
        {
            "": "As each question asks",
            "either": "Accept either",
            "exact": "Exact, where a question leaves it open",
            "approximate": "Rule of thumb, where a question leaves it open",
        },
        description="The answer that a question asks for by name always earns full marks. “Accept either” "
        "adds the other, but a rule of thumb must be as close as the course's marking requires. "
        "Students are told beside each box.",
    )
    pool_size = _whole(
        "Variants of each question", 1, 500, description="Students share one only if they outnumber these."
    )

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.hint_cost.data = self.hint_cost.default if self.hint_cost.data is None else self.hint_cost.data


class GoalDatesForm(FlaskForm, Times):  # type: ignore[misc]
    late_credit = Amount("Late work earns, in %", 0, 100, _PERCENT, description="Between due and closing.")


class DatesForm(GoalDatesForm):
    minutes = _whole("Time limit, in minutes", 1, 7 * _DAY_MINUTES, optional=True)
    sittings = _whole("Sittings for each student", 1, 100, description="Each has new variants.")
    last_counts = _menu(
        "Of several, count", {False: "The best", True: "The last"}, coerce=lambda v: str(v) == "True"
    )
    access_code = StringField(
        "Access code",
        [Optional(), Length(max=60)],
        filters=[lambda text: one_line(text or "")],
        description="Needed to start.",
    )


class OutageForm(FlaskForm):  # type: ignore[misc]
    added = _whole("Minutes to add", 1, 7 * _DAY_MINUTES)
    began_at = LocalTime(
        "The trouble began",
        earlier=True,
        description="Give this to restart sittings whose time has run out since.",
    )

    def validate_began_at(self, field: Any) -> None:
        if field.data and field.data > now():
            raise ValidationError("That time has yet to come.")


class ExtensionForm(FlaskForm):  # type: ignore[misc]
    days = _whole("More days", 0, 365, optional=True, description="It ends at the same time of day.")
    until = LocalTime("Or until")
    minutes = _whole(
        "More minutes", 0, 7 * _DAY_MINUTES, optional=True, description="For its limit and its dates."
    )
    sittings = _whole("More sittings", 0, 100, optional=True)
    opens_at = LocalTime("Opens early", earlier=True)
    reason = StringField(
        "Reason", [Optional(), Length(max=300)], filters=[one_line], description="Only staff see it."
    )


class ReopenForm(FlaskForm):  # type: ignore[misc]
    reopened_until = LocalTime("Until", required=True)

    validate_reopened_until = _in_future
