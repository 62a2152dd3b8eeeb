"""A student's common mistakes."""

from dataclasses import dataclass

from question_bank.bank import builtin
from tutor.drills.selection import MISTAKE, is_drill
from tutor.mastery.from_bank import builtin_syllabus
from tutor.mastery.learner import Learner, Mistake


@dataclass(frozen=True)
class CommonMistake:
    id: str
    record: Mistake
    explanation: str | None  # a slip, such as rounding, has only a name
    drill: str | None  # none if no question tests it


def common_mistakes(learner: Learner) -> list[CommonMistake]:
    """Those not yet cleared come first, the most frequent at the top."""
    known, rows = builtin().misconceptions, []
    for id, record in learner.mistakes.items():
        tested = is_drill(MISTAKE + id) and any(
            record.is_tested_by(id, q) for q in builtin_syllabus().questions
        )
        explanation = known[id].explanation if id in known else None
        rows.append(CommonMistake(id, record, explanation, MISTAKE + id if tested else None))
    return sorted(rows, key=lambda r: (r.record.to_clear > 0, r.record.times, r.record.last_at), reverse=True)
