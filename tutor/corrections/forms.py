"""The forms for an override, a query, a reply and a mark."""

import re
from fractions import Fraction
from typing import Any

from flask_wtf import FlaskForm
from wtforms import BooleanField, IntegerField, StringField, TextAreaField
from wtforms.validators import DataRequired, Length, NumberRange, Optional

from tutor.corrections.overrides import Mark
from tutor.refusal import Refused
from tutor.web.row_ids import MAX_ROW_ID

LONGEST_TEXT = 2000
_POINTS = re.compile(r"(\d{1,6}(?:\.\d{0,6})?|\.\d{1,6}) ?(%|/ ?[1-9]\d{0,5})?")


def _lines(text: str | None) -> str:
    return "\n".join((text or "").strip().splitlines())


def _text(label: str, missing: str | None) -> Any:
    checks = [DataRequired(missing)] if missing else []
    return TextAreaField(label, [*checks, Length(max=LONGEST_TEXT)], filters=[_lines], render_kw={"rows": 3})


def _row_id() -> Any:
    return IntegerField(validators=[Optional(), NumberRange(0, MAX_ROW_ID)], default=0)


def reason_field(label: str, description: str) -> Any:
    checks = [DataRequired("Give a reason."), Length(max=300)]
    return StringField(
        label, checks, filters=[_lines], description=description, render_kw={"autocomplete": "off"}
    )


def read_points(typed: str, out_of: Fraction) -> Fraction:
    """As "1.5", "1,5", "75%" or "3/4". The last two are shares of `out_of`."""
    found = _POINTS.fullmatch(typed.strip().replace(",", "."))
    if found is None:
        raise Refused(f"Type the mark as a number from 0 to {float(out_of):g}, or as a percent.")
    amount, of = Fraction(found[1]), found[2]
    return amount if of is None else out_of * amount / (100 if of == "%" else int(of[1:]))


class OverrideForm(FlaskForm):  # type: ignore[misc]
    action = StringField()
    points = StringField("Mark", render_kw={"inputmode": "decimal", "autocomplete": "off"})
    reason = reason_field("Reason", "The student sees it with the mark.")
    seen = _row_id()

    def mark(self, out_of: Fraction) -> Mark:
        if self.action.data == "excuse":
            return "excused"
        return None if self.action.data == "restore" else read_points(self.points.data or "", out_of)


class QueryForm(FlaskForm):  # type: ignore[misc]
    text = _text("Why do you think the mark is wrong?", "Say what you think is wrong.")


class ReplyForm(FlaskForm):  # type: ignore[misc]
    reply = _text("Reply", "Write a reply.")
    points = StringField("New mark", [Optional()], render_kw={"inputmode": "decimal", "autocomplete": "off"})
    seen = _row_id()


class MarkForm(FlaskForm):  # type: ignore[misc]
    comment = _text("Comment for the student", None)
    keep = BooleanField("Keep this comment, to use again")
    seen = _row_id()
