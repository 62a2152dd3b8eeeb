"""The gradebook, its weights, one student's record for staff, and a student's own grades."""

from itertools import chain

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from tutor.courses.access import (
    course_instructors,
    course_members,
    course_staff,
    current_course,
    current_membership,
    visible_person,
)
from tutor.db import db
from tutor.mastery.tracked import load_learner
from tutor.models import QuizKind, now
from tutor.quizzes.timetable import quizzes_of
from tutor.reports.answers import answers_of
from tutor.reports.briefing.skills import practice_of
from tutor.reports.cohort import Cohort
from tutor.reports.grades import forms, scheme
from tutor.reports.grades.gradebook import Gradebook
from tutor.reports.grades.marks import notes_on
from tutor.reports.routes.pages import blueprint, current_cohort, paged, report
from tutor.web.access import allow
from tutor.web.pages import saved

for_students = Blueprint("grades", __name__, url_prefix="/courses/<int:course_id>/grades")
blueprint.add_app_template_global(notes_on)

_ANSWERS_ON_PAGE = 15
_BY_KIND, _NOT_COUNTED = "", "none"


@for_students.get("")
@allow(course_members)
def own(course_id: int) -> ResponseReturnValue:
    me = current_membership()
    if me.is_staff:
        return redirect(url_for("reports.gradebook", course_id=course_id))
    book = Gradebook(db.session, me.course, now())
    return render_template("reports/own_grades.html", book=book, row=book.rows([me], for_student=True)[0])


@blueprint.get("/gradebook")
@allow(course_staff)
def gradebook(course_id: int) -> ResponseReturnValue:
    cohort, sort = current_cohort(), request.args.get("sort", "name")
    book = Gradebook(db.session, cohort.course, now())
    page = paged(book.in_order(cohort.matching(request.args.get("q", "")), sort))
    return report("reports/gradebook", cohort, book=book, sort=sort, page=page, rows=book.rows(page.rows))


@blueprint.get("/students/<int:membership_id>")
@allow(course_staff)
def student(course_id: int, membership_id: int) -> ResponseReturnValue:
    person, cohort = visible_person(membership_id), current_cohort()
    book = Gradebook(db.session, cohort.course, now())
    skill, number = request.args.get("skill"), min(max(1, request.args.get("page", 1, int)), 100_000)
    # One more than fits tells whether there is another page.
    answers = answers_of(db.session, person, skill, _ANSWERS_ON_PAGE + 1, (number - 1) * _ANSWERS_ON_PAGE)
    mistakes = load_learner(db.session, person.user_id).mistakes
    return report(
        "reports/student",
        cohort,
        person=person,
        book=book,
        row=book.rows([person])[0],
        as_they_see_it=book.rows([person], for_student=True)[0],
        practice=practice_of(Cohort(db.session, cohort.staff), [person])[0],
        mistakes=sorted(
            (each for each in mistakes.items() if each[1].to_clear), key=lambda each: -each[1].times
        ),
        skill=skill,
        answers=answers[:_ANSWERS_ON_PAGE],
        number=number,
        more=len(answers) > _ANSWERS_ON_PAGE,
    )


@blueprint.route("/weights", methods=["GET", "POST"])
@allow(course_instructors)
def weights(course_id: int) -> ResponseReturnValue:
    cohort, typed, error = current_cohort(), forms.typed_rows(request.form), None
    if request.method == "POST":
        try:
            scheme.set_categories(db.session, cohort.course, forms.read_categories(typed))
        except ValueError as refusal:
            error = str(refusal)
        else:
            return saved("The categories are saved, and totals follow them.", ".weights", course_id=course_id)
    present = scheme.scheme_of(db.session, cohort.course)
    stored = [
        {"id": each.id, "name": each.name, "weight": f"{float(each.weight):.10g}"}
        | {"drop": each.drop_lowest, "takes": each.takes}
        for each in present.categories
    ]
    page = report(
        "reports/weights",
        cohort,
        rows=typed or list(chain(stored, [{}] * (2 if stored else 4))),
        error=error,
        scheme=present,
        by_kind=scheme.Scheme(present.categories, {}),
        kinds=list(QuizKind),
        quizzes=quizzes_of(db.session, cohort.course, drafts=True),
    )
    return page, 422 if error else 200


@blueprint.post("/weights/quizzes")
@allow(course_instructors)
def place_quizzes(course_id: int) -> ResponseReturnValue:
    course, placed = current_course(), {}
    for quiz in quizzes_of(db.session, course, drafts=True):
        if (choice := request.form.get(f"quiz-{quiz.id}", _BY_KIND)) != _BY_KIND:
            placed[quiz.id] = None if choice == _NOT_COUNTED else request.form.get(f"quiz-{quiz.id}", 0, int)
    scheme.place_quizzes(db.session, course, placed)
    return saved("The quizzes are placed, and totals follow them.", ".weights", course_id=course_id)
