"""Read a syllabus off a question bank."""

from functools import cache, lru_cache
from math import prod

from question_bank import question as declared
from question_bank.bank import Bank, builtin
from question_bank.parts import AnyDeclaration
from question_bank.parts.choice import ChoiceDeclaration
from tutor.mastery.syllabus import Question, Syllabus


@cache
def builtin_syllabus() -> Syllabus:
    return syllabus_of(builtin())


@lru_cache(maxsize=64)
def syllabus_of(bank: Bank) -> Syllabus:
    questions = [question for question in bank.questions.values() if not question.needs_a_marker]
    return Syllabus(
        needs={id: skill.needs for id, skill in bank.skills.items()},
        questions=tuple(question_of(q) for q in questions if q.task != "lab"),
        misconceptions=frozenset(bank.misconceptions),
        labs=tuple(question_of(q) for q in questions if q.task == "lab"),
    )


def question_of(question: declared.Question) -> Question:
    guess = prod(_guess(part) for part in question.parts.values())
    return Question(question.id, question.skill, question.difficulty, guess, frozenset(question.targets))


def _guess(part: AnyDeclaration) -> float:
    if not isinstance(part, ChoiceDeclaration):
        return 0.0
    options = part.show or len(part.options)
    # Of several choices, the answer is never none of them and never all.
    return 1 / options if part.kind == "choice" else 1 / ((1 << options) - 2)
