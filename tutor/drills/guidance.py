"""What the tutor has to say around a problem."""

from dataclasses import dataclass
from datetime import datetime

from question_bank.bank import builtin
from question_bank.catalogue import Misconception
from tutor.mastery import placement, study_sessions
from tutor.mastery.learner import Mistake
from tutor.mastery.policy import Why
from tutor.mastery.reasons import reason
from tutor.mastery.standing import Standing
from tutor.mastery.tracked import Tracked
from tutor.models import StudySession


@dataclass(frozen=True)
class Guidance:
    why: Why
    reason: str
    standing: Standing
    misconception: Misconception | None  # the one that the problem was set to test
    mistake: Mistake | None
    mastered: bool  # by this problem
    study: StudySession | None
    position: int
    length: int

    @property
    def is_placement(self) -> bool:
        return self.why is Why.PLACEMENT

    @property
    def ends_session(self) -> bool:
        return (
            not self.is_placement
            and self.study is not None
            and self.study.answered == self.position == self.length
        )


def guidance(tracked: Tracked, skill: str, now: datetime) -> Guidance:
    tutored, learner, why = tracked.tutored, tracked.learner, Why(tracked.tutored.why)
    study = tracked.study if tutored.session_id else study_sessions.if_open(tracked.study, now)
    diagnosis = tutored.about if why is Why.MISTAKE else None
    return Guidance(
        why=why,
        reason=reason(builtin(), why, skill, tutored.about),
        standing=learner.standing(skill),
        misconception=builtin().misconceptions.get(diagnosis or ""),
        mistake=learner.mistakes.get(diagnosis or ""),
        mastered=tracked.mastered,
        study=study,
        position=tutored.position or (study.answered if study else 0) + 1,
        length=placement.MOST_QUESTIONS if why is Why.PLACEMENT else study_sessions.LENGTH,
    )
