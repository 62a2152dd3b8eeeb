"""What a question asks of a scenario."""

from collections.abc import Iterable

from question_bank.language.declaration import Declaration, Id
from question_bank.regression.features import IN_WORDS, SPECIAL, Base, Feature, Shape
from question_bank.regression.scenario import Scenario
from question_bank.regression.variable import Kind, Role


class Needs(Declaration):
    """An empty list asks nothing. A special feature must be named in `features`, `any_of` or `allow`."""

    only: frozenset[Id] = frozenset()  # naming a scenario accepts its special features
    shapes: frozenset[Shape] = frozenset()
    bases: frozenset[Base] = frozenset()
    x_kinds: frozenset[Kind] = frozenset()
    y_kinds: frozenset[Kind] = frozenset()
    roles: frozenset[Role] = frozenset()
    features: frozenset[Feature] = frozenset()
    any_of: frozenset[Feature] = frozenset()
    allow: frozenset[Feature] = frozenset()
    without: frozenset[Feature] = frozenset()

    def unmet(self, scenario: Scenario) -> str | None:
        """Why the scenario does not suit, or None if it does."""
        for what, actual, wanted in (
            ("shape", scenario.shape, self.shapes),
            ("base", scenario.base, self.bases),
            ("kind of predictor", scenario.variables["x"].kind, self.x_kinds),
            ("kind of outcome", scenario.variables["y"].kind, self.y_kinds),
        ):
            if wanted and actual not in wanted:
                return f"the question needs the {what} to be {_listed(wanted, 'or')}, not {actual}"
        has = scenario.all_features
        if missing := self.roles.difference(scenario.variables):
            return f"the question needs a {_listed(missing, 'and a')}"
        if lacking := self.features - has:
            return f"the question needs data {_described(lacking, 'and')}"
        if self.any_of and not self.any_of & has:
            return f"the question needs data {_described(self.any_of, 'or')}"
        special = frozenset() if self.only else SPECIAL - self.features - self.any_of - self.allow
        if unwanted := has & (self.without | special):
            return f"the question is not written for data {_described(unwanted, 'or')}"
        return None


def _listed(items: Iterable[object], joint: str) -> str:
    return f" {joint} ".join(sorted(map(str, items)))


def _described(features: Iterable[str], joint: str) -> str:
    return _listed((IN_WORDS[feature] for feature in features), joint)
