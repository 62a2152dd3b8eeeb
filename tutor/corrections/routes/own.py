"""The student's side: querying a mark, and hearing of replies and changes."""

from dataclasses import dataclass

from flask import abort, flash, g, redirect, url_for
from flask.typing import ResponseReturnValue

from tutor.corrections import log, queries
from tutor.corrections.forms import QueryForm
from tutor.corrections.routes.pages import blueprint, page
from tutor.courses.access import course_members, current_membership
from tutor.db import db
from tutor.models import MarkQuery, Quiz, QuizOverride, ScoreChange, Sitting, now
from tutor.quizzes.pages import visible_quiz
from tutor.quizzes.paper import load_paper
from tutor.quizzes.release import released
from tutor.web.access import allow


@blueprint.route("/sittings/<int:sitting_id>/questions/<int:position>/query", methods=["GET", "POST"])
@allow(course_members)
def query(course_id: int, sitting_id: int, position: int) -> ResponseReturnValue:
    sitting, form = db.session.get(Sitting, sitting_id), QueryForm()
    if (
        sitting is None
        or sitting.membership_id != current_membership().id
        or not 0 < position <= len(sitting.questions)
    ):
        abort(404)
    refusal = queries.why_not(db.session, sitting, position, now())
    if not refusal and form.validate_on_submit():
        queries.ask(db.session, sitting, position, form.text.data, now())
        db.session.commit()
        flash("Your query is sent. The reply will appear here, and under the question.", "good")
        return redirect(url_for(".mine", course_id=course_id, quiz_id=sitting.quiz_id), 303)
    may_see = released(db.session, sitting, now())
    sheet = load_paper(db.session, sitting)[position - 1]
    answers = [(sheet.work.variant.parts[name], response) for name, response in sheet.responses.items()]
    return page(
        "query",
        sitting=sitting,
        sheet=sheet,
        answers=answers,
        marks=may_see.marks,
        form=form,
        refusal=refusal,
    )


@blueprint.get("/quizzes/<int:quiz_id>/changes")
@allow(course_members)
def mine(course_id: int, quiz_id: int) -> ResponseReturnValue:
    quiz, me = visible_quiz(quiz_id), current_membership()
    changes = log.released_only(
        db.session, log.changes(db.session, me.id, ScoreChange.quiz_id == quiz.id), now()
    )
    asked = queries.queries(db.session, Sitting.membership_id == me.id, Sitting.quiz_id == quiz.id)
    shown = page("mine", quiz=quiz, changes=changes, queries=asked)
    for change in changes:
        change.is_seen = True
    for each in asked:
        each.is_seen = each.replied_at is not None
    db.session.commit()
    return shown


@blueprint.app_template_global()
def quizzes_with_news() -> list[Quiz]:
    """Those in which the student has yet to see a change of mark or a reply."""
    me = current_membership()
    changes = log.released_only(db.session, log.changes(db.session, me.id, ~ScoreChange.is_seen), now())
    replies = queries.queries(
        db.session, Sitting.membership_id == me.id, MarkQuery.replied_at.is_not(None), ~MarkQuery.is_seen
    )
    return list(dict.fromkeys([*(each.quiz for each in changes), *(each.sitting.quiz for each in replies)]))


@blueprint.app_template_global()
def is_set_by_staff(sitting: Sitting) -> bool:
    return db.session.get(QuizOverride, (sitting.quiz_id, sitting.membership_id)) is not None


@dataclass(frozen=True)
class Notes:
    changes: list[ScoreChange]
    queries: list[MarkQuery]


@blueprint.app_template_global()
def corrections_to(sitting: Sitting) -> Notes:
    """For a sitting whose marks are released. They are read once, however many questions the page has."""
    if "notes" not in g:
        changes = log.changes(db.session, sitting.membership_id, ScoreChange.sitting_id == sitting.id)
        g.notes = Notes(changes, queries.queries(db.session, Sitting.id == sitting.id))
    notes: Notes = g.notes
    return notes
