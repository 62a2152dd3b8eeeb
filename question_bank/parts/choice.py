"""One choice, or several, among options that are drawn and shuffled for each variant."""

import re
from collections.abc import Mapping
from string import ascii_lowercase
from typing import Literal

from pydantic import Field

from question_bank import expressions
from question_bank.expressions import Node, NoValue
from question_bank.grading import DEFAULT_RULES, Reading, Result, Rules
from question_bank.language.declaration import Declaration, Formula, Name, Text, read_formula
from question_bank.language.errors import AuthorError, Redraw, at
from question_bank.language.scope import Scope
from question_bank.parts.base import ALSO_ACCEPTED, Draw, Part, PartDeclaration, right, unreadable, wrong
from question_bank.rule import Rule


class Option(Declaration):
    """The secret side of an option that a variant shows."""

    name: str
    right: bool
    mistake: str | None = None
    why: str = ""
    # The condition for being right, still naming the earlier parts that it follows from.
    following: str | None = None
    # Set by a regrade: the only choice may be this one, and among several it may be ticked or not.
    accepted: bool = False


class ChoicePart(Part):
    kind: Literal["choice", "choices"]
    keys: dict[str, Option]

    def read(self, response: str, rules: Rules = DEFAULT_RULES) -> Reading:
        picked = _picked(response)
        if picked and picked <= set(self.keys) and (self.kind == "choices" or len(picked) == 1):
            return Reading(valid=True)
        return Reading(
            valid=False, message=f"Choose {'one option' if self.kind == 'choice' else 'at least one option'}."
        )

    def mark(self, response: str, rules: Rules = DEFAULT_RULES) -> Result:
        if not (reading := self.read(response)).valid:
            return unreadable(reading.message)
        picked = _picked(response)
        if picked == _picked(self.answer()):
            return right()
        free = {id for id, option in self.keys.items() if option.accepted}
        if picked <= free if self.kind == "choice" else picked - free == _picked(self.answer()) - free:
            return right(ALSO_ACCEPTED)
        wrongly = [self.keys[id] for id in sorted(picked - free) if not self.keys[id].right]
        if not wrongly:
            return wrong("What you chose is right, but there is more to choose.")
        mistakes = {option.mistake for option in wrongly if option.mistake}
        diagnosis = mistakes.pop() if len(mistakes) == 1 else None
        explained = next((option for option in wrongly if option.mistake == diagnosis), wrongly[0])
        opening = "At least one of your choices is wrong." if self.kind == "choices" else ""
        reasons = (opening, explained.why, self.notes.get(diagnosis or "", ""))
        return wrong(" ".join(filter(None, reasons)) or "That is not the right option.", diagnosis)

    def follow_through(self, response: str, earlier: Mapping[str, Node], rules: Rules) -> Result | None:
        try:
            now_right = {
                id
                for id, option in self.keys.items()
                if option.following
                and expressions.holds(
                    expressions.substitute(expressions.parse_formula(option.following), earlier)
                )
            }
        except NoValue:
            return None
        if now_right and now_right == _picked(response):
            return right("This follows from your earlier answer, so it earns full credit.")
        return None

    def feedback(self, result: Result) -> str:
        # Built from the author's Markdown, and holding nothing that the student typed.
        return result.message

    def answer(self) -> str:
        return ", ".join(id for id, option in self.keys.items() if option.right)

    def wrong_answers(self) -> dict[str, str]:
        return {option.mistake: id for id, option in self.keys.items() if option.mistake and not option.right}

    def shown_answer(self, rules: Rules = DEFAULT_RULES) -> str:
        return "; ".join(text for id, text in self.options if self.keys[id].right)

    def reasons(self) -> str:
        """A list of the options, each with its verdict and why, for the worked solution."""
        return "\n".join(
            f"- **{'Right' if self.keys[id].right else 'Wrong'}:** {text.rstrip('.')}. {self.keys[id].why}"
            for id, text in self.options
        )


def _picked(response: str) -> set[str]:
    return set(re.findall(r"[^\s,]+", response.lower()))


class OptionDeclaration(Declaration):
    text: Text
    right_if: Formula = read_formula(False)
    # Where this differs from "not right_if", a draw between the two is too close to call.
    wrong_if: Formula | None = None
    mistake: Text | None = None
    why: Text | None = None

    def verdict(self, scope: Scope) -> bool | None:
        if scope.holds(self.right_if):
            return True
        return False if self.wrong_if is None or scope.holds(self.wrong_if) else None

    def mistake_in(self, scope: Scope) -> str | None:
        return scope.fill(self.mistake or "") or None


class ChoiceDeclaration(PartDeclaration):
    kind: Literal["choice", "choices"]
    options: dict[Name, OptionDeclaration] = Field(min_length=2, max_length=100)
    show: int | None = Field(None, ge=2, le=10)
    shuffle: bool = True

    def diagnoses(self, rules: Mapping[str, Rule]) -> set[str]:
        return {o.mistake for o in self.options.values() if o.mistake}

    def build(self, name: str, draw: Draw) -> ChoicePart:
        scope = draw.scope
        if isinstance(kept := draw.kept.get(name), ChoicePart):
            return self._rekeyed(name, kept, draw)
        verdicts = {}
        for option_name, option in self.options.items():
            with at(f"options.{option_name}"):
                verdicts[option_name] = option.verdict(scope)
        shown = self._choose(verdicts, draw)
        texts, keys = {}, {}
        for id, option_name in zip(ascii_lowercase, shown, strict=False):
            with at(f"options.{option_name}"):
                with scope.in_view():
                    texts[id] = scope.fill(self.options[option_name].text)
                keys[id] = self._key(option_name, bool(verdicts[option_name]), scope)
        if len(set(texts.values())) < len(texts):
            raise Redraw(f"two options of {name} read the same")
        return self._part(name, texts, keys, draw)

    def _rekeyed(self, name: str, kept: ChoicePart, draw: Draw) -> ChoicePart:
        """An option that has become too close to call is accepted, as is a second right one of one choice."""
        keys: dict[str, Option] = {}
        for id, old in kept.keys.items():
            if old.name not in self.options:
                raise AuthorError(f"the option {old.name} was shown, and is no longer there")
            verdict = self.options[old.name].verdict(draw.scope)
            is_second = verdict and self.kind == "choice" and any(key.right for key in keys.values())
            key = self._key(old.name, bool(verdict and not is_second), draw.scope)
            keys[id] = key.model_copy(update={"accepted": True}) if verdict is None or is_second else key
        if not any(key.right for key in keys.values()):
            raise Redraw("none of the options that were shown is right")
        return self._part(name, dict(kept.options), keys, draw)

    def _part(self, name: str, texts: dict[str, str], keys: dict[str, Option], draw: Draw) -> ChoicePart:
        return ChoicePart(
            kind=self.kind,
            label=self.label_for(name, draw.scope),
            instruction="choose all that apply" if self.kind == "choices" else "",
            options=tuple(texts.items()),
            keys=keys,
            follows=self.follows,
            notes={key.mistake: draw.explanation(key.mistake) for key in keys.values() if key.mistake},
        )

    def _key(self, name: str, is_right: bool, scope: Scope) -> Option:
        option = self.options[name]
        return Option(
            name=name,
            right=is_right,
            mistake=None if is_right else option.mistake_in(scope),
            why=scope.fill(option.why or ""),
            following=expressions.to_text(scope.bind(option.right_if, keep=self.follows))
            if self.follows
            else None,
        )

    def _choose(self, verdicts: Mapping[str, bool | None], draw: Draw) -> list[str]:
        rights = [name for name, verdict in verdicts.items() if verdict]
        wrongs = [name for name, verdict in verdicts.items() if verdict is False]
        if not rights or not wrongs:
            raise Redraw(f"no option is clearly {'wrong' if rights else 'right'}")
        if self.show:
            rights, wrongs = self._from_pool(rights, wrongs, self.show, draw)
        elif None in verdicts.values():
            raise Redraw("an option is too close to call")
        if self.kind == "choice" and len(rights) > 1:
            raise Redraw("more than one option is right")
        shown = [name for name in self.options if name in rights or name in wrongs]
        return draw.rng.sample(shown, len(shown)) if self.shuffle else shown

    def _from_pool(
        self, rights: list[str], wrongs: list[str], show: int, draw: Draw
    ) -> tuple[list[str], list[str]]:
        most = 1 if self.kind == "choice" else min(len(rights), show - 1)
        least = max(1, show - len(wrongs))
        if least > most:
            raise Redraw("too few options are clearly right or wrong")
        count = draw.rng.randint(least, most)
        draw.rng.shuffle(wrongs)
        # One option for each target mistake goes first, so that the variant can diagnose it.
        by_mistake = {self.options[name].mistake_in(draw.scope): name for name in wrongs}
        needed = {name for mistake, name in by_mistake.items() if mistake in draw.targets}
        wrongs.sort(key=lambda name: name not in needed)
        return draw.rng.sample(rights, count), wrongs[: show - count]
