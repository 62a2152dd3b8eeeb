"""Asking for a handout, and writing it in the background, a variant at a time."""

import random
import time
from dataclasses import asdict, replace
from datetime import datetime
from fractions import Fraction
from typing import Any

import sqlalchemy as sa
from sqlalchemy.orm import Session

from question_bank import interchange
from question_bank.bank import Bank
from question_bank.interchange import Document, Piece, Setting, TooLarge
from question_bank.language.errors import AuthorError
from tutor.attempts.variants import load_variant
from tutor.corrections.regrading.keys import Keys, standing
from tutor.courses.bank import bank_of
from tutor.db import lock
from tutor.jobs.table import ask, job
from tutor.models import Handout, HandoutPiece, PooledVariant, Quiz, QuizItem, StoredVariant, now
from tutor.quizzes.drawing import Recipe, draw_verified, pick_questions
from tutor.refusal import Refused

MAX_HANDOUTS = 20  # for one quiz
_SLICE_SECONDS = 0.5  # then other jobs have their turn
_ALSO_ONLINE = "It has so few variants that some here are also in the online quiz."


def handouts_of(session: Session, quiz: Quiz) -> list[Handout]:
    return list(session.scalars(sa.select(Handout).filter_by(quiz_id=quiz.id).order_by(Handout.id.desc())))


def order(session: Session, quiz: Quiz, format: str, versions: int, essays: bool = False) -> Handout:
    lock(session, quiz)
    if quiz.is_mastery or not quiz.items:
        raise Refused("This quiz has no questions to export.")
    if len(handouts_of(session, quiz)) >= MAX_HANDOUTS:
        raise Refused(f"A quiz keeps up to {MAX_HANDOUTS} exports. Delete one first.")
    try:
        interchange.check_count(quiz.question_count, versions)
    except TooLarge as error:
        raise Refused(str(error)) from error
    handout = Handout(
        quiz=quiz,
        format=format,
        versions=versions,
        essays=essays,
        title=quiz.title,
        instructions=quiz.instructions,
        style=quiz.style,
        accept=quiz.accept,
        questions=_questions(bank_of(quiz.course), quiz, for_an_lms=format != "paper"),
    )
    session.add(handout)
    session.flush()
    ask(session, write_handout, handout.id)
    return handout


def _questions(bank: Bank, quiz: Quiz, for_an_lms: bool) -> list[dict[str, Any]]:
    """A draw by skill is settled once, so that every version asks the same questions."""
    shunned = {item.question for item in quiz.items if item.question}
    if for_an_lms:
        shunned |= {id for id, each in bank.questions.items() if {"expression", "derivation"} & {*each.kinds}}
    questions = []
    for item in quiz.items:
        drawn = pick_questions(bank, item.skills, item.count, shunned, random.Random())
        ids = [item.question] if item.question else drawn
        if not ids or not bank.questions.keys() >= set(ids):
            raise Refused(f"The bank no longer has {item.question or 'questions on these skills'}.")
        shunned |= set(ids)
        questions += [{"id": id, "scenario": item.scenario, "points": str(item.points)} for id in ids]
    return questions


@job("write-handout")
def write_handout(session: Session, handout_id: int) -> datetime | None:
    began = time.monotonic()
    while time.monotonic() - began < _SLICE_SECONDS:
        session.expire_all()
        handout = session.get(Handout, handout_id)
        if handout is None or handout.code or handout.error:
            return None
        if handout.written == handout.total:
            document = document_of(session, handout)
            handout.code, handout.findings = document.code, list(map(asdict, document.findings()))
            return None
        try:
            _add_piece(session, handout)
        except (AuthorError, TooLarge) as error:
            handout.error = str(error)
            session.execute(sa.delete(HandoutPiece).filter_by(handout_id=handout_id))
        session.commit()
    return now()


def _add_piece(session: Session, handout: Handout) -> None:
    place, course = handout.written, handout.quiz.course
    position, version = divmod(place, handout.versions)
    bank, asked = bank_of(course), handout.questions[position]
    if asked["id"] not in bank.questions:
        raise AuthorError(f"the bank no longer has {asked['id']}")
    recipe = Recipe(asked["id"], asked["scenario"], (), 1, handout.style, handout.accept)
    online = _online(session, handout.quiz_id, asked["id"])
    earlier = set(session.scalars(sa.select(HandoutPiece.fingerprint).filter_by(handout_id=handout.id)))
    variant = draw_verified(bank, asked["id"], recipe, online | earlier)
    if variant.fingerprint in online:  # two versions had better be alike than give away the online quiz
        variant = draw_verified(bank, asked["id"], recipe, online)
    variant = Keys(session, standing(session, course.id)).mended_copy(handout.quiz, variant)
    setting = Setting(
        bank, position + 1, version + 1, Fraction(asked["points"]), course.rules, handout.essays
    )
    piece = interchange.FORMATS[handout.format].write(variant, setting)
    if variant.fingerprint in online:
        piece = replace(piece, notes=[*piece.notes, _ALSO_ONLINE])
    interchange.check_size(handout.size + piece.size)
    unchanged = sa.update(Handout).filter_by(id=handout.id, written=place)  # and not deleted meanwhile
    if session.scalar(
        unchanged.values(written=place + 1, size=Handout.size + piece.size).returning(Handout.id)
    ):
        session.add(
            HandoutPiece(
                handout_id=handout.id, place=place, fingerprint=variant.fingerprint, content=asdict(piece)
            )
        )


def _online(session: Session, quiz_id: int, question: str) -> set[str]:
    pooled = sa.select(StoredVariant.id).join(PooledVariant).join(QuizItem)
    ids = session.scalars(pooled.where(QuizItem.quiz_id == quiz_id, StoredVariant.question == question)).all()
    return {load_variant(session, id).fingerprint for id in ids}


def document_of(session: Session, handout: Handout) -> Document:
    contents = sa.select(HandoutPiece.content).filter_by(handout_id=handout.id).order_by(HandoutPiece.place)
    return Document(
        handout.title, [Piece(**each) for each in session.scalars(contents)], handout.instructions
    )
