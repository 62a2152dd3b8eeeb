"""The queue, and marking one answer after another."""

from fractions import Fraction
from typing import Any

from flask import Blueprint, abort, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from question_bank.parts.pointers import Pointer
from question_bank.parts.written import WrittenPart
from tutor.corrections import marking
from tutor.corrections.forms import MarkForm
from tutor.corrections.queue import Queue
from tutor.corrections.report import report_on
from tutor.corrections.routes.pages import PREFIX, asked_id, page, visible_question
from tutor.corrections.routes.student import address_of
from tutor.courses.access import course_staff, current_membership, visible_sections
from tutor.db import db
from tutor.models import HandMark, SavedComment, now
from tutor.quizzes.paper import Sheet, load_paper
from tutor.quizzes.timetable import quizzes_of
from tutor.web.access import allow

blueprint = Blueprint("marking", __name__, url_prefix=f"{PREFIX}/marking")

_QUERIES_SHOWN = 100
_OVERTAKEN = (
    "This answer was marked or reworded while you had it open. "
    "It is shown as it now stands, and your mark is not saved yet."
)
_SHARES = {"right": Fraction(1), "half": Fraction(1, 2), "wrong": Fraction(0)}


@blueprint.get("")
@allow(course_staff)
def queue(course_id: int) -> ResponseReturnValue:
    me = current_membership()
    waiting = Queue(db.session, me, asked_id("section"), asked_id("quiz"))
    return page(
        "queue",
        proposals=waiting.proposals(),
        queries=waiting.queries(_QUERIES_SHOWN),
        query_count=waiting.count_queries(),
        piles=waiting.piles(),
        sections=visible_sections(me),
        quizzes=[quiz for quiz in quizzes_of(db.session, me.course) if not quiz.is_mastery],
        section_id=asked_id("section"),
        quiz_id=asked_id("quiz"),
    )


@blueprint.route("/<int:problem_id>/<part>", methods=["GET", "POST"])
@allow(course_staff)
def mark(course_id: int, problem_id: int, part: str) -> ResponseReturnValue:
    (sitting, question), form, me = visible_question(problem_id), MarkForm(), current_membership()
    sheet = load_paper(db.session, sitting)[question.position - 1]
    asked = sheet.work.variant.parts.get(part) or abort(404)
    fault = None
    if form.validate_on_submit():
        given = (
            request.form.getlist("met")
            if asked.kind == "written"
            else _SHARES.get(request.form.get("share", ""))
        )
        try:
            if given is None:
                fault = "Choose a mark."
            else:
                marking.give_mark(
                    db.session,
                    sitting,
                    question.position,
                    part,
                    given,
                    form.comment.data,
                    me,
                    now(),
                    form.seen.data or 0,
                )
        except marking.Overtaken:
            db.session.rollback()
            sheet = load_paper(db.session, sitting)[question.position - 1]
            fault = _OVERTAKEN
        if fault is None:
            if form.keep.data:
                marking.save_comment(db.session, course_id, sheet.work.variant.question, form.comment.data)
            db.session.commit()
            return _onward(sheet, part)
    attempt = marking.attempt_to_mark(sheet, part)
    if attempt is None:
        flash("That answer does not wait for a mark.", "warn")
        return redirect(address_of(sitting, f"question-{sitting.id}-{question.position}"), 303)
    earlier = db.session.get(HandMark, attempt.grade.id)
    if not form.is_submitted() and earlier:
        form.comment.data = earlier.comment
    pointers = asked.pointers(attempt.response, me.course.rules) if isinstance(asked, WrittenPart) else []
    pile = _pile(sheet, part)
    return page(
        "mark",
        status=409 if fault else 200,
        report=report_on(db.session, course_id, sheet.work, sheet),
        name=part,
        attempt=attempt,
        pointers=pointers,
        pieces=_pieces(attempt.response, pointers),
        met=request.form.getlist("met") if form.is_submitted() else earlier.met if earlier else [],
        comments=marking.saved_comments(db.session, course_id, sheet.work.variant.question),
        left=len(pile),
        skip=_next_address(sheet, part, pile, after=asked_id("after")),
        previous=asked_id("after") and _address(asked_id("after") or 0, part),
        form=form,
        fault=fault,
    )


@blueprint.post("/comments/<int:comment_id>/forget")
@allow(course_staff)
def forget_comment(course_id: int, comment_id: int) -> ResponseReturnValue:
    comment = db.session.get(SavedComment, comment_id)
    if comment is None or comment.course_id != course_id:
        abort(404)
    db.session.delete(comment)
    db.session.commit()
    if (problem_id := asked_id("problem")) and (part := request.args.get("part")):
        return redirect(_address(problem_id, part), 303)
    return redirect(url_for(".queue", course_id=course_id), 303)


@blueprint.app_template_global()
def queue_size() -> int:
    return Queue(db.session, current_membership()).size()


def _pile(sheet: Sheet, part: str) -> list[int]:
    piles = Queue(db.session, current_membership(), asked_id("section"), sheet.sitting.quiz_id).piles()
    own = (sheet.work.variant.question, part)
    return next((pile.problems for pile in piles if (pile.question, pile.part) == own), [])


def _onward(sheet: Sheet, part: str) -> ResponseReturnValue:
    sitting, here, pile = sheet.sitting, sheet.question.problem_id, _pile(sheet, part)
    if here in pile:  # another of their tries waits too
        return redirect(_address(here, part), 303)
    if "report" in request.args:
        flash("The mark is saved.", "good")
        return redirect(address_of(sitting, f"question-{sitting.id}-{sheet.question.position}"), 303)
    if address := _next_address(sheet, part, pile, after=here):
        return redirect(address, 303)
    flash("That was the last answer to this question.", "good")
    return redirect(url_for(".queue", course_id=sitting.quiz.course_id, section=asked_id("section")), 303)


def _next_address(sheet: Sheet, part: str, pile: list[int], after: int | None) -> str | None:
    here = sheet.question.problem_id
    others = [id for id in pile if id > here] or [id for id in pile if id < here]
    return _address(others[0], part, after=after) if others else None


def _address(problem_id: int, part: str, **more: Any) -> str:
    where = {"course_id": current_membership().course_id, "section": asked_id("section"), **more}
    return url_for("marking.mark", problem_id=problem_id, part=part, **where)


def _pieces(text: str, pointers: list[Pointer]) -> list[tuple[str, Pointer | None]]:
    """The text, cut so that each piece is pointed at by one pointer or none."""
    pieces: list[tuple[str, Pointer | None]] = []
    done = 0
    for (start, end), pointer in sorted(
        ((span, p) for p in pointers for span in p.spans), key=lambda each: each[0]
    ):
        if start >= done:
            pieces += [(text[done:start], None), (text[start:end], pointer)]
            done = end
    return [*pieces, (text[done:], None)]
