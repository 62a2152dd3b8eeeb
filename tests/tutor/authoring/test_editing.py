import re

import pytest
import sqlalchemy as sa

from question_bank.bank import builtin
from tests import quizzes
from tests.classroom import Classroom
from tests.clients import text_of
from tests.own_questions import EXAMPLE, Author, rents
from tutor.courses.bank import bank_of, drill_bank
from tutor.models import Course, Problem, Revision, StoredVariant
from tutor.quizzes import pools
from tutor.quizzes.paper import load_paper

WRONG_KEY = EXAMPLE.replace("key = '100*(factor^years - 1)'", "key = '100*(factor^years - 1) + 7'")


def test_only_what_passes_is_published(author):
    author.write("towns", EXAMPLE.replace("{{ years }} years", "{{ yeers }} years"))
    (fault,) = author.latest("towns").report["faults"]
    assert fault["line"] == 8 and "did you mean years" in fault["message"]
    author.write("towns", EXAMPLE.replace("'100*factor^years'", "'100*(factor^years - 1)'"))
    assert "always meets the key" in text_of(author.client.get(author.editor("towns")))
    author.write("towns", action="save")
    assert "towns" not in author.bank.questions
    author.write("towns")
    assert "towns" in author.bank.questions


def test_a_preview_is_of_unsaved_text_and_can_be_answered(author):
    author.write("towns", action="save")
    text = EXAMPLE.replace("from = 3, to = 9", "from = 10, to = 10").replace(
        "from = 5, to = 12", "from = 2, to = 2"
    )
    page = author.client.send(f"{author.editor('towns')}/preview", source=text)
    url = re.search(r'id="try" method="post" action="([^"]*)"', page.text)[1]
    assert "Correct" in text_of(author.client.send(url, {"try-answer": "21"}))
    assert "Your answer matches" in text_of(author.client.send(url, {"try-answer": "121"}))
    assert author.latest("towns").text == EXAMPLE


def test_old_work_marks_as_it_did_and_a_mended_key_offers_a_regrade(author, session, classroom):
    author.write("towns", WRONG_KEY)
    quiz = quizzes.make_quiz(session, classroom.course, questions=["towns"])
    early = quizzes.start(session, quiz, classroom.place("student"))
    before = load_paper(session, early)[0].work.variant.to_json()
    assert "regrade their work" not in author.client.get(author.editor("towns")).text
    author.write("towns")
    session.expire_all()
    late = quizzes.start(session, quiz, classroom.place("other_student"))
    assert session.get(StoredVariant, early.questions[0].problem.variant_id).content == before
    assert "+ 7" in before["parts"]["answer"]["check"]["key"]
    assert "+ 7" not in load_paper(session, late)[0].work.variant.parts["answer"].check["key"]
    link = re.search(r'href="([^"]*)">regrade their work', author.client.get(author.editor("towns")).text)[1]
    assert "new revision" in text_of(author.client.get(link, follow_redirects=True))


def test_a_hand_drawn_while_a_key_is_mended_is_drawn_again(author, session, classroom, monkeypatch):
    author.write("towns", WRONG_KEY)
    quiz = quizzes.make_quiz(session, classroom.course, questions=["towns"], fill=False)
    draw_hand = pools.draw_hand

    def overtaken(*arguments):
        hand = draw_hand(*arguments)
        monkeypatch.setattr(pools, "draw_hand", draw_hand)
        author.write("towns")
        return hand

    monkeypatch.setattr(pools, "draw_hand", overtaken)
    pools.add_hands(session, quiz, quiz.items)
    assert session.scalars(sa.select(StoredVariant.revision)).all() == [
        author.bank.questions["towns"].revision
    ]


def test_two_editors_lose_nothing(author, session, classroom):
    author.write("towns", action="save")
    other, base = (
        Author(session, classroom, classroom.enrol("colleague", "instructor")),
        author.file("towns").latest,
    )
    other.write("towns", EXAMPLE.replace("A town", "A city"), "save")
    author.write("towns", EXAMPLE.replace("decimals = 1", "decimals = 2"), base=base)
    merged = author.latest("towns").text
    assert "A city" in merged and "decimals = 2" in merged and not author.file("towns").published
    clash = author.write("towns", EXAMPLE.replace("A town", "A village"), base=base)
    assert "changed the same lines" in clash.text and "A village" in clash.text and "A city" in clash.text
    assert author.latest("towns").text == merged
    assert "A village" in session.scalar(sa.select(Revision.text).where(Revision.clashed))
    author.client.send(f"{author.editor('towns')}/revisions/{base}")
    assert author.latest("towns").text == EXAMPLE


def test_a_text_that_cannot_be_saved_comes_back(author):
    sent = author.write("towns", EXAMPLE + "# precious" + " " * 200_000)
    assert sent.status_code == 422 and "# precious" in sent.text


def test_a_copy_gets_a_name_of_its_own_and_can_use_the_courses_data(author):
    author.add_data(rents(), y="rent", x="km", share="whole")
    fields = {"copy": "exact-change-from-output", "title": "Exact change from output"}
    author.client.send(f"{author.url}/questions", fields, follow=False)
    name = "exact-change-from-output-2"
    sent = {
        "view": "form",
        "source": author.latest(name).text,
        "scenario": "own",
        "base": 1,
        "action": "publish",
    }
    author.client.send(author.editor(name), sent, follow=False)
    author.wait()
    assert author.bank.scenarios_for(author.bank.questions[name]) == ["own"]
    assert author.bank.questions[fields["copy"]] is builtin().questions[fields["copy"]]


def test_files_are_private_until_put_in_their_own_courses_drills(author, session, classroom, member):
    elsewhere = Author(session, Classroom(session, member, "x"))
    author.write("towns")
    author.add_data(rents(), y="rent", x="km")
    assert "towns" not in elsewhere.bank.questions and "own" not in elsewhere.bank.scenarios
    assert elsewhere.client.get(f"{elsewhere.url}/files/{author.file('towns').id}").status_code == 404
    assert elsewhere.client.get(f"{elsewhere.classroom.url}/bank/towns").status_code == 404
    student = classroom.place("student").user_id
    assert drill_bank(session, student) is builtin()

    elsewhere.write("towns", WRONG_KEY)
    for each, name in ((author, "towns"), (author, "own"), (elsewhere, "towns")):
        each.client.send(f"{each.editor(name)}/drills", on="1", follow=False)
    session.expire_all()
    bank, id = drill_bank(session, student), f"towns@{classroom.id}"
    assert bank.questions.keys() - builtin().questions.keys() == {id}
    assert f"own@{classroom.id}" in bank.scenarios_for(bank.questions["exact-change-from-output"])
    assert elsewhere.classroom.student.send("/practice", question=id).status_code == 404
    asked = []
    while id not in asked and len(asked) < 30:
        leaving = session.scalar(sa.select(sa.func.max(Problem.id))) or ""
        shown = classroom.student.send("/practice", skill="growth", leaving=leaving)
        assert classroom.student.send(f"{shown.request.path}/solution").status_code == 200
        asked = session.scalars(sa.select(StoredVariant.question)).all()
    assert id in asked
    classroom.place("student").dropped = True
    session.commit()
    assert drill_bank(session, student) is builtin()


def test_files_are_copied_with_the_course(author, session, classroom):
    author.write("towns")
    author.write("towns", "format = 1", "save")
    author.add_data(rents(), y="rent", x="km")
    details = {
        "title": "Next",
        "time_zone": "UTC",
        "starts_on": "2030-01-07",
        "was_starting_on": "2029-01-08",
    }
    page = classroom.instructor.get(f"{classroom.url}/copy").text
    details = dict(re.findall(r'name="(\w+)"[^>]*type="date" value="([^"]+)"', page)) | details
    copy = classroom.instructor.send(f"{classroom.url}/copy", details, follow=False)
    bank = bank_of(session.get(Course, int(re.search(r"/courses/(\d+)", copy.location)[1])))
    assert bank.questions["towns"].revision == author.bank.questions["towns"].revision
    assert bank.trials == author.bank.trials


def test_only_a_file_that_was_never_published_can_be_deleted(author):
    author.write("towns")
    author.write("draft", action="save")
    for change in ("withdraw", "delete"):
        for name in ("towns", "draft"):
            author.client.send(f"{author.editor(name)}/{change}", follow=False)
    assert author.file("draft") is None and author.file("towns") and "towns" not in author.bank.questions


def test_a_formula_may_begin_as_in_a_spreadsheet(author):
    author.write("towns", EXAMPLE.replace("key = '", "key = '="))
    assert author.file("towns").published


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("key = '100*(factor", "key = '100*(FACTOR", "did you mean factor?"),
        ("    'Each year multiplies the population by the same factor.',\n", "", "hints: give at least 2"),
    ],
)
def test_a_slip_is_named_in_plain_words(author, old, new, said):
    author.write("towns", EXAMPLE.replace(old, new))
    assert said in author.latest("towns").report["faults"][0]["message"]


def test_an_untitled_copy_can_be_told_from_its_original(author):
    author.client.send(f"{author.url}/questions", copy="exact-change-from-output", follow=False)
    title = builtin().questions["exact-change-from-output"].title
    assert author.session.scalar(sa.select(Revision.title)) == f"{title} (copy)"
