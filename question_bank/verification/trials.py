"""Tries questions on a new scenario, since data that meet a question's needs may still not serve it."""

from collections import Counter

from question_bank.bank import Bank
from question_bank.exhibits import STYLES
from question_bank.generation import draw
from question_bank.language.errors import AuthorError
from question_bank.verification import LOWEST_KEEP_RATE
from question_bank.verification.single import variant_faults


def try_questions(bank: Bank, scenario: str) -> dict[str, str]:
    """For each question whose needs the scenario meets: why it fails there, or "" if it runs."""
    return {
        id: _trial(bank, id, scenario)
        for id, question in bank.questions.items()
        if bank.unsuited(question, scenario) is None
    }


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
