"""The policy, set up for one student at one moment."""

from datetime import datetime
from random import Random

from sqlalchemy.orm import Session

from tutor.courses.bank import drill_bank
from tutor.mastery.fits import latest_fit_id, load_model
from tutor.mastery.from_bank import syllabus_of
from tutor.mastery.learner import Recent
from tutor.mastery.policy import Policy
from tutor.mastery.tracked import load_learner


def policy_for(session: Session, user_id: int | None, now: datetime, skipped: Recent | None = None) -> Policy:
    learner = load_learner(session, user_id)
    # Seeded by where the student stands, so that the button keeps the promise printed beside it.
    rng = Random(f"{learner.history.answered} {learner.history.total_surprise}")
    syllabus = syllabus_of(drill_bank(session, user_id))
    return Policy(syllabus, load_model(session, latest_fit_id(session)), learner, now, rng, skipped)
