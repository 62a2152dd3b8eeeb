"""Where a student stands in one skill: when it counts as mastered, and when it comes back for review."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum

from tutor.mastery.evidence import Evidence

# A skill is mastered when the model gives this chance on a typical question and a short run of unaided
# answers backs it up. A long run is enough alone, so no record and no fitted weights can bar the way.
MASTERY_CHANCE = 0.8
SHORT_RUN = 1.5
LONG_RUN = 3.0
RUN_BY_DIFFICULTY = {1: 0.7, 2: 1.0, 3: 1.2}
REPEAT_PROOF = 0.5  # the same question twice running can be done by copying the last solution
RUN_KEPT_AFTER_MISS = 0.25
PLACED_RUN = 0.5  # one more typical answer confirms a placement
MOST_BEFORE_MASTERY = 0.9  # so that "nearly" never rounds to 100%

FIRST_REVIEW_DAYS = 3.0
EASY_FIRST_REVIEW_DAYS = 21.0  # for a skill that was never missed
REVIEW_GROWTH = 2.5
LONGEST_REVIEW_DAYS = 180.0


class Level(StrEnum):
    NEW = "new"
    LEARNING = "learning"
    PLACED = "placed"  # skipped on the word of the placement check, and not yet confirmed
    MASTERED = "mastered"


@dataclass(frozen=True, slots=True)
class Standing:
    level: Level = Level.NEW
    progress: float = 0.0  # towards mastery, which is 1
    best: float = 0.0  # the highest progress that the student's own answers have ever reached
    run: float = 0.0  # recent unaided right answers, each weighed by what it proves
    misses_in_row: int = 0
    ever_missed: bool = False
    review_days: float = 0.0
    due_at: datetime | None = None

    @property
    def known(self) -> bool:
        return self.level in (Level.PLACED, Level.MASTERED)

    @property
    def ever_mastered(self) -> bool:
        return self.best == 1

    def is_due(self, now: datetime) -> bool:
        return self.due_at is not None and self.due_at <= now


def after_answer(before: Standing, evidence: Evidence, chance: float, *, repeated: bool) -> Standing:
    """After a first try. `chance` is the model's on a typical question, with that try counted."""
    if evidence.clean:
        proof = RUN_BY_DIFFICULTY[evidence.question.difficulty] * evidence.beyond_luck
        run = min(LONG_RUN, before.run + proof * (REPEAT_PROOF if repeated else 1))
    else:
        run = before.run * max(evidence.credit, RUN_KEPT_AFTER_MISS)
    progress = max(run / LONG_RUN, min(run / SHORT_RUN, chance / MASTERY_CHANCE))
    after = replace(
        before,
        run=run,
        misses_in_row=before.misses_in_row + 1 if evidence.missed else 0,
        ever_missed=before.ever_missed or evidence.missed,
    )

    if before.level is Level.MASTERED and not evidence.missed:
        if not before.is_due(evidence.at):
            return after  # cramming does not put off a review
        return _review_in(after, before.review_days * (REVIEW_GROWTH if evidence.clean else 1), evidence.at)
    if before.level is Level.MASTERED and after.misses_in_row == 1:
        # One miss may be a slip. Look again soon, and sooner from then on.
        return replace(after, review_days=before.review_days / REVIEW_GROWTH**2, due_at=evidence.at)
    if evidence.clean and (progress >= 1 or (before.level is Level.PLACED and run >= SHORT_RUN)):
        first = FIRST_REVIEW_DAYS if after.ever_missed else EASY_FIRST_REVIEW_DAYS
        mastered = replace(after, level=Level.MASTERED, progress=1.0, best=1.0)
        return _review_in(mastered, max(first, before.review_days), evidence.at)
    progress = min(progress, MOST_BEFORE_MASTERY)
    after = replace(after, progress=progress, best=max(before.best, progress))
    if before.level is Level.PLACED and evidence.clean:
        return after
    return replace(after, level=Level.LEARNING, due_at=None)


def placed(before: Standing, at: datetime) -> Standing:
    """Take a skill as known for now, unless the student's own answers in it already say more."""
    if before.known or before.misses_in_row:
        return before
    run = max(before.run, PLACED_RUN)
    progress = max(before.progress, min(run / SHORT_RUN, MOST_BEFORE_MASTERY))
    return _review_in(replace(before, level=Level.PLACED, run=run, progress=progress), FIRST_REVIEW_DAYS, at)


def _review_in(standing: Standing, days: float, now: datetime) -> Standing:
    days = min(max(days, FIRST_REVIEW_DAYS), LONGEST_REVIEW_DAYS)
    # A few hours early, so that someone who studies each evening finds it due that evening.
    return replace(standing, review_days=days, due_at=now + timedelta(days=days, hours=-4))
