import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint

from tests.clients import text_of
from tests.quizzes import NEARLY, RIGHT, check, hand_in, save, start
from tutor.courses.people import add_member
from tutor.models import User, now
from tutor.reports.analysis.quiz import quiz_report
from tutor.reports.cohort import Cohort


def sit_class(session, classroom, quiz, papers):
    for n, (change, factor) in enumerate(papers):
        person = add_member(session, classroom.course, User(username=f"s{n}"), f"Sim {n}")
        sitting = start(session, quiz, person)
        save(session, sitting, change=change)
        save(session, sitting, 2, factor=factor)
        hand_in(session, sitting)
    return quiz_report(Cohort(session, classroom.place("instructor")), quiz, now())


def test_a_quizs_figures_come_from_its_answers(session, classroom, new_quiz):
    quiz = new_quiz()
    papers = [(RIGHT, "1.25")] * 4 + [(NEARLY, "1.25"), (NEARLY, "7"), ("3", "7"), ("", "7")]
    report = sit_class(session, classroom, quiz, papers)
    first, second = np.array([1, 1, 1, 1, 0.5, 0.5, 0, 0]), np.array([0.5] * 5 + [0] * 3)
    question = report.questions[0]
    mean, (part,) = question.difficulty, question.parts
    assert (mean.n, mean.value) == (8, 5 / 8)
    assert (mean.lower, mean.upper) == pytest.approx(proportion_confint(5, 8, method="wilson"))
    assert question.discrimination.value == pytest.approx(np.corrcoef(first, second)[0, 1])
    assert report.reliability.value == pytest.approx(
        4 * np.cov(first, second)[0, 1] / (first + second).var(ddof=1)
    )
    assert report.mark_bins.counts == [2, 0, 1, 0, 0, 1, 0, 4, 0, 0]
    assert [(name, len(group)) for name, group in part.wrong] == [
        ("approximation-for-exact", 2),
        ("other", 1),
    ]
    assert (part.blank, part.rule_of_thumb.value, question.key_in_doubt) == (1, 2 / 7, False)
    assert report.questions[1].parts[0].rule_of_thumb is None

    url = f"{classroom.url}/reports/quizzes/{quiz.id}/items/{question.item_id}"
    assert "Used the rule of thumb : 29% 8 to 64" in text_of(classroom.instructor.get(url))
    assert text_of(classroom.instructor.get(f"{url}/answers?group=rule-of-thumb")).count("Answered 20") == 2
    for path in (url, f"{url}/answers"):
        assert "Sim" not in text_of(classroom.ta.get(path))


def test_a_key_that_nobody_meets_is_flagged(session, classroom, new_quiz):
    quiz = new_quiz()
    report = sit_class(session, classroom, quiz, [("37.5", "1.25")] * 12)
    assert [question.key_in_doubt for question in report.questions] == [True, False]
    assert "suggest a wrong key" in text_of(
        classroom.instructor.get(f"{classroom.url}/reports/quizzes/{quiz.id}")
    )


def test_a_questions_examples_are_the_answers_that_most_students_gave(session, classroom, new_quiz):
    quiz = new_quiz(pool_size=1)
    report = sit_class(session, classroom, quiz, [(each, "") for each in ("3", "4", "37.5", "37.5", "37.5")])
    url = f"{classroom.url}/reports/quizzes/{quiz.id}/items/{report.questions[0].item_id}"
    page = text_of(classroom.instructor.get(url))
    assert "and 2 others" in page and page.partition("Answered ")[2].startswith("37.5")


def test_homework_is_scored_by_the_best_try_and_diagnosed_by_the_first(session, classroom, new_quiz, student):
    quiz = new_quiz("homework")
    sitting = start(session, quiz, student)
    for change in (NEARLY, RIGHT):
        check(session, sitting, change=change)
    hand_in(session, sitting)
    question = quiz_report(Cohort(session, classroom.place("ta")), quiz, now()).questions[0]
    assert (question.difficulty.value, question.parts[0].rule_of_thumb.value) == (1, 1)
