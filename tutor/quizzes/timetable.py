"""Each student's dates for a quiz, from its sections' dates, their extra time, extensions and outages."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from fractions import Fraction

import sqlalchemy as sa
from sqlalchemy.orm import Session, joinedload, selectinload

from tutor.models import Course, Extension, Membership, Quiz, Role, Section, Sitting
from tutor.quizzes import dates
from tutor.quizzes.dates import AddedTime, Window

# Loader options that bring a quiz's dates in the query for the quiz itself.
WITH_DATES = (joinedload(Quiz.section_dates), joinedload(Quiz.outages))
_EXTENSIONS = sa.select(Extension).where(Extension.quiz_id.in_(sa.bindparam("quizzes")))
_OWN_EXTENSIONS = _EXTENSIONS.where(Extension.membership_id == sa.bindparam("person"))


@dataclass(frozen=True)
class Timetable:
    quiz: Quiz
    extensions: Mapping[int, Extension]  # by membership id

    def window(self, person: Membership) -> Window:
        own = {section.id for section in person.sections} if self.quiz.section_dates else set()
        return self.window_of(own, person.time_factor, self.extensions.get(person.id))

    def windows(self, people: Sequence[Membership]) -> list[Window]:
        """Worked out once for all who have the same sections and extra time."""
        by_section, known, windows = bool(self.quiz.section_dates), {}, []
        for person in people:
            own = person.id if person.id in self.extensions else None
            key = (own, person.time_factor.as_integer_ratio(), *(person.sections if by_section else ()))
            if key not in known:
                known[key] = self.window(person)
            windows.append(known[key])
        return windows

    def window_of(
        self, sections: set[int], factor: Fraction = Fraction(1), extension: Extension | None = None
    ) -> Window:
        quiz = self.quiz
        theirs = [times for times in quiz.section_dates if times.section_id in sections]
        window = dates.for_sections(quiz, theirs, timedelta(minutes=quiz.minutes) if quiz.minutes else None)
        window = dates.with_extra_time(window, factor)
        if extension:
            window = dates.extended(
                window,
                quiz.course.zone,
                days=extension.days,
                until=extension.until,
                opens_at=extension.opens_at,
                minutes=extension.minutes,
            )
        return dates.after_outages(window, self.outages)

    def sitting_end(self, person: Membership, started_at: datetime) -> datetime | None:
        return dates.sitting_end(self.window(person), started_at, self.outages)

    def sittings_allowed(self, person: Membership) -> int:
        extension = self.extensions.get(person.id)
        return self.quiz.sittings + (extension.sittings if extension else 0)

    @property
    def outages(self) -> list[AddedTime]:
        return [AddedTime(o.began_at, o.noted_at, timedelta(minutes=o.minutes)) for o in self.quiz.outages]


def quizzes_of(session: Session, course: Course, *, drafts: bool = False) -> list[Quiz]:
    """In the order in which they fall due, with their items and dates."""
    query = sa.select(Quiz).where(Quiz.course_id == course.id).options(*WITH_DATES, selectinload(Quiz.items))
    if not drafts:
        query = query.where(Quiz.published_at.is_not(None))
    due = sa.func.coalesce(Quiz.due_at, Quiz.closes_at)
    return list(session.scalars(query.order_by(due.is_(None), due, Quiz.id)).unique())


def timetables(
    session: Session, quizzes: Sequence[Quiz], person: Membership | None = None
) -> list[Timetable]:
    """In one query. They are good for one person or, without one, for everyone."""
    asked = {"quizzes": [quiz.id for quiz in quizzes], "person": person and person.id}
    extensions: dict[int, dict[int, Extension]] = defaultdict(dict)
    for extension in session.scalars(_OWN_EXTENSIONS if person else _EXTENSIONS, asked):
        extensions[extension.quiz_id][extension.membership_id] = extension
    return [Timetable(quiz, extensions[quiz.id]) for quiz in quizzes]


def timetable_of(session: Session, quiz: Quiz, person: Membership | None = None) -> Timetable:
    return timetables(session, [quiz], person)[0]


def last_closes(session: Session, quizzes: Sequence[Quiz]) -> dict[int, datetime | None]:
    """For quizzes of one course: when the last student, with every allowance, can work no more."""
    if not quizzes:
        return {}
    tables = timetables(session, quizzes)
    extended = sa.select(Extension.membership_id).where(Extension.quiz_id.in_([quiz.id for quiz in quizzes]))
    with_more = session.scalars(
        sa.select(Membership)
        .where(Membership.course_id == quizzes[0].course_id, Membership.role == Role.STUDENT)
        .where(~Membership.dropped, (Membership.time_factor != Fraction(1)) | Membership.id.in_(extended))
        .options(selectinload(Membership.sections))
    ).all()
    running = ends_of_open_sittings(session, quizzes)

    def last(table: Timetable) -> datetime | None:
        quiz = table.quiz
        usual = [{times.section_id} for times in quiz.section_dates]
        if quiz.due_at or quiz.closes_at or not usual or _has_students_outside(session, quiz):
            usual.append(set())
        windows = [*map(table.window_of, usual), *map(table.window, with_more)]
        return dates.latest([*(window.closes_at for window in windows), *running.get(quiz.id, ())])

    return {table.quiz.id: last(table) for table in tables}


def _has_students_outside(session: Session, quiz: Quiz) -> bool:
    """A quiz may have dates only by section. It then never closes for a student who is in none of them."""
    dated = Membership.sections.any(Section.id.in_([times.section_id for times in quiz.section_dates]))
    students = (Membership.course_id == quiz.course_id, Membership.role == Role.STUDENT, ~Membership.dropped)
    return session.scalars(sa.select(sa.exists().where(*students, ~dated))).one()


def ends_of_open_sittings(session: Session, quizzes: Sequence[Quiz]) -> dict[int, list[datetime]]:
    """For each quiz, the latest end among them, if any has one."""
    rows = session.execute(
        sa.select(Sitting.quiz_id, sa.func.max(Sitting.ends_at))
        .where(Sitting.quiz_id.in_([quiz.id for quiz in quizzes]), Sitting.ended_at.is_(None))
        .where(~Sitting.is_preview)
        .group_by(Sitting.quiz_id)
    )
    return {quiz_id: [end] for quiz_id, end in rows if end}
