"""Mending a variant's keys from the values that it stores. What the student was shown never changes."""

from question_bank.mending.edits import AcceptMistake, NewKey, NewPolicy, NewPrecision, OptionVerdict
from question_bank.mending.revising import revised, shows_the_same

__all__ = [
    "AcceptMistake",
    "NewKey",
    "NewPolicy",
    "NewPrecision",
    "OptionVerdict",
    "revised",
    "shows_the_same",
]
