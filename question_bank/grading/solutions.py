"""A part's solutions and mistakes, and the order in which a response is tried against them."""

from collections.abc import Callable, Iterable, Mapping

from question_bank.grading import fields
from question_bank.grading.diagnoses import diagnosed
from question_bank.grading.results import CORRECT, INCORRECT, NOTHING, PartError, Result, Rules, Solution

_OTHER_SOLUTION = {
    "exact": "approximation-for-exact",
    "approximate": "exact-for-approximate",
    "either": "approximation-too-coarse",
}


class Solutions[Candidate]:
    """A part's exact and approximate solutions and its mistakes, each as one or more candidates."""

    def __init__(self, line: fields.Line, candidate: Callable[[object, str], Candidate]) -> None:
        def several(given: object, field: str) -> list[Candidate]:
            return [candidate(each, field) for each in fields.listed(given, field)]

        self.exact = [candidate(line.get("key"), "key"), *several(line.get("also"), "also")]
        self.approximate = several(line.get("approximate"), "approximate")
        self.mistakes: Mapping[str, list[Candidate]] = {
            mistake: several(given, f"mistakes.{mistake}")
            for mistake, given in fields.table(line, "mistakes").items()
        }
        self.accept = fields.choice(line, "accept", ("exact", "approximate", "either"), "exact")
        if self.accept == "approximate" and not self.approximate:
            raise PartError("`accept` is approximate, but the part has no `approximate` solution.")

    @property
    def wanted(self) -> list[Candidate]:
        return self.approximate if self.accept == "approximate" else self.exact

    def right(self, close_enough: Callable[[], bool]) -> list[Candidate]:
        """Every candidate that earns full credit."""
        if self.accept == "either" and self.approximate and close_enough():
            return self.exact + self.approximate
        return self.wanted

    def match(
        self, fits: Callable[[Candidate], bool], close_enough: Callable[[], bool], rules: Rules
    ) -> Result | None:
        """The result, if the response is one of the solutions or a declared mistake."""
        if any(map(fits, self.wanted)):
            return CORRECT["approximate" if self.accept == "approximate" else "exact"]
        other: Solution = "exact" if self.accept == "approximate" else "approximate"
        if any(map(fits, self.exact if other == "exact" else self.approximate)):
            if self.accept == "either" and close_enough():
                return CORRECT[other]
            return diagnosed(_OTHER_SOLUTION[self.accept], rules, matched=other)
        made = [mistake for mistake, candidates in self.mistakes.items() if any(map(fits, candidates))]
        if len(made) == 1:
            return diagnosed(made[0], rules, usual=NOTHING)
        return INCORRECT if made else None

    def wrong(self) -> Iterable[tuple[str, Candidate]]:
        other = self.exact if self.accept == "approximate" else self.approximate
        for diagnosis, candidates in ((_OTHER_SOLUTION[self.accept], other), *self.mistakes.items()):
            for candidate in candidates:
                yield diagnosis, candidate
