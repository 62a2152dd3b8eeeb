"""What the files hold: exhibits, maths, and authors' text as text."""

import re
from html import unescape
from xml.etree import ElementTree

import pytest

from question_bank.generation import draw
from question_bank.interchange import FORMATS, Document, Setting, paper
from question_bank.markup import literal
from tests.lms_readers import cloze_fields, moodle_files, moodle_questions, qti_items, qti_package
from tests.quizzes import known_bank

AWKWARD = "=50% {1:NUMERICAL:=3} {#1} ~a #b } & &amp; <script>x</script> <part scale> ]]> \\"


def document(format, variants, title="Quiz", **setting):
    settings = (Setting(known_bank(), 1, version, **setting) for version in range(1, len(variants) + 1))
    return Document(title, list(map(FORMATS[format].write, variants, settings, strict=True)))


@pytest.fixture(scope="module")
def every_kind():
    return draw(known_bank(), "every-kind", 1)


def test_moodle_embeds_each_file_that_it_names_and_leaves_maths_to_mathjax(every_kind):
    (question,) = moodle_questions(FORMATS["moodle"].join(document("moodle", [every_kind], essays=True)))
    html, files = question.findtext("questiontext/text"), moodle_files(question.find("questiontext"))
    assert set(re.findall(r'"@@PLUGINFILE@@([^"]+)', html)) == set(files)
    assert {path.rpartition("/")[2] for path in files} == {"plot.png", "lab.csv", "lab.dta"}
    assert any(content.startswith(b"\x89PNG") for content in files.values())
    assert r"\(\ln(uv)\)" in html and "<math" not in html and "<table" in html and "<pre" in html
    assert "22.1% higher" in question.findtext("graderinfo/text")


def test_a_qti_package_lists_and_holds_each_file_that_it_names(every_kind):
    content = FORMATS["qti"].join(document("qti", [every_kind, every_kind], essays=True))
    package, items = qti_package(content), qti_items(content)
    listed = {
        file.get("href") for file in ElementTree.fromstring(package["imsmanifest.xml"]).iterfind(".//{*}file")
    }
    html = items[0].findtext(".//{*}mattext")
    assert listed == set(package) - {"imsmanifest.xml"} == {"quiz.xml", *re.findall(r'"(files/[^"]+)', html)}
    assert "<math" in html and html.count("<strong>[ ? ]</strong>") == 1
    groups = ElementTree.fromstring(package["quiz.xml"]).findall(".//{*}section[{*}selection_ordering]")
    assert [len(group.findall("{*}item")) for group in groups] == [2] * 9
    assert len({item.get("ident") for item in items}) == 18


@pytest.fixture
def awkward(every_kind):
    text = literal(AWKWARD)
    options = (("a", text), ("b", r"\(\frac{1}{2}~\#\{\}\)"))
    part = every_kind.parts["scale"].model_copy(update={"options": options})
    part.keys["b"] = part.keys["b"].model_copy(update={"why": text})
    changes = {
        "prompt": f"{text} [[scale]]",
        "parts": {"scale": part},
        "solution": text,
        "title": AWKWARD + "\x0b",
    }
    return every_kind.model_copy(update=changes)


def test_authors_text_cannot_open_or_end_a_cloze_field(awkward):
    content = FORMATS["moodle"].join(document("moodle", [awkward], title="Week 1/2"))
    (question,) = moodle_questions(content)
    (field,) = cloze_fields(question)
    shown = [(fraction, unescape(text), unescape(why)) for fraction, text, why in field.answers]
    assert shown == [(1, AWKWARD, ""), (0, r"\(\frac{1}{2}~\#\{\}\)", AWKWARD)]
    assert "<script" not in str(field.answers) + question.findtext("questiontext/text")
    assert AWKWARD in unescape(question.findtext("questiontext/text"))
    assert b"$course$/top/Week 1//2/1. " in content


def test_authors_text_is_not_markup_in_canvas_or_on_paper(awkward):
    (item,) = qti_items(FORMATS["qti"].join(document("qti", [awkward], title=AWKWARD)))
    canvas = "".join(each.text for each in item.findall(".//{*}mattext"))
    for html in (canvas, paper.join(document("paper", [awkward], title=AWKWARD)).decode()):
        assert "<script" not in html and AWKWARD in unescape(html)


def test_a_paper_keeps_its_answers_to_the_key_and_names_each_mistake():
    made = document("paper", [draw(known_bank(), "exact-change", seed) for seed in (1, 2)])
    questions, keys = (
        paper.join(made, [each]).decode().partition("<body>")[2] for each in ("questions", "keys")
    )
    title = known_bank().questions["exact-change"].title
    assert title not in questions and title in keys
    assert "22.1" not in questions and keys.count("22.1%") == 2
    assert "<td>20.0</td><td>Rule of thumb" in keys and "<td>50%</td>" in keys
    assert all(f"Set {made.code}" in each and "Version 2" in each for each in (questions, keys))
    assert b"Version 1" not in paper.join(made, version=2)


def test_a_tables_headings_can_be_read_aloud(every_kind):
    table = every_kind.model_copy(update={"solution": "| | \\(x^2\\) |\n|-|-|\n| a | 1 |"})
    solution = paper.write(table, Setting(known_bank())).texts[2]
    assert solution.count("<th ") == 1 and '<math aria-label="x^2">' in solution
