"""Reads and marks typed answers: numbers, expressions and working. The rules are in docs/grading.md."""

from question_bank.grading.diagnoses import DEFAULT_CREDIT, DIAGNOSES
from question_bank.grading.following import follow_through
from question_bank.grading.key import Key
from question_bank.grading.kinds import prepare
from question_bank.grading.results import DEFAULT_RULES, PartError, Reading, Result, Rules

__all__ = [
    "DEFAULT_CREDIT",
    "DEFAULT_RULES",
    "DIAGNOSES",
    "Key",
    "PartError",
    "Reading",
    "Result",
    "Rules",
    "follow_through",
    "prepare",
]
