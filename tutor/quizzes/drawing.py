"""Drawing the variants for one item of a quiz, as its settings ask, and verifying each."""

import random
import secrets
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from question_bank.bank import Bank
from question_bank.generation import draw
from question_bank.language.errors import AuthorError
from question_bank.parts.interval import IntervalDeclaration
from question_bank.parts.typed import TypedDeclaration
from question_bank.parts.written import WrittenDeclaration
from question_bank.question import Question
from question_bank.variant import Variant
from question_bank.verification.single import variant_faults
from tutor.models import Quiz, QuizItem

# Drills and samples draw from seeds below this, so neither can be steered to a quiz's variant.
_FIRST_SEED = 2**64
_MOST_DRAWS = 5
_MOST_REPEATS = 30
_OTHER_SOLUTION = ("approximation-for-exact", "exact-for-approximate")
# What the student is told, by what a part's author asked for and what the quiz accepts.
_TOLD = {
    ("exact", "either"): "this quiz also takes the rule of thumb, if it comes close",
    ("approximate", "either"): "this quiz also takes the exact value",
    ("either", "exact"): "this quiz wants the exact value",
    ("either", "approximate"): "this quiz wants the rule of thumb",
}


@dataclass(frozen=True)
class Recipe:
    """All that an item's variants depend on. A pool that was drawn to another recipe is of no use."""

    question: str | None
    scenario: str | None
    skills: tuple[str, ...]
    count: int
    style: str
    accept: str

    @classmethod
    def of(cls, quiz: Quiz, item: QuizItem) -> Recipe:
        return cls(item.question, item.scenario, tuple(item.skills), item.count, quiz.style, quiz.accept)


def draw_hand(bank: Bank, quiz: Quiz, item: QuizItem, unlike: Collection[str] = ()) -> list[Variant]:
    """Raises AuthorError if the bank can no longer give one."""
    recipe = Recipe.of(quiz, item)
    if recipe.question:
        ids = [recipe.question]
    else:
        named = {other.question for other in quiz.items if other.question}
        ids = pick_questions(bank, recipe.skills, recipe.count, named, random.Random())
    if not ids or not bank.questions.keys() >= set(ids):
        raise AuthorError(f"the bank no longer has {recipe.question or 'questions on these skills'}")
    return [draw_verified(bank, id, recipe, unlike) for id in ids]


def pick_questions(
    bank: Bank, skills: Sequence[str], count: int, taken: Collection[str], rng: random.Random
) -> list[str]:
    """Spread evenly over skills, then difficulties, then tasks. None repeats while another is left."""
    candidates = [
        question
        for skill in skills
        if skill in bank.skills
        for question in bank.questions_for(skill)
        # These need the student's own software, or a marker's time, so only an instructor may choose them.
        if question.task != "lab" and not question.needs_a_marker
    ]
    rng.shuffle(candidates)
    used: Counter[object] = Counter(set(taken))
    picked: list[Question] = []

    def wear(question: Question) -> tuple[int, ...]:
        return tuple(used[trait] for trait in _traits(question))

    while candidates and len(picked) < count:
        picked.append(min(candidates, key=wear))
        used.update(_traits(picked[-1]))
    order = list(bank.skills)
    return [q.id for q in sorted(picked, key=lambda q: (order.index(q.skill), q.difficulty))]


def _traits(question: Question) -> tuple[object, ...]:
    return question.id, ("skill", question.skill), question.difficulty, ("task", question.task)


def draw_verified(bank: Bank, question_id: str, recipe: Recipe, unlike: Collection[str] = ()) -> Variant:
    """Its fingerprint is none of `unlike`, unless the question seems to have no other variant."""
    for _ in range(_MOST_REPEATS):
        if (variant := _verified(bank, question_id, recipe)).fingerprint not in unlike:
            break
    return variant


def _verified(bank: Bank, question_id: str, recipe: Recipe) -> Variant:
    for _ in range(_MOST_DRAWS):
        seed = _FIRST_SEED + secrets.randbits(64)
        variant = draw_accepting(bank, question_id, seed, recipe.style, recipe.scenario, recipe.accept)
        if (fault := next(variant_faults(variant), None)) is None:
            return variant
    raise AuthorError(f"{question_id} fails verification: {fault}")


def draw_accepting(
    bank: Bank, question_id: str, seed: int, style: str, scenario: str | None, accept: str
) -> Variant:
    """A prompt that asks for one solution by name is never contradicted: that one always scores in full.

    So "either" lets the other solution in as well, and the two others narrow only parts that take either.
    """
    asked = bank.questions[question_id]
    question = question_accepting(bank, asked, accept)
    bank = bank if question is asked else replace(bank, questions={question_id: question})
    return telling(draw(bank, question_id, seed, style, scenario), asked, question, accept)


def question_accepting(bank: Bank, question: Question, accept: str) -> Question:
    both = {
        name: part
        for name, part in question.parts.items()
        if isinstance(part, TypedDeclaration) and _has_two_solutions(bank, part)
    }
    if not accept or {"exact", "approximate"} <= {part.accept for part in both.values()}:
        return question  # one that asks for each in turn is about the gap between them
    changed = {name: new for name, part in both.items() if (new := _accepting(part, accept))}
    if not changed:
        return question
    targets = tuple(target for target in question.targets if target not in _OTHER_SOLUTION)
    return question.model_copy(update={"parts": question.parts | changed, "targets": targets})


def telling(variant: Variant, asked: Question, accepting: Question, accept: str) -> Variant:
    """Says what is accepted beside each part where that is not what its author asked for."""
    told = {}
    for name, part in variant.parts.items():
        if isinstance(was := asked.parts[name], TypedDeclaration) and accepting.parts[name] is not was:
            instruction = f"{_TOLD[was.accept, accept]}; {part.instruction}".rstrip("; ")
            accepted = ("exact-for-approximate",) if was.accept == "approximate" else ()
            told[name] = part.model_copy(update={"instruction": instruction, "accepted": accepted})
    return variant.model_copy(update={"parts": variant.parts | told}) if told else variant


def _has_two_solutions(bank: Bank, part: TypedDeclaration) -> bool:
    return not isinstance(part, WrittenDeclaration) and part.solutions(bank.rules).approximate is not None


def _accepting(part: TypedDeclaration, accept: str) -> TypedDeclaration | None:
    if (part.accept, accept) not in _TOLD:
        return None
    if part.accept != "approximate":
        return part.model_copy(update={"accept": accept})
    # Under "either", the rule of thumb that the prompt asks for would lose marks wherever it is coarse.
    # So it stays the key, and `telling` lets the exact value in.
    return None if isinstance(part, IntervalDeclaration) else part.model_copy()
