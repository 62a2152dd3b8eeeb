"""Problems whose answers the tests know, from the questions in tests/tutor/questions."""

from functools import cache
from pathlib import Path

import sqlalchemy as sa

from question_bank.bank import foundation
from question_bank.generation import draw
from tests.clients import hidden_field
from tutor.attempts.variants import store_variant
from tutor.mastery.from_bank import question_of
from tutor.mastery.policy import Choice, Why
from tutor.mastery.tracking import track
from tutor.models import Problem, User


@cache
def bank_with(question):
    return foundation().extended([Path(__file__).parent / "tutor" / "questions" / f"{question}.toml"])


@cache
def known_variant(question):
    return draw(bank_with(question), question, seed=1)


def give(session, question="exact-change", user_id=None):
    """Sets a problem for a user: by default, the newest."""
    user_id = user_id or session.scalar(sa.select(sa.func.max(User.id)))
    variant = known_variant(question)
    session.add(
        problem := Problem(
            user_id=user_id, stored_variant=store_variant(session, variant), drill=variant.skill
        )
    )
    choice = Choice(question_of(bank_with(question).questions[question]), Why.CHOSEN)
    track(session, problem, choice, len(variant.parts))
    session.commit()
    return problem


def answer(client, problem, action="", token=None, **responses):
    """Sends the problem's form, and returns the page that follows."""
    path = f"/problems/{problem.id}"
    fields = {f"answer-{problem.id}-0-{name}": response for name, response in responses.items()}
    return client.send(path + action, fields, token=token or hidden_field(client.get(path), "token"))
