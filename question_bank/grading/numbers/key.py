"""Marks a number."""

from collections.abc import Iterable
from decimal import Decimal

from question_bank.expressions import Node, NoValue, number
from question_bank.expressions.constants import EXACT
from question_bank.grading import fields
from question_bank.grading.diagnoses import advice, diagnosed
from question_bank.grading.forms import FORMS, types_back
from question_bank.grading.key import Key, answer_start, wrong_form
from question_bank.grading.numbers.precision import Precision, gap, to_significant, within, written
from question_bank.grading.numbers.quantities import Quantity, QuantityReader, word_amount
from question_bank.grading.numbers.slips import Target
from question_bank.grading.numbers.units import standard_name
from question_bank.grading.results import (
    DEFAULT_RULES,
    INCORRECT,
    PartError,
    Reading,
    Result,
    Rules,
    with_notes,
)
from question_bank.grading.solutions import Solutions

# By the part's unit and the typed one: the right number with the wrong label.
_MISLABELLED = {
    ("percent", "points"): "points-for-percent",
    ("proportion", "points"): "points-for-percent",
    ("points", "percent"): "percent-for-points",
}
# The same for a number that is out by a hundred, with the power of ten that puts it right.
_MISSCALED = {
    ("percent", ""): ("proportion-for-percent", 2),
    ("percent", "percent"): ("proportion-for-percent", 2),
    ("proportion", ""): ("percent-for-proportion", -2),
}
_SUFFIXES = {"percent": "%", "points": " points", "proportion": "", "factor": "", "": ""}


class NumberKey(Key):
    def __init__(self, line: fields.Line) -> None:
        self.precision = Precision.of(line)
        self.unit = standard_name(fields.text(line.get("unit"), "unit"))
        words = fields.listed(line.get("unit_words"), "unit_words")
        self.reader = QuantityReader(self.unit, tuple([fields.text(each, "unit_words") for each in words]))
        self.subject = fields.text(line.get("subject"), "subject")
        self.form = fields.choice(line, "form", FORMS)
        self.original = fields.original(line)
        self.solutions = solutions = Solutions(line, self._target)
        for field, target in [
            ("key", solutions.exact[0]),
            *[("approximate", each) for each in solutions.approximate[:1]],
        ]:
            try:
                target.amount = target.evaluate()
            except NoValue as reason:
                raise PartError(f"`{field}` has no value, because {reason}.") from None
        if solutions.accept == "approximate":
            self._share_out_also()
        wanted = solutions.wanted[0]
        self._digits = wanted.digits_for(wanted.amount) if isinstance(wanted.amount, Decimal) else 25
        in_form = f"{FORMS[self.form].instruction}, " if self.form else ""
        self.instruction = in_form + self.precision.instruction

    def _target(self, given: object, field: str) -> Target:
        word = word_amount(given) if isinstance(given, str) and len(given) < 20 else None
        return Target(word or fields.formula(given, field, ()), self.precision)

    def _share_out_also(self) -> None:
        """Where the approximation is wanted, a value in `also` belongs to the solution that it is nearer."""
        exact, approximate = self.solutions.exact, self.solutions.approximate
        for target in exact[1:]:
            amounts = [each.amount for each in (target, exact[0], approximate[0])]
            numbers = [each for each in amounts if isinstance(each, Decimal)]
            if len(numbers) < 3 or gap(numbers[0], numbers[2]) < gap(numbers[0], numbers[1]):
                exact.remove(target)
                approximate.append(target)

    def _quantity(self, text: str, rules: Rules, digits: int = 25) -> Quantity:
        return self.reader.read(text, answer_start(text, self.subject), rules.decimal_mark, digits)

    def _read(self, text: str, rules: Rules) -> Reading:
        quantity = self._quantity(text, rules)
        return Reading(True, self.reader.latex(quantity), quantity.notes)

    def _tree(self, text: str, rules: Rules) -> Node | None:
        amount = self._quantity(text, rules).amount
        return number(amount) if isinstance(amount, Decimal) else None

    def _mark(self, text: str, rules: Rules) -> Result:
        quantity = self._quantity(text, rules, self._digits)
        result = self._by_value(quantity, rules)
        if result.score and quantity.tree is not None:
            key = self.solutions.wanted[0].formula
            if (
                self.form
                and isinstance(key, Node)
                and not FORMS[self.form].test(quantity.tree, key, Node.__eq__)
            ):
                return wrong_form(self.form, result, rules)
            if self.original and types_back(quantity.tree, self.original, number(0)):
                return wrong_form("", result, rules)
        return with_notes(result, quantity.notes)

    def is_close_enough(self, rules: Rules) -> bool:
        """Whether the approximation earns full credit where either solution is accepted."""
        exact, rough = self.solutions.exact[0].amount, self.solutions.approximate[0].amount
        return (
            isinstance(exact, Decimal)
            and isinstance(rough, Decimal)
            and within(rough, exact, rules.closeness)
        )

    def _by_value(self, quantity: Quantity, rules: Rules) -> Result:
        amount = quantity.amount

        def close_enough() -> bool:
            return self.is_close_enough(rules)

        result = self.solutions.match(lambda target: target.fits(amount), close_enough, rules)
        mislabelled = _MISLABELLED.get((self.unit, quantity.unit))
        if result is not None:
            right = result.verdict == "correct" and result.diagnosis is None
            return diagnosed(mislabelled, rules) if mislabelled and right else result
        if mislabelled:
            return INCORRECT
        slip = self._slip(quantity, self.solutions.right(close_enough))
        if slip in ("truncated", "too-few-digits"):
            return diagnosed(slip, rules, f"{advice(slip)} Give it {self.precision.instruction}.")
        return diagnosed(slip, rules) if slip else INCORRECT

    def _slip(self, quantity: Quantity, right: list[Target]) -> str | None:
        amount = quantity.amount
        if isinstance(amount, str):
            opposite = {"inf": "-inf", "-inf": "inf"}.get(amount)
            return "wrong-sign" if opposite and any(each.fits(opposite) for each in right) else None
        if not amount:
            return None  # else a guess of 0 would pass for any small key, cut off or in another unit
        if (self.unit, quantity.unit) in _MISSCALED:
            slip, shift = _MISSCALED[self.unit, quantity.unit]
            if any(each.fits(amount.scaleb(shift, EXACT)) for each in right):
                return slip
        if any(each.is_truncation(amount) for each in right):
            return "truncated"
        if any(each.is_short_rounding(amount, quantity.tree) for each in right):
            return "too-few-digits"
        if any(each.is_early_rounding(amount) for each in right):
            return "rounded-early"
        if any(each.fits(amount.copy_negate()) for each in right):
            return "wrong-sign"
        return "wrong-base" if any(each.is_wrong_base(amount) for each in right) else None

    def _typed(self, target: Target, rules: Rules) -> str:
        if not isinstance(target.amount, Decimal):
            return str(target.amount)
        return written(self.precision.rounded(target.amount)).replace(".", rules.decimal_mark)

    def answer(self, rules: Rules = DEFAULT_RULES) -> str:
        return self._typed(self.solutions.wanted[0], rules)

    def _wrong_answers(self, rules: Rules) -> Iterable[tuple[str, str]]:
        for diagnosis, target in self.solutions.wrong():
            if target.amount is not None:
                yield diagnosis, self._typed(target, rules)

    def comparison(self) -> str | None:
        if not self.solutions.approximate:
            return None
        exact, rough = self.solutions.exact[0].amount, self.solutions.approximate[0].amount
        if not isinstance(exact, Decimal) or not isinstance(rough, Decimal):
            return None
        shown_exact, shown_rough = self.precision.rounded(exact), self.precision.rounded(rough)
        suffix = _SUFFIXES.get(self.unit, f" {self.unit}")
        both = (
            f"The exact value is {written(shown_exact)}{suffix} "
            f"and the rule of thumb gives {written(shown_rough)}{suffix}"
        )
        if shown_exact == shown_rough:
            return f"{both}: at this precision there is no gap between them."
        gap_suffix = " percentage points" if self.unit == "percent" else suffix
        sentence = f"{both}, a gap of {written(gap(shown_exact, shown_rough))}{gap_suffix}"
        if not exact:
            return f"{sentence}."
        share = to_significant(gap(exact, rough) / exact.copy_abs() * 100, 2)
        return f"{sentence} ({written(share)}% of the exact value)."
