"""Choosing a drill, and working through its problems. Every change is a POST."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from question_bank.bank import builtin
from question_bank.exhibits import STYLES
from tutor.attempts import display, recording
from tutor.attempts.routes import look_up, own_problem
from tutor.attempts.variants import load_variant
from tutor.attempts.work import Work, load_work
from tutor.db import db
from tutor.drills.guidance import guidance
from tutor.drills.problems import next_problem, open_problem, problem_left, up_next
from tutor.drills.selection import MIXED, PLACEMENT, REVIEW, drill_name, is_drill
from tutor.drills.steps import steps_of
from tutor.mastery import placement, study_sessions, tracking
from tutor.mastery.fits import refit_if_due
from tutor.mastery.tracked import Tracked, load_learner, load_tracked
from tutor.models import Problem, StudySession, User, now
from tutor.web.access import allow, anyone, guests_and_members
from tutor.web.row_ids import row_id
from tutor.web.sessions import current_user, require_account_unless_guests_may, visitor, visitor_or_new_guest
from tutor.web.throttle import HOUR, Limit

blueprint = Blueprint("drills", __name__, template_folder="templates")
blueprint.url_value_preprocessor(look_up)

NEW_PROBLEMS = Limit("problems", 2000, HOUR, "That is too many new problems at once. Try again in {wait}.")
_LONGEST_TOKEN = 64


@blueprint.get("/skills")
@allow(anyone)
def skills() -> ResponseReturnValue:
    user = visitor()
    return render_template(
        "drills/skills.html",
        learner=load_learner(db.session, user.id if user else None),
        up_next=up_next(db.session, user, now()),
        styles=STYLES,
    )


@blueprint.get("/practice")
@allow(anyone)
def enter() -> ResponseReturnValue:
    """An address to link to. It resumes a drill, or gives a page that starts one by POST."""
    require_account_unless_guests_may()
    drill, question = _drill_asked()
    if (user := visitor()) and not question and (problem := open_problem(db.session, user, drill)):
        return _to_problem(problem)
    return render_template(
        "drills/enter.html",
        name=drill_name(drill),
        drill=drill,
        question=question,
        most_questions=placement.MOST_QUESTIONS,
    )


@blueprint.post("/practice")
@allow(anyone)
def start() -> ResponseReturnValue:
    drill, question = _drill_asked()
    user = visitor_or_new_guest()
    _set_style(user)
    db.session.commit()  # so that no lock is held while the variant is drawn
    leaving = request.form.get("leaving", type=row_id)
    left = problem_left(db.session, user, leaving)
    problem = next_problem(db.session, user, drill, now(), left=left, question=question)
    if problem is None:
        return _drill_done(user, drill, left)
    NEW_PROBLEMS.spend(db.session, user.id)  # here, it shares the problem's commit
    refit_if_due(db.session, problem.id, now())
    db.session.commit()
    return _to_problem(problem)


@blueprint.post("/sessions/<int:session_id>/end")
@allow(guests_and_members)
def end_session(session_id: int) -> ResponseReturnValue:
    return _to_summary(own_session(session_id))


@blueprint.post("/software")
@allow(anyone)
def choose_software() -> ResponseReturnValue:
    _set_style(user := visitor_or_new_guest())
    db.session.commit()
    flash(f"New problems will show their output in this form: {STYLES[user.style]}.", "good")
    return redirect(url_for(".skills"), 303)


@blueprint.get("/problems/<int:problem_id>")
@allow(guests_and_members)
def show(problem_id: int) -> ResponseReturnValue:
    problem = _drill_problem()
    return _problem_page(load_work(db.session, problem), load_tracked(db.session, problem))


def _problem_page(work: Work, tracked: Tracked, *, in_place: bool = False) -> str:
    problem, variant, bank = work.problem, work.variant, builtin()
    guide = guidance(tracked, variant.skill, now())
    steps = steps_of(work)
    return render_template(
        "drills/problem.html",
        in_place=in_place,
        work=work,
        steps=steps,
        step_prompts=steps
        and {n: display.prompt_html(steps.work, n, marks=True, keys=True) for n in steps.shown},
        prompt=display.prompt_html(work, marks=True, keys=True),
        exhibits=display.exhibits_html(work),
        hints=variant.hints[: problem.hints_used],
        solution=variant.solution if problem.is_finished else None,
        token=display.new_token(),
        drill=problem.drill if is_drill(str(problem.drill)) else MIXED,
        question=variant.question if variant.question in bank.questions and not guide.is_placement else None,
        guide=guide,
        styles=STYLES,
    )


@blueprint.post("/problems/<int:problem_id>")
@allow(guests_and_members)
def answer(problem_id: int) -> ResponseReturnValue:
    problem, token = _drill_problem(), _token()
    responses = _responses(problem)
    submission = recording.submit(db.session, problem, responses, token, now())
    tracked = tracking.take_in(db.session, submission.work)
    if problem.drill == PLACEMENT and tracked.tutored.counted:
        recording.open_solution(db.session, problem, now())  # one try each
    db.session.commit()
    if notice := _why_not_counted(submission, responses):
        flash(notice, "answer")
    if "in_place" in request.form:  # a script has no history to keep clean, so it is spared the redirect
        return _problem_page(submission.work, tracked, in_place=True)
    if notice:
        return _to_problem(problem, "answer-notice")
    marked = [display.field_name(problem.id, 0, attempt.part) for attempt in submission.recorded]
    return _to_problem(problem, f"{marked[0]}-notes" if marked else None)


@blueprint.post("/problems/<int:problem_id>/hints/<int:number>")
@allow(guests_and_members)
def hint(problem_id: int, number: int) -> ResponseReturnValue:
    problem = _drill_problem()
    recording.take_hint(db.session, problem, number, _responses(problem), now())
    db.session.commit()
    return _to_problem(problem, f"hint-{number}")


@blueprint.post("/problems/<int:problem_id>/steps")
@allow(guests_and_members)
def open_steps(problem_id: int) -> ResponseReturnValue:
    problem = _drill_problem()
    if load_variant(db.session, problem.variant_id).steps and problem.drill != PLACEMENT:
        recording.open_steps(db.session, problem, _responses(problem), now())
        db.session.commit()
    return _to_problem(problem, "current-step")


@blueprint.post("/problems/<int:problem_id>/steps/<int:step>")
@allow(guests_and_members)
def answer_step(problem_id: int, step: int) -> ResponseReturnValue:
    problem, token = _drill_problem(), _token()
    steps = steps_of(load_work(db.session, problem))
    if steps and step == steps.current:
        responses, policy = _responses(problem, step), steps.work.policy
        submission = recording.submit(db.session, problem, responses, token, now(), step=step, policy=policy)
        tracking.take_in(db.session, submission.work)
        db.session.commit()
        if notice := _why_not_counted(submission, responses, step):
            flash(notice, "step")
    return _to_problem(problem, "current-step")


@blueprint.post("/problems/<int:problem_id>/solution")
@allow(guests_and_members)
def solution(problem_id: int) -> ResponseReturnValue:
    problem = _drill_problem()
    recording.open_solution(db.session, problem, now())
    tracking.take_in(db.session, load_work(db.session, problem))
    db.session.commit()
    return _to_problem(problem, "solution")


def own_session(session_id: int) -> StudySession:
    study = db.session.get(StudySession, session_id)
    if study is None or study.user_id != current_user().id:
        abort(404)
    return study


def _drill_asked() -> tuple[str, str | None]:
    """A drill, and perhaps one question to begin with."""
    drill = request.values.get("drill") or request.values.get("skill") or MIXED
    question = request.values.get("question") or None
    asked = builtin().questions.get(question or "")
    if not is_drill(drill) or (question and (asked is None or asked.needs_a_marker)):
        abort(404, "There is no such skill or question to practise.")
    return drill, question


def _drill_done(user: User, drill: str, left: Problem | None) -> ResponseReturnValue:
    if drill != PLACEMENT:
        flash(
            "Nothing more is due for review." if drill == REVIEW else "That mistake needs no more practice.",
            "good",
        )
        return redirect(url_for("progress.overview"), 303)
    check = study_sessions.latest(db.session, user.id, placement=True)
    if check and (left or not check.ended):
        return _to_summary(check)
    flash("The placement check has nothing left to ask you.", "good")
    return redirect(url_for("progress.overview"), 303)


def _to_summary(study: StudySession) -> ResponseReturnValue:
    study.ended = True
    db.session.commit()
    return redirect(url_for("progress.summary", session_id=study.id), 303)


def _set_style(user: User) -> None:
    style = request.form.get("style", user.style)
    if style not in STYLES:
        abort(400, "Choose the software from the menu.")
    user.style = style


def _drill_problem() -> Problem:
    problem = own_problem()
    if problem.drill is None:
        abort(404)
    return problem


def _token() -> str:
    token = request.form.get("token", "")
    if not 0 < len(token) <= _LONGEST_TOKEN:
        abort(400)
    return token


def _responses(problem: Problem, step: int = 0) -> dict[str, str]:
    return display.read_responses(problem, load_variant(db.session, problem.variant_id), request.form, step)


def _why_not_counted(
    submission: recording.Submission, responses: dict[str, str], step: int = 0
) -> str | None:
    work = submission.work
    if submission.unreadable:
        remedy = next(iter(submission.unreadable.values()))
        return f"{remedy} An answer that cannot be read does not count as a try."
    if work.problem.is_finished:
        return None
    unsettled = [name for name in responses if not work.is_settled(step, name)]
    if submission.replayed:
        tried = {(attempt.part, attempt.response) for attempt in work.attempts}
        changed = any(responses[name] and (name, responses[name]) not in tried for name in unsettled)
        return (
            "That page had already been sent. Your new answer is in its box: check it now."
            if changed
            else None
        )
    if submission.recorded:
        return None
    if any(responses[name] for name in unsettled):
        return "You have tried that answer already, so it was not counted again."
    return "Give an answer first. If you are stuck, take a hint."


def _to_problem(problem: Problem, anchor: str | None = None) -> ResponseReturnValue:
    return redirect(url_for(".show", problem_id=problem.id, _anchor=anchor), 303)
