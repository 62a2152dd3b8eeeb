"""The two grammars, students' and authors', in one recursive-descent parser."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from question_bank.expressions.characters import plain_characters
from question_bank.expressions.errors import ExpressionError
from question_bank.expressions.printing import to_text
from question_bank.expressions.tokens import Scanner, Token
from question_bank.expressions.tree import COMPARISONS, ONE, Node, apply, divide, number, subtract
from question_bank.expressions.vocabulary import vocabulary_of

MAX_LENGTH = 1000
MAX_NESTING = 50
_MAX_FORMULA_LENGTH = 10_000  # a key has its parameters written out, so it may outgrow an answer

_CLOSING = {"(": ")", "[": "]", "{": "}"}
_STARTS_FACTOR = frozenset({"number", "name", "constant", "function", "(", "|", "frac"})
_ARGUMENTS = {"log": (1, 2), "round": (1, 2), "min": (2, 99), "max": (2, 99)}


class Parsed(NamedTuple):
    tree: Node
    notes: tuple[str, ...]  # places where the student may have meant something else


def parse_response(
    text: str, variables: Iterable[str] = (), decimal_mark: str = ".", start: int = 0
) -> Parsed:
    """Read a student's expression, from `start` on."""
    check_length(text)
    notes: list[str] = []
    scanner = Scanner(vocabulary_of(tuple(variables)), decimal_mark, notes)
    tree = _Parser(scanner.scan(plain_characters(text), start), notes, author=False).whole()
    return Parsed(tree, tuple(dict.fromkeys(notes)) if notes else ())


def parse_formula(text: str) -> Node:
    """Read an author's formula or condition. Any name is accepted."""
    if len(text) > _MAX_FORMULA_LENGTH:
        raise ExpressionError(f"A formula can have at most {_MAX_FORMULA_LENGTH:,} characters.")
    return _Parser(Scanner(None, ".", []).scan(plain_characters(text)), [], author=True).whole()


def is_free_name(text: str) -> bool:
    """Whether an author's formula reads it as one name, and not as a constant or anything more."""
    try:
        return parse_formula(text) == Node("name", (), text)
    except ExpressionError:
        return False


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise ExpressionError(f"That is too long. Use at most {MAX_LENGTH:,} characters.", MAX_LENGTH)


class _Parser:
    def __init__(self, tokens: list[Token], notes: list[str], author: bool) -> None:
        self.tokens = tokens
        self.notes = notes
        self.author = author
        self.index = 0
        self.kind = tokens[0][0]
        self.depth = 0
        self.operand_start = -1
        self.in_bars = False

    def whole(self) -> Node:
        if self.kind == "end":
            raise ExpressionError("The formula is empty." if self.author else "Type an answer first.")
        node = self.condition() if self.author else self.sum()
        if self.kind != "end":
            raise self.unexpected()
        return node

    def take(self) -> Token:
        self.index += 1
        self.kind = self.tokens[self.index][0]
        return self.tokens[self.index - 1]

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.error(f"That is nested too deeply. Use at most {MAX_NESTING} levels.")

    def condition(self) -> Node:
        alternatives = [[self.comparison()]]
        while self.kind in ("and", "or"):
            if self.take()[0] == "or":
                alternatives.append([])
            alternatives[-1].append(self.comparison())
        return _joined("or", [_joined("and", group) for group in alternatives])

    def comparison(self) -> Node:
        if self.kind == "not":
            self.take()
            self.descend()
            node = apply("not", self.comparison())
            self.depth -= 1
            return node
        left, links = self.sum(), []
        while self.kind in COMPARISONS:
            sign, right = self.take()[0], self.sum()
            links.append(apply(sign, left, right))
            left = right
        return _joined("and", links) if links else left

    def sum(self) -> Node:
        node = self.product()
        if self.kind != "+" and self.kind != "-":
            return node
        terms = [node]
        while self.kind == "+" or self.kind == "-":
            terms.append(self.product() if self.take()[0] == "+" else Node("neg", (self.product(),)))
        return Node("sum", tuple(terms))

    def product(self) -> Node:
        if self.kind == "-" or self.kind == "+":
            return self.signed(whole_product=True)
        factors = [self.power()]
        while True:
            kind = self.kind
            if kind == "*":
                self.take()
                factors.append(self.power())
            elif kind == "/":
                self.note_power_before("/")
                self.take()
                factors.append(Node("over", (self.power(),)))
            elif kind in _STARTS_FACTOR and not (kind == "|" and self.in_bars):
                factors.append(self.juxtaposed(factors[-1]))
            else:
                return Node("product", tuple(factors)) if len(factors) > 1 else factors[0]

    def signed(self, whole_product: bool) -> Node:
        sign = self.take()[0]
        node = self.operand(self.product if whole_product else self.power)
        return Node("neg", (node,)) if sign == "-" else node

    def juxtaposed(self, previous: Node) -> Node:
        """A factor that follows `previous` with no sign between them."""
        if self.author:
            called = previous.op == "name" and self.kind == "("
            hint = f"“{previous.text}” is not a function. " if called else ""
            raise self.error(f"{hint}Write * between the factors of a product.")
        last = self.tokens[self.index - 1][0]
        if self.kind == "number" and last == "number":
            raise self.error("Two numbers are side by side. Put a sign such as * between them, or join them.")
        if self.kind == "frac" and last == "number":
            raise self.error("Put + or * between the number and the fraction.")
        self.note_power_before("*")
        if previous.op == "e" and self.kind == "(":
            self.notes.append("e(…) is read as e times the bracket. For a power of e, type e^(…).")
        factor = self.power()
        if previous.op == "over":
            below = _brief(apply("product", previous.args[0], factor))
            self.notes.append(
                f"Only {_brief(previous.args[0])} is read as below the line. "
                f"To divide by all of {below}, type /({below})."
            )
        return factor

    def note_power_before(self, sign: str) -> None:
        """e^2x is (e^2)x and x^1/2 is (x^1)/2, though many students mean the whole as the power."""
        tokens, index = self.tokens, self.index
        if index < 3 or tokens[index - 1][0] == ")":
            return
        negative = tokens[index - 2][0] == "-"
        if tokens[index - 2 - negative][0] != "^":
            return
        exponent = "-" * negative + tokens[index - 1][1]
        if sign == "*" or tokens[index - 1][1] == "1" or tokens[index - 3 - negative][1] == "e":
            self.notes.append(
                f"Only {exponent} is read as the power. "
                f"To put more in the power, use brackets: ^({exponent}{sign}…)."
            )

    def power(self) -> Node:
        kind = self.kind
        if kind == "number" or kind == "name":
            node = Node(kind, (), self.take()[1])
        elif kind == "(":
            node = self.bracket()[0]
        elif kind == "function":
            node = self.call()
        elif kind == "constant":
            node = Node(self.take()[1])
        elif kind == "-" or kind == "+":
            return self.signed(whole_product=False)
        elif kind == "|":
            node = self.bars()
        elif kind == "frac":
            self.take()
            node = divide(self.bracket()[0], self.bracket()[0])
        else:
            raise self.missing_operand()
        if self.kind != "^":
            return node
        self.take()
        return Node("power", (node, self.operand(self.power)))

    def operand(self, parse: Callable[[], Node]) -> Node:
        """What follows a sign or ^ is a level deeper. A bracket straight after it shares that level."""
        self.descend()
        self.operand_start = self.index
        node = parse()
        self.depth -= 1
        return node

    def bracket(self, commas: bool = False) -> list[Node]:
        if self.kind != "(":
            raise self.error("An opening bracket is missing here.")
        depth = self.depth
        if self.index != self.operand_start:
            self.descend()
        _, opening, position = self.take()
        in_bars, self.in_bars = self.in_bars, False
        inner = self.condition if self.author else self.sum
        contents = [inner()]
        while commas and self.kind == ",":
            self.take()
            contents.append(inner())
        closing = _CLOSING[opening]
        if self.kind == "end":
            raise ExpressionError(
                f"The bracket {opening} is never closed. Add {closing} where it ends.", position
            )
        if self.kind != ")":
            raise self.unexpected()
        if (found := self.tokens[self.index][1]) != closing:
            raise self.error(f"The bracket {opening} is closed by {found}. Close it with {closing}.")
        self.take()
        self.in_bars, self.depth = in_bars, depth
        return contents

    def bars(self) -> Node:
        self.descend()
        position = self.take()[2]
        in_bars, self.in_bars = self.in_bars, True
        node = self.sum()
        if self.kind != "|":
            raise ExpressionError("The bar | is never closed. Add a second |, or type abs(…).", position)
        self.take()
        self.in_bars = in_bars
        self.depth -= 1
        return Node("abs", (node,))

    def call(self) -> Node:
        _, function, position = self.take()
        base = self.log_base() if self.kind == "_" else None
        raised = self.function_power(function) if self.kind == "^" else None
        if function == "sqrt" and self.is_root_index():
            function, base = "root", self.bracket()[0]
        first = self.index
        args = self.bracket(commas=True) if self.kind == "(" else [self.bare_argument(function, position)]
        least, most = (1, 1) if base else _ARGUMENTS.get(function, (1, 1))
        if not least <= len(args) <= most:
            raise ExpressionError(_argument_advice(function, base is not None), position)
        if function == "log" and len(args) == 2:
            self.note_comma(first, args)
        if function == "log" and not base and len(args) == 1:
            if self.author:
                raise ExpressionError("Write ln(x), or name the base: log(x, 10).", position)
            self.notes.append("log is read as the natural log, ln. For base 10, type log10(…).")
            function = "ln"
        node = _function(function, [*args, base] if base else args)
        return Node("power", (node, raised)) if raised else node

    def is_root_index(self) -> bool:
        r"""The [3] of a pasted \sqrt[3]{x}."""
        ahead = [token[1] for token in self.tokens[self.index : self.index + 4]]
        return len(ahead) == 4 and (ahead[0], ahead[2], ahead[3]) == ("[", "]", "{")

    def log_base(self) -> Node:
        self.take()
        if self.kind == "(":
            return self.bracket()[0]
        if self.kind not in ("number", "name", "constant"):
            raise self.error("The base is missing after log_. Type it as in log_2(x).")
        kind, text, _ = self.take()
        return Node(text) if kind == "constant" else Node(kind, (), text)

    def function_power(self, function: str) -> Node:
        """The 2 of ln^2(x)."""
        position = self.take()[2]
        if function in ("ln", "log") and self.kind in ("number", "("):
            raised = self.bracket()[0] if self.kind == "(" else Node("number", (), self.take()[1])
            if raised.op == "number" and self.kind in _STARTS_FACTOR:
                return raised
        example = "exp(x) or e^x" if function == "exp" else f"{function}(x)^2"
        raise ExpressionError(
            f"{function} needs its brackets before any power. Type it as in {example}.", position
        )

    def bare_argument(self, function: str, position: int) -> Node:
        """What a function without brackets takes: the product that follows, up to a sign or a function."""
        if self.kind not in _STARTS_FACTOR and self.kind != "-":
            raise ExpressionError(f"{function} needs something to work on, as in {function}(2).", position)
        self.descend()
        negative = self.kind == "-" and self.take()
        factors = [self.power()]
        while self.kind in _STARTS_FACTOR and self.kind != "function":
            if self.kind == "|" and self.in_bars:
                break
            factors.append(self.juxtaposed(factors[-1]))
        self.depth -= 1
        node = _joined("product", factors)
        node = Node("neg", (node,)) if negative else node
        if len(factors) > 1 or factors[0].op == "power" or self.kind in ("/", "*"):
            self.notes.append(
                f"Without brackets, {function} is read as {function}({_brief(node)}). "
                "Add brackets if you mean something else."
            )
        return node

    def note_comma(self, first: int, args: list[Node]) -> None:
        """log(1,05) is a log to base 5, though it looks like a decimal."""
        for index in range(first + 1, self.index - 2) if self.index - first < 40 else ():
            before, comma, after = self.tokens[index : index + 3]
            if (before[0], comma[1], after[0]) == ("number", ",", "number") and after[2] == comma[2] + 1:
                self.notes.append(
                    f"The comma is read as giving the base: the log of {_brief(args[0])} to base "
                    f"{_brief(args[1])}. Inside a function, write decimals with a point and thousands "
                    "with no comma."
                )
                return

    def error(self, message: str) -> ExpressionError:
        return ExpressionError(message, self.tokens[self.index][2])

    def missing_operand(self) -> ExpressionError:
        kind, text, _ = self.tokens[self.index]
        if self.index == 0:
            if kind == ")":
                return self.unexpected()
            return self.error(f"Something is missing before {text}. Start with a number or a name.")
        last_kind, last, position = self.tokens[self.index - 1]
        if (last_kind, kind) == ("(", ")"):
            return self.error("These brackets are empty. Put something inside them.")
        if kind in ("end", ")"):
            return ExpressionError(
                f"Something is missing after {last}. Finish it, or remove the {last}.", position
            )
        return self.error(f"{last} is followed by {text}. Put something between them, or remove one.")

    def unexpected(self) -> ExpressionError:
        kind, text, _ = self.tokens[self.index]
        if kind == ")":
            return self.error(f"The bracket {text} was never opened. Remove it, or add its partner.")
        if kind == ",":
            return self.error(f"“{text}” cannot be used here. Give one answer, and write decimals as in 1.5.")
        return self.error(f"“{text}” cannot be used here. Remove it.")


def _joined(op: str, parts: list[Node]) -> Node:
    return Node(op, tuple(parts)) if len(parts) > 1 else parts[0]


def _function(function: str, args: list[Node]) -> Node:
    """Shorthand functions are written out, so that the rest of the package need not know them."""
    if function == "log1p":
        return apply("ln", apply("sum", ONE, args[0]))
    if function == "expm1":
        return subtract(apply("exp", args[0]), ONE)
    if function in ("cbrt", "root"):
        return apply("power", args[0], divide(ONE, args[1] if function == "root" else number(3)))
    return Node(function, tuple(args))


def _argument_advice(function: str, has_base: bool) -> str:
    if function in ("min", "max"):
        return f"{function} takes two or more values."
    if function == "round":
        return "round takes a value and its decimal places: round(x, 2)."
    takes = (
        "a value and at most one base, as in log(8, 2)" if function == "log" and not has_base else "one value"
    )
    return (
        f"{function} takes {takes}. Inside its brackets a comma separates values, "
        "so write decimals with a point (1.05) and thousands with no comma (1000)."
    )


def _brief(node: Node) -> str:
    text = to_text(node)
    return text if len(text) <= 40 else text[:39] + "…"
