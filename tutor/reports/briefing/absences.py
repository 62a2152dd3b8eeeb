"""Who has yet to start a quiz that is open, and who missed one that has just closed."""

from dataclasses import dataclass
from datetime import datetime

from tutor.models import Membership, Quiz
from tutor.quizzes.results import State, results
from tutor.quizzes.timetable import last_closes, quizzes_of
from tutor.reports.cohort import Cohort


@dataclass(frozen=True)
class Absence:
    quiz: Quiz
    not_started: list[Membership]
    missed: list[Membership]


def absences(cohort: Cohort, since: datetime, now: datetime) -> list[Absence]:
    quizzes = quizzes_of(cohort.session, cohort.course)
    closes = last_closes(cohort.session, quizzes)
    current = [quiz for quiz in quizzes if (close := closes[quiz.id]) is None or close >= since]
    found = results(cohort.session, current, cohort.people, now, brief=True)

    def those(quiz: Quiz, state: State) -> list[Membership]:
        return [person for person in cohort.people if found[quiz.id, person.id].state is state]

    listed = [Absence(quiz, those(quiz, State.NOT_STARTED), those(quiz, State.MISSED)) for quiz in current]
    return sorted(
        (each for each in listed if each.not_started or each.missed), key=lambda a: not a.not_started
    )
