"""What the pages of both sides share."""

from datetime import timedelta
from fractions import Fraction
from functools import partial
from math import floor

import sqlalchemy as sa
from flask import Blueprint, abort

from tutor.courses.access import current_membership
from tutor.db import db
from tutor.models import Quiz
from tutor.quizzes.timetable import WITH_DATES
from tutor.web.filters import counted
from tutor.web.pages import page_in

_QUIZ = sa.select(Quiz).where(Quiz.id == sa.bindparam("quiz")).options(*WITH_DATES)

blueprint = Blueprint("quiz_pages", __name__, template_folder="templates")

page = partial(page_in, "quizzes")


def visible_quiz(quiz_id: int) -> Quiz:
    """One of this course's. To a student, a draft is "not found"."""
    quiz, me = db.session.scalars(_QUIZ, {"quiz": quiz_id}).unique().one_or_none(), current_membership()
    if quiz is None or quiz.course_id != me.course_id or not (quiz.published_at or me.is_staff):
        abort(404)
    return quiz


@blueprint.app_template_filter()
def as_points(amount: Fraction) -> str:
    """To two places at most, with halves rounded up."""
    whole, hundredths = divmod(floor(amount * 100 + Fraction(1, 2)), 100)
    return f"{whole:,}.{hundredths:02}".rstrip("0").rstrip(".")


@blueprint.app_template_filter()
def as_percent(share: Fraction) -> str:
    return f"{as_points(share * 100)}%"


@blueprint.app_template_filter()
def duration(length: timedelta) -> str:
    minutes = max(0, length // timedelta(minutes=1))
    if minutes < 120:
        return counted(minutes, "minute")
    hours, rest = divmod(minutes, 60)
    return counted(hours, "hour") + (f" {counted(rest, 'minute')}" if rest else "")
