import json
import random
import re
from decimal import Decimal

import pytest

from question_bank.generation import draw
from tests import quizzes
from tests.clients import text_of
from tests.own_questions import rents, shared
from tutor.models import Base, Quiz


@pytest.fixture
def database_kind():
    return "sqlite"


def suggested(response):
    return re.search(r"<code>([^<]*)</code> <span class=\"badge good\">Suggested", response.text)[1]


def slope_and_answers(author, question):
    variant = draw(author.bank, question, 0, scenario="own")
    return float(variant.values.find("fit.x.coef").full), variant


@pytest.mark.parametrize(("plus_one", "slope", "percent"), [("on", 0.074802, "7.77"), ("", None, "8.82")])
def test_wages_give_the_published_percent(author, plus_one, slope, percent):
    fields = {"y": "wage", "x": "educ", "share": "whole", "plus_one": plus_one}
    assert suggested(author.describe(shared("wages.csv"), fields)).startswith("log(wage")
    author.add_data(shared("wages.csv"), fields, **{"shape:wage:educ": "log-linear"})
    fitted, variant = slope_and_answers(author, "exact-change-from-output")
    assert slope is None or fitted == pytest.approx(slope, abs=5e-7)
    assert variant.mark({"change": percent})["change"].verdict == "correct"
    if plus_one:
        interval = draw(author.bank, "interval-as-percents", 0, scenario="own").values
        ends = [float(interval.find(f"fit.x.{end}").full.exp() - 1) for end in ("lower", "upper")]
        assert ends == pytest.approx([0.06239300, 0.09316737], abs=5e-9)


def test_wages_serve_the_questions_on_groups(author):
    author.add_data(shared("wages.csv"), {"shape:wage:educ": "log-linear"}, y="wage", x="educ", group="sex")
    assert author.latest("own").report["trials"]["group-gap-as-percent"] == ""


def test_schools_give_the_published_points(author):
    fields = {"y": "grad", "x": "sat", "group": "public", "share": "whole", "kind:grad": "rate"}
    assert suggested(author.describe(shared("mn-schools.csv"), fields)) == "grad ~ log(sat)"
    author.add_data(shared("mn-schools.csv"), fields)
    slope, _ = slope_and_answers(author, "one-percent-more")
    assert round(slope, 1) == 153.6
    part = draw(author.bank, "one-percent-more", 0, scenario="own", pinned={"p": Decimal(1)}).parts["change"]
    assert part.answer().startswith("1.53 | ")
    for published in ("1.528371", "1.536"):
        assert part.mark(part.answer().replace("1.53", published)).verdict == "correct"
    both = draw(author.bank, "gap-between-two-curves", 0, scenario="own").values
    found = [round(float(both.find(f"fit.{term}.coef").full), 1) for term in ("intercept", "group", "x")]
    assert found == [-286.1, -8.5, 146.0]


def test_animals_give_the_published_elasticity(author):
    fields = {"y": "brain", "x": "body", "share": "whole"}
    page = author.describe(shared("animals.csv"), fields)
    assert suggested(page) == "log(brain) ~ log(body)" and "28 rows are few" in text_of(page)
    author.add_data(shared("animals.csv"), fields)
    slope, variant = slope_and_answers(author, "read-an-elasticity")
    assert round(slope, 3) == 0.496
    assert round(float(variant.values.find("fit.intercept.coef").full), 3) == 2.555


def test_samples_differ_and_unchosen_columns_are_stored_nowhere(author, session, classroom):
    author.add_data(rents(), y="rent", x="km", group="garden", n="40")
    assert author.latest("own").data.startswith(b"rent,km,garden\n")
    assert {"falling"} <= author.bank.scenarios["own"].features
    assert (
        len({draw(author.bank, "exact-change-from-output", s, scenario="own").solution for s in range(5)}) > 3
    )
    classroom.instructor.send(f"{author.editor('own')}/quiz")
    quiz = session.query(Quiz).one()
    assert len(quiz.items) == 8 and {item.scenario for item in quiz.items} == {"own"}
    quizzes.editing.publish(session, quiz, quizzes.now())
    session.commit()
    quizzes.start(session, quiz, classroom.place("student"))
    everything = repr([session.execute(table.select()).all() for table in Base.metadata.sorted_tables])
    assert "Tenant" not in everything


def test_the_page_says_what_suits_and_why_the_rest_does_not(author, classroom):
    author.add_data(rents(), y="rent", x="km")
    said = text_of(classroom.instructor.get(author.editor("own")))
    assert "From a slope to an exact percent" in said.partition("Why the others do not")[0]
    assert "needs a group" in said and "shape to be log-log" in said
    trials = author.latest("own").report["trials"]
    failed = [id for id, why in trials.items() if why]
    assert failed and "Too few draws on these data can be used" in said
    sample = f"{classroom.url}/bank/%s?scenario=own"
    assert classroom.instructor.get(sample % "exact-change-from-output").status_code == 200
    assert classroom.instructor.get(sample % failed[0]).status_code == 404
    assert "own" not in author.bank.scenarios_for(author.bank.questions["exact-change-from-output"])


def test_no_row_is_dropped_without_consent(author):
    table = rents() + b"\nA,3,,no\nB,ten,900,no\nC,4,900,NA"
    refusal = author.add_data(table, y="rent", x="km", group="garden")
    for said in (
        "3 rows cannot be used",
        "line 62 has no value for rent",
        "line 63: “ten” is not",
        "line 64",
    ):
        assert said in text_of(refusal)
    assert author.file("own") is None
    author.add_data(table, y="rent", x="km", group="garden", leave_out="3")
    assert author.latest("own").data.count(b"\n") == 61


@pytest.mark.parametrize(
    ("table", "fields", "said"),
    [
        (rents() + b"\nA,3,0,no", {}, "rent is zero in 1 of the rows"),
        (rents() + b"\nA,0,900,no", {}, "not possible, as km is zero or negative"),
        (rents(5), {}, "Too few rows"),
        (rents(), {"x": "tenant"}, "does not hold numbers"),
        (rents(), {"group": "tenant"}, "A group needs 2 to 30"),
        (rents(), {"x": "rent"}, "a different column"),
        (rents(), {"create": "1", "kind:rent": "rate"}, "is not a percent"),
        (rents(), {"create": "1", "n": "61"}, "from 8 to 60 rows"),
        (b"rent,km\n" + b"".join(b"%d,%d\n" % (5 + i % 2, i // 2) for i in range(60)), {}, "A poor fit"),
        (b"rent\tkm\n" + b"".join(b"1,%d00\t%d\n" % (i, i) for i in range(10)), {}, "which decimal mark"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_trouble_is_named(author, table, fields, said):
    assert said in text_of(author.describe(table, {"y": "rent", "x": "km"} | fields))


def test_zeros_are_measured_and_get_their_own_questions(author):
    author.add_data(
        rents() + b"\nA,14,0,no" * 3, {"shape:rent:km": "log-linear"}, y="rent", x="km", share="whole"
    )
    bank = author.bank
    assert "zeros" in bank.scenarios["own"].features
    assert "zeros" in bank.unsuited(bank.questions["exact-change-from-output"], "own")


def test_awkward_headings_become_names_and_labels_stay_text(author):
    table = rents().replace(b"km,rent", "e,2020 Miete (€)".encode())
    author.add_data(table, {"label:e": "<script>x</script> '''"}, y="2020 Miete (€)", x="e")
    assert list(author.bank.scenarios["own"].columns) == ["v2020_Miete", "e_value"]
    sample = author.client.get(f"{author.classroom.url}/bank/exact-change-from-output?scenario=own")
    assert "&lt;script&gt;x" in sample.text and "<script>x" not in sample.text


def test_describing_again_keeps_the_data_and_what_only_the_toml_holds(author):
    author.add_data(rents(), {"unit:rent": "dollar"}, y="rent", x="km", group="garden", plus_one="on")
    author.write("own", author.latest("own").text.replace("title =", "# Mine\nconfounder = 'size'\ntitle ="))
    query = f"?file={author.file('own').id}"
    page = author.client.get(f"{author.url}/data{query}").text
    assert 'name="unit:rent" value="dollar"' in page and "cases whose garden is yes" in page
    author.describe(None, query=query, y="rent", x="km", one="flat", many="flats", share="whole", create="1")
    author.wait()
    scenario = author.bank.scenarios["own"]
    assert (scenario.confounder, scenario.cases.one, scenario.params) == ("size", "flat", {})
    assert "# Mine" in author.latest("own").text and "garden" not in json.dumps(list(scenario.columns))


def test_data_cannot_change_from_under_a_quiz(author, session, classroom):
    author.add_data(rents(), y="rent", x="km")
    classroom.instructor.send(f"{author.editor('own')}/quiz")
    author.write("own", author.latest("own").text.replace("log-linear", "linear-log"))
    assert author.file("own").published == 1
    assert "the quiz “Own” sets" in author.latest("own").report["faults"][0]["message"]
    assert "Take it out of that first" in text_of(
        classroom.instructor.send(f"{author.editor('own')}/withdraw")
    )


def test_a_small_table_with_no_labels_gives_plain_stories_and_samples_fit_for_plots(author):
    author.add_data(rents(36), y="rent", x="km")
    story = author.bank.scenarios["own"].sample(random.Random(0)).story
    assert story == "These data give rent and km for 30 cases."
