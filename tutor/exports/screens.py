"""The reports' tables, with the rows, order and digits that their pages show."""

from collections.abc import Iterator, Sequence

from question_bank.bank import builtin
from tutor.mastery.standing import Level
from tutor.models import Membership
from tutor.reports.analysis.questions import QuestionReport
from tutor.reports.briefing.skills import Practice, summarise
from tutor.reports.figures import percent, points, rounded
from tutor.reports.grades.gradebook import Gradebook
from tutor.reports.grades.marks import notes_on
from tutor.spreadsheets import Cell

_WHO = ("Student", "Student ID", "Username", "Email", "Section")


def gradebook_table(book: Gradebook, people: Sequence[Membership]) -> Iterator[list[Cell]]:
    """What the page says beneath a mark goes in the last column, so that marks stay numbers."""
    groups = book.groups if book.has_categories else []
    quizzes = [f"{quiz.title} (out of {points(book.points[quiz.id])})" for quiz in book.quizzes]
    yield [*_WHO, "Total (%)", *(f"{group.name} (%)" for group in groups), *quizzes, "Notes"]
    for row in book.each_row(people):
        shares = [row.total, *(each.share for each in row.subtotals[: len(groups)])]
        notes = [(quiz, notes_on(row.marks[quiz.id], row.is_dropped(quiz))) for quiz in book.quizzes]
        yield [
            *_who(row.person),
            *(None if share is None else percent(share) for share in shares),
            *(row.marks[quiz.id].shown for quiz in book.quizzes),
            "; ".join(f"{quiz.title}: {note}" for quiz, note in notes if note),
        ]


def skills_table(rows: list[Practice]) -> Iterator[list[Cell]]:
    summaries = summarise(rows, list(builtin().skills))
    skills = [skill for skill in builtin().skills.values() if summaries[skill.id].begun]

    def cell(row: Practice, skill: str) -> Cell:
        level = row.level(skill)
        return None if level == Level.NEW else row.progress(skill) if level == Level.LEARNING else level

    yield [*_WHO, "Skills mastered", *(skill.title for skill in skills)]
    for row in rows:
        yield [*_who(row.person), row.mastered, *(cell(row, skill.id) for skill in skills)]


def questions_table(questions: list[QuestionReport]) -> Iterator[list[Cell]]:
    ends = ("", ", lower", ", upper")
    figures = [f"{name}{end}" for name in ("Mean score (%)", "Discrimination") for end in ends]
    yield ["Question", "Number", "Students", *figures, "Flags"]
    for each in questions:
        mean, r = each.difficulty, each.discrimination
        flags = {
            "Voided": each.is_void,
            "Check the key": each.key_in_doubt,
            "Unfair variant?": each.has_unfair_variant,
        }
        yield [
            each.variant.title,
            each.number,
            len(each.counted),
            *([percent(x, 0) for x in (mean.value, mean.lower, mean.upper)] if mean else [None] * 3),
            *([rounded(x, 2) for x in (r.value, r.lower, r.upper)] if r else [None] * 3),
            "; ".join(flag for flag, is_raised in flags.items() if is_raised),
        ]


def _who(person: Membership) -> list[Cell]:
    sections = ", ".join(section.name for section in person.sections)
    return [person.sort_name, person.student_id, person.username, person.email, sections]
