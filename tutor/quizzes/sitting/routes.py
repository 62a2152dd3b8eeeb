"""One's own sitting: its page, saving, checking and handing in. All of it works without JavaScript."""

import re
from collections.abc import Sequence
from datetime import timedelta
from typing import Any
from uuid import UUID

import sqlalchemy as sa
from flask import Blueprint, Response, abort, flash, get_template_attribute, redirect, request, url_for
from flask.typing import ResponseReturnValue

from tutor.attempts.display import field_name
from tutor.attempts.files import send_variant_file
from tutor.attempts.recording import Submission
from tutor.attempts.variants import load_variant
from tutor.courses.access import course_members, current_course
from tutor.db import db
from tutor.models import Problem, Sitting, SittingQuestion, now
from tutor.quizzes.pages import page
from tutor.quizzes.paper import Sheet, load_paper
from tutor.quizzes.release import Release, released
from tutor.quizzes.sitting import answering, display, handing_in
from tutor.quizzes.sitting.access import look_up, own_sitting
from tutor.quizzes.sitting.answering import Ended, Save, stamp_of
from tutor.quizzes.sitting.calculator import calculate
from tutor.web.access import allow
from tutor.web.answers import Answer, read_response
from tutor.web.sessions import visitor

blueprint = Blueprint("sittings", __name__, url_prefix="/courses/<int:course_id>/sittings/<int:sitting_id>")
blueprint.url_value_preprocessor(look_up)

_ACTION = re.compile(r"(save|check|hint)-([1-9]\d{0,2})(?:-(\d))?")
_LONGEST_TOKEN = 64
_PROBLEMS = (
    sa.select(Problem.id, Problem.variant_id, Problem.hints_used)
    .join(SittingQuestion)
    .where(SittingQuestion.sitting_id == sa.bindparam("sitting"))
)
_DRAWN_AS = _PROBLEMS.where(
    sa.func.coalesce(SittingQuestion.drawn_variant_id, Problem.variant_id) == sa.bindparam("variant")
)


@blueprint.get("")
@allow(course_members)
def show(course_id: int, sitting_id: int) -> ResponseReturnValue:
    sitting = own_sitting()
    release = Release(db.session, [sitting.quiz], now())
    may_see = release.of(sitting)
    paper = load_paper(db.session, sitting, attempts=may_see.marks)
    if sitting.is_open:
        calculation = calculate(request.args.get("calculation", ""), current_course().rules)
        questions = [display.show(sheet, may_see) for sheet in paper]
        return page("sitting", questions=questions, calculation=calculation, **_clock(sitting, paper))
    if may_see.solutions and not sitting.solutions_seen_at:
        # Only if it has not been reopened meanwhile: once they are seen, it cannot be.
        seen = sa.update(Sitting).where(Sitting.id == sitting.id, Sitting.ended_at.is_not(None))
        is_still_ended = db.session.scalar(seen.values(solutions_seen_at=now()).returning(Sitting.id))
        db.session.commit()
        if not is_still_ended:
            return _to(sitting)
    questions = [display.show(sheet, may_see) for sheet in paper] if may_see.marks else []
    return page(
        "review", paper=paper, questions=questions, may_see=may_see, release=release, **_clock(sitting, paper)
    )


@blueprint.post("")
@allow(course_members)
def send(course_id: int, sitting_id: int) -> ResponseReturnValue:
    """The page's one form. Each of its buttons saves what has changed, and then does what it says."""
    sitting, action = own_sitting(), request.form.get("action", "")
    paper = load_paper(db.session, sitting)
    asked = _ACTION.fullmatch(action)
    position = int(asked[2]) if asked else None
    if position and position > len(paper):
        abort(400)
    try:
        turned_away = answering.save(db.session, sitting, display.changed_answers(paper, request.form), now())
        notice = _act(sitting, paper, asked) if asked and not turned_away else None
    except Ended:
        db.session.rollback()
        return _too_late(sitting)
    db.session.commit()
    if not sitting.is_open:
        return _too_late(sitting)
    if position and "in_place" in request.form:
        shown = display.show(
            load_paper(db.session, sitting)[position - 1], released(db.session, sitting, now())
        )
        return page("question", shown=shown, notice=notice)
    if turned_away or notice:
        flash(notice or _conflict(paper, turned_away), "warn")
        return _to(sitting)
    if action == "review":
        return _to(sitting, ".hand_in")
    calculation = request.form.get("calculation", "")[:1001] or None
    return _to(sitting, calculation=calculation, _anchor=position and f"question-{position}")


@blueprint.post("/answers")
@allow(course_members)
def save(course_id: int, sitting_id: int) -> ResponseReturnValue:
    """Saves each field that comes with a stamp. With none, or on a conflict, it replies with them all."""
    sitting, saves = own_sitting(), []
    for problem in db.session.connection().execute(_PROBLEMS, {"sitting": sitting.id}).all():
        stamped = f"stamp-{field_name(problem.id, 0, '')}"
        if any(key.startswith(stamped) for key in request.form):
            for name, part in load_variant(db.session, problem.variant_id).parts.items():
                field = field_name(problem.id, 0, name)
                if (stamp := request.form.get(f"stamp-{field}", 0, type=int)) > 0:
                    saves.append(Save(problem.id, name, read_response(part, field, request.form), stamp))
    try:
        turned_away = answering.save(db.session, sitting, saves, now())
    except Ended:
        return {"open": False}
    db.session.commit()
    answers = {}
    if turned_away or not saves:
        for sheet, name, asked, field in display.boxes(load_paper(db.session, sitting)):
            if saved := sheet.saved.get(name):
                values = Answer(field, asked, sheet.work.policy.rules, saved.response).values
                answers[field] = {"values": values, "stamp": saved.stamp}
    ends = sitting.ends_at and stamp_of(sitting.ends_at)
    return {"open": sitting.is_open, "now": stamp_of(now()), "ends": ends, "answers": answers}


@blueprint.route("/hand-in", methods=["GET", "POST"])
@allow(course_members)
def hand_in(course_id: int, sitting_id: int) -> ResponseReturnValue:
    sitting = own_sitting()
    if sitting.is_open and request.method == "GET":
        paper = load_paper(db.session, sitting, attempts=sitting.checks)
        sheets = [(sheet, *display.doubts_and_faults(sheet)) for sheet in paper]
        return page("hand_in", sheets=sheets, **_clock(sitting, paper))
    # A page from before the sitting was reopened must not end it again.
    if sitting.is_open and request.form.get("reopened", "") == str(sitting.reopened_until or ""):
        handing_in.hand_in(db.session, sitting, now())
        db.session.commit()
    # To a script, a redirect looks the same as being sent to sign in.
    return ("", 204) if "in_place" in request.form else _to(sitting)


@blueprint.post("/calculator")
@allow(course_members)
def calculator(course_id: int, sitting_id: int) -> ResponseReturnValue:
    if not own_sitting().quiz.calculator:
        abort(404)
    calculation = calculate(request.form.get("calculation", ""), current_course().rules)
    return str(get_template_attribute("quizzes/pieces.html", "calculated")(calculation))


@blueprint.post("/variants/<uuid:variant_id>/preview/<name>")
@allow(course_members)
def preview(course_id: int, sitting_id: int, variant_id: UUID, name: str) -> ResponseReturnValue:
    """How an answer is read, under the course's rules. It never looks at the key."""
    problem = _problem(own_sitting(), variant_id)
    if (part := load_variant(db.session, variant_id).parts.get(name)) is None:
        abort(404)
    field = field_name(problem.id, 0, name)
    answer = Answer(field, part, current_course().rules, read_response(part, field, request.form))
    return str(get_template_attribute("answers.html", "preview")(answer))


@blueprint.get("/variants/<uuid:variant_id>/exhibits/<name>")
@allow(course_members)
def exhibit_file(course_id: int, sitting_id: int, variant_id: UUID, name: str) -> ResponseReturnValue:
    """Only an exhibit that the sitting's page would show: another may belong to a hint or the solution."""
    sitting = own_sitting()
    problem = _problem(sitting, variant_id)
    variant, slot = load_variant(db.session, problem.variant_id), f"[[{name}]]"
    is_asked = any(slot in text for text in (variant.prompt, *variant.hints[: problem.hints_used]))
    if not (is_asked and (sitting.is_open or released(db.session, sitting, now()).marks)):
        may_see = released(db.session, sitting, now())
        sheet = next(
            sheet for sheet in load_paper(db.session, sitting) if sheet.question.problem_id == problem.id
        )
        if not (slot in variant.solution and display.shows_solution(sheet, may_see)):
            abort(404)
    return send_variant_file(variant_id, name)


@blueprint.after_request
def _hold_answers_while_signed_out(response: Response) -> Response:
    """Without JavaScript, the page that was sent had the only copy of its answers. This one keeps it."""
    if request.endpoint == "sittings.send" and response.status_code in (303, 400) and visitor() is None:
        fields = [(name, value) for name, value in request.form.items(multi=True) if name != "csrf_token"]
        return Response(page("signed_out", fields=fields)[0], 403)
    return response


def _problem(sitting: Sitting, variant_id: UUID) -> sa.Row[int, UUID, int]:
    asked = {"sitting": sitting.id, "variant": variant_id}
    return db.session.connection().execute(_DRAWN_AS, asked).first() or abort(404)


def _clock(sitting: Sitting, paper: Sequence[Sheet]) -> dict[str, Any]:
    moment = now()
    return {
        "sitting": sitting,
        "quiz": sitting.quiz,
        "now": moment,
        "left": sitting.ends_at and max(sitting.ends_at - moment, timedelta()),
        "stamp": display.page_stamp(paper, moment),
        "stamp_of": stamp_of,
        "stamps": {} if sitting.is_open else display.saved_stamps(paper),
    }


def _act(sitting: Sitting, paper: Sequence[Sheet], asked: re.Match[str]) -> str | None:
    """Returns what the student should be told, if it did not go as they would expect."""
    position = int(asked[2])
    if asked[1] == "check" and sitting.checks:
        if not 0 < len(token := request.form.get(f"token-{position}", "")) <= _LONGEST_TOKEN:
            abort(400)
        return _why_not_counted(answering.check(db.session, sitting, position, token, now()))
    if asked[1] == "hint" and asked[3] and sitting.hint_cost is not None:
        answering.take_hint(db.session, sitting, paper[position - 1].question, int(asked[3]), now())
    return None


def _why_not_counted(submission: Submission) -> str | None:
    if submission.unreadable:
        return f"{next(iter(submission.unreadable.values()))} An answer that cannot be read uses no try."
    if submission.recorded or submission.replayed or submission.work.problem.is_finished:
        return None
    return "There was no new answer to check, so no try was used."


def _conflict(paper: Sequence[Sheet], turned_away: Sequence[Save]) -> str:
    positions = {sheet.question.problem_id: sheet.question.position for sheet in paper}
    typed = "; ".join(
        f"question {positions[each.problem_id]}: “{each.response[:80]}”" for each in turned_away[:10]
    )
    return f"Newer answers from another tab or device were kept. What you typed here was, for {typed}."


def _too_late(sitting: Sitting) -> ResponseReturnValue:
    flash("This sitting had ended before that was sent. What was saved until then counts.", "warn")
    return _to(sitting)


def _to(sitting: Sitting, endpoint: str = ".show", **values: Any) -> ResponseReturnValue:
    return redirect(url_for(endpoint, course_id=current_course().id, sitting_id=sitting.id, **values), 303)
