"""Moodle XML: a category for each question, and in it a cloze question for each variant."""

import re
from html import escape
from xml.etree.ElementTree import Element

from question_bank.interchange.bands import digits
from question_bank.interchange.boxes import (
    Box,
    ChoiceBox,
    EssayBox,
    NumberBox,
    boxes_of,
    differences,
    marking_guide,
    parts_in_order,
    size_and_menu,
    unmarkable,
)
from question_bank.interchange.pieces import Document, Piece, Setting
from question_bank.interchange.typesetting import Typesetter, latex_html
from question_bank.interchange.xml_trees import DECLARATION, serialised, tag
from question_bank.markup import to_plain
from question_bank.parts import Part
from question_bank.parts.change import ChangePart
from question_bank.variant import Variant

# Stands for a part until the authors' braces have been made harmless. Their text cannot hold a `<`.
_PLACE = re.compile(r"<part (\w+)>")
_MARKED_OTHERWISE = {
    "choices": "earns part credit in Moodle for some of the right options and no wrong one.",
    "change": "earns half in Moodle for its size, and half for its unit and direction.",
}


def write(variant: Variant, setting: Setting) -> Piece:
    parts = parts_in_order(variant)
    boxes = {name: _boxes(part, setting) for name, part in parts.items()}
    refusals = [
        unmarkable(parts[name], box, "Moodle", setting.essays)
        for name in parts
        for box in boxes[name]
        if isinstance(box, EssayBox)
    ]
    if refusals and not setting.essays:
        return Piece.of(variant, setting, [], refusals)
    typesetter = Typesetter(variant, "@@PLUGINFILE@@/", latex_html)
    if refusals:
        question = _essay(variant, setting, typesetter)
        notes = refusals + ["Moodle cannot mix an essay with other parts, so you mark them all."] * (
            len(parts) > len(refusals)
        )
    else:
        question = _cloze(variant, boxes, typesetter)
        notes = differences(parts.values(), "Moodle", _MARKED_OTHERWISE)
    question.insert(0, tag("name", _text(f"{variant.title} ({setting.version})")))
    question.append(_rich("generalfeedback", typesetter.html(variant.solution), typesetter))
    question.append(tag("tags", *(tag("tag", _text(each)) for each in (variant.skill, variant.question))))
    return Piece.of(variant, setting, [serialised(question)], notes)


def join(document: Document) -> bytes:
    lines = []
    for pieces in document.by_position():
        names = (document.title, f"{pieces[0].position}. {pieces[0].title}")
        # One slash divides categories, and two stand for a slash.
        path = "/".join(name.strip("/ ").replace("/", "//") for name in names)
        category = tag("question", tag("category", _text(f"$course$/top/{path}")), type="category")
        lines += [serialised(category), *(piece.texts[0] for piece in pieces)]
    return "\n".join([f"{DECLARATION}<quiz>", *lines, "</quiz>\n"]).encode()


def _boxes(part: Part, setting: Setting) -> list[Box]:
    boxes = boxes_of(part, setting.rules)
    if isinstance(part, ChangePart) and isinstance(boxes[0], NumberBox):
        return size_and_menu(part, boxes[0])
    return boxes


def _cloze(variant: Variant, boxes: dict[str, list[Box]], typesetter: Typesetter) -> Element:
    weight = max(map(len, boxes.values()))  # of each part, shared among its one or two boxes
    fields = {
        name: (" to " if variant.parts[name].kind == "interval" else " ").join(
            _field(box, weight // len(own), typesetter) for box in own
        )
        for name, own in boxes.items()
    }
    prompt = typesetter.html(variant.prompt, {name: f"<part {name}>" for name in boxes})
    prompt = _PLACE.sub(lambda place: fields[place[1]], _without_braces(prompt))
    hints = (_rich("hint", typesetter.html(hint), typesetter) for hint in variant.hints)
    return tag(
        "question", _rich("questiontext", prompt, typesetter), tag("penalty", "0"), *hints, type="cloze"
    )


def _field(box: Box, weight: int, typesetter: Typesetter) -> str:
    def alternative(percent: float, answer: str, feedback: str) -> str:
        said = f"#{_quoted(typesetter.inline(feedback))}" if feedback else ""
        return f"{'=' if percent == 100 else f'%{percent:g}%'}{answer}{said}"

    if isinstance(box, NumberBox):
        answers = "~".join(
            alternative(
                round(float(100 * band.score), 4),
                f"{digits((band.low + band.high) / 2)}:{digits((band.high - band.low) / 2)}",
                band.feedback,
            )
            for band in box.bands
        )
        beside = f" {escape(box.unit)} <small>({escape(box.instruction)})</small>"
        return f"{{{weight}:NUMERICAL:{answers}}}{_without_braces(beside)}"
    assert isinstance(box, ChoiceBox)
    kind = "MULTIRESPONSE" if box.several else "MULTICHOICE" if box.is_menu else "MULTICHOICE_V"
    show = escape if box.is_menu else typesetter.inline
    wrong = -100 if box.several else 0  # so that one wrong tick earns nothing, as it does here
    options = "~".join(
        alternative(100 if option.right else wrong, _quoted(show(option.text)), option.feedback)
        for option in box.options
    )
    return f"{'<small>(choose all that apply)</small> ' * box.several}{{{weight}:{kind}:{options}}}"


def _without_braces(html: str) -> str:
    """A brace could open or close a field. The browser turns these back before MathJax looks."""
    return html.replace("{", "&#123;").replace("}", "&#125;")


def _quoted(html: str) -> str:
    """HTML for inside a field, where Moodle decodes entities once and then takes `\\#` for `#`."""
    html = re.sub(r"\\$", "&#92;", _without_braces(html).replace("~", "&#126;"))
    return html.replace("&", "&amp;").replace("#", r"\#")


def _essay(variant: Variant, setting: Setting, typesetter: Typesetter) -> Element:
    slots, guide = {}, []
    for number, (name, part) in enumerate(parts_in_order(variant).items(), 1):
        asked = "; ".join(filter(None, (part.unit, part.instruction)))
        slots[name] = f"<strong>[answer {number}{escape(f': {asked}') if asked else ''}]</strong>"
        if part.kind in ("choice", "choices"):
            options = "".join(f"<li>{typesetter.inline(text)}</li>" for _, text in part.options)
            slots[name] += f'<ol type="a">{options}</ol>'
        elif part.kind == "change":
            slots[name] += " (give its size, unit and direction)"
        label = escape(to_plain(part.label))
        guide.append(f"<h4>{number}. {label}</h4>{typesetter.html(marking_guide(part, setting.rules))}")
    return tag(
        "question",
        _rich("questiontext", typesetter.html(variant.prompt, slots), typesetter),
        tag("defaultgrade", f"{float(setting.points):g}"),
        tag("responseformat", "editor"),
        _rich("graderinfo", "".join(guide), typesetter),
        type="essay",
    )


def _text(text: str) -> Element:
    return tag("text", text)


def _rich(name: str, html: str, typesetter: Typesetter) -> Element:
    """Each text has files of its own."""
    files = []
    for path, content in typesetter.files.items():
        if path in html:
            folder, filename = path.split("/")
            files.append(tag("file", content, name=filename, path=f"/{folder}/", encoding="base64"))
    return tag(name, _text(html), *files, format="html")
