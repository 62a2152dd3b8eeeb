"""All that is known of one problem, laid out for staff: each try, how it was read, its key and its rule."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from flask import url_for
from markupsafe import Markup
from sqlalchemy.orm import Session

from question_bank import exhibits
from question_bank.grading import Reading
from question_bank.parts import Part
from question_bank.parts.choice import ChoicePart
from question_bank.parts.interval import IntervalPart
from question_bank.parts.typed import ACCEPT_NAMES, TypedPart
from question_bank.variant import Variant
from tutor.attempts.display import field_name
from tutor.attempts.variants import load_variant
from tutor.attempts.work import Work, step_of
from tutor.corrections.marking import attempt_to_mark
from tutor.models import Attempt
from tutor.quizzes.dates import is_past
from tutor.quizzes.paper import Sheet
from tutor.quizzes.scoring import counted_attempt, credit
from tutor.web.answers import Answer
from tutor.web.prompts import render_prompt
from tutor.web.prose import trusted


@dataclass(frozen=True)
class Try:
    attempt: Attempt
    reading: Reading
    counts: bool = False
    is_late: bool = False
    credit: Fraction | None = None  # after hints and lateness


@dataclass(frozen=True)
class PartReport:
    name: str
    step: int
    part: Part
    key: str  # Markdown, as is `key_as_drawn`, which is given only where the key was mended
    key_as_drawn: str | None
    rule: list[tuple[str, str]]
    tries: list[Try]
    in_the_box: tuple[str, Reading] | None  # what was saved and has never been marked
    is_for_a_person: bool


@dataclass(frozen=True)
class ProblemReport:
    work: Work
    sheet: Sheet | None  # none, for practice
    prompt: Markup
    exhibits: dict[str, str]
    parts: list[PartReport]


def report_on(session: Session, course_id: int, work: Work, sheet: Sheet | None) -> ProblemReport:
    drawn_id = sheet and sheet.question.drawn_variant_id
    drawn = load_variant(session, drawn_id) if drawn_id else work.variant
    rules, problem = work.policy.rules, work.problem
    # Someone who began after a mend was shown its instructions.
    began_on = work.attempts[0].grades[0].revision if work.attempts else drawn.revision
    shown = drawn if began_on == drawn.revision else work.variant
    answers = {
        name: Answer(
            field_name(problem.id, 0, name),
            part,
            rules,
            sheet.response(name) if sheet else work.response(0, name),
            locked=True,
        )
        for name, part in shown.parts.items()
    }

    def address(name: str) -> str:
        return url_for("corrections.exhibit_file", course_id=course_id, problem_id=problem.id, name=name)

    html = {
        name: str(trusted(exhibits.to_html(data, address(name)))) for name, data in drawn.exhibits.items()
    }
    asked = [(0, name) for name in work.variant.parts] + [(each.step, each.part) for each in work.attempts]
    parts = [_part_report(work, sheet, drawn, step, name) for step, name in dict.fromkeys(asked)]
    return ProblemReport(work, sheet, render_prompt(drawn.prompt, answers, html), html, parts)


def _part_report(work: Work, sheet: Sheet | None, drawn: Variant, step: int, name: str) -> PartReport:
    part, rules = step_of(work.variant, step).parts[name], work.policy.rules
    attempts = work.attempts_at(step, name)
    saved = sheet.saved[name].response if sheet and name in sheet.saved else ""
    is_unmarked = saved and all(attempt.response != saved for attempt in attempts)
    key, key_as_drawn = part.shown_answer(rules), step_of(drawn, step).parts[name].shown_answer(rules)
    return PartReport(
        name=name,
        step=step,
        part=part,
        key=key,
        key_as_drawn=None if key_as_drawn == key else key_as_drawn,
        rule=list(rule_of(part)),
        tries=[_try(sheet, attempt, part.read(attempt.response, rules)) for attempt in attempts],
        in_the_box=(saved, part.read(saved, rules)) if is_unmarked else None,
        is_for_a_person=sheet is not None and attempt_to_mark(sheet, name) is not None,
    )


def _try(sheet: Sheet | None, attempt: Attempt, reading: Reading) -> Try:
    if sheet is None:
        return Try(attempt, reading)
    return Try(
        attempt,
        reading,
        counts=attempt is counted_attempt(sheet, attempt.part),
        is_late=is_past(sheet.sitting.due_at, attempt.created_at),
        credit=None if attempt.grade.score is None else credit(sheet.sitting, attempt),
    )


def rule_of(part: Part) -> Iterator[tuple[str, str]]:
    """What the checker holds an answer to, as headings and plain text."""
    typed = part.ends if isinstance(part, IntervalPart) else [part] if isinstance(part, TypedPart) else []
    lines = [each.check for each in typed]
    for field, heading in [("key", "Worked from"), ("also", "Also right"), ("approximate", "Rule of thumb")]:
        if formulas := [text for line in lines for text in _listed(line.get(field, []))]:
            yield heading, "; ".join(formulas)
    if lines and "approximate" in lines[0]:
        yield "Accepts", ACCEPT_NAMES[lines[0].get("accept", "exact")]
    if typed and typed[0].key.instruction:
        yield "Asked", typed[0].key.instruction
    if isinstance(part, ChoicePart) and (free := [key.name for key in part.keys.values() if key.accepted]):
        yield "Also accepted", ", ".join(free)
    if part.accepted:
        yield "Also accepted", ", ".join(part.accepted)
    if part.follows:
        yield "May follow from", ", ".join(part.follows)


def _listed(formulas: str | list[str]) -> list[str]:
    return [formulas] if isinstance(formulas, str) else formulas
