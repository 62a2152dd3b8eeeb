"""Making, editing, previewing and copying quizzes, through the staff's pages."""

import random
from collections import Counter
from fractions import Fraction

import pytest
import sqlalchemy as sa

from question_bank.bank import builtin
from question_bank.grading import Rules
from question_bank.interchange import Setting, paper
from question_bank.interchange.bands import bands_of
from tests.clients import hidden_field, text_of
from tests.quizzes import NEARLY, RIGHT, hand_in, known_bank, run_jobs, save, start
from tutor.courses import local_time
from tutor.models import (
    Attempt,
    Extension,
    Grade,
    Milestone,
    PooledVariant,
    Problem,
    Quiz,
    SectionDates,
    Sitting,
    StoredVariant,
    now,
)
from tutor.quizzes import pools
from tutor.quizzes.building.browsing import Search
from tutor.quizzes.drawing import draw_accepting, pick_questions

SETTINGS = {
    "title": "Midterm",
    "marks": "close",
    "solutions": "close",
    "hint_cost": "10",
    "style": "r",
    "accept": "",
    "pool_size": 3,
}
DATES = {
    "due_at": "2099-03-04T18:00",
    "late_credit": "50",
    "sittings": 1,
    "last_counts": "False",
    "minutes": 50,
}


def count(session, table):
    return session.scalar(sa.select(sa.func.count()).select_from(table))


def newest(session):
    session.expire_all()
    return session.scalar(sa.select(Quiz).order_by(Quiz.id.desc()).limit(1))


@pytest.fixture
def url(classroom):
    return lambda quiz: f"{classroom.url}/quizzes/{quiz.id}"


def test_a_balanced_quiz_is_one_form_and_one_button_away(session, classroom, known_questions, url):
    wanted = {"kind": "homework", "skills": ["log-y-slope", "percent-change"], "count": 2}
    assert "Draft" in text_of(classroom.instructor.send(f"{classroom.url}/quizzes/new", wanted))
    quiz = newest(session)
    assert {known_bank().questions[item.question].skill for item in quiz.items} == set(wanted["skills"])
    assert classroom.student.get(f"{url(quiz)}/sit").status_code == 404
    assert "0 of 100" in text_of(classroom.instructor.send(f"{url(quiz)}/publish"))
    assert "Question 2" in text_of(classroom.student.send(f"{url(quiz)}/sit"))  # before the pools are filled


def test_picking_spreads_over_skills_and_repeats_nothing():
    bank = builtin()
    skills = [
        skill for skill in bank.skills if len([q for q in bank.questions_for(skill) if q.task != "lab"]) > 2
    ][:3]
    taken = [bank.questions_for(skills[0])[0].id]
    picked = pick_questions(bank, skills, 6, taken, random.Random(1))
    assert len({*picked, *taken}) == 7
    assert Counter(bank.questions[id].skill for id in picked) == dict.fromkeys(skills, 2)


def test_n_from_these_skills_gives_each_student_different_questions_in_a_hand(
    session, classroom, new_quiz, student, url
):
    quiz = new_quiz(questions=["two-parts"], pool_size=1, fill=False)
    classroom.instructor.send(f"{url(quiz)}/skills", skills=["log-y-slope"], count=2, how="random")
    sitting = start(session, newest(session), student)
    asked = [each.problem.stored_variant.question for each in sitting.questions]
    assert (asked, sitting.points) == (["two-parts", "exact-change", "every-kind"], 3)


@pytest.mark.parametrize(
    ("search", "found"),
    [
        (Search(skill="percent-change"), ["two-parts"]),
        (Search(kind="interval"), ["every-kind"]),
        (Search(kind="compute", skill="log-y-slope"), ["exact-change"]),
        (Search(difficulty="3"), ["every-kind"]),
        (Search(scenario="wages"), ["every-kind"]),
        (Search(words="PRICE factor"), ["two-parts"]),
        (Search(scenario="nowhere"), []),
    ],
)
def test_searching_the_bank(search, found):
    assert [question.id for question in search.find(known_bank())] == found


@pytest.mark.parametrize(
    ("accept", "scores"), [("", (1, 0.5)), ("either", (1, 1)), ("approximate", (1, 0.5))]
)
def test_the_solution_that_a_prompt_names_always_scores(accept, scores):
    part = draw_accepting(known_bank(), "exact-change", 1, "r", None, accept).parts["change"]
    assert (part.mark(RIGHT).score, part.mark(NEARLY).score) == scores
    assert ("rule of thumb" in part.instruction) == (accept == "either")


@pytest.mark.parametrize(
    ("question", "accept", "scores", "told"),
    [
        ("check-an-elasticity", "", (0.5, 1), ""),
        ("check-an-elasticity", "either", (1, 1), "this quiz also takes the exact value"),
        ("check-an-elasticity", "exact", (0.5, 1), ""),
        ("read-an-elasticity", "", (1, 1), ""),
        ("read-an-elasticity", "exact", (1, 0.5), "this quiz wants the exact value"),
        ("read-an-elasticity", "approximate", (0.5, 1), "this quiz wants the rule of thumb"),
    ],
)
def test_a_box_marks_as_it_says_online_and_in_exports(question, accept, scores, told):
    def solutions(variant):
        key = variant.parts["change"].key
        return [
            key.precision.rounded(each[0].amount) for each in (key.solutions.exact, key.solutions.approximate)
        ]

    drawn = (draw_accepting(builtin(), question, seed, "r", None, accept) for seed in range(50))
    variant = next(each for each in drawn if len(set(solutions(each))) == 2)
    part = variant.parts["change"]
    assert part.instruction.rpartition("; ")[0] == told and "accepted" not in variant.prompt
    for amount, score in zip(solutions(variant), scores, strict=True):
        response = f"{abs(amount)} | percent | {'higher' if amount > 0 else 'lower'}"
        assert variant.mark({"change": response})["change"].score == score
        assert next(band.score for band in bands_of(part, Rules()) if amount in band) == score
    _, key, _ = paper.write(variant, Setting(builtin(), 1, 1, Fraction(1), Rules())).texts
    right, _, wrong = key.partition("<table")
    assert [str(abs(amount)) in right for amount in solutions(variant)] == [score == 1 for score in scores]
    assert ("<td>50%" in wrong) == (min(scores) < 1)


def test_a_question_that_asks_for_both_solutions_is_left_alone():
    either, as_asked = (draw_accepting(builtin(), "doubling-time", 1, "r", None, a) for a in ("either", ""))
    assert either.to_json() == as_asked.to_json()


def test_publishing_from_the_dates_page_keeps_what_was_typed(session, classroom, new_quiz, url):
    quiz, send = new_quiz(fill=False), classroom.instructor.send
    send(f"{url(quiz)}/withdraw")
    assert 'form="terms" name="publish"' in classroom.instructor.get(f"{url(quiz)}/dates").text
    refused = send(f"{url(quiz)}/dates", DATES | {"due_at": "2001-03-04T18:00", "minutes": 20}, publish=1)
    assert "dates have passed" in text_of(refused)
    assert (newest(session).minutes, quiz.published_at) == (20, None)
    send(f"{url(quiz)}/dates", DATES, access_code="fox", publish=1)
    assert newest(session).access_code == "fox" and quiz.published_at


def test_editing_leaves_a_sitting_as_it_began(session, classroom, new_quiz, student, other_student, url):
    quiz, send = new_quiz(), classroom.instructor.send
    first, second = (item.id for item in quiz.items)
    sitting = start(session, quiz, student)
    save(session, sitting, change=RIGHT)
    send(f"{url(quiz)}/items", {f"{second}-points": "2,5", "action": f"remove-{first}"})
    send(f"{url(quiz)}/questions", question="exact-change")
    send(f"{url(quiz)}/items", action=f"down-{second}")
    send(f"{url(quiz)}/settings", SETTINGS, accept="either", marks="at-once")
    assert "must stay" in text_of(send(f"{url(quiz)}/delete"))
    run_jobs(session)
    hand_in(session, sitting)
    assert (sitting.score, sitting.points, sitting.checks) == (1, 2, False)
    later = start(session, newest(session), other_student)
    save(session, later, change=NEARLY)
    hand_in(session, later)
    assert (later.score, later.points, later.checks) == (1, Fraction(7, 2), True)
    assert pools.readiness(session, quiz) == (6, 6)
    assert count(session, StoredVariant) == 6 + 2  # the pools, and the first sitting's


def test_a_pool_that_cannot_be_filled_says_why(session, classroom, new_quiz, url):
    quiz = new_quiz(questions=["withdrawn"])
    assert "no longer has withdrawn" in text_of(classroom.instructor.get(url(quiz)))
    refusal = classroom.student.send(f"{url(quiz)}/sit")
    assert "Tell your instructor" in text_of(refusal)


def test_a_preview_uses_no_pool_and_leaves_no_trace(session, classroom, new_quiz, url):
    quiz = new_quiz()
    for _ in range(2):
        path = classroom.ta.send(f"{url(quiz)}/preview").request.path
    sitting = session.scalars(sa.select(Sitting)).one()
    assert not set(session.scalars(sa.select(PooledVariant.variant_id))) & {
        q.problem.variant_id for q in sitting.questions
    }
    save(session, sitting, change=RIGHT)
    assert "Exponentiating" in text_of(classroom.ta.send(f"{path}/hand-in"))
    assert "started" not in text_of(classroom.instructor.get(classroom.url))
    classroom.ta.send(f"{url(quiz)}/preview", end=1)
    assert [count(session, table) for table in (Sitting, Problem, Attempt, Grade, StoredVariant)] == [
        0,
        0,
        0,
        0,
        6,
    ]
    classroom.instructor.send(f"{url(quiz)}/delete")
    assert [count(session, table) for table in (Quiz, StoredVariant)] == [0, 0]


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"opens_at": "2099-03-05T09:00"}, "must open before"),
        ({"closes_at": "2099-03-01T09:00"}, "cannot close before"),
        ({"due_at": "2027-03-14T02:30"}, "clocks go forward"),
        ({"due_at": "soon"}, "Give a date"),
        ({"late_credit": "150"}, "from 0 to 100"),
        ({"minutes": "0"}, "whole number"),
        ({"section-{B}-opens_at": "2099-03-05T09:00"}, "must open before"),
    ],
)
def test_dates_that_make_no_sense_are_refused(classroom, new_quiz, url, wrong, message):
    fields = DATES | {name.format(**classroom.sections): value for name, value in wrong.items()}
    response = classroom.instructor.send(f"{url(new_quiz(fill=False))}/dates", fields)
    assert response.status_code == 422 and message in text_of(response)


def test_sections_extensions_and_added_time_reach_the_students_page(
    session, classroom, new_quiz, student, url
):
    quiz, send = url(new_quiz(fill=False)), classroom.instructor.send
    for hour in (19, 20):
        send(f"{quiz}/dates", DATES | {f"section-{classroom.sections['B']}-due_at": f"2099-03-04T{hour}:00"})
    assert "4 Mar 2099, 20:00 CST" in text_of(classroom.other_student.get(f"{quiz}/sit"))
    send(f"{quiz}/students/{student.id}/extension", days=7)
    assert "11 Mar 2099, 18:00 CDT" in text_of(classroom.student.get(f"{quiz}/sit"))
    for _ in range(2):
        send(f"{quiz}/outage", added=10, shown=0)
    send(f"{quiz}/students/{student.id}/extension")
    assert count(session, Extension) == 0
    seen_by_ta = text_of(classroom.ta.get(f"{quiz}/students"))
    assert "4 Mar 2099, 18:10 CST" in seen_by_ta and "Other" not in seen_by_ta


def test_copying_a_course_copies_its_quizzes_as_drafts_with_shifted_dates(
    session, classroom, new_quiz, student
):
    zone = classroom.course.zone
    quiz = new_quiz(due_at=local_time.parse("2099-03-04 18:00", zone), access_code="fox")
    quiz.section_dates.append(SectionDates(section_id=classroom.sections["B"], due_at=quiz.due_at))
    start(session, quiz, student)
    dates = {"old_start": "2099-01-05", "starts_on": "2099-08-24"}
    classroom.instructor.send(f"{classroom.url}/copy", dates, title="Again", time_zone=zone.key)
    copy = newest(session)
    (own,) = copy.section_dates
    assert {local_time.show(time, zone) for time in (copy.due_at, own.due_at)} == {
        "Wed 21 Oct 2099, 18:00 CDT"
    }
    assert own.section_id == copy.course.sections[1].id != classroom.sections["B"]
    assert [(item.question, item.hands) for item in copy.items] == [("exact-change", 0), ("two-parts", 0)]
    assert (copy.published_at, copy.minutes, count(session, Sitting)) == (None, 50, 1)
    elsewhere = f"/courses/{copy.course_id}/quizzes/{quiz.id}"
    assert classroom.instructor.get(elsewhere).status_code == 404


def test_a_mastery_goal_leads_its_students_to_practice(session, classroom, known_questions, student, url):
    new = f"{classroom.url}/quizzes/new"
    assert "Choose the skills" in text_of(classroom.instructor.send(new, kind="mastery", count=8))
    classroom.instructor.send(new, kind="mastery", count=8, skills=["log-y-slope"])
    goal = url(newest(session))
    classroom.instructor.send(f"{goal}/skills", count=1, skills=["log-y-slope", "percent-change"])
    classroom.instructor.send(f"{goal}/settings", title="Slopes")
    classroom.instructor.send(f"{goal}/dates", due_at="2099-03-04T18:00", late_credit="50")
    classroom.instructor.send(f"{goal}/publish")
    session.add(Milestone(user_id=student.user_id, skill="log-y-slope", progress=0.5, at=now()))
    session.commit()
    assert "/practice?skill=percent-change" in classroom.student.get(f"{goal}/sit").text
    assert "Slopes Mastery goal · 2 skills, 2 points Due Wed 4 Mar 2099, 18:00 CST 0.5 / 2" in text_of(
        classroom.student.get(classroom.url)
    )
    assert "50% The slope" in text_of(classroom.ta.get(f"{goal}/students/{student.id}"))
    assert "cannot be started" in text_of(classroom.student.send(f"{goal}/sit"))


def test_a_page_from_before_a_sitting_was_reopened_does_not_hand_it_in(
    session, classroom, new_quiz, student, url
):
    hand_in(session, sitting := start(session, quiz := new_quiz(), student))
    reopen = f"{url(quiz)}/students/{student.id}/reopen"
    assert "has passed" in text_of(classroom.instructor.send(reopen, reopened_until="2020-03-04T18:00"))
    classroom.instructor.send(reopen, reopened_until="2099-03-04T18:00")
    path = f"{classroom.url}/sittings/{sitting.id}/hand-in"
    assert "Review and hand in" in text_of(classroom.student.send(path))
    fresh = hidden_field(classroom.student.get(path), "reopened")
    assert "Handed in" in text_of(classroom.student.send(path, reopened=fresh))
