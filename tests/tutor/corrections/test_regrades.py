"""Regrades, made through their pages."""

import math
import re
from fractions import Fraction
from pathlib import Path

import pytest
import sqlalchemy as sa

from question_bank.mending import NewKey
from tests.clients import text_of
from tests.quizzes import NEARLY, RIGHT, check, hand_in, make_quiz, save, start
from tutor.attempts.variants import load_variant
from tutor.corrections.regrading import passes
from tutor.courses.catalogue import copy_course
from tutor.courses.people import add_member
from tutor.handouts import making
from tutor.jobs.table import run_next
from tutor.models import Course, Grade, Regrade, ScoreChange, StoredVariant, now
from tutor.quizzes.paper import load_paper
from tutor.quizzes.scoring import score_changed

MENDED = {"way": "key", "formula": "100*(exp(d) - 1)", "role": "key"}


def typed(session, sitting, less=1):
    """The true answer; with `less` 0, what the wrong key wants."""
    d = load_paper(session, sitting)[0].work.variant.values.find("d")
    return f"{100 * (math.exp(d) - less):.1f}"


@pytest.fixture
def preview(classroom, jobs):
    def make(quiz, question="wrong-key", who=None, part="", **fields):
        address = f"{classroom.url}/regrades/new?quiz={quiz.id}&question={question}&part={part}"
        response = (who or classroom.instructor).send(
            address, fields, reason="The key was wrong.", follow=False
        )
        assert response.status_code == 303, text_of(response)
        jobs()
        return response.location

    return make


@pytest.fixture
def act(classroom, jobs):
    def send(address, step, **fields):
        response = classroom.instructor.send(f"{address}/{step}", fields)
        jobs()
        return text_of(response)

    return send


@pytest.fixture
def exam(session, new_quiz, student, other_student):
    """The student is right, and the other student matches the wrong key."""
    quiz = new_quiz("exam", ["wrong-key"])
    sittings = [start(session, quiz, person) for person in (student, other_student)]
    for sitting, less in zip(sittings, (1, 0), strict=True):
        save(session, sitting, change=typed(session, sitting, less))
        hand_in(session, sitting)
    return quiz, sittings


def scores(sittings):
    return [sitting.score for sitting in sittings]


def count(session, table):
    return session.scalar(sa.select(sa.func.count()).select_from(table))


def test_a_typed_key_mends_every_variant_and_lowers_nobody(session, classroom, exam, preview, act):
    quiz, sittings = exam
    drawn = sittings[0].questions[0].problem.variant_id
    content = session.get(StoredVariant, drawn).content
    address = preview(quiz, **MENDED)
    assert "1 would gain 1 would lose" in text_of(classroom.instructor.get(address))
    assert scores(sittings) == [0, 1]
    heard = []
    with score_changed.connected_to(lambda _, **whose: heard.append(whose["membership_id"])):
        act(address, "apply")
    assert scores(sittings) == [1, 1]
    assert sittings[0].membership_id in heard
    assert session.get(StoredVariant, drawn).content == content
    assert "1 gained 0 lost" in text_of(classroom.instructor.get(address))

    before = count(session, Grade), count(session, ScoreChange), count(session, StoredVariant)
    again = preview(quiz, **MENDED)
    act(again, "apply")
    assert (count(session, Grade), count(session, ScoreChange), count(session, StoredVariant)) == before


def test_marks_fall_only_when_asked_and_undo_brings_them_back(session, exam, preview, act):
    quiz, sittings = exam
    act(address := preview(quiz, **MENDED), "apply", lower="on")
    assert scores(sittings) == [1, 0]
    act(address, "undo")
    assert scores(sittings) == [0, 1]
    assert [sitting.questions[0].drawn_variant_id for sitting in sittings] == [None, None]
    assert "already been undone" in act(address, "undo")


def test_later_answers_and_later_sittings_get_the_mended_key(
    session, new_quiz, student, other_student, preview, act
):
    quiz = new_quiz("exam", ["wrong-key"])
    running = start(session, quiz, student)
    act(address := preview(quiz, **MENDED), "apply")
    sittings = [running, start(session, quiz, other_student)]
    for sitting in sittings:
        save(session, sitting, change=typed(session, sitting))
        hand_in(session, sitting)
    assert scores(sittings) == [1, 1]
    act(address, "undo")
    assert scores(sittings) == [1, 1]  # they answered under the mended key


def test_a_mend_for_every_quiz_reaches_one_that_is_set_later(session, exam, new_quiz, student, preview, act):
    act(preview(exam[0], everywhere="y", **MENDED), "apply")
    sitting = start(session, new_quiz("homework", ["wrong-key"], fill=False), student)
    check(session, sitting, change=typed(session, sitting))
    assert sitting.score == 1


def test_a_mended_key_reaches_a_later_export(session, exam, preview, act, jobs):
    act(preview(exam[0], **MENDED), "apply")
    handout = making.order(session, exam[0], "paper", 1)
    session.commit()
    jobs()
    question, key, _ = making.document_of(session, handout).pieces[0].texts
    d = float(re.search(r"rises by (0\.\d+)", question)[1])
    assert f"<p>{100 * (math.exp(d) - 1):.1f}%" in key


def test_a_copy_of_the_course_keeps_a_key_that_was_mended_everywhere(session, classroom, exam, preview, act):
    act(preview(exam[0], everywhere="y", **MENDED), "apply")
    twin = Course(title="Next term", time_zone="UTC", starts_on=now().date())
    copy_course(session, classroom.place("instructor"), twin, 100)
    person = add_member(session, twin, classroom.place("student").user, "Student")
    sitting = start(session, make_quiz(session, twin, "homework", ["wrong-key"], fill=False), person)
    check(session, sitting, change=typed(session, sitting))
    assert sitting.score == 1


def test_tries_are_replayed_in_order_with_their_hints(session, classroom, new_quiz, student, preview, act):
    quiz = new_quiz("homework", ["wrong-key"], hint_cost=Fraction(1, 4), tries=3)
    sitting = start(session, quiz, student)
    check(session, sitting, change=typed(session, sitting))
    classroom.student.send(f"{classroom.url}/sittings/{sitting.id}", action="hint-1-1")
    check(session, sitting, change=typed(session, sitting, less=0))
    assert sitting.score == Fraction(3, 4)
    act(preview(quiz, **MENDED), "apply", lower="on")
    assert sitting.score == 1
    assert load_paper(session, sitting)[0].response("change") == typed(session, sitting)
    assert "news about your mark" in text_of(classroom.student.get(classroom.url))
    told = text_of(classroom.student.get(f"{classroom.url}/quizzes/{quiz.id}/changes"))
    assert "0.75 to 1 of 1" in told and "The key was wrong." in told
    assert "news about your mark" not in text_of(classroom.student.get(classroom.url))


def test_credit_that_followed_from_an_answer_gone_back_to_is_kept(session, new_quiz, student, preview, act):
    quiz = new_quiz("homework", ["two-parts"], tries=None)
    sitting = start(session, quiz, student)
    check(session, sitting, factor="1.5")
    check(session, sitting, factor="2")
    check(session, sitting, factor="1.5", price="120")
    assert sitting.score == Fraction(1, 2)
    act(preview(quiz, question="", way="mark-again"), "apply", lower="on")
    assert sitting.score == Fraction(1, 2)


def test_a_new_revision_is_applied_to_each_students_own_values(
    session, exam, use_bank, tmp_path, preview, act
):
    quiz, sittings = exam
    source = (Path(__file__).parent / "questions/wrong-key.toml").read_text()
    # Its range moves too, so replaying a seed would give other values.
    (tmp_path / "wrong-key.toml").write_text(
        source.replace("100*exp(d)", "100*(exp(d) - 1)").replace("0.2,", "0.5,")
    )
    use_bank(tmp_path / "wrong-key.toml")
    act(preview(quiz, way="revision"), "apply", lower="on")
    assert scores(sittings) == [1, 0]
    assert (
        typed(session, sittings[0])
        in load_variant(session, sittings[0].questions[0].problem.variant_id).solution
    )


@pytest.mark.parametrize(
    ("response", "fields"),
    [
        (NEARLY, {"way": "policy", "accept": "either"}),
        (NEARLY, {"way": "accept-either", "question": ""}),
        ("122.1", {"way": "diagnosis", "diagnosis": "ratio-for-change"}),
        ("22.3", {"way": "precision", "measure": "tolerance", "amount": "1,5"}),
        ("22", {"way": "precision", "measure": "decimals", "amount": "0"}),
        ("50", {"way": "key", "role": "also", "formula": "100/2"}),
    ],
)
def test_each_way_of_accepting_more(session, new_quiz, student, preview, act, response, fields):
    sitting = start(session, quiz := new_quiz("homework", ["exact-change"]), student)
    check(session, sitting, change=response)
    assert sitting.score < 1
    act(preview(quiz, **{"question": "exact-change"} | fields), "apply")
    assert sitting.score == 1


def test_the_courses_new_credit_is_given_and_can_be_undone(
    session, classroom, new_quiz, student, preview, act
):
    sitting = start(session, quiz := new_quiz("homework", ["exact-change"]), student)
    check(session, sitting, change=NEARLY)
    classroom.course.credit = {"approximation-for-exact": "4/5"}
    session.commit()
    act(address := preview(quiz, question="", way="mark-again"), "apply")
    assert sitting.score == Fraction(4, 5)
    act(address, "undo")
    assert sitting.score == Fraction(1, 2)


def test_another_option_is_accepted_and_an_open_page_keeps_its_files(
    session, classroom, new_quiz, student, preview, act
):
    sitting = start(session, quiz := new_quiz("homework", ["every-kind"], fill=False, pool_size=1), student)
    check(session, sitting, scale="b")
    drawn = sitting.questions[0].problem.variant_id
    file = f"{classroom.url}/sittings/{sitting.id}/variants/{drawn}/exhibits/data"
    act(preview(quiz, "every-kind", part="scale", way="option", option="raw", verdict="accepted"), "apply")
    assert sitting.score == Fraction(1, 8)
    assert classroom.student.get(file).status_code == 200


@pytest.mark.parametrize(
    ("way", "lower", "expected"),
    [("full-marks", {}, [2, 1]), ("left-out", {}, [2, 1]), ("left-out", {"lower": "on"}, [2, 0])],
)
def test_voiding(session, new_quiz, student, other_student, preview, act, way, lower, expected):
    quiz = new_quiz("homework")
    sittings = [start(session, quiz, person) for person in (student, other_student)]
    check(session, sittings[0], 2, factor="1.25", price="100")
    check(session, sittings[1], change=RIGHT)
    act(address := preview(quiz, "exact-change", way=way), "apply", **lower)
    assert scores(sittings) == expected
    act(address, "undo")
    assert scores(sittings) == [1, 1]


def test_a_second_void_lowers_nobody_either(session, new_quiz, student, preview, act):
    quiz = new_quiz("homework", ["wrong-key", "exact-change", "two-parts"])
    check(session, sitting := start(session, quiz, student), 2, change=RIGHT)
    for question in ("wrong-key", "exact-change"):
        act(preview(quiz, question, way="left-out"), "apply")
        assert sitting.score == Fraction(3, 2)


def test_an_override_survives_a_regrade_and_its_undoing(classroom, exam, preview, act):
    quiz, sittings = exam
    override = f"{classroom.url}/problems/{sittings[0].questions[0].problem_id}/override"
    classroom.ta.send(override, points="0.25", reason="Shown in working.")
    act(address := preview(quiz, **MENDED), "apply")
    assert sittings[0].score == Fraction(1, 4)
    act(address, "undo")
    assert sittings[0].score == Fraction(1, 4)


def test_a_ta_proposes_and_sees_only_their_own_section(classroom, exam, preview, act):
    quiz, sittings = exam
    address = preview(quiz, who=classroom.ta, **MENDED)
    shown = text_of(classroom.ta.send(f"{address}/propose"))
    assert "1 would gain 0 would lose" in shown and "Other" not in shown
    assert classroom.ta.send(f"{address}/apply").status_code == 403
    assert address in classroom.instructor.get(f"{classroom.url}/marking").text
    act(address, "apply")
    assert scores(sittings) == [1, 1]


def test_an_overtaken_preview_is_not_applied_and_undoing_goes_in_order(exam, preview, act):
    quiz, sittings = exam
    first, second = preview(quiz, **MENDED), preview(quiz, way="full-marks")
    act(first, "apply", lower="on")
    assert "Nothing was applied" in act(second, "apply")
    assert scores(sittings) == [1, 0]
    act(second, "apply")
    assert "Undo the later regrade first" in act(first, "undo")
    act(second, "undo"), act(first, "undo")
    assert scores(sittings) == [0, 1]


def test_a_pass_shows_progress_and_can_be_run_again_from_the_start(
    app, session, classroom, exam, preview, jobs, monkeypatch
):
    quiz, sittings = exam
    address = preview(quiz, **MENDED)
    monkeypatch.setattr(passes, "_SLICE_SECONDS", 0)
    monkeypatch.setattr(passes, "_AT_ONCE", 1)
    classroom.instructor.send(f"{address}/apply", lower="on")
    with app.app_context():
        run_next(session)
    assert "1 of 2 sittings" in text_of(classroom.instructor.get(address))
    session.scalars(
        sa.select(Regrade)
    ).one().reached = passes.BEFORE_THE_SITTINGS  # as if the worker had died
    session.commit()
    jobs()
    assert scores(sittings) == [1, 0] and count(session, ScoreChange) == 2


def test_a_preview_mends_no_variant_again_for_each_sitting(
    session, new_quiz, student, other_student, preview, monkeypatch
):
    quiz = new_quiz("exam", ["wrong-key"], pool_size=1)
    mends, applied, counts = [], NewKey.applied, []
    monkeypatch.setattr(NewKey, "applied", lambda *arguments: mends.append(1) or applied(*arguments))
    monkeypatch.setattr(passes, "_SLICE_SECONDS", 0)
    monkeypatch.setattr(passes, "_AT_ONCE", 1)
    for person in (student, other_student):
        hand_in(session, start(session, quiz, person))
        mends.clear()
        preview(quiz, **MENDED)
        counts.append(len(mends))
    assert counts[0] == counts[1] > 0


@pytest.mark.parametrize(
    ("fields", "remedy"),
    [
        (MENDED | {"formula": "100*(exp(q) - 1)"}, "unknown name q"),
        (MENDED | {"formula": "100*(exp(d"}, "That cannot be done"),
        (MENDED | {"formula": "ln(-d)"}, "That cannot be done"),
        (MENDED | {"formula": "9^9^9^9"}, "That cannot be done"),
        (MENDED | {"formula": ""}, "That cannot be done"),
        (MENDED | {"role": "x"}, "Choose from the menu"),
        ({"way": "precision", "measure": "digits", "amount": "1.5"}, "whole number"),
        ({"way": "precision", "measure": "digits", "amount": "nan"}, "as a number"),
    ],
)
@pytest.mark.parametrize("database_kind", ["sqlite"])
def test_a_change_that_cannot_be_made_says_why(classroom, new_quiz, fields, remedy):
    quiz = new_quiz("exam", ["wrong-key"])
    address = f"{classroom.url}/regrades/new?quiz={quiz.id}&question=wrong-key"
    response = classroom.instructor.send(address, fields, reason="Why not.")
    assert response.status_code == 422 and remedy in text_of(response)
