"""The site's own weights: reading them, and fitting new ones as its attempts grow."""

import json
from dataclasses import asdict
from datetime import datetime
from functools import lru_cache

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor.db import upsert
from tutor.jobs.table import ask, job
from tutor.mastery.evidence import Evidence
from tutor.mastery.from_attempts import read_entries
from tutor.mastery.model import DAY_ONE, Model
from tutor.models import ModelFit, Problem, StoredLearner

FIRST_FIT_AT = 300  # problems
GROWTH_BETWEEN_FITS = 0.25
MOST_BETWEEN_FITS = 20_000
MOST_EVIDENCE = 50_000  # from the students who were here last; this bounds a fit's time and memory
MOST_FROM_ONE_STUDENT = 1_000

_WEIGHTS = sa.select(sa.cast(ModelFit.weights, sa.Text)).where(ModelFit.id == sa.bindparam("fit"))


def latest_fit_id(session: Session) -> int | None:
    return session.scalar(sa.select(sa.func.max(ModelFit.id)).where(ModelFit.weights.is_not(None)))


def load_model(session: Session, fit_id: int | None) -> Model:
    weights = fit_id and session.connection().scalar(_WEIGHTS, {"fit": fit_id})
    return _model(weights) if weights else DAY_ONE


@lru_cache(maxsize=8)
def _model(weights: str) -> Model:
    """Every answer needs one, and it has hundreds of weights to parse."""
    return Model(**json.loads(weights))


def refit_if_due(session: Session, problem_id: int, now: datetime) -> bool:
    """Asks for a fit if problems' ids have gone far enough since the last one began. The caller commits."""
    if problem_id < FIRST_FIT_AT:
        return False
    last = sa.select(ModelFit.id, ModelFit.through_problem).order_by(ModelFit.id.desc()).limit(1)
    last_id, through = session.execute(last).first() or (0, 0)
    if problem_id < through + min(through * GROWTH_BETWEEN_FITS, MOST_BETWEEN_FITS):
        return False
    begun = {"id": last_id + 1, "through_problem": problem_id, "started_at": now}
    session.execute(upsert(session, ModelFit).on_conflict_do_nothing(), begun)  # another worker may be here
    ask(session, _refit, last_id + 1)
    return True


@job("refit-mastery")
def _refit(session: Session, fit_id: int) -> None:
    from tutor.mastery.fitting import fit  # SciPy is slow to load, and most workers never need it

    weights = asdict(fit(_recent_students(session)))
    unfitted = sa.update(ModelFit).where(ModelFit.id == fit_id, ModelFit.weights.is_(None))
    session.execute(unfitted.values(weights=weights))


def _recent_students(session: Session) -> list[list[Evidence]]:
    active = sa.select(StoredLearner.user_id).where(StoredLearner.last_at.is_not(None))
    students, room = [], MOST_EVIDENCE
    for user_id in session.scalars(active.order_by(StoredLearner.last_at.desc()).limit(room)).all():
        entries = read_entries(session, Problem.user_id, user_id)[:MOST_FROM_ONE_STUDENT]
        students.append([entry.evidence for entry in entries])
        room -= len(entries)
        if room <= 0:
            break
    return students
