"""What we write, read back independently, marks as our own grader does."""

import random
import re
from decimal import Decimal
from fractions import Fraction

import pytest

from question_bank.bank import builtin
from question_bank.generation import draw
from question_bank.grading import Rules
from question_bank.interchange import FORMATS, Document, Setting
from question_bank.parts.number import NumberPart
from question_bank.variant import Variant
from tests.lms_readers import cloze_fields, moodle_questions, qti_field, qti_items, qti_scores


def exported(format, variant, **setting):
    piece = FORMATS[format].write(variant, Setting(builtin(), **setting))
    return piece, FORMATS[format].join(Document("Quiz", [piece]))


def in_order(variant):
    return [
        variant.parts[name] for name in re.findall(r"\[\[(\w+)\]\]", variant.prompt) if name in variant.parts
    ]


def moodle_score(part, fields, response):
    typed = response.split(" | ")
    if part.kind in ("choice", "choices"):
        return fields[0].tick(response)
    if part.kind == "change":
        chosen = f"{dict(part.options)[typed[1]]} {typed[2]}"
        (menu,) = [fraction for fraction, text, _ in fields[1].answers if text == chosen]
        return (fields[0].mark(typed[0])[0] + menu) / 2
    return sum(field.mark(each)[0] for field, each in zip(fields, typed, strict=True)) / len(fields)


def canvas_scores(part, items, response):
    typed = response.split(" | ")
    if part.kind == "change":
        typed = ["-" * (typed[2] == "lower") + typed[0]]
    return all(qti_scores(item, each) for item, each in zip(items, typed, strict=True))


def typed_wrong_answers(part):
    """A formula's wrong answer may be one that a number's box does not read."""
    wrong = part.wrong_answers().values()
    return [each for each in wrong if part.kind != "expression" or re.fullmatch(r"-?[\d.]+", each)]


@pytest.mark.parametrize("question", builtin().questions)
def test_the_key_scores_and_no_listed_wrong_answer_does(question):
    variant = draw(builtin(), question, seed=7)
    variant = variant.model_copy(update={"exhibits": {}})  # drawing plots is slow, and is tested apart
    piece, content = exported("moodle", variant)
    if piece.texts:
        fields = cloze_fields(moodle_questions(content)[0])
        weights = set()
        for part in in_order(variant):
            own = [fields.pop(0) for _ in range(2 if part.kind in ("interval", "change") else 1)]
            weights.add(sum(field.weight for field in own))
            assert moodle_score(part, own, part.answer()) == pytest.approx(1)
            for wrong in typed_wrong_answers(part):
                score = moodle_score(part, own, wrong)
                assert score < 1 if part.kind == "change" else score == part.mark(wrong).score
        assert not fields and len(weights) == 1
    else:
        assert all(note.startswith("Left out") for note in piece.notes) and piece.notes
    piece, content = exported("qti", variant, points=Fraction(6))
    if piece.texts:
        items = qti_items(content)
        assert sum(float(qti_field(item, "points_possible")) for item in items) == pytest.approx(6)
        for part in in_order(variant):
            own = [items.pop(0) for _ in range(2 if part.kind == "interval" else 1)]
            assert canvas_scores(part, own, part.answer())
            assert not any(canvas_scores(part, own, wrong) for wrong in typed_wrong_answers(part))
        assert not items
    else:
        assert all(note.startswith("Left out") for note in piece.notes) and piece.notes


def asking(**check):
    part = NumberPart(label="It", check={"kind": "number", **check})
    about = {"question": "q", "revision": "1", "skill": "s", "title": "T", "scenario": None}
    return Variant(
        prompt="[[it]]", parts={"it": part}, exhibits={}, hints=(), solution="So.", steps=(), **about
    )


@pytest.mark.parametrize("seed", range(60))
def test_the_ranges_take_just_what_the_grader_takes(seed):
    rng = random.Random(seed)
    key = Decimal(rng.choice([rng.randrange(1000, 99999), 9996, 10004, 22150])).scaleb(rng.randint(-3, 0))
    key *= rng.choice([1, -1])
    precision = rng.choice(
        [{"decimals": rng.randint(0, 3)}, {"digits": rng.randint(2, 4)}, {"tolerance": 0.01}]
    )
    variant = asking(
        key=str(key),
        also=[str(key * Decimal("1.003"))],
        approximate=str(key * Decimal(rng.choice(["0.95", "0.7"]))),
        accept=rng.choice(["exact", "approximate", "either"]),
        **precision,
    )
    part = variant.parts["it"]
    (field,) = cloze_fields(moodle_questions(exported("moodle", variant)[1])[0])
    (item,) = qti_items(exported("qti", variant)[1])
    step = Decimal(1).scaleb(part.key.precision.last_place(key) - 1)
    for share in ("1", "1.003", "0.99", "0.95", "0.7"):
        centre = (key * Decimal(share) / step).to_integral_value() * step
        for typed in (f"{centre + offset * step:f}" for offset in range(-16, 17)):
            is_right = part.mark(typed).score == 1
            assert (field.mark(typed)[0] == 1) == is_right, typed
            assert qti_scores(item, typed) == is_right, typed


def test_moodle_gives_the_courses_credit_and_our_feedback():
    variant = asking(key="100*(exp(0.25) - 1)", approximate="25", unit="percent", decimals=2)
    rules = Rules(decimal_mark=",", credit={"approximation-for-exact": Fraction(1, 4)})
    (field,) = cloze_fields(moodle_questions(exported("moodle", variant, rules=rules)[1])[0])
    assert field.answers[0][1] == "28.4:0"  # which Moodle shows as the right answer
    assert field.mark("25")[0] == 0.25 and "rule of thumb" in field.mark("25")[1]
    assert field.mark("0.284")[0] == 0.5 and "proportion" in field.mark("0.284")[1]
    assert field.mark("-28.4")[0] == 0 and "sign" in field.mark("-28.4")[1]


@pytest.mark.parametrize(
    ("format", "check", "reason"),
    [
        ("moodle", {"key": "undefined"}, "has a word for its answer"),
        ("qti", {"key": "-inf"}, "has a word for its answer"),
        ("qti", {"key": "0.0000312"}, "needs over 4 decimal places"),
        ("qti", {"key": "0.00312"}, "needs over 4 decimal places"),
        ("moodle", {"key": "pi", "decimals": 20}, "needs over 12 digits"),
    ],
)
def test_what_cannot_be_marked_is_reported_and_is_an_essay_only_if_asked(format, check, reason):
    piece, _ = exported(format, asking(**check))
    assert not piece.texts and reason in piece.notes[0]
    piece, _ = exported(format, asking(**check), essays=True)
    assert "essay" in piece.texts[0] and piece.notes[0].startswith("An essay")
