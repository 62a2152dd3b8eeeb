"""Reads and marks typed answers: numbers, expressions and working. The rules are in docs/grading.md."""

from question_bank.grading.following import follow_through
from question_bank.grading.forms import FORMS
from question_bank.grading.key import Key
from question_bank.grading.kinds import check_derivation, prepare
from question_bank.grading.results import DEFAULT_CREDIT, DIAGNOSES, PartError, Reading, Result, Rules

__all__ = [
    "DEFAULT_CREDIT",
    "DIAGNOSES",
    "FORMS",
    "Key",
    "PartError",
    "Reading",
    "Result",
    "Rules",
    "check_derivation",
    "follow_through",
    "prepare",
]
