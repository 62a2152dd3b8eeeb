"""The briefing, the answers behind a mistake, the heat map, and practice sets."""

from datetime import datetime, timedelta

from flask import abort, request
from flask.typing import ResponseReturnValue

from question_bank.bank import builtin
from tutor.courses.access import course_staff, current_membership
from tutor.courses.bank import bank_of
from tutor.db import db
from tutor.models import Membership, PracticeSet, now
from tutor.reports.answers import load_answers
from tutor.reports.briefing import mistakes, practice_sets, skills
from tutor.reports.briefing.absences import absences
from tutor.reports.routes.pages import blueprint, current_cohort, paged, report
from tutor.web.access import allow
from tutor.web.filters import counted
from tutor.web.pages import saved

PERIODS = (7, 14, 28)  # in days
_MOST_MISTAKES = 6


@blueprint.get("")
@allow(course_staff)
def briefing(course_id: int) -> ResponseReturnValue:
    cohort, time, (days, since) = current_cohort(), now(), _period()
    practice = skills.practice_of(cohort, cohort.people)
    common = mistakes.commonest(cohort, since, _MOST_MISTAKES)
    stuck = [(row, stuck_on) for row in practice if (stuck_on := row.stuck_on)]
    return report(
        "reports/briefing",
        cohort,
        days=days,
        periods=PERIODS,
        absences=absences(cohort, since, time),
        stuck=sorted(stuck, key=lambda each: (not _is_since(each[0].last_at, since), -each[1][0][1])),
        idle=[row.person for row in practice if row.person.user_id and not _is_since(row.last_at, since)],
        not_joined=[person for person in cohort.people if not person.user_id],
        mistakes=common,
        misconceptions=bank_of(cohort.course).misconceptions,
        practisable=[each.diagnosis for each in common if practice_sets.can_be_practised(each.diagnosis)],
        sets=practice_sets.sets_for_cohort(cohort, time),
        may_withdraw=practice_sets.may_withdraw,
    )


@blueprint.get("/mistakes/<diagnosis>")
@allow(course_staff)
def mistake(course_id: int, diagnosis: str) -> ResponseReturnValue:
    cohort, (days, since) = current_cohort(), _period()
    page = paged(mistakes.attempts_with(cohort, since, diagnosis), 25)
    return report(
        "reports/mistake",
        cohort,
        diagnosis=diagnosis,
        misconception=bank_of(cohort.course).misconceptions.get(diagnosis),
        days=days,
        periods=PERIODS,
        page=page,
        answers=load_answers(db.session, course_id, page.rows),
    )


@blueprint.get("/skills")
@allow(course_staff)
def heat_map(course_id: int) -> ResponseReturnValue:
    cohort, sort = current_cohort(), request.args.get("sort", "name")
    rows = skills.practice_of(cohort, cohort.matching(request.args.get("q", "")))
    summaries = skills.summarise(rows, list(builtin().skills))
    units = [
        (unit, [skill for skill in unit.skills if summaries[skill.id].begun]) for unit in builtin().units
    ]
    return report(
        "reports/heat_map",
        cohort,
        sort=sort,
        page=paged(skills.in_order(rows, sort)),
        units=[(unit, begun) for unit, begun in units if begun],
        summaries=summaries,
    )


@blueprint.post("/practice-sets")
@allow(course_staff)
def set_practice(course_id: int) -> ResponseReturnValue:
    cohort = current_cohort()
    length = practice_sets.hand_out(cohort, request.form.getlist("diagnosis")[:_MOST_MISTAKES], now())
    message = f"A practice set of {counted(length, 'question')} is now on these students’ course page."
    return saved(message, ".briefing", course_id=course_id, section=cohort.section_id)


@blueprint.post("/practice-sets/<int:set_id>/withdraw")
@allow(course_staff)
def withdraw_practice(course_id: int, set_id: int) -> ResponseReturnValue:
    practice_set = db.session.get(PracticeSet, set_id)
    if practice_set is None or not practice_sets.may_withdraw(current_membership(), practice_set):
        abort(404, "That practice set has been withdrawn already, or is not one of yours.")
    db.session.delete(practice_set)
    section = current_cohort().section_id
    return saved("The practice set is withdrawn.", ".briefing", course_id=course_id, section=section)


@blueprint.app_template_global()
def practice_sets_of(student: Membership) -> list[practice_sets.Progress]:
    return practice_sets.sets_for_student(db.session, student, now())


@blueprint.app_template_global()
def practice_title(question: str) -> str | None:
    """None if an upgrade has taken the question away."""
    return builtin().questions[question].title if question in builtin().questions else None


def _period() -> tuple[int, datetime]:
    days = request.args.get("days", type=int)
    days = days if days in PERIODS else PERIODS[0]
    return days, now() - timedelta(days=days)


def _is_since(time: datetime | None, since: datetime) -> bool:
    return time is not None and time >= since
