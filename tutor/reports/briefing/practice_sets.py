"""A few unmarked questions on a class's mistakes: choosing them, handing them out, and who has done them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import zip_longest

import sqlalchemy as sa
from sqlalchemy.orm import Session

from question_bank.bank import builtin
from tutor.db import lock
from tutor.models import Membership, PracticeSet, Problem, Status, StoredVariant
from tutor.refusal import Refused
from tutor.reports.briefing.skills import practice_of
from tutor.reports.cohort import Cohort

LENGTH = 6
SHOWN_FOR = timedelta(days=21)
_MOST_FOR_ONE_MISTAKE = 4


@dataclass(frozen=True)
class Progress:
    practice_set: PracticeSet
    solved: dict[int, set[str]]  # membership id -> questions

    @property
    def finished(self) -> int:
        return sum(len(questions) == len(self.practice_set.questions) for questions in self.solved.values())


def choose_questions(diagnoses: Sequence[str], met: Counter[str]) -> dict[str, str]:
    """The mistakes take turns. Each prefers skills that most students have `met`, and then easy questions."""
    bank = builtin()
    ordered = sorted(
        (
            question
            for question in bank.questions.values()
            if question.task != "lab" and not question.needs_a_marker
        ),
        key=lambda question: (-met[question.skill], question.difficulty, question.id),
    )

    def testing(diagnosis: str) -> list[tuple[str, str]]:
        sure = [question for question in ordered if diagnosis in question.targets]
        found = sure or [question for question in ordered if diagnosis in bank.diagnoses_of(question)]
        found = [question for question in found if met[question.skill]] or found
        return [(question.id, diagnosis) for question in found[:_MOST_FOR_ONE_MISTAKE]]

    chosen: dict[str, str] = {}
    for turn in zip_longest(*map(testing, diagnoses)):
        for question, diagnosis in filter(None, turn):
            if len(chosen) < LENGTH:
                chosen.setdefault(question, diagnosis)
    return chosen


def can_be_practised(diagnosis: str) -> bool:
    return bool(choose_questions([diagnosis], Counter()))


def hand_out(cohort: Cohort, diagnoses: Sequence[str], now: datetime) -> int:
    """To the cohort, unless they have that set already. Returns its length. The caller commits."""
    met = Counter(skill for row in practice_of(cohort, cohort.people) for skill in row.standings)
    if not (questions := choose_questions(diagnoses, met)):
        raise Refused("No question is written to bring out those mistakes.")
    whole = cohort.section is None and cohort.staff.sees_everyone
    sections = [None] if whole else [cohort.section_id] if cohort.section else [s.id for s in cohort.sections]
    lock(cohort.session, cohort.course)
    has_it = {
        each.section_id
        for each in _current(cohort.session, cohort.course.id, now)
        if each.questions == questions
    }
    cohort.session.add_all(
        PracticeSet(course_id=cohort.course.id, section_id=section, questions=questions, created_at=now)
        for section in sections
        if has_it.isdisjoint({section, None})
    )
    return len(questions)


def may_withdraw(staff: Membership, practice_set: PracticeSet) -> bool:
    is_theirs = staff.sees_everyone or practice_set.section in staff.sections
    return practice_set.course_id == staff.course_id and is_theirs


def sets_for_cohort(cohort: Cohort, now: datetime) -> list[Progress]:
    sections = {None, *([cohort.section] if cohort.section else cohort.sections)}
    sets = [each for each in _current(cohort.session, cohort.course.id, now) if each.section in sections]
    members = {person.id: set(person.sections) for person in cohort.people}
    return [
        Progress(
            each.practice_set,
            {
                id: done
                for id, done in each.solved.items()
                if each.practice_set.section in {None, *members[id]}
            },
        )
        for each in _progress(cohort.session, sets, cohort.condition)
    ]


def sets_for_student(session: Session, person: Membership, now: datetime) -> list[Progress]:
    sets = [
        each for each in _current(session, person.course_id, now) if each.section in (None, *person.sections)
    ]
    distinct = {
        tuple(each.questions): each for each in sets
    }  # they may be in two sections that were given it
    return _progress(session, list(distinct.values()), Membership.id == person.id)


def _current(session: Session, course_id: int, now: datetime) -> Sequence[PracticeSet]:
    own = sa.select(PracticeSet).where(
        PracticeSet.course_id == course_id, PracticeSet.created_at >= now - SHOWN_FOR
    )
    return session.scalars(own.order_by(PracticeSet.id.desc())).all()


def _progress(session: Session, sets: Sequence[PracticeSet], whose: sa.ColumnElement[bool]) -> list[Progress]:
    if not sets:
        return []
    solved = session.execute(
        sa.select(Membership.id, StoredVariant.question, sa.func.max(Problem.worked_at))
        .join(Problem, Problem.user_id == Membership.user_id)
        .join(StoredVariant, StoredVariant.id == Problem.variant_id)
        .where(whose, Problem.worked_at >= min(each.created_at for each in sets))
        .where(Problem.drill.is_not(None), Problem.status.in_([Status.UNAIDED, Status.SOLVED]))
        .where(StoredVariant.question.in_({question for each in sets for question in each.questions}))
        .group_by(Membership.id, StoredVariant.question)
    ).all()

    def progress(practice_set: PracticeSet) -> Progress:
        done, questions, since = defaultdict(set), practice_set.questions, practice_set.created_at
        for person_id, question, at in solved:
            if question in questions and at >= since:
                done[person_id].add(question)
        return Progress(practice_set, dict(done))

    return [progress(each) for each in sets]
