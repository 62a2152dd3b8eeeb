"""A short check that finds the edge of what a student knows, by halving the map of prerequisites."""

from collections.abc import Collection

from tutor.mastery.learner import Learner
from tutor.mastery.policy import Choice, Why
from tutor.mastery.syllabus import TYPICAL_DIFFICULTY, Question, Syllabus

MOST_QUESTIONS = 10
MOST_GUESSABLE = 0.1  # a luckier right answer than this would skip skills that the student does not have


def next_probe(syllabus: Syllabus, learner: Learner, asked: Collection[str]) -> Choice | None:
    """The next question, given the skills asked so far. None when the check is over."""
    if len(asked) >= MOST_QUESTIONS:
        return None
    failed = {skill for skill in asked if not learner.standing(skill).known}
    unsettled = {
        skill
        for skill in syllabus.by_skill
        if skill not in asked
        and not learner.standing(skill).known
        and not failed & syllabus.foundations[skill]
    }

    def settles(question: Question) -> tuple[int, int, float]:
        if_right = 1 + len(syllabus.foundations[question.skill] & unsettled)
        if_wrong = 1 + sum(question.skill in syllabus.foundations[other] for other in unsettled)
        # Be bolder with a student who keeps getting them right.
        expected = if_right ** (1 + len(asked) - len(failed)) * if_wrong ** (1 + len(failed))
        return expected, -abs(question.difficulty - TYPICAL_DIFFICULTY), -question.guess

    fair = [q for q in syllabus.questions if q.skill in unsettled and q.guess <= MOST_GUESSABLE]
    if not fair:
        return None
    probe = max(fair, key=settles)
    return Choice(probe, Why.PLACEMENT, vouches_for=syllabus.foundations[probe.skill] | {probe.skill})
