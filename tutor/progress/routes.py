"""The progress page, each skill's own, a student's mistakes and history, and the summary of a session."""

from functools import cache

from flask import Blueprint, abort, render_template
from flask.typing import ResponseReturnValue

from question_bank.bank import builtin
from tutor.db import db
from tutor.drills.problems import up_next
from tutor.drills.routes import own_session
from tutor.mastery.advice import policy_for
from tutor.mastery.from_bank import builtin_syllabus
from tutor.mastery.milestones import best_standings
from tutor.mastery.syllabus import Question
from tutor.mastery.tracked import load_learner
from tutor.models import now
from tutor.progress.history import recent_work
from tutor.progress.mistakes import common_mistakes
from tutor.progress.skill_map import SkillMap, lay_out
from tutor.progress.summary import summarise
from tutor.progress.timeline import timeline
from tutor.web.access import allow, anyone, guests_and_members
from tutor.web.sessions import current_user, visitor

blueprint = Blueprint("progress", __name__, template_folder="templates")

_ON_OVERVIEW = 5
_ON_PAGE = 20


@blueprint.get("/progress")
@allow(anyone)
def overview() -> ResponseReturnValue:
    user, time, syllabus = visitor(), now(), builtin_syllabus()
    learner = load_learner(db.session, user.id if user else None)
    return render_template(
        "progress/overview.html",
        learner=learner,
        now=time,
        up_next=up_next(db.session, user, time),
        skills=list(syllabus.by_skill),
        prerequisites=syllabus.prerequisites,
        skill_map=_skill_map(),
        schedule=learner.schedule(syllabus.by_skill),
        mistakes=common_mistakes(learner),
        timeline=timeline(db.session, user.id, time) if user else None,
        recent=recent_work(db.session, user.id, _ON_OVERVIEW) if user else [],
    )


@blueprint.get("/skills/<skill>")
@allow(anyone)
def skill(skill: str) -> ResponseReturnValue:
    if skill not in builtin_syllabus().by_skill:
        abort(404)
    user, time = visitor(), now()
    policy = policy_for(db.session, user.id if user else None, time)
    prerequisites = policy.syllabus.prerequisites
    return render_template(
        "progress/skill.html",
        skill=builtin().skills[skill],
        learner=policy.learner,
        now=time,
        chance=policy.model.chance(policy.learner.history, Question.typical(skill), time),
        best=best_standings(db.session, user.id, time).get(skill) if user else None,
        builds_on=prerequisites[skill],
        leads_to=[other for other in policy.syllabus.by_skill if skill in prerequisites[other]],
    )


@blueprint.get("/mistakes")
@allow(guests_and_members)
def mistakes() -> ResponseReturnValue:
    learner = load_learner(db.session, current_user().id)
    return render_template("progress/mistakes.html", mistakes=common_mistakes(learner))


@blueprint.get("/sessions/<int:session_id>")
@allow(guests_and_members)
def summary(session_id: int) -> ResponseReturnValue:
    study, user = own_session(session_id), current_user()
    learner, summary = load_learner(db.session, user.id), summarise(db.session, study)
    return render_template(
        "progress/summary.html",
        study=study,
        summary=summary,
        learner=learner,
        mistakes=[row for row in common_mistakes(learner) if row.id in summary.diagnoses],
        up_next=up_next(db.session, user, now()),
    )


@blueprint.get("/history", defaults={"page": 1})
@blueprint.get("/history/<int:page>")
@allow(guests_and_members)
def history(page: int) -> ResponseReturnValue:
    if not 0 < page < 100_000:
        abort(404)
    # One more than fits tells whether there is another page.
    works = recent_work(db.session, current_user().id, _ON_PAGE + 1, (page - 1) * _ON_PAGE)
    return render_template("progress/history.html", works=works[:_ON_PAGE], page=page, more=works[_ON_PAGE:])


@cache
def _skill_map() -> SkillMap:
    syllabus = builtin_syllabus()
    return lay_out({skill: syllabus.prerequisites[skill] for skill in syllabus.by_skill})
