"""Tries questions on a new scenario, since data that meet a question's needs may still not serve it."""

import random
from collections import Counter
from contextlib import suppress

import numpy as np

from question_bank.bank import Bank
from question_bank.exhibits import STYLES
from question_bank.generation import draw
from question_bank.language.errors import AuthorError, Redraw
from question_bank.regression import Distribution, Scenario
from question_bank.regression.features import IN_WORDS, LOGGED_ROLES
from question_bank.regression.sample import Sample
from question_bank.verification import LOWEST_KEEP_RATE
from question_bank.verification.single import variant_faults

_SAMPLES = 8
_SLIGHT_SKEW = 0.5  # half of what it takes to be measured as skewed


def try_questions(bank: Bank, scenario: str) -> dict[str, str]:
    """For each question whose needs the scenario meets: why it fails there, or "" if it runs."""
    check_samples(bank, scenario)
    _check_features(bank.scenarios[scenario])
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


def _check_features(scenario: Scenario) -> None:
    """A table may have been replaced since its features were measured."""
    if scenario.data is None:
        return
    params = {name: param for name, param in scenario.params.items() if name != "n"}
    whole = scenario.model_copy(update={"params": params})
    with suppress(Redraw):
        if stale := scenario.features & _belied(whole.sample(random.Random(0))):
            message = f"'{min(stale)}' is for data {IN_WORDS[min(stale)]}, which these are not"
            raise AuthorError(f"{message}; remove it, or describe the data again", "features")


def _belied(sample: Sample) -> set[str]:
    """The features that the data plainly lack. Questions take their wording and keys from them on trust."""
    x, y, shape = sample.columns["x"], sample.columns["y"], sample.scenario.shape
    shift = 1 - y.min() if y.min() <= 0 else 0
    trend = np.corrcoef(
        np.log(x) if "x" in LOGGED_ROLES[shape] else x, np.log(y + shift) if "y" in LOGGED_ROLES[shape] else y
    )[0, 1]
    outcome = Distribution(y)
    lacks = {
        "rising": trend < 0,
        "falling": trend > 0,
        "right-skew": outcome.skewness < _SLIGHT_SKEW,
        "left-skew": outcome.skewness > -_SLIGHT_SKEW,
        "symmetric": outcome.looks_skewed,
        "x-right-skew": Distribution(x).skewness < _SLIGHT_SKEW,
    }
    return {feature for feature, is_lacking in lacks.items() if is_lacking}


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
    reason = reasons.most_common(1)[0][0]
    if reason.endswith(" is false"):
        reason = f"their range or pattern does not meet its condition {reason.removesuffix(' is false')}"
    return f"too few draws on these data can be used, mostly because {reason}"
