"""A student who works through the built-in bank's problems by their forms, with the keys in hand."""

from question_bank.parts.base import FIELD_SEPARATOR
from tests.clients import text_of
from tests.problems import answer
from tutor.attempts.variants import load_variant
from tutor.models import Problem, TutoredProblem


def fields_of(part, response):
    return response.split(", " if part.kind == "choices" else FIELD_SEPARATOR)


class Student:
    def __init__(self, client, session):
        self.client, self.session, self.problem = client, session, None

    def start(self, **fields):
        """Follows a button that leads to a problem, or to the page that ends the drill."""
        self.page = self.client.send("/practice", fields)
        kind, _, id = self.page.request.path.strip("/").partition("/")
        self.session.expire_all()
        self.problem = self.session.get(Problem, int(id)) if kind == "problems" else None
        return self.problem

    def go_on(self):
        return self.start(drill=self.problem.drill, leaving=self.problem.id)

    def answer(self, **mistaken):
        """Right, but for any parts that are given."""
        parts = self.variant.parts
        fields = {name: fields_of(part, mistaken.get(name, part.answer())) for name, part in parts.items()}
        self.page = answer(self.client, self.problem, **fields)

    def give_up(self):
        self.page = answer(self.client, self.problem, "/solution")

    @property
    def variant(self):
        return load_variant(self.session, self.problem.variant_id)

    @property
    def tutored(self):
        return self.session.get(TutoredProblem, self.problem.id, populate_existing=True)

    @property
    def sees(self):
        return text_of(self.page)
