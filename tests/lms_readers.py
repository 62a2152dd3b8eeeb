"""Reads exported files by the rules of Moodle's and Canvas's importers, with none of the writers' code."""

import base64
import io
import re
import zipfile
from dataclasses import dataclass
from html import unescape
from xml.etree import ElementTree

_FIELD = re.compile(r"\{(\d*):([A-Z_]+):(.*?)(?<!\\)\}", re.DOTALL)


@dataclass
class ClozeField:
    weight: int
    kind: str
    answers: list  # of (fraction, answer, feedback)

    def mark(self, typed):
        """The fraction and the feedback of the first range that holds a number."""
        for fraction, answer, feedback in self.answers:
            centre, margin = map(float, answer.split(":"))
            if abs(float(typed) - centre) <= margin + 1e-14 * max(1, abs(centre)):
                return fraction, feedback
        return 0, ""

    def tick(self, letters):
        whole = sum(fraction for fraction, *_ in self.answers if fraction > 0)
        fractions = [self.answers[ord(letter) - ord("a")][0] for letter in letters.split(", ")]
        return max(0, sum(each / whole if each > 0 else each for each in fractions))


def moodle_questions(content):
    return [each for each in ElementTree.fromstring(content) if each.get("type") != "category"]


def cloze_fields(question):
    def decoded(text):
        return unescape(text).replace(r"\}", "}").replace(r"\#", "#")

    fields = []
    for weight, kind, body in _FIELD.findall(question.findtext("questiontext/text")):
        answers = []
        for alternative in re.split(r"(?<!\\)~", body):
            mark, percent, rest = re.fullmatch(r"(=|%(-?[\d.]+)%)?(.*)", alternative, re.DOTALL).groups()
            answer, _, feedback = [*re.split(r"(?<!\\)(#)", rest, maxsplit=1), "", ""][:3]
            answers.append(
                (1 if mark == "=" else float(percent or 0) / 100, decoded(answer), decoded(feedback))
            )
        fields.append(ClozeField(int(weight), kind, answers))
    return fields


def moodle_files(text):
    return {file.get("path") + file.get("name"): base64.b64decode(file.text) for file in text.iter("file")}


def qti_package(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def qti_items(content):
    return ElementTree.fromstring(qti_package(content)["quiz.xml"]).findall(".//{*}item")


def qti_field(item, label):
    return next(each[1].text for each in item.findall(".//{*}qtimetadatafield") if each[0].text == label)


def qti_scores(item, response):
    """`response` is a number, or options' letters."""
    labels = [each.get("ident") for each in item.findall(".//{*}render_choice/{*}response_label")]
    ticked = {labels[ord(letter) - ord("a")] for letter in response.split(", ")} if labels else None

    def holds(test):
        match test.tag.partition("}")[2]:
            case "and" | "conditionvar":
                return all(map(holds, test))
            case "or":
                return any(map(holds, test))
            case "not":
                return not holds(test[0])
            case "varequal":
                return test.text in ticked if labels else float(response) == float(test.text)
            case "vargte":
                return float(response) >= float(test.text)
            case "varlte":
                return float(response) <= float(test.text)

    return any(holds(each[0]) for each in item.findall(".//{*}respcondition[{*}setvar]"))
