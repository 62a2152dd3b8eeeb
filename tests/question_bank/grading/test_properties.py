"""Seeded random pairs, judged by mpmath and SymPy. `python -m benchmarks.accuracy` runs many more."""

import random
from collections import Counter
from itertools import islice

import pytest
import sympy
from math_core import LatexToMathML

from benchmarks import bounded
from benchmarks.accuracy import judge
from benchmarks.random_pairs import as_key, as_typed, pairs, random_point, sympy_value
from question_bank.expressions import NoValue, number, parse_formula, substitute, to_latex, to_text, value
from question_bank.grading import PartError, prepare


def test_true_rewrites_are_accepted_and_mutants_are_not():
    rng = random.Random(7)
    tally = Counter(judge(pair, as_typed(pair.response, rng), rng) for pair in islice(pairs(7), 600))
    assert tally["false_accepts"] == tally["false_rejects"] == 0
    assert tally["true_accepts"] > 270
    assert tally["mutants_rejected"] > 150
    assert tally["mutants_rejected_and_confirmed"] > 10 * tally["rejects_unconfirmed"]
    assert tally["undecided"] <= 10


def test_what_the_preview_shows_is_what_was_typed_and_what_is_marked():
    rng = random.Random(8)
    typesetter = LatexToMathML()
    checked = 0
    for pair in islice(pairs(8), 200):
        try:
            key = prepare({"key": as_key(pair.key), "variables": pair.domains})
        except PartError:
            continue
        typed = as_typed(pair.response, rng)
        if (tree := key.response_tree(typed)) is None:
            continue
        assert key.read(typed).latex == to_latex(tree)
        assert typesetter.convert_with_local_state(to_latex(tree), displaystyle=False).startswith("<math")
        assert key.mark(to_text(tree)).verdict == key.mark(typed).verdict
        point = {name: round(each, 3) or 1 for name, each in random_point(pair.domains, rng, 0.3).items()}
        given = {name: parse_formula(str(each)) for name, each in point.items()}
        try:
            ours = value(substitute(tree, given))
        except NoValue:
            continue
        if 1e-9 < abs(ours) < 1e30 and not any(sign in typed for sign in ("/3", "÷ 3", "e-")):
            theirs = sympy_value(pair.response, {name: str(each) for name, each in point.items()}).evalf(40)
            if theirs.is_real:  # SymPy takes the complex cube root of a negative number
                assert abs(sympy.Float(to_text(number(ours)), 40) / theirs - 1) < 1e-20, typed
                checked += 1
    assert checked > 80


@pytest.mark.parametrize("name", bounded.ANSWERS)
def test_hostile_answers_get_a_result(name):
    for kind in ("kinked", "number"):
        result = prepare(bounded.PARTS[kind]).mark(bounded.typed_for(kind, bounded.ANSWERS[name]))
        assert result.verdict in ("incorrect", "invalid", "undecided")
