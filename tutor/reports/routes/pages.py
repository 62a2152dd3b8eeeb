"""What every report's route shares: its section, its pages of rows, and its template's filters."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from flask import Blueprint, abort, render_template, request, url_for

from tutor.courses.access import current_membership, visible_sections
from tutor.db import db
from tutor.reports import figures
from tutor.reports.cohort import Cohort

blueprint = Blueprint(
    "reports", "tutor.reports", url_prefix="/courses/<int:course_id>/reports", template_folder="templates"
)
blueprint.record_once(lambda state: state.app.jinja_env.globals.update(figures=figures))


def current_cohort() -> Cohort:
    """A section that is not theirs to see is "not found"."""
    staff = current_membership()
    if not (asked := request.values.get("section")):
        return Cohort(db.session, staff)
    section = next((each for each in visible_sections(staff) if str(each.id) == asked), None)
    return Cohort(db.session, staff, section or abort(404, "There is no such section among yours."))


@dataclass(frozen=True)
class Page[Row]:
    rows: Sequence[Row]
    number: int
    last: int
    total: int


def paged[Row](rows: Sequence[Row], size: int = 50) -> Page[Row]:
    last = max(1, -(-len(rows) // size))
    number = min(max(1, request.args.get("page", 1, int)), last)
    return Page(rows[(number - 1) * size : number * size], number, last, len(rows))


def report(name: str, cohort: Cohort, /, **context: Any) -> str:
    def link(endpoint: str, **values: Any) -> str:
        """To another page of the course, for the same section."""
        return url_for(endpoint, course_id=cohort.course.id, **{"section": cohort.section_id, **values})

    def here(**changes: Any) -> str:
        """This page with some of its query changed, and from its first rows unless `page` is given."""
        kept = {name: value for name, value in request.args.items() if name in _FILTERS and value}
        return url_for(str(request.endpoint), **{**(request.view_args or {}), **kept, **changes})

    return render_template(f"{name}.html", cohort=cohort, link=link, here=here, **context)


_FILTERS = ("section", "q", "sort", "days", "skill", "question", "part", "group", "variant", "scenario")
