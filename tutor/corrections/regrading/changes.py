"""What a regrade can change. Each is stored as JSON, and says what it makes of a variant."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from question_bank.mending import AcceptMistake, NewKey, NewPolicy, NewPrecision, OptionVerdict, revised
from question_bank.variant import Variant
from tutor.courses.bank import bank_of
from tutor.models import Quiz, Regrade, Void
from tutor.quizzes.drawing import question_accepting, telling

AnyEdit = NewKey | NewPrecision | NewPolicy | AcceptMistake | OptionVerdict


class _Change(BaseModel):
    model_config = ConfigDict(frozen=True)

    def mend(self, variant: Variant, quiz: Quiz) -> Variant:
        """The same variant if its keys stay as they are. Raises AuthorError if it cannot be done."""
        return variant


class MarkAgain(_Change):
    """Every regrade marks under the course's rules as they now stand. This one does nothing else."""

    kind: Literal["mark-again"] = "mark-again"


class EditPart(_Change):
    kind: Literal["edit"] = "edit"
    edit: Annotated[AnyEdit, Field(discriminator="kind")]
    # Those that it was written for. A later revision may mean something else by the same names.
    revisions: tuple[str, ...]

    def mend(self, variant: Variant, quiz: Quiz) -> Variant:
        return self.edit.applied(variant) if variant.source_revision in self.revisions else variant


class AcceptEither(_Change):
    kind: Literal["accept-either"] = "accept-either"

    def mend(self, variant: Variant, quiz: Quiz) -> Variant:
        for name in variant.parts:
            variant = NewPolicy(part=name, accept="either").applied(variant)
        return variant


class NewRevision(_Change):
    kind: Literal["revision"] = "revision"
    revision: str

    def mend(self, variant: Variant, quiz: Quiz) -> Variant:
        """Once the bank has moved on again, only the copies that were stored at the time remain."""
        bank = bank_of(quiz.course)
        asked = bank.questions.get(variant.question)
        if asked is None or asked.revision != self.revision or variant.source_revision == self.revision:
            return variant
        question = question_accepting(bank, asked, quiz.accept)
        return telling(revised(bank, question, variant), asked, question, quiz.accept)


class VoidQuestion(_Change):
    kind: Literal["void"] = "void"
    full_marks: bool  # or else it is left out

    def void(self, may_lower: bool) -> Void:
        return Void.FULL_MARKS if self.full_marks else Void.LEFT_OUT if may_lower else Void.BETTER_OF


Change = MarkAgain | EditPart | AcceptEither | NewRevision | VoidQuestion
_READER: TypeAdapter[Change] = TypeAdapter(Annotated[Change, Field(discriminator="kind")])


def change_of(regrade: Regrade) -> Change:
    return _READER.validate_python(regrade.change)
