import threading
from datetime import timedelta
from fractions import Fraction

import pytest
import sqlalchemy as sa
from sqlalchemy.orm import Session

from tests.clients import text_of
from tests.quizzes import DAY, RIGHT, hand_in, make_quiz, run_jobs, save, start
from tutor.jobs.table import Lane, run_next
from tutor.lti.grades import deliveries
from tutor.models import Delivery, Job, LmsCourse, QuizOverride, Reveal, now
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
    classroom.instructor.send(f"{classroom.url}/lms/{link}/columns", add=f"quiz-{quiz.id}")
    later()
    assert [column["label"] for column in linked.columns] == ["Extra"] and linked.marks("sam") == [2]
