"""What the regrade page knows of the question that is to be mended, read from its stored variants."""

from collections import Counter
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.orm import Session

from question_bank.bank import Bank
from question_bank.expressions import tidy, to_text
from question_bank.language.errors import AuthorError, Redraw
from question_bank.language.scope import Derived, Measured
from question_bank.parts import Part
from question_bank.parts.choice import ChoicePart
from question_bank.parts.typed import TypedDeclaration
from question_bank.plain import describe
from question_bank.variant import Variant
from tutor.corrections.regrading.changes import Change
from tutor.corrections.regrading.keys import Keys, standing
from tutor.corrections.regrading.reach import Reach
from tutor.courses.access import visible_ids
from tutor.models import Attempt, Grade, Membership, Problem, Quiz, Sitting, SittingQuestion, StoredVariant

_SAMPLE = 60  # enough to meet every option of a pool


@dataclass(frozen=True)
class Subject:
    question: str
    samples: list[tuple[Quiz, Variant]]  # with their keys as they now stand
    revisions: tuple[str, ...]
    new_revision: str | None  # the bank's, if some variants do not have it

    @property
    def example(self) -> Variant:
        return self.samples[0][1]

    @property
    def prompt(self) -> str:
        return str(describe(self.example)["prompt"])

    def parts(self, name: str) -> list[Part]:
        return [variant.parts[name] for _, variant in self.samples if name in variant.parts]

    def options(self, part: str) -> dict[str, str]:
        """Each option's name, with its text in one variant."""
        return {
            each.keys[id].name: text
            for each in reversed(self.parts(part))
            if isinstance(each, ChoicePart)
            for id, text in each.options
        }

    def names(self) -> list[tuple[str, str, bool]]:
        """Those that a formula may use: each with its value in the example, and whether students saw it."""
        values, found = self.example.values, []
        for name in sorted(values.written):
            value = values.find(name)
            if isinstance(value, Derived):
                found.append((name, to_text(value.formula), name in values.seen))
            elif values.written[name][0] in ("number", "measured", "truth"):
                shown = value.shown if isinstance(value, Measured) else value
                found.append((name, str(shown).lower(), name in values.seen))
        return sorted(found, key=lambda each: not each[2])

    def declared_key(self, bank: Bank, part: str) -> str:
        """The author's formula, to start from, if it is the one that the example has."""
        question = bank.questions.get(self.question)
        declared = (
            question.parts.get(part) if question and question.revision == self.example.revision else None
        )
        if isinstance(declared, TypedDeclaration) and declared.kind != "interval":
            return to_text(tidy(declared.key_formula(bank.rules)))
        return ""

    def why_not(self, change: Change) -> str | None:
        """Why the change suits none of the samples. The preview goes on to try every variant."""
        faults = []
        for quiz, variant in self.samples:
            try:
                change.mend(variant, quiz)
            except (AuthorError, Redraw) as error:
                faults.append(str(error))
            else:
                return None
        return faults[0]


def find_subject(session: Session, reach: Reach, bank: Bank) -> Subject | None:
    if reach.question is None or not (variants := reach.variants(session)):
        return None
    keys = Keys(session, standing(session, reach.course_id))
    # One of each revision comes first, so that the sample leaves none out.
    chosen = [*{drawn.revision: drawn for drawn in variants}.values(), *variants][:_SAMPLE]
    quizzes = {drawn.quiz_id: session.get_one(Quiz, drawn.quiz_id) for drawn in chosen}
    samples = [
        (quizzes[each.quiz_id], keys.mended(quizzes[each.quiz_id], each.id).variant) for each in chosen
    ]
    revisions = {variant.source_revision for _, variant in samples}
    latest = bank.questions.get(reach.question)
    is_newer = latest is not None and revisions != {latest.revision}
    return Subject(
        reach.question, samples, tuple(sorted(revisions)), latest.revision if latest and is_newer else None
    )


def diagnoses_given(session: Session, reach: Reach, part: str, staff: Membership) -> Counter[str]:
    """How many of this person's students have had each, short of full marks."""
    rows = session.execute(
        sa.select(Grade.diagnosis, sa.func.count(sa.distinct(Sitting.membership_id)))
        .select_from(Sitting)
        .join(Quiz)
        .join(SittingQuestion)
        .join(Problem)
        .join(StoredVariant, StoredVariant.id == Problem.variant_id)
        .join(Attempt)
        .join(Grade)
        .where(
            reach.quizzes,
            Sitting.membership_id.in_(visible_ids(staff)),
            StoredVariant.question == reach.question,
        )
        .where(Attempt.part == part, Grade.diagnosis.is_not(None), Grade.verdict != "correct")
        .group_by(Grade.diagnosis)
    )
    return Counter({str(diagnosis): count for diagnosis, count in rows})
