"""What a marker is pointed to in a written answer."""

import pytest

from tests.question_bank.authoring import variant_of

BODY = """
[parts.answer]
kind = "written"
rule = "log-log-change"
given = { slope = '-0.45', percent = '10' }
decimals = 1
model_answer = 'Where price is 10% higher, predicted demand is 4.2% lower (95% interval).'
rubric.size = { text = 'Gives the size.', about = "size", points = 3 }
rubric.cause = { text = 'Claims no cause.', about = "cause" }
"""


@pytest.fixture(scope="module")
def part(tmp_path_factory):
    return variant_of(tmp_path_factory.mktemp("written"), BODY).parts["answer"]


@pytest.mark.parametrize(
    ("sentence", "size_unit_direction_cause"),
    [
        (
            "A 10% increase in price is associated with a 4.2% decrease in demand.",
            "agrees agrees agrees agrees",
        ),
        ("When price rises 10% demand falls by 4,2 per cent.", "agrees agrees agrees unsure"),
        ("Predicted demand changes by −4.2%.", "agrees agrees agrees agrees"),
        ("Expected demand is 0.958 times as large.", "agrees agrees agrees agrees"),
        ("A 10% rise causes demand to drop about 4%.", "unsure agrees agrees differs"),
        ("A higher price reduces demand by 4.2 percentage points.", "agrees differs agrees differs"),
        (
            "Demand is 4.2% higher, but this does not show that price causes it.",
            "agrees agrees differs agrees",
        ),
        ("Demand decreases by -4.2%.", "agrees agrees unsure unsure"),
        ("With price 10% up, demand is 95.8% lower.", "differs agrees agrees unsure"),
        ("Demand is 4.2.", "agrees absent absent unsure"),
        ("Price is 10% higher, and it matters.", "absent absent unsure unsure"),
    ],
)
def test_pointers(part, sentence, size_unit_direction_cause):
    assert " ".join(pointer.state for pointer in part.pointers(sentence)) == size_unit_direction_cause


def test_a_known_mistake_is_named(part):
    assert part.pointers("Demand is 4.5% lower.")[0].diagnosis == "approximation-for-exact"


@pytest.mark.parametrize(
    "text", ["9" * 1000, "1," * 500, "0." + "0" * 900 + "1 times", "1.2.3.4 % up", "٣٫٥%"]
)
def test_odd_figures_get_pointers_too(part, text):
    assert len(part.pointers(text)) == 4


def test_only_a_person_gives_a_mark(part):
    assert (part.mark(part.answer()).verdict, part.mark(part.answer()).score) == ("undecided", None)
    assert part.mark(" ").verdict == part.mark("x" * 1001).verdict == "invalid"
    assert part.share_for(["size", "unknown"]) * 4 == 3
