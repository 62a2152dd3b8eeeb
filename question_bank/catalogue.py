"""The curriculum's fixed vocabulary: units, skills and misconceptions."""

from question_bank.language.declaration import Declaration, Id, Text


class Skill(Declaration):
    id: Id
    title: str
    summary: str
    unit: Id
    needs: tuple[Id, ...] = ()


class Unit(Declaration):
    id: Id
    number: int
    title: str
    skills: tuple[Skill, ...]


class Misconception(Declaration):
    id: Id
    name: str
    explanation: Text
