"""A small syllabus, and short ways to answer its questions."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from random import Random

from tutor.mastery.evidence import Evidence
from tutor.mastery.learner import Learner, observe
from tutor.mastery.model import DAY_ONE
from tutor.mastery.policy import Policy
from tutor.mastery.syllabus import Question, Syllabus

NOW = datetime(2030, 1, 7, 18, tzinfo=UTC)
NEEDS = {
    "logs": (),
    "percent": (),
    "rules": ("logs",),
    "slope": ("rules", "percent"),
    "steps": ("slope",),
    "interval": ("steps",),
}
TARGETS = {"rules-2": {"log-of-sum"}, "rules-3": {"log-of-sum"}, "interval-2": {"log-of-sum"}}
QUESTIONS = {
    id: Question(id, skill, difficulty, targets=frozenset(TARGETS.get(id, ())))
    for skill in NEEDS
    for difficulty in (1, 2, 3)
    for id in [f"{skill}-{difficulty}"]
}
SYLLABUS = Syllabus(NEEDS, tuple(QUESTIONS.values()), frozenset({"log-of-sum"}))


def day(number):
    return NOW + timedelta(days=number)


def answer(question, score=1, at=NOW, guess=0.0, **details):
    return Evidence(replace(QUESTIONS[question], guess=guess), at, score, **details)


def after(*answers, learner=None):
    learner = learner or Learner()
    for evidence in answers:
        learner = observe(DAY_ONE, learner, evidence)
    return learner


def mastering(*skills):
    return [answer(f"{skill}-{difficulty}") for skill in skills for difficulty in (2, 1, 2)]


def policy(learner, now=NOW, **options):
    return Policy(SYLLABUS, DAY_ONE, learner, now, Random(0), **options)
