"""One file for each kind of answer: it reads its declaration, marks responses and makes sample answers."""

from typing import Annotated

from pydantic import Field

from question_bank.parts.base import Draw, Part
from question_bank.parts.change import ChangeDeclaration, ChangePart
from question_bank.parts.choice import ChoiceDeclaration, ChoicePart
from question_bank.parts.derivation import DerivationDeclaration, DerivationPart
from question_bank.parts.expression import ExpressionDeclaration, ExpressionPart
from question_bank.parts.interval import IntervalDeclaration, IntervalPart
from question_bank.parts.number import NumberDeclaration, NumberPart
from question_bank.parts.written import WrittenDeclaration, WrittenPart

__all__ = ["AnyDeclaration", "AnyPart", "Draw", "Part"]

AnyDeclaration = Annotated[
    NumberDeclaration
    | ExpressionDeclaration
    | ChoiceDeclaration
    | IntervalDeclaration
    | ChangeDeclaration
    | DerivationDeclaration
    | WrittenDeclaration,
    Field(discriminator="kind"),
]
AnyPart = Annotated[
    NumberPart | ExpressionPart | ChoicePart | IntervalPart | ChangePart | DerivationPart | WrittenPart,
    Field(discriminator="kind"),
]
