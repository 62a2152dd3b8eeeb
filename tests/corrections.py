"""Regrades, for tests that need one but are not about its form."""

from tutor.corrections.regrading import stages
from tutor.corrections.regrading.changes import MarkAgain
from tutor.corrections.regrading.reach import Reach
from tutor.models import now


def draft(session, staff, quiz, change=None, question=None):
    reach = Reach(quiz.course_id, quiz.id, question)
    regrade = stages.draft(session, reach, change or MarkAgain(), "A change.", "A reason.", staff, now())
    session.commit()
    return regrade
