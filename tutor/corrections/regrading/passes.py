"""The background job that takes a regrade through its sittings: to preview it, apply it or undo it.

Answers are marked with no lock held. A few sittings at a time are then written in a short transaction.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from fractions import Fraction
from functools import lru_cache

import sqlalchemy as sa
from sqlalchemy.orm import Session

from question_bank.language.errors import AuthorError
from question_bank.mending import shows_the_same
from tutor.attempts import regrading
from tutor.corrections import log
from tutor.corrections.regrading.changes import NewRevision, VoidQuestion, change_of
from tutor.corrections.regrading.keys import Found, Keys, covers, standing
from tutor.corrections.regrading.reach import Reach
from tutor.courses.bank import bank_of
from tutor.db import lock
from tutor.jobs.table import job
from tutor.models import Cause, Forecast, Quiz, Regrade, Sitting, SittingQuestion, Stage, now
from tutor.quizzes.paper import Sheet, load_paper
from tutor.quizzes.scoring import question_scores

BEFORE_THE_SITTINGS = -1  # where a pass begins: with the variants
_SLICE_SECONDS = 0.4  # then other jobs have their turn
_BATCH = 200
# In one transaction. SQLite has one writer, so each transaction first waits for a gap between students' own.
_AT_ONCE = 8


@job("regrade")
def carry_on(session: Session, regrade_id: int) -> datetime | None:
    regrade = session.get(Regrade, regrade_id, populate_existing=True)
    if regrade is None or regrade.reached is None:
        return None
    reached = regrade.reached
    taken_up = (regrade.passes, reached)
    is_preview = regrade.stage not in (Stage.APPLIED, Stage.UNDONE)
    this_pass = (_Preview if is_preview else _Change)(session, regrade)
    if reached == BEFORE_THE_SITTINGS:
        this_pass.begin()
    query = sa.select(Sitting).where(Reach.of(regrade).sittings, Sitting.id > reached).order_by(Sitting.id)
    sittings = list(session.scalars(query.limit(_BATCH), execution_options={"populate_existing": True}))
    began = time.monotonic()
    for start in range(0, len(sittings), _AT_ONCE):
        this_pass.take(few := sittings[start : start + _AT_ONCE])
        reached = few[-1].id
        if time.monotonic() - began > _SLICE_SECONDS:
            break
    lock(session, regrade)
    if (regrade.passes, regrade.reached) == taken_up:  # unless a new preview has begun meanwhile
        this_pass.keep()
        regrade.reached = reached if sittings else None
    return now() if regrade.is_busy else None


def progress(session: Session, regrade: Regrade) -> tuple[int, int]:
    """How many sittings the pass has dealt with, of how many."""
    counts = sa.select(sa.func.count().filter(Sitting.id <= (regrade.reached or 0)), sa.func.count())
    done, total = session.execute(counts.select_from(Sitting).where(Reach.of(regrade).sittings)).one()
    return done, total


def _sheets(regrade: Regrade, paper: Sequence[Sheet]) -> list[Sheet]:
    return [sheet for sheet in paper if covers(regrade, sheet.sitting.quiz_id, sheet.work.variant.question)]


def _has_a_score(sitting: Sitting) -> bool:
    return sitting.checks or not sitting.is_open


@lru_cache(maxsize=4)
def _previewed(_regrade_id: int, _began_at: datetime) -> Found:
    """A preview stores no variant, and mending them all again in each slice would be most of its work."""
    return {}


class _Preview:
    def __init__(self, session: Session, regrade: Regrade) -> None:
        self._session, self._regrade, self._change = session, regrade, change_of(regrade)
        self._earlier = standing(session, regrade.course_id)
        self._keys = Keys(session, [*self._earlier, regrade], _previewed(regrade.id, regrade.began_at))
        self._forecasts: list[Forecast] = []
        self._findings: tuple[str, str] | None = None

    def begin(self) -> None:
        """Tries the change on every variant, dealt or not."""
        regrade, keys, change = self._regrade, Keys(self._session, self._earlier), self._change
        variants, faults, reworded = Reach.of(regrade).variants(self._session), [], 0
        revision = bank_of(regrade.course).questions.get(regrade.question or "")
        for drawn in variants:
            quiz = self._session.get_one(Quiz, drawn.quiz_id)
            variant = keys.mended(quiz, drawn.id).variant
            try:
                change.mend(variant, quiz)
            except AuthorError as error:
                faults.append(str(error))
            if isinstance(change, NewRevision) and revision:
                reworded += not shows_the_same(revision, variant)
        warnings = []
        if faults:
            warnings.append(
                f"It cannot be made to {len(faults):,} of {len(variants):,} variants: {faults[0]}."
            )
        if reworded:
            warnings.append(
                f"The new revision has another prompt for {reworded:,} of {len(variants):,} variants. "
                "They keep their old wording, so check that the new key answers it."
            )
        self._findings = (
            (warnings[0], "") if faults and len(faults) == len(variants) else ("", " ".join(warnings))
        )

    def take(self, sittings: Sequence[Sitting]) -> None:
        for sitting in filter(_has_a_score, sittings):
            self._forecast(sitting)

    def _forecast(self, sitting: Sitting) -> None:
        paper = load_paper(self._session, sitting)
        outcomes = {False: list(paper), True: list(paper)}
        for sheet in _sheets(self._regrade, paper):
            variant = self._keys.mended(sitting.quiz, sheet.question.variant_as_drawn).variant
            results = regrading.replay(sheet.work, variant)
            for may_lower, sheets in outcomes.items():
                grades = regrading.regraded(variant, results, now(), may_lower=may_lower, regrade_id=None)
                work, question = regrading.as_if(sheet.work, grades), self._as_if(sheet.question, may_lower)
                sheets[question.position - 1] = replace(sheet, work=work, question=question)
        before, after, if_lowering = (
            sum(question_scores(each), Fraction(0)) for each in (paper, *outcomes.values())
        )
        if not before == after == if_lowering:
            scores = {"before": before, "after": after, "if_lowering": if_lowering}
            self._forecasts.append(Forecast(regrade_id=self._regrade.id, sitting_id=sitting.id, **scores))

    def keep(self) -> None:
        self._session.add_all(self._forecasts)
        if self._findings:
            self._regrade.problem, self._regrade.warning = self._findings

    def _as_if(self, question: SittingQuestion, may_lower: bool) -> SittingQuestion:
        if not isinstance(self._change, VoidQuestion):
            return question
        kept = {name: getattr(question, name) for name in ("position", "points", "override", "is_excused")}
        return SittingQuestion(**kept, void=question.void or self._change.void(may_lower))


@dataclass(frozen=True)
class _Plan:
    paper: list[Sheet]
    grades: list[tuple[Sheet, regrading.NewGrades]]  # for each sheet that is to change


class _Change:
    """Brings each sitting in line with the regrades that stand, which this one has just joined or left."""

    def __init__(self, session: Session, regrade: Regrade) -> None:
        self._session, self._regrade = session, regrade
        self._keys = Keys(session, standing(session, regrade.course_id))

    def begin(self) -> None:
        """Stores the mended variants ahead of need, so that starting a sitting stays quick."""
        for drawn in Reach.of(self._regrade).variants(self._session):
            self._keys.store(self._session.get_one(Quiz, drawn.quiz_id), drawn.id)
            self._session.commit()

    def take(self, sittings: Sequence[Sitting]) -> None:
        for sitting, changes, plan in [(each, each.changes, self._plan(each)) for each in sittings]:
            if plan.grades:
                self._write(sitting, changes, plan)
        self._session.commit()

    def _write(self, sitting: Sitting, changes: int, plan: _Plan) -> None:
        """`changes` is the sitting's count when the plan was made."""
        session, regrade = self._session, self._regrade
        lock(session, sitting)
        if sitting.changes != changes:
            plan = self._plan(sitting)
        for sheet, grades in plan.grades:
            self._keys.give_to(sitting.quiz, sheet.question)
            regrading.record(sheet.work, grades, as_tries=sitting.checks)
        if _has_a_score(sitting):
            is_undo = regrade.stage is Stage.UNDONE
            cause = Cause.UNDO if is_undo else Cause.REGRADE
            act = log.Act(cause, regrade.decider_id, regrade.reason, now(), regrade.id)
            log.rescore_and_log(session, sitting, plan.paper, act)
        else:
            sitting.changes += 1  # a hand-in that is under way must mark again, with the new key

    def keep(self) -> None:
        """Each sitting is committed already."""

    def _plan(self, sitting: Sitting) -> _Plan:
        regrade, plan = self._regrade, _Plan(load_paper(self._session, sitting), [])
        for sheet in _sheets(regrade, plan.paper):
            keyed = self._keys.mended(sitting.quiz, sheet.question.variant_as_drawn)
            if regrade.stage is Stage.UNDONE:
                grades = regrading.undone(sheet.work, keyed.variant, regrade.id, now())
            else:
                results = regrading.replay(sheet.work, keyed.variant)
                grades = regrading.regraded(
                    keyed.variant, results, now(), may_lower=regrade.may_lower, regrade_id=regrade.id
                )
            void = self._keys.void(sitting.quiz, keyed.variant.question)
            if grades or (keyed.id, void) != (sheet.work.problem.variant_id, sheet.question.void):
                plan.grades.append((sheet, grades))
        return plan
