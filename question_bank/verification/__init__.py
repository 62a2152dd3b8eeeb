"""Draws a question many times, on each of its scenarios, and reports whatever would mislead a student."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import cycle

from question_bank.bank import Bank
from question_bank.exhibits import STYLES
from question_bank.generation import draw
from question_bank.language.errors import AuthorError
from question_bank.question import Question
from question_bank.variant import Variant
from question_bank.verification.patterns import pattern_faults
from question_bank.verification.single import identity_faults, variant_faults
from question_bank.verification.ungiven import ungiven_faults
from question_bank.verification.unprinted import unprinted_faults

DEFAULT_DRAWS = 60
LOWEST_KEEP_RATE = 0.1
# Lets a few unlucky draws pass when there are too few to measure a rate.
_SPARE_REDRAWS = 60
# SymPy is slow, and an identity that fails does so on nearly every draw.
_PROOFS = 4


@dataclass
class Report:
    question: str
    variants: int = 0
    redraws: int = 0
    # Each fault, with the arguments of `logtutor sample` that first showed it.
    faults: dict[str, str] = field(default_factory=dict)

    @property
    def keep_rate(self) -> float:
        return self.variants / max(self.variants + self.redraws, 1)


def verify(bank: Bank, question_id: str, draws: int = DEFAULT_DRAWS) -> Report:
    """`draws` are shared among the question's scenarios, and each gets at least one."""
    question, report = bank.questions[question_id], Report(question_id)
    scenarios: list[str | None] = [*bank.scenarios_for(question)] or [None]
    each = -(-draws // len(scenarios))
    styles = cycle(STYLES)
    variants: list[Variant] = []
    for index, scenario in enumerate(scenarios):
        reasons, kept = Counter[str](), 0
        # One seed draws the same parameters on every scenario, which would look like a pattern.
        for seed in range(index * each, (index + 1) * each):
            style = next(styles)
            try:
                variant = draw(bank, question_id, seed, style, scenario, redraws=reasons)
                faults = [
                    *variant_faults(variant),
                    *unprinted_faults(question, variant, bank.rules),
                    *ungiven_faults(question, variant, bank.rules),
                    *(identity_faults(variant) if len(variants) < _PROOFS else ()),
                ]
            except AuthorError as error:
                faults, variant = [str(AuthorError(error.message, error.key))], None
            for fault in faults:
                where = f" --scenario {scenario} --style {style}" if scenario else ""
                report.faults.setdefault(fault, f"--seed {seed}{where}")
            if variant is None:
                break
            variants.append(variant)
            kept += 1
        if kept == each and reasons.total() > kept / LOWEST_KEEP_RATE + _SPARE_REDRAWS:
            rate, reason = kept / (kept + reasons.total()), reasons.most_common(1)[0][0]
            fault = f"a low keep rate: {rate:.0%} of draws, mostly because {reason}"
            report.faults[fault] = f"--scenario {scenario}" if scenario else ""
        report.redraws += reasons.total()
    report.variants = len(variants)
    if not report.faults:
        # Where everyone gets the whole table, the same answer for everyone is the point.
        varies = any(id is None or "n" in bank.scenarios[id].params for id in scenarios)
        patterns = pattern_faults(question, variants) if varies or not _is_named(question) else ()
        report.faults = dict.fromkeys([*patterns, *_failed_checks(bank, question)], "")
    return report


def _is_named(question: Question) -> bool:
    return bool(question.scenario and question.scenario.only)


def _failed_checks(bank: Bank, question: Question) -> list[str]:
    faults = []
    for number, check in enumerate(question.checks, 1):
        try:
            part = draw(bank, question.id, 0, pinned=check.pin).parts.get(check.part)
        except AuthorError as error:
            faults.append(f"checks.{number}: {error.message}")
            continue
        if part is None:
            faults.append(f"checks.{number}: there is no part named {check.part}")
            continue
        for response, expected in check.expect.items():
            result = part.mark(response)
            if expected not in (result.verdict, result.diagnosis):
                faults.append(
                    f"checks.{number}: '{response}' gets {result.diagnosis or result.verdict}, not {expected}"
                )
    return faults
