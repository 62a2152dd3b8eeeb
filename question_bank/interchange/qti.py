"""QTI 1.2 as Canvas reads it: one quiz, with a group for each answer that picks one of its variants.

A Canvas question has one numeric box at most. So each box is an item, which repeats the whole prompt.
"""

import base64
import hashlib
import io
import zipfile
from decimal import ROUND_HALF_UP, Decimal
from html import escape
from xml.etree.ElementTree import Element, fromstring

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
    unmarkable,
)
from question_bank.interchange.pieces import Document, Piece, Setting
from question_bank.interchange.typesetting import Typesetter
from question_bank.interchange.xml_trees import DECLARATION, serialised, tag
from question_bank.variant import Variant

_FOLDER = "files/"
_RESPONSE = "response1"
_PLACES = 4  # Canvas rounds what a student types to this many
_QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_PACKAGING = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_MARKED_OTHERWISE = {
    "choices": "earns part credit in Canvas for each right option, less each wrong one.",
    "change": "is asked in Canvas as a signed number, and its unit is given.",
}


def write(variant: Variant, setting: Setting) -> Piece:
    parts = parts_in_order(variant)
    boxes = [(name, _as_kept(box)) for name, part in parts.items() for box in boxes_of(part, setting.rules)]
    notes = [
        unmarkable(parts[name], box, "Canvas", setting.essays)
        for name, box in boxes
        if isinstance(box, EssayBox)
    ]
    if notes and not setting.essays:
        return Piece.of(variant, setting, [], notes)
    notes += differences(parts.values(), "Canvas", _MARKED_OTHERWISE)
    if len(boxes) > 1:
        notes.append(
            f"Its {len(boxes)} answers are {len(boxes)} Canvas questions, each with the whole prompt."
        )
    if any(0 < band.score < 1 for _, box in boxes if isinstance(box, NumberBox) for band in box.bands):
        notes.append("A near miss, such as the rule of thumb, earns no part credit in Canvas.")
    typesetter, items = Typesetter(variant, _FOLDER), []
    for index, (name, box) in enumerate(boxes):
        points = setting.points / len(parts) / sum(other == name for other, _ in boxes)
        solution = typesetter.html(variant.solution)
        if isinstance(box, EssayBox):
            solution = typesetter.html(marking_guide(parts[name], setting.rules)) + solution
        item = _item(box, _prompt(boxes, index, typesetter), solution, float(points), typesetter)
        # Canvas overwrites an earlier import's item that has the same identifier.
        place = f"{setting.position} {setting.version} {index} {serialised(item)}"
        item.set("ident", f"i{hashlib.sha256(place.encode()).hexdigest()[:32]}")
        item.set("title", variant.title)
        items.append(serialised(item))
    return Piece.of(variant, setting, items, notes, typesetter.files)


def join(document: Document) -> bytes:
    ident, groups = f"logtutor{document.code}", []
    for pieces in document.by_position():
        for index, texts in enumerate(zip(*(piece.texts for piece in pieces), strict=True), 1):
            items, first = list(map(fromstring, texts)), pieces[0]
            # Canvas takes a group's points from its items.
            selection = tag("selection", tag("selection_number", "1"))
            title = f"{first.position}.{index} {first.title}"
            group = f"{ident}_{first.position}_{index}"
            groups.append(
                tag("section", tag("selection_ordering", selection), *items, ident=group, title=title)
            )
    assessment = tag(
        "assessment", tag("section", *groups, ident="root_section"), ident=ident, title=document.title
    )
    files = {_FOLDER + path: content for piece in document.pieces for path, content in piece.files.items()}
    listed = (tag("file", href=path) for path in ("quiz.xml", *files))
    resource = tag("resource", *listed, identifier=ident, type="imsqti_xmlv1p2")
    manifest = tag(
        "manifest", tag("organizations"), tag("resources", resource), identifier=f"m{ident}", xmlns=_PACKAGING
    )
    contents = {
        "imsmanifest.xml": (DECLARATION + serialised(manifest)).encode(),
        "quiz.xml": (DECLARATION + serialised(tag("questestinterop", assessment, xmlns=_QTI))).encode(),
    } | {path: base64.b64decode(content) for path, content in files.items()}
    package = io.BytesIO()
    with zipfile.ZipFile(package, "w") as archive:
        for path, content in contents.items():
            archive.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)  # with no date of its own
    return package.getvalue()


def _as_kept(box: Box) -> Box:
    """A right answer must still be right once Canvas has rounded it."""
    if isinstance(box, NumberBox):
        kept = box.answer.scaleb(_PLACES).to_integral_value(ROUND_HALF_UP).scaleb(-_PLACES)
        if not any(kept in band for band in box.right) or (box.answer and kept == Decimal(0)):
            return EssayBox(f"needs over {_PLACES} decimal places", box.instruction)
    return box


def _prompt(boxes: list[tuple[str, Box]], asked: int, typesetter: Typesetter) -> str:
    slots: dict[str, str] = {}
    for index, (name, box) in enumerate(boxes):
        blank = "<strong>[ ? ]</strong>" if index == asked else "[ … ]"
        if isinstance(box, NumberBox):
            blank += f" {escape(box.unit)}".rstrip()
        slots[name] = f"{slots[name]} to {blank}" if name in slots else blank
    box = boxes[asked][1]
    if isinstance(box, ChoiceBox):
        request = "Choose all that apply for [ ? ]." if box.several else "Choose one for [ ? ]."
    else:
        request = f"Give [ ? ]: {box.instruction}." if box.instruction else "Give [ ? ]."
    others = " Leave the rest: this question asks for that one only." * (len(boxes) > 1)
    prompt = typesetter.html(typesetter.variant.prompt, slots)
    return f"{prompt}<p><strong>{escape(request)}</strong>{others}</p>"


def _item(box: Box, prompt: str, solution: str, points: float, typesetter: Typesetter) -> Element:
    feedback = {"general_fb": solution}
    conditions = [_showing(tag("other"), "general_fb")]
    match box:
        case NumberBox():
            kind, response = "numerical_question", _typed(fibtype="Decimal")
            # Canvas gives full credit for every number that is listed, so no wrong one is.
            shown, *ranges = box.right
            exact = tag(
                "or", _test("varequal", digits(shown.low)), tag("and", *_between(shown.low, shown.high))
            )
            conditions += [_scoring(exact), *(_scoring(*_between(band.low, band.high)) for band in ranges)]
        case ChoiceBox():
            kind = "multiple_answers_question" if box.several else "multiple_choice_question"
            options = {str(1000 + number): option for number, option in enumerate(box.options, 1)}
            labels = (
                tag("response_label", _material(typesetter.inline(option.text)), ident=id)
                for id, option in options.items()
            )
            cardinality = "Multiple" if box.several else "Single"
            response = tag(
                "response_lid", tag("render_choice", *labels), ident=_RESPONSE, rcardinality=cardinality
            )
            for id, option in options.items():
                if option.feedback:
                    feedback[f"{id}_fb"] = typesetter.html(option.feedback)
                    conditions.append(_showing(_test("varequal", id), f"{id}_fb"))
            ticked = [_test("varequal", id) for id, option in options.items() if option.right]
            clear = [tag("not", _test("varequal", id)) for id, option in options.items() if not option.right]
            conditions.append(_scoring(tag("and", *ticked, *clear) if box.several else ticked[0]))
        case EssayBox():
            kind, response = "essay_question", _typed()
    fields = (
        tag("qtimetadatafield", tag("fieldlabel", label), tag("fieldentry", entry))
        for label, entry in (("question_type", kind), ("points_possible", f"{points:g}"))
    )
    score = tag("decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    return tag(
        "item",
        tag("itemmetadata", tag("qtimetadata", *fields)),
        tag("presentation", _material(f"<div>{prompt}</div>"), response),
        tag("resprocessing", tag("outcomes", score), *conditions),
        *(tag("itemfeedback", tag("flow_mat", _material(html)), ident=id) for id, html in feedback.items()),
    )


def _material(html: str) -> Element:
    return tag("material", tag("mattext", html, texttype="text/html"))


def _typed(**kind: str) -> Element:
    box = tag("render_fib", tag("response_label", ident="answer1"), **kind)
    return tag("response_str", box, ident=_RESPONSE, rcardinality="Single")


def _test(name: str, value: str) -> Element:
    return tag(name, value, respident=_RESPONSE)


def _between(low: Decimal, high: Decimal) -> tuple[Element, Element]:
    return _test("vargte", digits(low)), _test("varlte", digits(high))


def _scoring(*tests: Element) -> Element:
    full = tag("setvar", "100", action="Set", varname="SCORE")
    return tag("respcondition", tag("conditionvar", *tests), full, continue_="No")


def _showing(test: Element, feedback: str) -> Element:
    shown = tag("displayfeedback", feedbacktype="Response", linkrefid=feedback)
    return tag("respcondition", tag("conditionvar", test), shown, continue_="Yes")
