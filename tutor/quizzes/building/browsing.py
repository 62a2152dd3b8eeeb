"""Searching a bank for questions."""

from dataclasses import dataclass

from question_bank.bank import Bank
from question_bank.question import Question
from tutor.courses.names import folded


@dataclass(frozen=True)
class Search:
    """A blank matches anything."""

    words: str = ""
    skill: str = ""
    kind: str = ""  # of a part, or the question's task
    difficulty: str = ""
    scenario: str = ""

    def find(self, bank: Bank) -> list[Question]:
        """In the order of the curriculum, easiest first."""
        skills = [skill for skill in bank.skills if self.skill in ("", skill)]
        return [each for skill in skills for each in bank.questions_for(skill) if self._matches(bank, each)]

    def _matches(self, bank: Bank, question: Question) -> bool:
        return (
            self.kind in ("", question.task, *question.kinds)
            and self.difficulty in ("", str(question.difficulty))
            and (not self.scenario or suits(bank, question, self.scenario))
            and (not self.words or self._has_words(bank, question))
        )

    def _has_words(self, bank: Bank, question: Question) -> bool:
        mistakes = map(bank.diagnosis_name, question.targets)
        text = folded(
            " ".join(
                [question.id, question.title, bank.skills[question.skill].title, question.prompt, *mistakes]
            )
        )
        return all(word in text for word in folded(self.words).split())


def suits(bank: Bank, question: Question, scenario: str) -> bool:
    return scenario in bank.scenarios and bank.unsuited(question, scenario) is None
