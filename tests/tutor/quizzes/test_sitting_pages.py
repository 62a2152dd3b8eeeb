"""Sitting a quiz in a browser without JavaScript, and what each page gives away."""

import re
from html import unescape

import pytest
import sqlalchemy as sa

from tests.clients import text_of
from tests.quizzes import DAY, HOUR, NEARLY, RIGHT, hand_in, save, start
from tutor.attempts import files
from tutor.attempts.variants import load_variant
from tutor.models import Attempt, BrowserSession, Reveal, SavedAnswer, StoredLearner, StoredVariant, now
from tutor.quizzes import pools
from tutor.quizzes.release import released


@pytest.fixture
def database_kind():
    return "sqlite"


class Tab:
    """A sitting's page as it was loaded, whose form can be filled in and sent, more than once."""

    def __init__(self, client, page):
        self.client, self.page, self.path = client, page, page.request.path
        inputs = re.findall(r'<input type="(?:hidden|text)" name="([^"]*)"[^>]*? value="([^"]*)"', page.text)
        self.fields = {name: unescape(value) for name, value in inputs}

    def field(self, part):
        return next(name for name in self.fields if re.fullmatch(rf"answer-\d+-0-{part}", name))

    def press(self, action, **responses):
        typed = {self.field(part): response for part, response in responses.items()}
        return self.client.post(
            self.path, data=self.fields | typed | {"action": action}, follow_redirects=True
        )


@pytest.fixture
def begin(classroom):
    return lambda quiz: Tab(
        classroom.student, classroom.student.send(f"{classroom.url}/quizzes/{quiz.id}/sit")
    )


def saved(session):
    return dict(session.execute(sa.select(SavedAnswer.part, SavedAnswer.response)).all())


def test_an_exam_from_the_course_home_to_its_review(session, classroom, new_quiz, begin):
    quiz, client = new_quiz(), classroom.student
    assert re.search(r"To do Exam 1 .* Due .* C[SD]T", text_of(client.get(classroom.url)))
    tab = begin(quiz)
    assert "Resume" in text_of(client.get(classroom.url))
    summary = text_of(tab.press("review", change=RIGHT, factor="1.25 +"))
    assert "1 answer cannot be read" in summary and "Question 1 Answered" in summary
    assert "2 of 2 questions" in text_of(client.send(f"{tab.path}/hand-in"))
    assert "had ended" in text_of(tab.press("save-1", change="5"))

    pages = [
        tab.path,
        classroom.url,
        f"{classroom.url}/quizzes/{quiz.id}/sit",
        "/progress",
        "/history",
        "/mistakes",
    ]
    for path in pages:
        assert not re.search(r"1 / 2|Correct|22\.1|Exponentiating", text_of(client.get(path))), path
    assert session.scalars(sa.select(StoredLearner)).all() == []
    assert client.get(f"/problems/{tab.field('change').split('-')[1]}").status_code == 404

    classroom.instructor.send(f"{classroom.url}/quizzes/{quiz.id}/release/marks")
    assert "1 / 2" in text_of(client.get(classroom.url))
    review = text_of(client.get(tab.path))
    assert "Correct" in review and "Exponentiating" not in review and "100 dollars" not in review
    classroom.instructor.send(f"{classroom.url}/quizzes/{quiz.id}/release/solutions", when="now")
    review = text_of(client.get(tab.path))
    assert "Exponentiating" in review and "100 dollars" in review


def test_releasing_solutions_asks_first_while_an_extension_runs(
    session, classroom, new_quiz, student, other_student
):
    quiz = new_quiz(due_at=now() - HOUR, marks=Reveal.BY_HAND, solutions=Reveal.BY_HAND)
    hand_in(session, sitting := start(session, quiz, student, now() - 2 * HOUR), now() - 2 * HOUR)
    url, send = f"{classroom.url}/quizzes/{quiz.id}", classroom.instructor.send

    def shows_solutions(at):
        session.expire_all()
        return released(session, sitting, at).solutions

    send(f"{url}/students/{other_student.id}/extension", days=2)
    asked = text_of(send(f"{url}/release/solutions"))
    assert "1 student can still work" in asked and other_student.sort_name in asked
    assert not shows_solutions(now() + 3 * DAY)
    send(f"{url}/release/solutions", when="close")
    assert not shows_solutions(now() + DAY) and shows_solutions(now() + 3 * DAY)
    hand_in(session, start(session, quiz, other_student))
    assert "are released" in text_of(send(f"{url}/release/solutions")) and shows_solutions(now())


def test_a_student_is_told_why_released_solutions_wait(session, classroom, new_quiz, student, other_student):
    quiz = new_quiz(solutions_released_at=now())
    hand_in(session, sitting := start(session, quiz, student))
    start(session, quiz, other_student)
    for path in (f"sittings/{sitting.id}", f"quizzes/{quiz.id}/sit"):
        assert "once no time limit is running" in text_of(classroom.student.get(f"{classroom.url}/{path}"))


def test_an_extension_says_when_it_lets_nobody_work(session, classroom, new_quiz, student):
    quiz = new_quiz(due_at=now() - 2 * DAY)
    hand_in(session, start(session, quiz, student, now() - 3 * DAY), now() - 3 * DAY)
    url = f"{classroom.url}/quizzes/{quiz.id}/students/{student.id}/extension"
    assert "closed for them" in text_of(classroom.instructor.send(url, days=1))
    assert "ended all the same" in text_of(classroom.instructor.send(url, days=3))
    assert "ended all the same" not in text_of(classroom.instructor.send(url, days=3, sittings=1))


def test_a_copied_point_is_pointed_out_where_the_decimal_mark_is_a_comma(session, classroom, new_quiz, begin):
    quiz = new_quiz()
    quiz.course.decimal_mark = ","
    session.commit()
    tab = begin(quiz)
    assert "Type decimals with a comma" in text_of(tab.page)
    page = text_of(tab.press("review", change="22.1", factor="1.250"))
    assert "1.250 is read as 1250. If you mean a decimal, type 1,250." in page and "22.1" not in page


def test_an_exam_offers_no_check_or_hint_even_if_asked(session, new_quiz, begin):
    tab = begin(new_quiz())
    tab.fields["token-1"] = "any"
    assert not re.search(
        "Nearly|Think of", text_of(tab.press("check-1", change=NEARLY)) + text_of(tab.press("hint-1-1"))
    )
    assert session.scalars(sa.select(Attempt)).all() == []


def test_homework_is_checked_with_tries_and_hints_and_a_replay_counts_once(session, new_quiz, begin):
    tab = begin(new_quiz("homework"))
    tab.press("check-1", change=NEARLY)
    page = tab.press("check-1", change=NEARLY)
    assert "Nearly" in text_of(page) and "2 tries left" in text_of(page) and RIGHT not in text_of(page)
    page = Tab(tab.client, page).press("check-1", change="2 +")
    assert "uses no try" in text_of(page) and "2 tries left" in text_of(page)
    page = Tab(tab.client, page).press("hint-1-1")
    assert "Think of the factor" in text_of(page) and "take away one" not in text_of(page)
    page = text_of(Tab(tab.client, page).press("check-1", change=RIGHT))
    assert "0.9 / 1 point" in page and "Exponentiating" not in page


def test_a_stale_tab_undoes_nothing(session, new_quiz, begin):
    first = begin(new_quiz())
    second = Tab(first.client, first.client.get(first.path))
    second.press("save-1", change=RIGHT)
    first.press("save-2", factor="1.25")
    assert saved(session) == {"change": RIGHT, "factor": "1.25"}
    assert "question 1: “5”" in text_of(first.press("review", change="5"))
    assert saved(session)["change"] == RIGHT


def test_an_older_save_is_turned_away_and_told_of_the_newer(session, new_quiz, begin):
    tab = begin(new_quiz())
    field = tab.field("change")
    for stamp, response in [(20, RIGHT), (10, "2")]:
        reply = tab.client.send(f"{tab.path}/answers", {field: response, f"stamp-{field}": stamp}).json
    assert (saved(session), reply["answers"]) == (
        {"change": RIGHT},
        {field: {"values": [RIGHT], "stamp": 20}},
    )


def test_answers_outlive_an_expired_sign_in(session, new_quiz, begin):
    tab = begin(new_quiz())
    session.execute(sa.delete(BrowserSession))
    session.commit()
    held = Tab(tab.client, tab.press("save-1", change=RIGHT))
    assert "signed out" in text_of(held.page)
    tab.client.sign_in("student")
    held.press("save-1")
    assert saved(session) == {"change": RIGHT}


def test_a_sitting_whose_time_is_up_is_marked_on_sight(session, classroom, new_quiz, student):
    sitting = start(session, new_quiz(marks=Reveal.HAND_IN), student, now() - HOUR)
    save(session, sitting, at=now() - HOUR, change=RIGHT)
    assert "1 / 2 Review" in text_of(classroom.student.get(classroom.url))


def test_the_access_code_is_needed_and_cannot_be_guessed_at_length(classroom, new_quiz):
    cover = f"{classroom.url}/quizzes/{new_quiz(access_code='Blue Fox').id}/sit"
    assert "fox" not in classroom.student.get(cover).text.lower()
    assert "/sittings/" in classroom.student.send(cover, code=" bluefox").request.path
    for _ in range(10):
        assert "not the access code" in text_of(classroom.other_student.send(cover, code="red"))
    assert "Too many" in text_of(classroom.other_student.send(cover, code="Blue Fox"))


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("100(e^0.2 - 1)", "= 22.14027582"),
        ("log(100, 10)", "= 2 "),
        ("2*50", "= 100 "),
        ("ln(-1)", None),
        ("9^9^9^9", None),
        ("x", None),
    ],
)
def test_the_calculator(new_quiz, begin, typed, shown):
    tab = begin(new_quiz())
    tab.fields["calculation"] = typed
    assert (shown or "Work it out") in text_of(tab.press(""))
    assert ("<strong" in tab.client.send(f"{tab.path}/calculator", calculation=typed).text) == bool(shown)


def test_starting_saving_and_files_draw_nothing_once_the_pool_is_full(session, new_quiz, begin, monkeypatch):
    quiz = new_quiz(questions=["every-kind"], pool_size=1)
    monkeypatch.delattr(pools, "draw_hand")
    monkeypatch.delattr(files.exhibits, "to_file")
    tab = begin(quiz)
    links = re.findall(r'(?:src|srcset|href)="([^"]*/exhibits/[^"]*)"', tab.page.text)
    kinds = [tab.client.get(unescape(link)).mimetype for link in links]
    assert kinds == ["image/svg+xml", "image/svg+xml", "text/csv", "application/x-stata-dta"]


def test_an_exhibit_of_the_solution_waits_for_the_solution(session, classroom, new_quiz, student):
    quiz = new_quiz(questions=["every-kind"], fill=False)
    sitting = start(session, quiz, student)
    stored = session.get(StoredVariant, sitting.questions[0].problem.variant_id)
    moved = {"prompt": stored.content["prompt"].replace("[[data]]", ""), "solution": "[[data]]"}
    stored.content = stored.content | moved
    session.commit()
    assert load_variant(session, stored.id).solution == "[[data]]"
    address = f"/variants/{stored.id}/exhibits/data"
    own = f"{classroom.url}/sittings/{sitting.id}{address}"
    assert [classroom.student.get(path).status_code for path in (own, address)] == [404, 404]
    hand_in(session, sitting)
    quiz.due_at = now() - DAY
    session.commit()
    assert classroom.student.get(own).status_code == 200


def test_the_queries_of_a_start_a_save_and_a_hand_in_do_not_grow_with_the_quiz(
    app, session, classroom, new_quiz
):
    def queries(size):
        cover = f"{classroom.url}/quizzes/{new_quiz(questions=['exact-change'] * size, pool_size=1).id}/sit"
        tab = Tab(classroom.student, classroom.student.get(cover))
        counts, token = [], {"csrf_token": tab.fields["csrf_token"]}

        def post(path, fields):
            counts.append(0)
            sa.event.listen(session.get_bind(), "before_execute", count)
            response = tab.client.post(path, data=token | fields)
            sa.event.remove(session.get_bind(), "before_execute", count)
            return response

        def count(*_):
            counts[-1] += 1

        tab = Tab(tab.client, tab.client.get(post(cover, {}).location))
        tab.client.post(
            tab.path, data=tab.fields | {name: "5" for name in tab.fields if name.startswith("answer")}
        )
        post(f"{tab.path}/answers", {tab.field("change"): RIGHT, f"stamp-{tab.field('change')}": 2**50})
        post(f"{tab.path}/hand-in", {})
        return counts

    assert queries(2) == queries(10)


def test_the_address_that_an_instructor_sees_takes_a_student_to_the_quiz(classroom, new_quiz, session):
    quiz = new_quiz(fill=False)
    address = f"{classroom.url}/quizzes/{quiz.id}"
    assert classroom.student.get(address).location == f"{address}/sit"
    quiz.published_at = None
    session.commit()
    assert classroom.student.get(address, follow_redirects=True).status_code == 404


def test_the_home_page_offers_a_further_sitting_while_one_can_be_started(classroom, new_quiz, session):
    def is_offered():
        session.commit()
        return "Sit again" in text_of(classroom.student.get(classroom.url))

    quiz = new_quiz(sittings=2)
    assert not is_offered()
    hand_in(session, start(session, quiz, classroom.place("student")))
    assert is_offered()
    quiz.sittings = 1
    assert not is_offered()
    quiz.sittings, quiz.due_at = 2, now() - HOUR
    assert not is_offered()
