"""Read a syllabus off a question bank."""

from math import prod

from question_bank.bank import Bank
from question_bank.parts import AnyDeclaration
from question_bank.parts.choice import ChoiceDeclaration
from tutor.mastery.syllabus import Question, Syllabus


def syllabus_of(bank: Bank) -> Syllabus:
    questions = tuple(
        Question(
            id=question.id,
            skill=question.skill,
            difficulty=question.difficulty,
            guess=prod(_guess(part) for part in question.parts.values()),
            targets=frozenset(question.targets),
        )
        for question in bank.questions.values()
    )
    needs = {id: skill.needs for id, skill in bank.skills.items()}
    return Syllabus(needs, questions, frozenset(bank.misconceptions))


def _guess(part: AnyDeclaration) -> float:
    if not isinstance(part, ChoiceDeclaration):
        return 0.0
    options = part.show or len(part.options)
    # Of several choices, the answer is never none of them and never all.
    return 1 / options if part.kind == "choice" else 1 / ((1 << options) - 2)
