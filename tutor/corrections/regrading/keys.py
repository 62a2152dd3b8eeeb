"""The key that a problem is marked against: its variant as drawn, mended by each regrade that stands."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID, uuid5

import sqlalchemy as sa
from sqlalchemy.orm import Session

from question_bank.language.errors import AuthorError
from question_bank.variant import Variant
from tutor.attempts.variants import load_variant, store_variant_as
from tutor.corrections.regrading.changes import Change, EditPart, MarkAgain, VoidQuestion, change_of
from tutor.courses.catalogue import Copy, on_copy
from tutor.models import Quiz, Regrade, Sitting, SittingQuestion, Stage, StoredVariant, Void
from tutor.quizzes.sitting.starting import sitting_dealt

_STANDING = (
    sa.select(Regrade)
    .where(Regrade.course_id == sa.bindparam("course"), Regrade.stage == Stage.APPLIED)
    .order_by(Regrade.decided_at, Regrade.id)
    .execution_options(populate_existing=True)
)


@dataclass(frozen=True)
class Keyed:
    id: UUID
    variant: Variant
    is_stored: bool = True


Found = dict[tuple[int, UUID], Keyed]  # by quiz, and by the variant as drawn


class Keys:
    """What some regrades, taken in order, make of each variant. It writes only when asked to store."""

    def __init__(self, session: Session, regrades: Sequence[Regrade], found: Found | None = None) -> None:
        """It adds to `found`, which may hold what the same regrades gave before."""
        self._session = session
        self._changes = [(regrade, change_of(regrade)) for regrade in regrades]
        self._found = {} if found is None else found

    def mended(self, quiz: Quiz, drawn_id: UUID) -> Keyed:
        """A change that cannot be made to this variant passes it by, as its preview said it would."""
        if (quiz.id, drawn_id) not in self._found:
            keyed = Keyed(drawn_id, load_variant(self._session, drawn_id))
            for regrade, change in self._mending(quiz, keyed.variant.question):
                # Named by what it is made from, so that every process that makes it makes the same row.
                id = uuid5(keyed.id, json.dumps(regrade.change, sort_keys=True))
                if self._session.scalar(sa.select(StoredVariant.id).where(StoredVariant.id == id)):
                    keyed = Keyed(id, load_variant(self._session, id))
                    continue
                with suppress(AuthorError):
                    if (variant := change.mend(keyed.variant, quiz)) is not keyed.variant:
                        keyed = Keyed(id, variant, is_stored=False)
            self._found[quiz.id, drawn_id] = keyed
        return self._found[quiz.id, drawn_id]

    def mended_copy(self, quiz: Quiz, variant: Variant) -> Variant:
        """The same for a variant that is not stored, as on paper."""
        for _, change in self._mending(quiz, variant.question):
            with suppress(AuthorError):
                variant = change.mend(variant, quiz)
        return variant

    def store(self, quiz: Quiz, drawn_id: UUID) -> UUID:
        keyed = self.mended(quiz, drawn_id)
        if not keyed.is_stored:
            store_variant_as(self._session, keyed.id, keyed.variant)
            self._found[quiz.id, drawn_id] = Keyed(keyed.id, keyed.variant)
        return keyed.id

    def void(self, quiz: Quiz, question: str) -> Void | None:
        for regrade, change in self._changes:
            if isinstance(change, VoidQuestion) and covers(regrade, quiz.id, question):
                return change.void(regrade.may_lower)
        return None

    def give_to(self, quiz: Quiz, question: SittingQuestion) -> None:
        drawn_id = question.variant_as_drawn
        question.problem.variant_id = id = self.store(quiz, drawn_id)
        question.drawn_variant_id = None if id == drawn_id else drawn_id
        question.void = self.void(quiz, self.mended(quiz, drawn_id).variant.question)

    def _mending(self, quiz: Quiz, question: str) -> list[tuple[Regrade, Change]]:
        return [
            (regrade, change)
            for regrade, change in self._changes
            if covers(regrade, quiz.id, question) and not isinstance(change, MarkAgain | VoidQuestion)
        ]


def covers(regrade: Regrade, quiz_id: int, question: str) -> bool:
    return regrade.quiz_id in (None, quiz_id) and regrade.question in (None, question)


def standing(session: Session, course_id: int) -> list[Regrade]:
    """In the order in which they were applied."""
    return list(session.scalars(_STANDING, {"course": course_id}))


@sitting_dealt.connect
def _mend_what_is_dealt(session: Session, sitting: Sitting) -> None:
    with session.no_autoflush:
        regrades = standing(session, sitting.quiz.course_id)
        if regrades := [regrade for regrade in regrades if regrade.quiz_id in (None, sitting.quiz.id)]:
            keys = Keys(session, regrades)
            for question in sitting.questions:
                keys.give_to(sitting.quiz, question)


@on_copy
def _copy_mended_keys(session: Session, copy: Copy) -> None:
    """A key that was wrong in every quiz of this term would be wrong again in the next."""
    for regrade in standing(session, copy.source.id):
        if regrade.quiz_id is None and isinstance(change_of(regrade), EditPart):
            kept = (
                "question",
                "change",
                "summary",
                "reason",
                "stage",
                "created_at",
                "decided_at",
                "began_at",
            )
            session.add(Regrade(course_id=copy.target.id, **{name: getattr(regrade, name) for name in kept}))
