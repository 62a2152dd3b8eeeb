"""What the pages about quizzes offer at each point in a term, and where they lead."""

import re
from html import unescape

from tests.clients import text_of
from tests.quizzes import DAY, RIGHT, make_quiz, sit
from tutor.models import QuizItem, QuizKind, Reveal, now
from tutor.quizzes.building import editing


def link(response, words):
    return unescape(re.search(rf'href="([^"]*)"[^>]*>{words}</a>', response.text)[1])


def close(session, quiz):
    quiz.due_at = now() - DAY
    session.commit()


def test_only_what_is_still_held_back_can_be_released(session, classroom, known_questions):
    quiz = make_quiz(session, classroom.course, solutions=Reveal.BY_HAND)

    def offered():
        page = classroom.instructor.get(f"{classroom.url}/quizzes/{quiz.id}/students")
        return re.findall(r"Release (\w+) now", text_of(page))

    assert offered() == ["marks", "solutions"]
    close(session, quiz)
    assert offered() == ["solutions"]
    quiz.solutions = Reveal.CLOSE
    session.commit()
    assert offered() == []


def test_staff_see_current_quizzes_before_closed_ones(session, classroom, known_questions):
    close(session, make_quiz(session, classroom.course, title="Week 1", fill=False))
    make_quiz(session, classroom.course, title="Week 2", fill=False)
    assert re.search("Week 2.*1 closed quiz Week 1", text_of(classroom.ta.get(classroom.url)))


def test_a_search_of_the_bank_is_kept_on_choosing_a_quiz(session, classroom, known_questions):
    make_quiz(session, classroom.course, title="Week 1", fill=False)
    found = classroom.instructor.get(f"{classroom.url}/bank?words=two-parts")
    adding = text_of(classroom.instructor.get(link(found, "Week 1")))
    assert "Add to Week 1" in adding and "1 question found" in adding


def test_a_review_leads_to_the_lesson_once_solutions_are_out(session, classroom, known_questions):
    quiz = make_quiz(session, classroom.course, marks=Reveal.HAND_IN)
    review = f"{classroom.url}/sittings/{sit(session, quiz, classroom.place('student'), RIGHT).id}"
    assert "/lessons/" not in classroom.student.get(review).text  # the skill's name hints at the method
    close(session, quiz)
    assert classroom.student.get(link(classroom.student.get(review), "read the lesson")).status_code == 200


def test_a_mastery_goal_says_how_practice_counts(session, classroom, known_questions):
    course = classroom.course
    course.decimal_mark = ","
    goal = editing.create_quiz(session, course, QuizKind.MASTERY, due_at=now() + DAY)
    editing.add_items(session, goal, [QuizItem(skills=["log-y-slope"])])
    editing.publish(session, goal, now() - 2 * DAY)
    session.commit()
    cover = f"{classroom.url}/quizzes/{goal.id}/sit"
    assert "In practice, type decimals with a point" in text_of(classroom.student.get(cover))
    close(session, goal)
    assert "will not change your score" in text_of(classroom.student.get(cover))
