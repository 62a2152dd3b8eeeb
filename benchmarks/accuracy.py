"""False accepts and false rejects on random pairs: `python -m benchmarks.accuracy [PAIRS] [SEED]`.

A rewrite by true identities must be accepted. Mutants are judged by mpmath, since some change nothing.
"""

import json
import random
import sys
from collections import Counter
from itertools import islice

from benchmarks.random_pairs import Pair, as_key, as_typed, differ_at, mpmath_finds_a_difference, pairs
from question_bank.expressions import parse_formula, parse_response
from question_bank.grading import PartError, prepare
from question_bank.grading.algebra.domains import Space
from question_bank.grading.algebra.equivalence import compare
from question_bank.grading.algebra.functions import Budget, Function

_SHARE_CONFIRMED = 0.1  # of rejected mutants; every accepted one is put to mpmath


def judge(pair: Pair, typed: str, rng: random.Random) -> str:
    try:
        key = prepare({"key": as_key(pair.key), "variables": pair.domains})
    except PartError:
        return "key_without_value"
    verdict = key.mark(typed).verdict
    if verdict == "undecided":
        return "undecided"
    if pair.rewritten:
        return {"correct": "true_accepts", "invalid": "refused_unmarked"}.get(verdict, "false_rejects")
    if verdict == "correct":
        return "false_accepts" if mpmath_finds_a_difference(pair, rng, 6) else "harmless_mutants_accepted"
    if verdict == "invalid":
        return "mutants_without_value"
    if rng.random() > _SHARE_CONFIRMED:
        return "mutants_rejected"
    confirmed = _differ_at_witness(pair, typed) or mpmath_finds_a_difference(pair, rng, 40)
    return "mutants_rejected_and_confirmed" if confirmed else "rejects_unconfirmed"


def _differ_at_witness(pair: Pair, typed: str) -> bool:
    """The grader says where to look, and mpmath says what is there."""
    space = Space.of({"variables": pair.domains})
    key, response = parse_formula(as_key(pair.key)), parse_response(typed, space.variables).tree
    point = compare(Function(key, space), Function(response, space), Budget()).witness
    if point is None:
        return False
    exact = [each if isinstance(each, float) else str(each) for each in point.coordinates]
    return differ_at(pair, dict(zip(space.variables, exact, strict=True)), most_digits=2000)


def main(count: int = 20_000, seed: int = 1) -> None:
    rng = random.Random(seed)
    tally = Counter({"false_accepts": 0, "false_rejects": 0})
    for done, pair in enumerate(islice(pairs(seed), count), 1):
        typed = as_typed(pair.response, rng)
        outcome = judge(pair, typed, rng)
        tally[outcome] += 1
        if outcome.startswith(("false", "undecided", "re")):
            print(
                outcome, json.dumps({"key": as_key(pair.key), "variables": pair.domains, "response": typed})
            )
        if done % 20_000 == 0:
            print(f"{done:,} pairs", dict(tally), file=sys.stderr, flush=True)
    print(json.dumps({"pairs": count, **tally}))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
