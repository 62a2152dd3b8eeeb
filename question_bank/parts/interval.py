"""The two ends of an interval, each marked as a number."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Literal

from question_bank.expressions import Node, names, parse_formula, substitute
from question_bank.grading import DEFAULT_RULES, Reading, Result, Rules
from question_bank.grading.results import INCORRECT
from question_bank.language.declaration import Formula, Id
from question_bank.language.errors import Redraw
from question_bank.parts.base import FIELD_SEPARATOR, Draw, Part, unreadable
from question_bank.parts.number import NumberPart, QuantityDeclaration
from question_bank.rule import Mistake, Rule

_NAMES = ("first", "second")


class IntervalPart(Part):
    kind: Literal["interval"] = "interval"
    ends: tuple[NumberPart, NumberPart]

    def read(self, response: str, rules: Rules = DEFAULT_RULES) -> Reading:
        typed = _two_ends(response)
        if typed is None:
            return Reading(valid=False, message="Give both ends of the interval.")
        low, high = readings = [self.ends[0].read(text, rules) for text in typed]
        for name, reading in zip(_NAMES, readings, strict=True):
            if not reading.valid:
                return Reading(valid=False, message=f"In the {name} end: {reading.message}")
        latex = rf"{low.latex} \text{{ to }} {high.latex}"
        return Reading(valid=True, latex=latex, notes=tuple(dict.fromkeys(low.notes + high.notes)))

    def mark(self, response: str, rules: Rules = DEFAULT_RULES) -> Result:
        if not (reading := self.read(response, rules)).valid:
            return unreadable(reading.message)
        return self._in_better_order(response, lambda end, text: end.mark(text, rules))

    def follow_through(self, response: str, earlier: Mapping[str, Node], rules: Rules) -> Result | None:
        def mark_end(end: NumberPart, text: str) -> Result:
            if names(parse_formula(end.following["key"])).isdisjoint(earlier):
                return end.mark(text, rules)
            return end.follow_through(text, earlier, rules) or INCORRECT

        followed = self._in_better_order(response, mark_end)
        return followed if (followed.score or 0) > (self.mark(response, rules).score or 0) else None

    def _in_better_order(self, response: str, mark_end: Callable[[NumberPart, str], Result]) -> Result:
        """A fall "from 2% to 5%" runs from the upper end to the lower, and is the same interval."""
        typed = _two_ends(response)
        assert typed is not None
        orders = [list(map(mark_end, self.ends, texts, strict=True)) for texts in (typed, typed[::-1])]
        results = max(
            orders, key=lambda pair: (sum(r.score or 0 for r in pair), sum(bool(r.diagnosis) for r in pair))
        )
        return _combined(results if results is orders[0] else results[::-1])

    def answer(self) -> str:
        return FIELD_SEPARATOR.join(end.answer() for end in self.ends)

    def wrong_answers(self) -> dict[str, str]:
        low, high = (end.wrong_answers() for end in self.ends)
        both = {id: low[id] + FIELD_SEPARATOR + high[id] for id in low if id in high}
        return {id: response for id, response in both.items() if self.mark(response).diagnosis == id}

    def shown_answer(self, rules: Rules = DEFAULT_RULES) -> str:
        return " to ".join(end.shown_answer(rules) for end in self.ends)

    def comparison(self) -> str | None:
        low, high = (end.comparison() for end in self.ends)
        return f"Lower end: {low} Upper end: {high}" if low and high else None

    def feedback(self, result: Result) -> str:
        if result.diagnosis in self.ends[0].check.get("mistakes", ()):
            return self.notes[str(result.diagnosis)]
        return super().feedback(result)


def _two_ends(response: str) -> list[str] | None:
    typed = [text.strip() for text in response.split(FIELD_SEPARATOR)]
    return typed if len(typed) == 2 and all(typed) else None


def _combined(results: list[Result]) -> Result:
    first, second = results
    if first.score is None or second.score is None:
        return first if first.score is None else second
    score = (first.score + second.score) / 2
    faults = {
        name: result for name, result in zip(_NAMES, results, strict=True) if result.verdict != "correct"
    }
    if not faults:
        return first
    name, fault = next(iter(faults.items()))
    diagnoses = {result.diagnosis for result in faults.values()}
    if len(faults) == 1:
        message = f"One end is right. For the {name}: {fault.message}"
    else:
        message = (
            fault.message
            if len(diagnoses) == 1
            else f"First end: {first.message} Second end: {second.message}"
        )
    diagnosis = fault.diagnosis if len(diagnoses) == 1 else None
    return replace(
        fault, verdict="partial" if score else "incorrect", score=score, diagnosis=diagnosis, message=message
    )


class IntervalDeclaration(QuantityDeclaration):
    """The key, and every other formula, is worked out twice, with `end` standing for each of `ends`."""

    kind: Literal["interval"]
    ends: tuple[Formula, Formula]
    # Mistakes that treat the two ends differently.
    mistaken_ends: dict[Id, tuple[Formula, Formula]] = {}

    def diagnoses(self, rules: Mapping[str, Rule]) -> set[str]:
        return super().diagnoses(rules) | set(self.mistaken_ends)

    def build(self, name: str, draw: Draw) -> IntervalPart:
        general = self.solutions(draw.rules).model_copy(update={"inputs": ("end",)})
        solutions = [self._at_end(general, index) for index in (0, 1)]
        solutions.sort(key=lambda end: draw.scope.number(end.key))
        low, high = (NumberPart(**self.number_fields(name, end, draw)) for end in solutions)
        if low.answer() == high.answer():
            raise Redraw("the interval's ends round to the same number")
        notes = {id: note.replace("Your answer", "Your lower end", 1) for id, note in low.notes.items()}
        return IntervalPart(
            label=low.label,
            instruction=low.instruction,
            unit=low.unit,
            ends=(low, high),
            notes=notes,
            follows=self.follows,
        )

    def _at_end(self, general: Rule, index: int) -> Rule:
        end = {"end": self.ends[index]}
        rule = general.applied(end)
        own = {
            id: Mistake.model_construct(formula=substitute(pair[index], end))
            for id, pair in self.mistaken_ends.items()
        }
        return rule.model_copy(update={"mistakes": rule.mistakes | own})
