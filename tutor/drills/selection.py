"""The kinds of drill, and which question each asks next. Any other drill is named by its skill's id."""

from datetime import datetime

from sqlalchemy.orm import Session

from question_bank.bank import builtin
from question_bank.grading import DIAGNOSES
from tutor.mastery import study_sessions
from tutor.mastery.advice import policy_for
from tutor.mastery.from_bank import question_of
from tutor.mastery.learner import Recent
from tutor.mastery.placement import next_probe
from tutor.mastery.policy import Choice, Why
from tutor.models import Problem, Status, TutoredProblem

MIXED = "mixed"  # the tutor chooses: what "Continue" leads to
REVIEW = "review"
PLACEMENT = "placement"
MISTAKE = "mistake:"  # followed by a diagnosis


def is_drill(drill: str) -> bool:
    bank = builtin()
    if drill.startswith(MISTAKE):
        return drill.removeprefix(MISTAKE) in (*bank.misconceptions, *DIAGNOSES)
    return drill in (MIXED, REVIEW, PLACEMENT) or (drill in bank.skills and bool(bank.questions_for(drill)))


def drill_name(drill: str) -> str:
    if drill.startswith(MISTAKE):
        return "Practising a mistake"
    names = {MIXED: "Mixed practice", REVIEW: "Review", PLACEMENT: "Placement check"}
    return names.get(drill) or builtin().skills[drill].title


def choose(session: Session, user_id: int, drill: str, left: Problem | None, now: datetime) -> Choice | None:
    """What follows the problem just `left`. None if the drill has done its job."""
    skipped = None
    if left and left.status is Status.NEW:
        skipped = Recent(left.stored_variant.question, left.stored_variant.skill)
    policy = policy_for(session, user_id, now, skipped)
    if drill == MIXED:
        return policy.next()
    if drill == REVIEW:
        return policy.review()
    if drill == PLACEMENT:
        check = study_sessions.if_open(study_sessions.latest(session, user_id, placement=True), now)
        if check is None and left and session.get_one(TutoredProblem, left.id).session:
            return None  # the check that it belonged to is over
        asked = study_sessions.skills_asked(session, check) if check else []
        return next_probe(policy.syllabus, policy.learner, asked)
    if drill.startswith(MISTAKE):
        diagnosis = drill.removeprefix(MISTAKE)
        mistake = policy.learner.mistakes.get(diagnosis)
        # One that has gone can still be practised, a problem at a time.
        return (
            policy.for_mistake(diagnosis) if mistake and (mistake.to_clear or skipped or not left) else None
        )
    return policy.for_skill(drill)


def asked_for(question: str) -> Choice:
    return Choice(question_of(builtin().questions[question]), Why.AGAIN)
