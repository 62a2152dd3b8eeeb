"""The form for a course's rules of marking. It offers every diagnosis that the grader and the bank know."""

from fractions import Fraction
from typing import Any

from flask_wtf import FlaskForm
from wtforms import RadioField, SelectChoice

from question_bank import bank
from question_bank.grading import DEFAULT_CREDIT, DIAGNOSES
from tutor.courses.forms import Amount
from tutor.models import Course

_PERCENT = Fraction(1, 100)


class MarkingForm(FlaskForm):  # type: ignore[misc]
    decimal_mark = RadioField(
        "Decimal mark",
        choices=[
            SelectChoice(".", "Point: 1,054 is a thousand and fifty-four"),
            SelectChoice(",", "Comma: 1,054 is a little over one"),
        ],
        description="Students may type either. This settles only answers that could be read both ways. "
        "Questions and output always print a point, so with a comma a copied 1.054 is read as 1054. "
        "Each quiz then warns of that. Practice belongs to no course, and always takes the point.",
    )
    closeness = Amount(
        "How close an approximation must be (%)",
        0,
        100,
        _PERCENT,
        description="Where a question accepts either solution, the rule of thumb earns full credit "
        "within this much of the exact value.",
    )

    @property
    def slips(self) -> list[Any]:
        return [self[f"credit-{diagnosis}"] for diagnosis in DIAGNOSES]

    @property
    def misconceptions(self) -> list[Any]:
        return [self[f"credit-{diagnosis}"] for diagnosis in _names() if diagnosis not in DIAGNOSES]

    def save(self, course: Course) -> None:
        course.decimal_mark, course.closeness = self.decimal_mark.data, self.closeness.data
        shares = {diagnosis: self[f"credit-{diagnosis}"].data for diagnosis in _names()}
        course.credit = {
            name: str(share) for name, share in shares.items() if share != DEFAULT_CREDIT.get(name, 0)
        }


def marking_form(course: Course) -> MarkingForm:
    credit = {**DEFAULT_CREDIT, **course.rules.credit}
    fields = {
        f"credit-{diagnosis}": Amount(name, 0, 100, _PERCENT, default=credit.get(diagnosis, Fraction(0)))
        for diagnosis, name in _names().items()
    }
    form: MarkingForm = type("CreditForm", (MarkingForm,), fields)(obj=course)
    return form


def _names() -> dict[str, str]:
    return {**{key: each.name for key, each in bank.builtin().misconceptions.items()}, **DIAGNOSES}
