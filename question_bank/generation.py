"""Draws a variant of a question from a seed, redrawing until the values are suitable."""

import random
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from functools import partial
from types import MappingProxyType

from question_bank.bank import Bank
from question_bank.exhibits import command_line
from question_bank.expressions import to_text
from question_bank.language.budget import Budget
from question_bank.language.errors import AuthorError, Redraw, at
from question_bank.language.params import draw_params
from question_bank.language.scope import Derived, Scope, Value
from question_bank.language.stored import StoredValues
from question_bank.parts import AnyDeclaration, AnyPart, Draw
from question_bank.parts.choice import ChoicePart
from question_bank.parts.typed import TypedDeclaration
from question_bank.question import Question
from question_bank.regression import SampleFit
from question_bank.variant import Step, Variant

# At the lowest keep rate that verification allows, this many draws all fail about once in a billion.
MAX_DRAWS = 200
_CELLS_PER_UNIT = 20
_UNPINNED: Mapping[str, Decimal] = MappingProxyType({})
_OF_A_ROLE = ("name", "label", "unit", "difference_unit", "answer_unit", "one_unit", "level0", "level1")
_OF_A_FIT = ("n", "df", "r2", "sigma", "t_critical", "base")
_OF_A_TERM = ("coef", "se", "t", "p", "lower", "upper")


def draw(
    bank: Bank,
    question_id: str,
    seed: int,
    style: str = "r",
    scenario: str | None = None,
    *,
    pinned: Mapping[str, Decimal] = _UNPINNED,
    redraws: Counter[str] | None = None,
) -> Variant:
    """The same arguments give the same variant. `redraws`, if given, counts why draws were thrown away."""
    question = bank.questions[question_id]
    rng = random.Random(f"{question_id} {seed}")
    scenario = scenario or _pick_scenario(bank, question, rng)
    reasons = Counter[str]() if redraws is None else redraws
    budget = Budget(timed=True)
    with at(file=question.file):
        for _ in range(MAX_DRAWS):
            scope = Scope(question.variables, pinned, budget)
            try:
                return _draw_once(bank, question, scenario, style, rng, scope)
            except (RecursionError, ArithmeticError) as error:
                raise AuthorError("a formula is nested too deeply, or a number is too large") from error
            except Redraw as unsuitable:
                reasons[str(unsuitable)] += 1
                budget.spend(1)  # a sample that is thrown away has taken time too
        where = f" on {scenario}" if scenario else ""
        raise AuthorError(
            f"none of {MAX_DRAWS} draws{where} was kept, mostly because {reasons.most_common(1)[0][0]}"
        )


def _pick_scenario(bank: Bank, question: Question, rng: random.Random) -> str | None:
    """The shape comes first, so that no shape is the safe guess for having more stories."""
    suitable = bank.scenarios_for(question)
    if not suitable:
        return None
    shape = rng.choice(sorted({bank.scenarios[id].shape for id in suitable}))
    return rng.choice([id for id in suitable if bank.scenarios[id].shape == shape])


def _draw_once(
    bank: Bank, question: Question, scenario: str | None, style: str, rng: random.Random, scope: Scope
) -> Variant:
    sample = None
    if scenario:
        sample = bank.scenarios[scenario].sample(rng)
        scope.budget.spend(sample.n // _CELLS_PER_UNIT)
        scope.attach(sample.lookup)
    for name, formula in question.values.items():
        with at(f"values.{name}"):
            scope.set(name, Derived(formula))
    draw_params(question.params, scope, rng)
    fits, exhibits = {}, {}
    for name, model in question.models.items():
        with at(f"models.{name}"), scope.in_view():
            assert sample is not None
            scope.budget.spend(sample.n * (len(model.terms) + 1) // _CELLS_PER_UNIT)
            fits[name] = model.fit(sample, scope)
            scope.attach(partial(_about_fit, name, fits[name], style))
    _require(question, scope)
    for name, exhibit in question.exhibits.items():
        with at(f"exhibits.{name}"), scope.in_view():
            exhibits[name] = exhibit.freeze(sample, fits, scope, style)
            scope.set(name, f"[[{name}]]")
    if exhibits:
        _require(question, scope)  # again, now of the figures as printed

    context = Draw(
        scope, rng, question.variables, frozenset(question.targets), bank.rules, bank.misconceptions
    )
    parts = build_parts(question.parts, context)
    _keep_targets_apart(question, parts, context)
    # Filled before the answers have names, so that neither can give one away.
    with at("prompt"), scope.in_view():
        prompt = scope.fill(question.prompt)
    with at("hints"):
        hints = tuple(scope.fill(hint) for hint in question.hints)
    steps = []
    for number, step in enumerate(question.steps, 1):
        with at(f"steps.{number}"):
            steps.append(Step(parts=build_parts(step.parts, context), prompt=scope.fill(step.prompt)))
    scope.attach(partial(about_parts, parts))
    with at("solution"):
        solution = scope.fill(question.solution)
    return Variant(
        question=question.id,
        revision=question.revision,
        skill=question.skill,
        title=question.title,
        scenario=scenario,
        prompt=prompt,
        exhibits=exhibits,
        parts=parts,
        hints=hints,
        solution=solution,
        steps=tuple(steps),
        values=_to_store(question, scope, fits),
    )


def _to_store(question: Question, scope: Scope, fits: Mapping[str, SampleFit]) -> StoredValues:
    """All that this revision used, and what a mended key is likeliest to need besides."""
    spare = [f"{role}.{name}" for role in ("x", "y", "group") for name in _OF_A_ROLE] if fits else []
    for model, fit in fits.items():
        spare += [f"{model}.{name}" for name in _OF_A_FIT]
        spare += [f"{model}.{term.key}.{name}" for term in fit.terms for name in _OF_A_TERM]
    for name in spare:
        with suppress(Redraw):
            scope.find(name)
    values = {name: v for name, v in scope.known().items() if not name.startswith(("answers.", "reasons."))}
    return StoredValues.of(values, scope.seen, question.variables)


def _require(question: Question, scope: Scope) -> None:
    with at("require"):
        for condition in question.require:
            if not scope.holds(condition):
                raise Redraw(f"{to_text(condition)} is false")


def _about_fit(model: str, fit: SampleFit, style: str, name: str) -> Value | None:
    family, _, statistic = name.partition(".")
    if family != model or not statistic:
        return None
    return command_line(fit, style) if statistic == "command" else fit.lookup(statistic)


def about_parts(parts: Mapping[str, AnyPart], name: str) -> Value | None:
    family, _, part_name = name.partition(".")
    part = parts.get(part_name)
    if family == "answers" and part is not None:
        return part.answer_value()
    return part.reasons() if family == "reasons" and isinstance(part, ChoicePart) else None


def build_parts(declarations: Mapping[str, AnyDeclaration], context: Draw) -> dict[str, AnyPart]:
    followed = {name for declaration in declarations.values() for name in declaration.follows}
    parts: dict[str, AnyPart] = {}
    for name, declaration in declarations.items():
        with at(f"parts.{name}"):
            parts[name] = declaration.build(name, context)
            if name in followed and isinstance(declaration, TypedDeclaration):
                context.scope.set(name, Derived(declaration.key_formula(context.rules)))
    return parts


def _keep_targets_apart(question: Question, parts: Mapping[str, AnyPart], context: Draw) -> None:
    """Every target must be diagnosable, and in every typed part that declares it."""
    if not context.targets:
        return
    missing = set(context.targets)
    for name, part in parts.items():
        context.scope.budget.spend(1)
        declared = question.parts[name].diagnoses(context.rules) & context.targets
        if isinstance(part, ChoicePart):
            missing -= part.wrong_answers().keys()
        elif declared:
            if met := declared - part.tells_apart(declared):
                raise Redraw(f"the target {min(met)} meets the key of {name}, or another mistake")
            missing -= declared
    if missing:
        raise Redraw(f"no part shows the target {min(missing)}")
