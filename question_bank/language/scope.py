"""The names that one draw has given values to, and their use in formulas and text."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches
from functools import lru_cache, partial

from question_bank import expressions
from question_bank.expressions import Node, NoValue
from question_bank.language.budget import Budget
from question_bank.language.declaration import MAX_TEXT, PLACEHOLDER, Template
from question_bank.language.errors import AuthorError, Redraw
from question_bank.language.wording import ENDINGS, is_short, to_digits, word

MAX_NODES = 1_000
MAX_CHAIN = 30
# Maths ends where more begins, or each of many unclosed openings would be read to the end of the text.
_MATHS = re.compile(r"(\\\((?:(?!\\\().)*?\\\)|\\\[(?:(?!(?<!\\)\\\[).)*?\\\])", re.DOTALL)
# Keys that are words, which the grader reads for itself.
_WORD_KEYS = frozenset({"undefined", "inf"})
_TRUTH = {True: expressions.parse_formula("true"), False: expressions.parse_formula("false")}


@dataclass(frozen=True)
class Measured:
    """A statistic. Students work from `shown`, or from `full` in their own software, and both are right."""

    shown: Decimal
    full: Decimal

    @classmethod
    def of(cls, value: float, digits: int = 4) -> Measured:
        full = Decimal(repr(float(value)))
        if not full.is_finite():
            raise Redraw("a statistic has no value")
        return cls(to_digits(full, digits), full)


@dataclass(frozen=True)
class Derived:
    """A formula over other names, worked out when it is used."""

    formula: Node


Value = Decimal | Measured | Derived | str | bool | Node
Lookup = Callable[[str], Value | None]


class Scope:
    def __init__(
        self,
        variables: Iterable[str] = (),
        pinned: Mapping[str, Decimal] | None = None,
        budget: Budget | None = None,
    ) -> None:
        """`variables` stay as letters. A `pinned` value wins over what is drawn or fitted for its name."""
        self.budget = budget or Budget()
        self._pinned = pinned or {}
        self._variables = _WORD_KEYS.union(variables)
        self._values: dict[str, Value] = {}
        self._lookups: list[Lookup] = []
        self._shown: dict[str, Decimal] = {}
        self._trees: dict[tuple[object, ...], Node] = {}
        self._resolving: set[str] = set()
        self._asked: dict[str, Value] = {}
        self._is_in_view = False
        self.seen: set[str] = set()  # the names behind what the student is shown

    def set(self, name: str, value: Value) -> None:
        if name in self._values or name in self._variables or name in ("e", "pi"):
            raise AuthorError(f"the name {name} is already in use; choose another")
        self._values[name] = value

    def attach(self, lookup: Lookup) -> None:
        """Add a source of names that are too many, or too costly, to work out in advance."""
        self._lookups.append(lookup)

    def show_as(self, name: str, shown: Decimal) -> None:
        """Record how an exhibit printed a statistic."""
        self._shown[name] = shown
        self.seen.add(name)
        self._trees.clear()

    @contextmanager
    def in_view(self) -> Iterator[None]:
        """Whatever is looked up inside goes into what the student is shown."""
        self._trees.clear()
        self._is_in_view = True
        try:
            yield
        finally:
            self._is_in_view = False

    def known(self) -> dict[str, Value]:
        """Every name that has been set, shown or looked up so far, with its value."""
        changed = [*self._shown, *self._pinned]
        return self._asked | self._values | {n: found for n in changed if (found := self.find(n)) is not None}

    def find(self, name: str) -> Value | None:
        found = self._pinned.get(name, self._values.get(name))
        if found is None:
            found = self._asked.get(name)
        if found is None:
            for lookup in self._lookups:
                if (found := lookup(name)) is not None:
                    self._asked[name] = found
                    break
        if self._is_in_view:
            self.seen.add(name)
        if name in self._shown and isinstance(found, Measured):
            return Measured(self._shown[name], found.full)
        return found

    def get(self, name: str) -> Value:
        found = self.find(name)
        if found is None:
            known = {each.lower(): each for each in (*self._values, *self._variables) if each != name}
            near = [known[each] for each in get_close_matches(name.lower(), known, n=1)]
            remedy = (
                f"did you mean {near[0]}?" if near else "declare it under [params], [values] or [variables]"
            )
            raise AuthorError(f"unknown name {name}; {remedy}")
        return found

    def bind(self, formula: Node, *, full: bool = False, keep: Iterable[str] = ()) -> Node:
        """Put values in place of names, leaving only the students' variables and those in `keep`."""
        wanted = _leaves(formula)[0].keys() - self._variables - frozenset(keep)
        return self._substitute(formula, {name: self._tree(name, full) for name in wanted})

    def tidied(self, formula: Node, *, full: bool = False, keep: tuple[str, ...] = ()) -> Node:
        """As `bind`, and fit to be read. A mistake's formula is wanted several times over."""
        if (formula, full, keep) not in self._trees:
            self._trees[formula, full, keep] = expressions.tidy(self.bind(formula, full=full, keep=keep))
        return self._trees[formula, full, keep]

    def _substitute(self, formula: Node, trees: Mapping[str, Node]) -> Node:
        """Sized first: a value that names the one before it twice doubles at each step."""
        uses, size = _leaves(formula)
        size += sum(
            [uses[name] * (len(expressions.walk(tree)) - 1) for name, tree in trees.items() if tree.args]
        )
        if size > MAX_NODES:
            raise AuthorError("the formula is too long once its values are put in; simplify it")
        self.budget.spend(size)
        return expressions.substitute(formula, trees) if trees else formula

    def written(self, formula: Node) -> Node:
        """As `bind`, but a name that stands for a formula is not worked out: `log2(32)` and not 5."""
        names = expressions.names(formula) - self._variables
        derived = {n: v.formula for n in names if isinstance(v := self.get(n), Derived)}
        return expressions.tidy(self.bind(self._substitute(formula, derived)))

    def number(self, formula: Node) -> Decimal:
        return self._work_out(expressions.value, self.bind(formula))

    def constant(self, formula: Node) -> Decimal | None:
        """Its value, or None if it holds a variable or is a word. Redraws where it has no value."""
        tree = self.tidied(formula)
        return None if expressions.names(tree) else self._work_out(expressions.value, tree)

    def holds(self, condition: Node) -> bool:
        return self._work_out(expressions.holds, self.bind(condition))

    def fill(self, text: str, *, in_maths: bool = False) -> str:
        """Replace each placeholder, in LaTeX where it stands inside maths and in prose elsewhere."""
        self.budget.spend(1 + len(text) // 100)
        if "{{" not in text:
            return str(text)
        pieces = _MATHS.split(text)
        for index, piece in enumerate(pieces):
            pieces[index] = PLACEHOLDER.sub(partial(self._write, in_maths or index % 2 == 1), piece)
        filled = "".join(pieces)
        if len(filled) > 2 * MAX_TEXT:
            raise AuthorError("the text is too long once its placeholders are filled; shorten it")
        return filled

    @staticmethod
    def _work_out[Result](how: Callable[[Node], Result], bound: Node) -> Result:
        if free := expressions.names(bound):
            raise AuthorError(f"a number is needed here, but the formula holds the variable {min(free)}")
        try:
            return how(bound)
        except NoValue as error:
            raise Redraw(f"{expressions.to_text(bound)} has no value") from error

    def _tree(self, name: str, full: bool) -> Node:
        if (name, full) not in self._trees:
            self._trees[name, full] = self._make_tree(name, full)
        return self._trees[name, full]

    def _make_tree(self, name: str, full: bool) -> Node:
        match self.get(name):
            case bool(truth):
                return _TRUTH[truth]
            case Decimal() as exact:
                return expressions.number(exact)
            case Measured() as measured:
                return expressions.number(measured.full if full else measured.shown)
            case Derived(formula):
                return self._once(name, lambda: _collapse(self.bind(formula, full=full)))
            case str():
                raise AuthorError(f"{name} is text, which a formula cannot use")
            case tree:
                return tree

    def _once[Result](self, name: str, resolve: Callable[[], Result]) -> Result:
        if name in self._resolving:
            raise AuthorError(f"{name} is defined in terms of itself")
        if len(self._resolving) >= MAX_CHAIN:
            raise AuthorError(
                f"{name} is the last of over {MAX_CHAIN} values that each use the next; use fewer"
            )
        self._resolving.add(name)
        try:
            return resolve()
        finally:
            self._resolving.remove(name)

    def _write(self, in_maths: bool, placeholder: re.Match[str]) -> str:
        written = self._written_out(in_maths, placeholder[1])
        self.budget.spend(len(placeholder[1]) // 4 + 1 + len(written) // 20)
        return written

    def _written_out(self, in_maths: bool, name: str) -> str:
        endings = list[str]()
        while self.find(name) is None and "." in name and name.rpartition(".")[2] in ENDINGS:
            name, _, ending = name.rpartition(".")
            endings.insert(0, ending)
        match self.get(name):
            case bool():
                raise AuthorError(f"{name} is true or false, which cannot be shown in text")
            case Template() as template:
                return word(
                    self._once(name, lambda: self.fill(template, in_maths=in_maths)), endings, in_maths
                )
            case str() | Decimal() as plain:
                return word(plain, endings, in_maths)
            case Measured(shown):
                return word(shown, endings, in_maths)
            case Derived(formula):
                tree = self._tree(name, False)
                if endings != ["formula"] and not expressions.names(tree):
                    return word(self._work_out(expressions.value, tree), endings, in_maths)
                tree = self.bind(formula)
            case tree:
                pass
        latex = expressions.to_latex(expressions.tidy(tree))
        return latex if in_maths else rf"\({latex}\)"


@lru_cache(maxsize=4096)
def _leaves(formula: Node) -> tuple[Counter[str], int]:
    """How often an author's formula uses each name, and its size. Every draw asks again."""
    nodes = expressions.walk(formula)
    return Counter([node.text for node in nodes if node.op == "name"]), len(nodes)


def _collapse(bound: Node) -> Node:
    """A constant becomes its value where that loses nothing, so that keys and feedback stay readable."""
    if expressions.names(bound):
        return bound
    try:
        value = expressions.value(bound)
    except NoValue:
        return bound
    return expressions.number(value) if is_short(value) else bound
