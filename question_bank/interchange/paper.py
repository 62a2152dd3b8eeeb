"""Numbered versions to print, with an answer key and worked solutions for each, as one HTML file."""

import base64
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache
from html import escape
from pathlib import Path

from question_bank import exhibits, markup
from question_bank.exhibits.frozen import Download, blocks_of
from question_bank.exhibits.plots.panel import Panel
from question_bank.grading.numbers.key import NumberKey
from question_bank.interchange.boxes import marking_guide, parts_in_order
from question_bank.interchange.pieces import Document, Piece, Setting
from question_bank.interchange.typesetting import Typesetter
from question_bank.parts import Part
from question_bank.parts.base import FIELD_SEPARATOR
from question_bank.parts.change import ChangePart
from question_bank.parts.choice import ChoicePart
from question_bank.parts.interval import IntervalPart
from question_bank.parts.number import NumberPart, in_prose
from question_bank.parts.typed import TypedPart
from question_bank.variant import Variant

# In the order of a piece's texts.
SECTIONS = {"questions": "Questions", "keys": "Answer key", "solutions": "Worked solutions"}
# Millimetres of room for working. A derivation and a written answer have ruled lines instead.
_ROOM = {"number": 28, "change": 28, "interval": 35, "expression": 35, "choice": 6, "choices": 6}
_MOST_ROOM = 60
_LINES = {"derivation": 6, "written": 4}
_GREYS = ("#404040", "#7a7a7a", "#000000", "#888888", "#555555")


class _ForPrint(Typesetter):
    def console(self, text: str, title: str) -> str:
        columns = max(map(len, text.split("\n")))
        label = f'tabindex="0" role="group" aria-label="{escape(title)}"'
        return f'<pre style="--columns:{columns}" {label}>{escape(text)}</pre>'

    def plot(self, panel: Panel) -> str:
        from question_bank.exhibits.plots.drawing import Theme, draw

        picture = draw(panel, Theme("#ffffff", "#000000", "#dddddd", _GREYS))
        return f"<figure>{self.image(panel, exhibits.File(picture, 'image/svg+xml'))}</figure>"

    def download(self, block: Download, files: list[exhibits.File]) -> str:
        links = (
            f'<a download="{escape(str(file.filename))}" href="{self.address(file)}">'
            f"{escape(str(file.filename))}</a>"
            for file in files
        )
        return f"<p>Your instructor will give you the data for this version: {' or '.join(links)}.</p>"

    def address(self, file: exhibits.File) -> str:
        return f"data:{file.mimetype};base64,{base64.b64encode(file.content).decode()}"


def write(variant: Variant, setting: Setting) -> Piece:
    typesetter, parts = _ForPrint(variant), parts_in_order(variant)
    numbers = {name: f"{setting.position}.{index}" * (len(parts) > 1) for index, name in enumerate(parts, 1)}
    points = f"{float(setting.points):.4g} point{'s' * (setting.points != 1)}"
    # Its title may give away the method, so the question paper goes without.
    names = (f"Question {setting.position}", *[f"{setting.position}. {escape(variant.title)}"] * 2)
    blanks = {name: _blank(part, numbers[name], typesetter) for name, part in parts.items()}
    room = min(_MOST_ROOM, sum(_ROOM.get(part.kind, 0) for part in parts.values()))
    keys = "".join(_key(part, numbers[name], setting, typesetter) for name, part in parts.items())
    bodies = (
        f'{typesetter.html(variant.prompt, blanks)}<div class="room" style="height:{room}mm"></div>',
        keys,
        typesetter.html(variant.solution),
    )
    has_data = any(b["type"] == "download" for data in variant.exhibits.values() for b in blocks_of(data))
    notes = ["Students need software and their own version's data, which you can download from its page."]
    articles = [
        f"<article><h2>{name} <small>{points}</small></h2>{body}</article>"
        for name, body in zip(names, bodies, strict=True)
    ]
    return Piece.of(variant, setting, articles, notes * has_data)


def join(document: Document, sections: Sequence[str] = tuple(SECTIONS), version: int | None = None) -> bytes:
    """Every page's foot names its version and its set, so that loose pages can be matched with their key."""
    title, code, body, pages = escape(document.title), document.code, [], []
    for section in sections:
        index, name = list(SECTIONS).index(section), SECTIONS[section]
        for pieces in document.by_version():
            number = pieces[0].version
            if version not in (None, number):
                continue
            foot = f"{name} · Version {number} · Set {code}"
            pages.append(
                f'@page {section}{number} {{ @bottom-left {{ content: "{foot}"; font: 9pt serif }} }}'
            )
            opening = _cover(document, pieces) if section == "questions" else ""
            closing = f'<p class="end">End of version {number}</p>' if opening else ""
            body.append(
                f'<section class="{section}" style="page:{section}{number}">'
                f"<header><h1>{title}{'' if opening else f': {name.lower()}'}</h1>"
                f"<p><strong>Version {number}</strong> <small>Set {code}</small></p></header>"
                f"{opening}{''.join(piece.texts[index] for piece in pieces)}{closing}</section>"
            )
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<link rel="icon" href="data:,"><title>{title}</title>'
        f"<style>{_style()}{''.join(pages)}</style></head>"
        f"<body><main>{''.join(body)}</main></body></html>"
    ).encode()


@cache
def _style() -> str:
    font = base64.b64encode(markup.maths_font().read_bytes()).decode()
    face = f'@font-face {{ font-family: "STIX Two Math"; src: url("data:font/ttf;base64,{font}") }}'
    return face + Path(__file__).with_name("paper.css").read_text(encoding="utf-8")


def _cover(document: Document, pieces: list[Piece]) -> str:
    total = f"{sum(piece.points for piece in pieces):.5g}"
    line = '<span class="line"></span>'
    said = f'<p class="instructions">{escape(document.instructions)}</p>' if document.instructions else ""
    return f'<p class="cover">Name {line} Student ID {line} <span>Mark ______ / {total}</span></p>{said}'


def _blank(part: Part, number: str, typesetter: Typesetter) -> str:
    label = f'<b class="number">{number}</b>' if number else ""
    asked = f" <small>({escape(part.instruction)})</small>" if part.instruction else ""
    if isinstance(part, ChoicePart):
        options = "".join(
            f'<li><span class="tick"></span><b>{id}</b><span>{typesetter.inline(text)}</span></li>'
            for id, text in part.options
        )
        asked = asked or " <small>(choose one)</small>"
        return f'{label}{asked}<ul class="options {part.kind}">{options}</ul>'
    if part.kind in _LINES:
        return f'{label}{asked}<div class="lines">{"<div></div>" * _LINES[part.kind]}</div>'
    blank = f'<span class="blank {part.kind}">{label}</span>'
    if isinstance(part, ChangePart):
        menus = ([words for _, words in part.options], part.directions)
        circled = " ".join(f'<span class="menu">[ {escape(" / ".join(menu))} ]</span>' for menu in menus)
        return f"{blank} {circled} <small>({escape(part.instruction)}; circle a unit and a direction)</small>"
    if isinstance(part, IntervalPart):
        blank += ' to <span class="blank"></span>'
    return f"{blank} {escape(part.unit)}".rstrip() + asked


def _key(part: Part, number: str, setting: Setting, typesetter: Typesetter) -> str:
    answer = marking_guide(part, setting.rules)
    if isinstance(part, ChoicePart):
        answer = f"({part.answer()}) {answer}"
    also = _also_right(part, setting) if isinstance(part, NumberPart | ChangePart) else []
    others = f"<p><small>Also right: {escape('; '.join(also))}</small></p>" if also else ""
    rows = "".join(
        f"<tr><td>{typesetter.inline(shown)}</td><td>{escape(setting.bank.diagnosis_name(diagnosis))}</td>"
        f"<td>{credit}</td></tr>"
        for shown, diagnosis, credit in _wrong_answers(part, setting)
    )
    header = "<tr><th>Wrong answer</th><th>Diagnosis</th><th>Credit</th></tr>"
    table = f'<table class="wrong"><thead>{header}</thead><tbody>{rows}</tbody></table>' if rows else ""
    return (
        f'<div class="key"><b class="number">{number}</b>'
        f'<div><div class="answer">{typesetter.html(answer)}</div>{others}{table}</div></div>'
    )


def _also_right(part: TypedPart, setting: Setting) -> list[str]:
    """From the full coefficients, or by the other solution or a mistake that is accepted."""
    key = part.key
    assert isinstance(key, NumberKey)
    right = key.solutions.right(lambda: key.is_close_enough(setting.rules))
    accepted = [each for diagnosis, each in key.solutions.wrong() if diagnosis in part.accepted]
    amounts = (each.amount for each in [*right, *accepted])
    rounded = dict.fromkeys(key.precision.rounded(each) for each in amounts if isinstance(each, Decimal))
    return [in_prose(amount, setting.rules) for amount in list(rounded)[1:]]


def _wrong_answers(part: Part, setting: Setting) -> list[tuple[str, str, str]]:
    """Each as Markdown, with its diagnosis and its credit."""
    rules = replace(setting.rules, decimal_mark=".")  # as the parts write their own answers
    if isinstance(part, ChoicePart):
        return [(f"({id})", key.mistake, "0%") for id, key in part.keys.items() if key.mistake]
    rows = []
    for diagnosis, response in part.wrong_answers().items():
        result = part.mark(response, rules)
        if result.diagnosis != diagnosis or diagnosis in part.accepted:
            continue  # the course's settings, or the quiz's, make it right
        if part.kind in ("expression", "derivation"):
            shown = rf"\({part.read(response, rules).latex}\)"
        else:
            fields = (
                response.replace(".", setting.rules.decimal_mark).replace("-", "−").split(FIELD_SEPARATOR)
            )
            shown = markup.literal((" to " if part.kind == "interval" else " ").join(fields))
        rows.append((shown, diagnosis, f"{float(result.score or 0):.0%}"))
    return rows
