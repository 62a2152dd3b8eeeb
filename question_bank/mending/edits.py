"""The changes that can be made to one part without editing its question."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from hashlib import sha256
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from question_bank.expressions import ExpressionError, Node, NoValue, parse_formula
from question_bank.grading import PartError
from question_bank.language.errors import AuthorError, Redraw
from question_bank.language.scope import Derived, Scope
from question_bank.parts import Part
from question_bank.parts.choice import ChoicePart, Option
from question_bank.parts.interval import IntervalPart
from question_bank.parts.typed import (
    ACCEPT_NAMES,
    TypedPart,
    bound_text,
    instruction_for,
    matches_note,
    versions,
)
from question_bank.variant import Variant

_WITHDRAWN = "The key to this question was corrected after it was set, so its worked solution is withdrawn."


class Edit(BaseModel, ABC):
    model_config = ConfigDict(frozen=True)

    part: str

    def applied(self, variant: Variant) -> Variant:
        """The same variant if this changes nothing in it. Raises AuthorError if it cannot be done."""
        if self.part not in variant.parts:
            return variant
        try:
            mended = self._edit(variant)
            check_keys(mended)
        except (ExpressionError, NoValue, Redraw) as error:
            raise AuthorError(str(error)) from error
        if mended.to_json()["parts"] == variant.to_json()["parts"]:
            return variant
        stamp = sha256(f"{variant.revision} {self.model_dump_json()}".encode()).hexdigest()[:8]
        update: dict[str, Any] = {"revision": f"{variant.source_revision}+{stamp}"}
        if self._contradicts_the_solution():
            answers = "".join(f"\n- {part.label}: {part.shown_answer()}" for part in mended.parts.values())
            update |= {"solution": f"{_WITHDRAWN}\n{answers}", "steps": ()}
        return mended.model_copy(update=update)

    @abstractmethod
    def _edit(self, variant: Variant) -> Variant: ...

    def _contradicts_the_solution(self) -> bool:
        return False


class NewKey(Edit):
    """A formula over the variant's stored names: one, or one for each end of an interval."""

    kind: Literal["key"] = "key"
    formulas: tuple[str, ...]
    role: Literal["key", "also", "approximate"] = "key"

    def _edit(self, variant: Variant) -> Variant:
        part, scope = variant.parts[self.part], variant.values.scope()
        formulas = [parse_formula(text) for text in self.formulas]
        if len(formulas) != len(_typed_in(part)):
            raise AuthorError("give a formula for each end of an interval, and one for any other typed part")
        if isinstance(part, IntervalPart):
            formulas.sort(key=scope.number)
        each = iter(formulas)
        variant = _with_part(
            variant, self.part, _each_typed(part, lambda typed: self._keyed(typed, next(each), scope))
        )
        return _followed_on(variant, self.part, formulas[0]) if self.role == "key" else variant

    def _keyed(self, part: TypedPart, formula: Node, scope: Scope) -> TypedPart:
        check, texts = part.check, versions(formula, scope)
        wanted = _wanted_field(part)
        if self.role == "also":
            field = "also" if wanted == "key" else wanted
            known = [check[field]] if isinstance(check.get(field), str) else check.get(field, [])
            return _checked(part, {field: list(dict.fromkeys([*known, *texts]))})
        field = wanted if self.role == "key" else "approximate"
        following = part.following | {field: bound_text(formula, scope, keep=part.follows)}
        part = _changed(part, following=following if part.follows else {})
        if field == "key":
            return _checked(part, {"key": texts[0], "also": texts[1:] or None})
        notes = dict.fromkeys(
            ("approximation-for-exact", "approximation-too-coarse"), matches_note(formula, scope)
        )
        return _checked(_changed(part, notes=part.notes | notes), {"approximate": texts})

    def _contradicts_the_solution(self) -> bool:
        return self.role == "key"


class NewPrecision(Edit):
    kind: Literal["precision"] = "precision"
    measure: Literal["decimals", "digits", "tolerance"]
    amount: Decimal = Field(allow_inf_nan=False)

    def _edit(self, variant: Variant) -> Variant:
        amount = float(self.amount) if self.measure == "tolerance" or self.amount % 1 else int(self.amount)
        change: dict[str, Any] = {"decimals": None, "digits": None, "tolerance": None, self.measure: amount}
        part = variant.parts[self.part]
        if not _typed_in(part) or (part.kind == "expression" and self.measure != "tolerance"):
            raise AuthorError("this kind of part has no such precision")
        return _with_part(variant, self.part, _each_typed(part, lambda typed: _checked(typed, change)))


class NewPolicy(Edit):
    kind: Literal["policy"] = "policy"
    accept: Literal["exact", "approximate", "either"]

    def _edit(self, variant: Variant) -> Variant:
        part: Part = variant.parts[self.part]
        lines = [typed.check for typed in _typed_in(part)]
        if not lines or "approximate" not in lines[0] or lines[0].get("accept") == self.accept:
            return variant
        # A prompt that asks for the rule of thumb must not lose its marks wherever that is coarse.
        was_asked = lines[0].get("accept") == "approximate" and self.accept == "either"
        part = _each_typed(part, lambda typed: _checked(typed, {"accept": self.accept}))
        part = _changed(
            part,
            instruction=f"{ACCEPT_NAMES[self.accept]}, {_typed_in(part)[0].key.instruction}".rstrip(", "),
            accepted=(*part.accepted, "approximation-too-coarse") if was_asked else part.accepted,
        )
        return _with_part(variant, self.part, part)


class AcceptMistake(Edit):
    """Whatever gets this diagnosis is right too."""

    kind: Literal["diagnosis"] = "diagnosis"
    diagnosis: str

    def _edit(self, variant: Variant) -> Variant:
        part = variant.parts[self.part]
        if isinstance(part, ChoicePart):
            raise AuthorError("for a choice, accept the option itself")
        accepted = tuple(dict.fromkeys((*part.accepted, self.diagnosis)))
        return _with_part(variant, self.part, _changed(part, accepted=accepted))


class OptionVerdict(Edit):
    """By the option's name, since its letter differs between variants. `where` limits it to some of them."""

    kind: Literal["option"] = "option"
    option: str
    verdict: Literal["accepted", "right", "wrong"]
    where: str = ""

    def _edit(self, variant: Variant) -> Variant:
        part = variant.parts[self.part]
        if not isinstance(part, ChoicePart):
            raise AuthorError("this part has no options")
        is_shown = any(option.name == self.option for option in part.keys.values())
        if not is_shown or (self.where and not variant.values.scope().holds(parse_formula(self.where))):
            return variant
        keys = {id: self._judged(option, part) for id, option in part.keys.items()}
        if not any(option.right for option in keys.values()):
            raise AuthorError("no option would be right; make another one right, or void the question")
        return _with_part(variant, self.part, _changed(part, keys=keys))

    def _judged(self, option: Option, part: ChoicePart) -> Option:
        if option.name != self.option:
            return _made(option, right=False) if (self.verdict, part.kind) == ("right", "choice") else option
        if self.verdict != "accepted":
            return _made(option, right=self.verdict == "right")
        is_already = option.right and part.kind == "choice"
        return option if is_already else option.model_copy(update={"accepted": True})

    def _contradicts_the_solution(self) -> bool:
        return self.verdict != "accepted"


def check_keys(variant: Variant) -> None:
    for part in variant.parts.values():
        try:
            scores = part.kind == "written" or part.mark(part.answer()).score == 1
            part.shown_answer()
        except (PartError, InvalidOperation) as error:
            reason = error if isinstance(error, PartError) else "a change needs a number for its key"
            raise AuthorError(str(reason).replace("`key`", "the key")) from error
        if not scores:
            raise AuthorError(f"the new answer to “{part.label}” would not score")


def _made(option: Option, *, right: bool) -> Option:
    """The author's reasons were for the old verdict, so they go with it."""
    if option.right == right and not option.accepted:
        return option
    return Option(name=option.name, right=right, following=option.following and str(right).lower())


def _followed_on(variant: Variant, name: str, key: Node) -> Variant:
    """Later parts whose keys are worked from this one's."""
    if name not in variant.values.written or not any(name in part.follows for part in variant.parts.values()):
        return variant
    variant = variant.model_copy(update={"values": variant.values.with_values({name: Derived(key)})})
    for later, part in variant.parts.items():
        if name not in part.follows:
            continue
        if isinstance(part, ChoicePart):
            scope = variant.values.scope()
            rights = {id: scope.holds(parse_formula(o.following or "false")) for id, o in part.keys.items()}
            keys = {
                id: o
                if o.right == rights[id]
                else Option(name=o.name, right=rights[id], following=o.following)
                for id, o in part.keys.items()
            }
            variant = _with_part(variant, later, _changed(part, keys=keys))
        elif typed := _typed_in(part):
            wanted = _wanted_field(typed[0])
            if wanted == "key" and "approximate" in typed[0].following:
                rough = tuple(each.following["approximate"] for each in typed)
                variant = NewKey(part=later, formulas=rough, role="approximate")._edit(variant)
            keys_now = tuple(each.following[wanted] for each in typed)
            variant = NewKey(part=later, formulas=keys_now)._edit(variant)
    return variant


def _wanted_field(part: TypedPart) -> str:
    return "approximate" if part.check.get("accept") == "approximate" else "key"


def _typed_in(part: Part) -> list[TypedPart]:
    if isinstance(part, IntervalPart):
        return list(part.ends)
    return [part] if isinstance(part, TypedPart) and part.kind != "derivation" else []


def _each_typed(part: Part, change: Callable[[TypedPart], TypedPart]) -> Part:
    changed = [change(typed) for typed in _typed_in(part)]
    if not isinstance(part, IntervalPart):
        return changed[0]
    instruction = part.instruction.replace(part.ends[0].instruction, changed[0].instruction)
    return _changed(part, ends=changed, instruction=instruction)


def _checked(part: TypedPart, change: dict[str, Any]) -> TypedPart:
    check = {field: value for field, value in (part.check | change).items() if value is not None}
    instruction = part.instruction.removesuffix(part.key.instruction) + instruction_for(check)
    return _changed(part, check=check, instruction=instruction)


def _changed[AnyOf: Part](part: AnyOf, **fields: Any) -> AnyOf:
    """Not `model_copy`, which would bring the old prepared key along."""
    return type(part).model_validate(part.model_dump() | fields)


def _with_part(variant: Variant, name: str, part: Part) -> Variant:
    return variant.model_copy(update={"parts": variant.parts | {name: part}})
