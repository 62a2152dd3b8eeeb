import threading
from datetime import timedelta
from fractions import Fraction
from pathlib import Path

import pytest
import sqlalchemy as sa
from sqlalchemy.orm import Session

from question_bank.bank import builtin
from tests.clients import hidden_field, text_of
from tests.quizzes import DAY, RIGHT, hand_in, known_bank, make_quiz, run_jobs, save, start
from tutor.corrections.overrides import override_quiz
from tutor.jobs.table import Lane, run_next
from tutor.lti.grades import deliveries
from tutor.lti.targets import name_of
from tutor.models import Delivery, Job, LmsCourse, Milestone, QuizItem, QuizKind, QuizOverride, Reveal, now
from tutor.quizzes.building import editing
from tutor.quizzes.paper import load_paper
from tutor.quizzes.scoring import score_changed

SCORES = "/columns/0/scores"


@pytest.fixture
def sat(linked_quiz, session, classroom):
    def sit(marks=Reveal.HAND_IN):
        quiz = linked_quiz(marks=marks)
        sitting = start(session, quiz, classroom.place("student"))
        save(session, sitting, change=RIGHT)
        hand_in(session, sitting)
        return quiz

    return sit


@pytest.fixture
def later(session, monkeypatch):
    """Runs the jobs, as a worker that has just started would after some time."""
    ahead = [timedelta(0)]
    for module in ("jobs.table", "lti.grades.deliveries", "lti.syncing", "lti.platform_keys"):
        monkeypatch.setattr(f"tutor.{module}.now", lambda: now() + ahead[0])

    def run(wait=timedelta(0)):
        ahead[0] += wait
        for _ in range(200):
            with Session(session.get_bind(), expire_on_commit=False) as fresh:
                if not run_next(fresh, Lane.REMOTE):
                    break
        assert not session.scalars(
            sa.select(Job.error).where(Job.error.is_not(None), Job.kind.not_in(["lti-roster", "lti-columns"]))
        ).all()

    return run


def override(session, quiz, place, share):
    with Session(session.get_bind()) as own:
        own.execute(sa.delete(QuizOverride))
        own.add(QuizOverride(quiz_id=quiz.id, membership_id=place.id, share=share))
        score_changed.send(own, quiz_id=quiz.id, membership_id=place.id)
        own.commit()


def test_marks_go_only_while_they_are_released(sat, linked, classroom, later):
    release = f"{classroom.url}/quizzes/{sat(Reveal.BY_HAND).id}/release/marks"
    later()
    assert linked.scores == []
    linked.stop()
    classroom.instructor.send(release)
    later()
    classroom.instructor.send(release, undo=1)
    linked.start()
    later(timedelta(minutes=1))
    assert not any(linked.marks("sam"))
    classroom.instructor.send(release)
    later()
    assert linked.marks("sam")[-1] == 1


def test_the_close_releases_marks_and_zeros_with_no_request(sat, linked, arrive, later):
    sat(Reveal.CLOSE)
    arrive("absent")
    later()
    assert linked.scores == []
    later(DAY + timedelta(minutes=1))
    assert (linked.marks("sam"), linked.marks("absent")) == ([1], [0])


def test_an_outage_backs_off_and_only_the_newest_score_follows_it(sat, linked, classroom, session, later):
    quiz = sat()
    linked.instead[SCORES] = lambda: ("busy", 503)
    for seconds, tries in [(0, 1), (6, 2), (3, 2), (8, 3)]:
        later(timedelta(seconds=seconds))
        assert linked.requests.count(SCORES) == tries
    assert "answered 503" in text_of(classroom.ta.get(f"{classroom.url}/lms"))
    override(session, quiz, classroom.place("student"), Fraction(1, 4))
    linked.instead.clear()
    later(timedelta(minutes=1))
    assert linked.marks("sam") == [0.25]
    override(session, quiz, classroom.place("student"), None)
    later()
    assert linked.marks("sam") == [0.25, None] and linked.scores[-1]["comment"] == "Excused"
    canvas = [score["https://canvas.instructure.com/lti/submission"] for score in linked.scores]
    assert [each["new_submission"] for each in canvas] == [True, False]


def test_a_slow_lms_holds_up_nothing_and_a_change_in_flight_follows(sat, linked, classroom, session, later):
    quiz, reached, go_on = sat(), threading.Event(), threading.Event()
    linked.instead[SCORES] = lambda: reached.set() or (go_on.wait(20) and None)
    (worker := threading.Thread(target=later)).start()
    assert reached.wait(20)
    override(session, quiz, classroom.place("student"), Fraction(1, 2))
    run_jobs(session)  # a second worker
    assert linked.requests.count(SCORES) == 1 and classroom.student.get(classroom.url).status_code == 200
    go_on.set()
    worker.join()
    assert linked.marks("sam") == [1, 0.5]


def test_the_local_lane_never_calls_an_lms(sat, linked, session):
    sat()
    linked.requests.clear()
    while run_next(session, Lane.LOCAL):
        pass
    assert linked.requests == []
    run_jobs(session)
    assert linked.marks("sam") == [1]


def test_a_refused_score_fails_and_staff_resend_it(sat, linked, classroom, session, later, monkeypatch):
    monkeypatch.setattr(deliveries, "MAX_REFUSALS", 2)
    sat()
    linked.instead[SCORES] = lambda: ("not published", 422)
    for _ in range(3):
        later(timedelta(minutes=1))
    assert linked.requests.count(SCORES) == 2
    url = f"{classroom.url}/lms"
    assert "failed. The LMS answered 422: not published" in text_of(classroom.ta.get(url))
    assert "not published" not in classroom.enrol("other_ta", "ta", "B").get(url).text
    linked.instead.clear()
    classroom.ta.send(f"{url}/{session.scalar(sa.select(LmsCourse.id))}/resend")
    later()
    assert linked.marks("sam") == [1] and session.scalar(sa.select(Delivery.error)) is None


def test_a_quiz_without_a_link_can_have_a_column(linked, classroom, session, known_questions, arrive, later):
    quiz = make_quiz(session, classroom.course, title="Extra")
    arrive("sam", account="student")
    override(session, quiz, classroom.place("student"), Fraction(1))
    classroom.instructor.send(f"{classroom.url}/quizzes/{quiz.id}/release/marks")
    link = session.scalar(sa.select(LmsCourse.id))
    classroom.instructor.send(f"{classroom.url}/lms/{link}/columns", add=name_of(quiz))
    later()
    assert [column["label"] for column in linked.columns] == ["Extra"] and linked.marks("sam") == [2]


def test_a_column_that_is_asked_for_and_then_linked_is_one_column(
    linked, classroom, session, known_questions, arrive, later
):
    quiz, link = (
        make_quiz(session, classroom.course, marks=Reveal.HAND_IN),
        session.scalar(sa.select(LmsCourse.id)),
    )
    classroom.instructor.send(f"{classroom.url}/lms/{link}/columns", add=name_of(quiz))
    path = linked.launch(classroom.instructor, "teacher", "instructor", pick=True).request.path
    linked.take_links(hidden_field(classroom.instructor.send(path, target=name_of(quiz)), "JWT"))
    arrive("sam", link=0, account="student")
    override(session, quiz, classroom.place("student"), Fraction(1))
    later()
    assert len(linked.columns) == 1 and linked.marks("sam") == [2]


def test_an_override_waits_for_release_and_an_excuse_can_be_taken_off(
    app, sat, linked, classroom, session, later
):
    quiz, student, teacher = sat(Reveal.BY_HAND), classroom.place("student"), classroom.place("instructor")

    def give(mark):
        with app.app_context():
            override_quiz(session, quiz, student, mark, "A reason.", teacher, now())
        session.commit()
        later()

    give(Fraction(1, 4))
    assert linked.scores == []
    classroom.instructor.send(f"{classroom.url}/quizzes/{quiz.id}/release/marks")
    later()
    give("excused")
    give(None)
    assert linked.marks("sam") == [0.25, None, 1]
    assert [score.get("comment") for score in linked.scores] == [None, "Excused", None]


def test_a_sitting_that_waits_for_a_marker_has_no_points_until_marked(
    linked_quiz, monkeypatch, linked, classroom, session, later
):
    bank = known_bank().extended(sorted((Path(__file__).parents[1] / "corrections/questions").glob("*.toml")))
    monkeypatch.setattr("tutor.courses.bank.builtin", lambda: bank)
    quiz = linked_quiz(questions=["in-words"], marks=Reveal.HAND_IN)
    sitting = start(session, quiz, classroom.place("student"))
    save(session, sitting, sentence="Pay is about a fifth higher.")
    hand_in(session, sitting)
    later()
    assert linked.marks("sam") == [None] and linked.scores[0]["gradingProgress"] == "PendingManual"
    here = f"{classroom.url}/marking/{load_paper(session, sitting)[0].question.problem_id}/sentence"
    classroom.ta.send(here, seen=hidden_field(classroom.ta.get(here), "seen"), met="size")
    later()
    assert linked.marks("sam") == [None, quiz.points / 2]
    assert linked.scores[1]["gradingProgress"] == "FullyGraded"


def test_a_mastery_goal_follows_practice(linked, classroom, session, arrive, later):
    skill = next(iter(builtin().skills))
    goal = editing.create_quiz(session, classroom.course, QuizKind("mastery"), due_at=now() + DAY)
    editing.add_items(session, goal, [QuizItem(skills=[skill], points=Fraction(4))])
    editing.publish(session, goal, now() - DAY)
    session.commit()
    link = session.scalar(sa.select(LmsCourse.id))
    classroom.instructor.send(f"{classroom.url}/lms/{link}/columns", add=name_of(goal))
    arrive("sam", account="student")
    arrive("idle")
    later()
    for progress in (0.5, 1):
        session.add(
            Milestone(user_id=classroom.place("student").user_id, skill=skill, progress=progress, at=now())
        )
        session.commit()
        later(timedelta(minutes=6))
    assert linked.marks("sam") == [2, 4] and linked.marks("idle") == []
    assert [score["activityProgress"] for score in linked.scores] == ["InProgress", "Completed"]
    later(DAY)
    assert linked.marks("sam") == [2, 4] and linked.marks("idle") == [0]


def test_a_deleted_quizs_link_and_column_never_pass_to_the_next(
    linked_quiz, linked, classroom, session, arrive, later
):
    editing.delete_quiz(session, linked_quiz())
    session.commit()
    session.expunge_all()
    place = classroom.place("student")
    quiz = make_quiz(session, place.course, marks=Reveal.HAND_IN)
    override(session, quiz, place, Fraction(1))
    assert "quiz is not in the course" in arrive("sam", link=0)[1].text
    later(timedelta(hours=4))
    assert linked.scores == []


@pytest.mark.parametrize(("action", "field"), [("resend", "column"), ("columns", "forget")])
def test_a_number_that_no_row_can_have_is_passed_over(linked, classroom, session, action, field):
    url = f"{classroom.url}/lms/{session.scalar(sa.select(LmsCourse.id))}/{action}"
    assert classroom.instructor.send(url, {field: 10**30}).status_code == 200
