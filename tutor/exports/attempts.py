"""Every attempt as a tidy table: a row for each answer to each part, with the grade that stands."""

from collections import Counter
from collections.abc import Iterator

from tutor.models import Attempt, Grade, Membership, Problem, Sitting, SittingQuestion, StoredVariant
from tutor.quizzes.timetable import quizzes_of
from tutor.reports.answers import attempts_of_students
from tutor.reports.cohort import Cohort
from tutor.spreadsheets import Cell

COLUMNS = (
    "student name student_id section source quiz sitting position problem question skill scenario "
    "step part try time response verdict score diagnosis matched hints"
)
_STUDENTS_AT_ONCE = 20


def attempts_table(cohort: Cohort, *, named: bool) -> Iterator[list[Cell]]:
    """A few students at a time, so that memory stays flat and no long read holds the database open."""
    titles = {quiz.id: quiz.title for quiz in quizzes_of(cohort.session, cohort.course, drafts=True)}
    query = attempts_of_students(
        Membership.id,
        *(Sitting.quiz_id, Sitting.number, SittingQuestion.position, Problem.id),
        *(StoredVariant.question, StoredVariant.skill, StoredVariant.scenario),
        *(Attempt.step, Attempt.part, Attempt.created_at, Attempt.response),
        *(Grade.verdict, Grade.score, Grade.diagnosis, Grade.matched, Attempt.hints_used),
    ).join(StoredVariant, StoredVariant.id == Problem.variant_id)
    ids = sorted(cohort.by_id)
    yield [*COLUMNS.split()]
    for start in range(0, len(ids), _STUDENTS_AT_ONCE):
        who = {id: _who(cohort.by_id[id], named) for id in ids[start : start + _STUDENTS_AT_ONCE]}
        batch = query.where(Membership.id.in_(who)).order_by(Membership.id, Attempt.id)
        tries: Counter[tuple[int, int, str]] = Counter()
        for row in cohort.session.connection().execute(batch).all():
            person, quiz, sitting, position, problem, question, skill, scenario, step, part, *rest = row
            at, response, verdict, score, diagnosis, matched, hints = rest
            tries[problem, step, part] += 1
            yield [
                *who[person],
                *("practice" if quiz is None else "quiz", titles.get(quiz), sitting, position, problem),
                *(question, skill, scenario, step, part, tries[problem, step, part]),
                *(at.isoformat(" ", "seconds")[:19], response, verdict),
                *(None if score is None else score.numerator / score.denominator, diagnosis, matched, hints),
            ]


def _who(person: Membership, named: bool) -> list[Cell]:
    name, student_id = (person.sort_name, person.student_id) if named else (None, None)
    return [person.id, name, student_id, ", ".join(section.name for section in person.sections)]
