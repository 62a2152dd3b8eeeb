"""A quiz's statistics, its live view, and each of its questions down to the answers."""

from flask import abort, request
from flask.typing import ResponseReturnValue

from tutor.courses.access import course_staff
from tutor.courses.bank import bank_of
from tutor.db import db
from tutor.models import Quiz, now
from tutor.quizzes.results import State
from tutor.reports.analysis.evidence import gather
from tutor.reports.analysis.live import room
from tutor.reports.analysis.overview import turnouts
from tutor.reports.analysis.questions import QuestionReport, is_diagnosis, question_reports
from tutor.reports.analysis.quiz import quiz_report
from tutor.reports.answers import load_answers
from tutor.reports.cohort import Cohort
from tutor.reports.routes.pages import blueprint, current_cohort, paged, report
from tutor.web.access import allow


def quiz_of(cohort: Cohort, quiz_id: int) -> Quiz:
    found = db.session.get(Quiz, quiz_id)
    return found if found and found.course_id == cohort.course.id else abort(404)


@blueprint.get("/quizzes")
@allow(course_staff)
def quizzes(course_id: int) -> ResponseReturnValue:
    cohort = current_cohort()
    return report("reports/quizzes", cohort, turnouts=turnouts(cohort))


@blueprint.get("/quizzes/<int:quiz_id>")
@allow(course_staff)
def quiz(course_id: int, quiz_id: int) -> ResponseReturnValue:
    cohort = current_cohort()
    shown = quiz_of(cohort, quiz_id)
    return report("reports/quiz", cohort, quiz=shown, report=quiz_report(cohort, shown, now()), State=State)


@blueprint.get("/quizzes/<int:quiz_id>/live")
@allow(course_staff)
def live(course_id: int, quiz_id: int) -> ResponseReturnValue:
    cohort, time = current_cohort(), now()
    shown = quiz_of(cohort, quiz_id)
    found, wanted = room(cohort, shown, time), set(cohort.matching(request.args.get("q", "")))
    page = paged([seat for seat in found.seats if seat.person in wanted], 100)
    questions = bank_of(cohort.course).questions
    return report(
        "reports/live", cohort, quiz=shown, room=found, page=page, now=time, State=State, questions=questions
    )


@blueprint.get("/quizzes/<int:quiz_id>/items/<int:item_id>")
@allow(course_staff)
def question(course_id: int, quiz_id: int, item_id: int) -> ResponseReturnValue:
    cohort = current_cohort()
    shown, found = _question(cohort, quiz_id, item_id)
    parts = found.parts if found else []
    wanted = [id for part in parts for group, _ in part.wrong for id, _ in part.commonest(group)]
    return report(
        "reports/question",
        cohort,
        quiz=shown,
        report=found,
        examples={answer.attempt.id: answer for answer in load_answers(db.session, course_id, wanted)},
        is_diagnosis=is_diagnosis,
        scenarios=bank_of(cohort.course).scenarios,
    )


@blueprint.get("/quizzes/<int:quiz_id>/items/<int:item_id>/answers")
@allow(course_staff)
def question_answers(course_id: int, quiz_id: int, item_id: int) -> ResponseReturnValue:
    cohort = current_cohort()
    shown, found = _question(cohort, quiz_id, item_id)
    asked = {name: request.args.get(name, "") for name in ("part", "group", "variant", "scenario")}
    page = paged(found.attempt_ids(**asked) if found else [], 25)
    return report(
        "reports/question_answers",
        cohort,
        quiz=shown,
        report=found,
        asked=asked,
        is_diagnosis=is_diagnosis,
        page=page,
        answers=load_answers(db.session, course_id, page.rows),
    )


def _question(cohort: Cohort, quiz_id: int, item_id: int) -> tuple[Quiz, QuestionReport | None]:
    """None if nobody in the cohort has handed it in."""
    shown, asked = quiz_of(cohort, quiz_id), request.args.get("question")
    found = question_reports(shown, gather(cohort, shown, item_id))
    return shown, next(
        (r for r in found if r.item_id == item_id and asked in (None, r.variant.question)), None
    )
