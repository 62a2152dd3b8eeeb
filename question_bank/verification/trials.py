"""Tries questions on a new scenario, since data that meet a question's needs may still not serve it."""

import random
from collections import Counter

from question_bank.bank import Bank
from question_bank.exhibits import STYLES
from question_bank.generation import draw
from question_bank.language.errors import AuthorError, Redraw
from question_bank.verification import LOWEST_KEEP_RATE
from question_bank.verification.single import variant_faults

_SAMPLES = 8


def try_questions(bank: Bank, scenario: str) -> dict[str, str]:
    """For each question whose needs the scenario meets: why it fails there, or "" if it runs."""
    check_samples(bank, scenario)
    return {
        id: _trial(bank, id, scenario)
        for id, question in bank.questions.items()
        if bank.unsuited(question, scenario) is None
    }


def check_samples(bank: Bank, name: str) -> None:
    reason = ""
    for seed in range(_SAMPLES):
        try:
            sample = bank.scenarios[name].sample(random.Random(seed))
            sample.lookup("story"), sample.lookup("theory")
            return
        except Redraw as unsuitable:
            reason = str(unsuitable)
    raise AuthorError(f"no sample can be used, because {reason}")


def _trial(bank: Bank, question_id: str, scenario: str) -> str:
    reasons = Counter[str]()
    for seed, style in enumerate(STYLES):
        try:
            variant = draw(bank, question_id, seed, style, scenario, redraws=reasons)
            if fault := next(variant_faults(variant), None):
                return fault
        except AuthorError as error:
            if reasons.total() < len(STYLES):
                return error.message
            break
        if reasons.total() > len(STYLES) / LOWEST_KEEP_RATE:
            break
    else:
        return ""
    return f"too few draws on these data can be used, mostly because {reasons.most_common(1)[0][0]}"
