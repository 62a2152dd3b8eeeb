"""Between a sitting and its page: what may be shown of each question, and what the form sent back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from flask import url_for
from markupsafe import Markup
from werkzeug.datastructures import MultiDict

from question_bank.parts import Part
from tutor.attempts.display import exhibits_at, field_name, new_token
from tutor.quizzes.paper import Sheet
from tutor.quizzes.release import Released
from tutor.quizzes.sitting.answering import Save, stamp_of
from tutor.web.answers import Answer, read_response
from tutor.web.prompts import render_prompt
from tutor.web.sessions import digest


@dataclass(frozen=True)
class Shown:
    sheet: Sheet
    prompt: Markup
    exhibits: dict[str, str]
    hints: Sequence[str]
    solution: str | None
    marks: bool
    token: str
    originals: dict[str, str]  # for each open box: its field, and a digest of what the page put in it


def show(sheet: Sheet, released: Released) -> Shown:
    variant, keys = sheet.work.variant, shows_solution(sheet, released)
    answers = {name: _answer(sheet, name, released.marks, keys) for name in variant.parts}
    html = exhibits_at(sheet.work, partial(_address, sheet, "exhibit_file"))
    return Shown(
        sheet=sheet,
        prompt=render_prompt(variant.prompt, answers, html),
        exhibits=html,
        hints=variant.hints[: sheet.work.problem.hints_used],
        solution=variant.solution if keys else None,
        marks=released.marks,
        token=new_token(),
        originals={each.field: _digest(each.response) for each in answers.values() if not each.locked},
    )


def shows_solution(sheet: Sheet, released: Released) -> bool:
    return released.solutions and sheet.is_finished


def page_stamp(paper: Sequence[Sheet], now: datetime) -> int:
    """Later than every answer that the page shows, so that whatever is typed on it outranks them."""
    return max([stamp_of(now), *(saved.stamp + 1 for sheet in paper for saved in sheet.saved.values())])


def saved_stamps(paper: Sequence[Sheet]) -> dict[str, int]:
    """By field, so that a device can tell which of the answers that it still holds did arrive."""
    return {
        field_name(sheet.work.problem.id, 0, name): saved.stamp
        for sheet in paper
        for name, saved in sheet.saved.items()
    }


def changed_answers(paper: Sequence[Sheet], form: MultiDict[str, str]) -> list[Save]:
    """From a page without JavaScript. It sends every box, and a stale tab's must not undo newer work."""
    stamp = max(0, form.get("stamp", 0, type=int))
    return [
        Save(sheet.question.problem_id, name, response, stamp)
        for sheet, name, part, field in boxes(paper)
        if f"was-{field}" in form
        and _digest(response := read_response(part, field, form)) != form[f"was-{field}"]
        and response != sheet.response(name)
    ]


def boxes(paper: Sequence[Sheet]) -> Iterator[tuple[Sheet, str, Part, str]]:
    """Each part that takes answers, with its sheet, its name and its field."""
    for sheet in paper:
        for name, part in sheet.work.variant.parts.items():
            if not sheet.is_locked(name):
                yield sheet, name, part, field_name(sheet.work.problem.id, 0, name)


def doubts_and_faults(sheet: Sheet) -> tuple[list[str], list[tuple[Part, str, str | None]]]:
    """A doubt says how an answer with two readings is read, such as 1.054 where the decimal mark is a comma.

    A fault is an open part that would earn nothing, with its response and, unless it is blank, the remedy.
    """
    doubts: list[str] = []
    faults: list[tuple[Part, str, str | None]] = []
    for _, name, part, _ in boxes([sheet]):
        if not (response := sheet.response(name)):
            faults.append((part, "", None))
            continue
        reading = part.read(response, sheet.work.policy.rules)
        doubts += reading.notes
        if not reading.valid:
            faults.append((part, response, reading.message))
    return list(dict.fromkeys(doubts)), faults


def _answer(sheet: Sheet, name: str, marks: bool, keys: bool) -> Answer:
    work, attempt = sheet.work, sheet.attempt_shown(name)
    part, grade = work.variant.parts[name], attempt.grade if attempt and marks else None
    return Answer(
        field=field_name(work.problem.id, 0, name),
        part=part,
        rules=work.policy.rules,
        response=sheet.response(name),
        preview_url=_address(sheet, "preview", name),
        locked=sheet.is_locked(name),
        grade=grade,
        key=part.shown_answer(work.policy.rules) if keys and not (grade and grade.score == 1) else None,
        comparison=part.comparison() if keys else None,
    )


def _address(sheet: Sheet, endpoint: str, name: str) -> str:
    where = {"course_id": sheet.sitting.membership.course_id, "sitting_id": sheet.sitting.id}
    return url_for(f"sittings.{endpoint}", variant_id=sheet.question.variant_as_drawn, name=name, **where)  # type: ignore[arg-type]


def _digest(response: str) -> str:
    return digest(response)[:16]
