"""A quiz as a whole: its marks, the time that it took, and its reliability."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from math import ceil

import numpy as np

from tutor.models import Quiz
from tutor.quizzes.results import State, results
from tutor.reports.analysis.evidence import Evidence, gather
from tutor.reports.analysis.questions import QuestionReport, question_reports
from tutor.reports.analysis.statistics import Estimate, Spread, reliability, spread
from tutor.reports.cohort import Cohort
from tutor.reports.grades.marks import mark_of

BINS = 10
# Widths for a histogram of minutes, with the unit that reads best at each.
_WIDTHS = [(w, "minutes", 1) for w in (1, 2, 5, 10, 15)] + [(w * 60, "hours", 60) for w in (1, 2, 4)]
_WIDTHS += [(w * 1440, "days", 1440) for w in (1, 2, 7)]


@dataclass(frozen=True)
class Histogram:
    counts: list[int]
    width: int
    unit: str
    is_open_ended: bool = False  # the last bin takes all that are beyond it


@dataclass(frozen=True)
class QuizReport:
    states: Counter[State]
    late: int
    marks: Spread | None  # as in the gradebook, without the missing
    mark_bins: Histogram
    minutes: Spread | None
    time_bins: Histogram
    timed_out: int
    reliability: Estimate | None
    questions: list[QuestionReport]
    skills: dict[str, list[Fraction]]  # of a mastery goal: each student's share


def quiz_report(cohort: Cohort, quiz: Quiz, now: datetime) -> QuizReport:
    found, out_of = results(cohort.session, [quiz], cohort.people, now).values(), quiz.points
    marks = [mark_of(result, out_of, for_student=False) for result in found]
    shares = [m.share for m in marks if m.share is not None and (m.counts is not None or quiz.is_mastery)]
    tenths = Counter(min(BINS - 1, int(share * BINS)) for share in shares)
    first = [result.sittings[0] for result in found if result.sittings]
    minutes = [(each.ended_at - each.started_at).total_seconds() / 60 for each in first if each.ended_at]
    evidence = gather(cohort, quiz)
    skills: dict[str, list[Fraction]] = {}
    for result in found:
        for skill, share in result.skills:
            skills.setdefault(skill, []).append(share)
    return QuizReport(
        states=Counter(mark.state for mark in marks),
        late=sum(mark.is_late for mark in marks),
        marks=spread([float(share) for share in shares]),
        mark_bins=Histogram([tenths[place] for place in range(BINS)], 100 // BINS, "percent"),
        minutes=spread(minutes),
        time_bins=_time_bins(minutes),
        timed_out=sum(each.timed_out for each in first),
        reliability=_reliability(evidence),
        questions=question_reports(quiz, evidence),
        skills=skills,
    )


def _reliability(evidence: Evidence) -> Estimate | None:
    """Over the papers with the usual set of items: a quiz may be edited, or a student excused from one."""
    papers = [
        sorted((d for d in paper if d.counts), key=lambda d: d.item_id) for paper in evidence.papers.values()
    ]
    shapes = [tuple(dealt.item_id for dealt in paper) for paper in papers]
    if not shapes:
        return None
    ((usual, _),) = Counter(shapes).most_common(1)
    alike = [paper for paper, shape in zip(papers, shapes, strict=True) if shape == usual]
    return reliability(np.array([[dealt.score for dealt in paper] for paper in alike]))


def _time_bins(minutes: Sequence[float]) -> Histogram:
    """A few who leave their paper open for days do not set the scale."""
    most = float(np.quantile(minutes, 0.9)) if minutes else 0
    width, unit, length = next((each for each in _WIDTHS if most < each[0] * (BINS + 2)), _WIDTHS[-1])
    count = min(BINS + 2, max(1, ceil((max(minutes, default=0) + 1e-9) / width)))
    bins = Counter(min(count - 1, max(0, int(each // width))) for each in minutes)
    is_open_ended = max(minutes, default=0) >= count * width
    return Histogram([bins[place] for place in range(count)], width // length, unit, is_open_ended)
