"""Marking by hand."""

from fractions import Fraction

import pytest

from question_bank.bank import builtin
from question_bank.grading import Result
from tests import corrections
from tests.clients import hidden_field, text_of
from tests.quizzes import check, hand_in, save, start
from tutor.mastery.from_bank import builtin_syllabus
from tutor.models import now

SENTENCE = "A year of school raises pay by 22.1%."


def address(classroom, sitting, part="sentence"):
    return f"{classroom.url}/marking/{sitting.questions[0].problem_id}/{part}"


def mark(client, address, **fields):
    return client.send(address, fields, seen=hidden_field(client.get(address), "seen"))


@pytest.fixture
def written(session, new_quiz, student, other_student):
    quiz = new_quiz("exam", ["in-words"], marks_released_at=now())
    sittings = [start(session, quiz, person) for person in (student, other_student)]
    for sitting in sittings:
        save(session, sitting, sentence=SENTENCE)
        hand_in(session, sitting)
    return sittings


def test_an_unmarked_answer_is_never_shown_as_zero(classroom, written):
    sitting, quiz = written[0], f"{classroom.url}/quizzes/{written[0].quiz_id}"
    pages = [
        classroom.student.get(each)
        for each in (classroom.url, f"{quiz}/sit", f"{classroom.url}/sittings/{sitting.id}")
    ]
    pages += [
        classroom.ta.get(f"{quiz}/students{rest}")
        for rest in ("", f"/{sitting.membership_id}", f"/{sitting.membership_id}/answers")
    ]
    for page in pages:
        assert "To be marked" in text_of(page) and "0 / 1" not in text_of(page), page.request.path


def test_marking_hides_names_and_moves_on_with_a_comment_to_reuse(session, classroom, written):
    assert "Mark 1 answer" in text_of(classroom.ta.get(f"{classroom.url}/marking"))
    page = classroom.instructor.get(address(classroom, written[1]))
    assert "Other" not in page.text and f"students/{written[1].membership_id}" not in page.text
    assert '<mark class="agrees">22.1</mark>' in page.text
    assert "may claim a cause" in page.text

    following = mark(
        classroom.instructor,
        address(classroom, written[0]),
        met=["size", "direction"],
        comment="No *cause*.",
        keep="y",
    )
    assert (
        following.request.path == address(classroom, written[1])
        and 'data-comment="No *cause*."' in following.text
    )
    assert "the last answer" in text_of(mark(classroom.instructor, address(classroom, written[1])))
    session.expire_all()
    assert [(each.score, each.undecided) for each in written] == [(Fraction(3, 4), 0), (0, 0)]
    review = text_of(classroom.student.get(f"{classroom.url}/sittings/{written[0].id}"))
    assert "Not met: Claims no cause." in review and "No *cause*." in review


def test_a_second_marker_is_warned_and_a_regrade_leaves_the_mark(session, classroom, written, jobs):
    here = address(classroom, written[0])
    seen = hidden_field(classroom.ta.get(here), "seen")
    mark(classroom.instructor, here, met="size")
    assert classroom.ta.send(here, seen=seen, met="cause").status_code == 409
    regrade = corrections.draft(session, classroom.place("instructor"), written[0].quiz)
    jobs()
    classroom.instructor.send(f"{classroom.url}/regrades/{regrade.id}/apply", lower="on")
    jobs()
    assert regrade.stage == "applied" and written[0].score == Fraction(1, 2)


def test_in_homework_only_the_last_wording_waits_and_a_mark_settles_it(session, classroom, new_quiz, student):
    sitting = start(session, new_quiz("homework", ["in-words"]), student)
    for wording in (SENTENCE, "A draft.", SENTENCE):
        check(session, sitting, sentence=wording)
    assert sitting.undecided == 1 and "A draft." not in classroom.ta.get(address(classroom, sitting)).text
    mark(classroom.ta, address(classroom, sitting), met="size")
    check(session, sitting, sentence="One more go.")
    assert (sitting.score, sitting.undecided) == (Fraction(1, 2), 0)


def test_an_answer_that_the_checker_cannot_decide_goes_to_the_queue(
    session, classroom, new_quiz, student, monkeypatch
):
    sitting = start(session, new_quiz("homework", ["exact-change"]), student)
    with monkeypatch.context() as patch:
        patch.setattr(
            "question_bank.parts.typed.TypedPart.mark", lambda *_: Result("undecided", message="Unclear.")
        )
        check(session, sitting, change="7")
    assert address(classroom, sitting, "change") in classroom.ta.get(f"{classroom.url}/marking").text
    mark(classroom.ta, address(classroom, sitting, "change"), share="half")
    session.expire_all()
    assert (sitting.score, sitting.undecided) == (Fraction(1, 2), 0)


def test_written_questions_stay_out_of_practice(client):
    written = {id for id, question in builtin().questions.items() if question.needs_a_marker}
    assert len(written) >= 2 and written.isdisjoint(question.id for question in builtin_syllabus().questions)
    assert client.get(f"/practice?question={min(written)}").status_code == 404
