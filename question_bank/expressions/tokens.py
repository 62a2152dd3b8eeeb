"""Text to tokens. Spelling ends here: the parser sees one form of each number, name and sign."""

import re
import unicodedata

from question_bank.expressions import characters
from question_bank.expressions.errors import ExpressionError
from question_bank.expressions.numerals import PLAIN, SEPARATED, read_numeral
from question_bank.expressions.tree import AUTHORS_FUNCTIONS
from question_bank.expressions.vocabulary import CONSTANTS, FUNCTIONS, Vocabulary

# Kind, text, position. The kind is "number", "name", "constant", "function", "end", or the sign itself.
Token = tuple[str, str, int]

_SIGNS = {sign: sign for sign in "+-/^|,"} | {";": ","}
_ROOTS = {"√": "sqrt", "∛": "cbrt"}
_LETTERS = re.compile(r"[A-Za-z]\w*")
_AUTHORS_NAME = re.compile(r"[A-Za-z_]\w*(?:\.\w+)*", re.ASCII)
_COMPARISON = re.compile(r"[<>=!]=|[<>]")
_RAISED = re.compile(
    f"[{characters.SUPERSCRIPTS}]+(?:(?<=[⁰¹²³⁴-⁹])[.*][⁰¹²³⁴-⁹][{characters.SUPERSCRIPTS}]*)?"
)
_LOWERED = re.compile(f"[{characters.SUBSCRIPTS}]+")
_NAMED_BASE = re.compile(r"\s*base\s*=", re.IGNORECASE)
# log3(x) has a base, and so have log2 x and log10x; log3 and log100 are logs of numbers.
_GLUED_BASE = re.compile(
    r"[0-9]+(?:\.[0-9]+)?(?= *[(\[{])|(?:2|10)(?![0-9.])(?= *[^\W_]| *[√|]| +\.[0-9]|\^[0-9]+ *\()"
)
_LATEX = re.compile(r"\\(left|right|cdot|times|div|[dt]?frac|[,;! ]|(?=[A-Za-z]))")
_LATEX_SIGNS = {"cdot": "*", "times": "*", "div": "/", "frac": "frac", "dfrac": "frac", "tfrac": "frac"}
_ADVICE = {
    "%": "A % sign cannot go here. Leave it out, or inside a calculation write 12% as 0.12.",
    "=": "Type just the answer, without an = sign in the middle.",
    "!": "Factorials (!) are not used here. Remove the !.",
    ".": "This point is not part of a number. Remove it, or type * to multiply.",
    ":": "To divide, type /.",
    "_": "An underscore only gives the base of a log, as in log_2(x).",
    "±": "Give one value, without ±.",
}


class Scanner:
    """Scans students' text, given a vocabulary, or authors' text, given none."""

    def __init__(self, vocabulary: Vocabulary | None, decimal_mark: str, notes: list[str]) -> None:
        self.vocabulary = vocabulary
        self.decimal_mark = decimal_mark
        self.notes = notes
        self.tokens: list[Token] = []

    def scan(self, text: str, index: int = 0) -> list[Token]:
        tokens, end = self.tokens, len(text)
        in_function = [False]  # for each open bracket: do commas separate arguments here?
        while index < end:
            character = text[index]
            if character == " ":
                index += 1
            elif character in "([{":
                in_function.append(in_function[-1] or self._follows_function())
                tokens.append(("(", character, index))
                index += 1
            elif character in ")]}":
                if len(in_function) > 1:
                    in_function.pop()
                tokens.append((")", character, index))
                index += 1
            elif character in "0123456789" or (
                character in ".," and self._starts_number(text, index, in_function[-1])
            ):
                index = self._number(text, index, in_function[-1])
            elif character in _SIGNS:
                tokens.append((_SIGNS[character], character, index))
                named_base = _NAMED_BASE.match(text, index + 1) if character in ",;" else None
                index = named_base.end() if named_base else index + 1
            elif character == "*":
                doubled = text.startswith("**", index)
                tokens.append(("^", "**", index) if doubled else ("*", "*", index))
                index += 1 + doubled
            elif character.isascii() and character.isalpha():
                index = self._word(text, index)
            else:
                index = self._rare(text, index)
        tokens.append(("end", "", end))
        return tokens

    def _follows_function(self) -> bool:
        """Whether the last tokens are a function's name, with its base if it has one."""
        tokens = self.tokens
        if tokens and tokens[-1][0] == "function":
            return True
        if len(tokens) > 1 and tokens[-2][0] == "_":
            return True
        return len(tokens) > 3 and tokens[-4][0] == "_" and tokens[-1][0] == ")"

    def _starts_number(self, text: str, index: int, in_function: bool) -> bool:
        if not "0" <= text[index + 1 : index + 2] <= "9":
            return False
        if text[index] == ".":
            return index == 0 or not text[index - 1].isalpha() or self._follows_function()
        after_sign = not self.tokens or self.tokens[-1][0] in "(+-*/^"
        return after_sign and not in_function and self.vocabulary is not None

    def _number(self, text: str, index: int, in_function: bool) -> int:
        plain = PLAIN.match(text, index)
        found, mark = plain, "."
        if self.vocabulary is not None and not in_function:
            previous = self.tokens[-1][0] if self.tokens else ""
            if previous != "_":
                found, mark = SEPARATED.match(text, index), self.decimal_mark
            if previous == "^" and found and " " in found.group():
                found = plain  # x^2 100 is not x^2100
        assert found is not None
        typed = found.group()
        if found is plain and typed.count(".") > 1:
            raise ExpressionError(f"{typed[:40]} has more than one decimal point. Keep just one.", index)
        if not (typed.isdigit() and typed[0] != "0"):
            typed = read_numeral(typed, index, mark, self.notes)
        self.tokens.append(("number", typed, index))
        return found.end()

    def _word(self, text: str, index: int) -> int:
        if self.vocabulary is None:
            return self._authors_word(text, index)
        found = _LETTERS.match(text, index)
        if found and (known := self.vocabulary.whole_words.get(found.group())):
            pieces = [(*known, found.end())]
        else:
            pieces = self.vocabulary.divide(text, index)
        for number, (kind, meaning, end) in enumerate(pieces, 1):
            if number == len(pieces) > 1 and self._is_glued_base(kind, text, end):
                self.tokens.append(("_", "_", index))
                self.notes.append(f"log{meaning}(…) is read as a log to base {meaning}.")
            self.tokens.append((kind, meaning, index))
            index = end
        return self._base(text, index) if (kind, meaning) == ("function", "log") else index

    def _is_glued_base(self, kind: str, text: str, end: int) -> bool:
        """The b of logb(x), or the e of loge(x): a subscript that was lost in pasting."""
        return kind != "function" and self.tokens[-1][:2] == ("function", "log") and text.startswith("(", end)

    def _base(self, text: str, index: int) -> int:
        """The base, if one is written straight after `log`."""
        if text.startswith("_", index):
            self.tokens.append(("_", "_", index))
            return index + 1
        if found := _LOWERED.match(text, index):
            self.tokens.append(("_", "_", index))
            self._bracketed(characters.on_the_line(found.group()), index)
            return found.end()
        if found := _GLUED_BASE.match(text, index):
            base = read_numeral(found.group(), index, ".", self.notes)
            self.tokens += [("_", "_", index), ("number", base, index)]
            if text[found.end()].isalpha():
                self.notes.append(f"log{base} is read as a log to base {base}. Brackets make it certain.")
            return found.end()
        return index

    def _authors_word(self, text: str, index: int) -> int:
        found = _AUTHORS_NAME.match(text, index)
        assert found is not None
        word, end = found.group(), found.end()
        called = text[end:].lstrip().startswith(("(", "[", "{"))
        if word in ("and", "or", "not"):
            self.tokens.append((word, word, index))
        elif word in (*CONSTANTS, "true", "false"):
            self.tokens.append(("constant", word, index))
        elif called and (word.lower() in FUNCTIONS or word.lower() in AUTHORS_FUNCTIONS):
            self.tokens.append(("function", word.lower(), index))
        elif called and re.fullmatch(r"log(?:[0-9]+|_\w+)", word, re.IGNORECASE):
            self.tokens.append(("function", "log", index))
            return self._base(text, index + 3)
        else:
            self.tokens.append(("name", word, index))
        return end

    def _bracketed(self, text: str, position: int) -> None:
        """Text that stands for a bracket, such as a run of superscripts."""
        try:
            inner = Scanner(self.vocabulary, ".", self.notes).scan(f"({text})")[:-1]
        except ExpressionError as error:
            raise ExpressionError(error.message, position) from None
        self.tokens += [(kind, meaning, position) for kind, meaning, _ in inner]

    def _rare(self, text: str, index: int) -> int:
        character, tokens = text[index], self.tokens
        if found := _RAISED.match(text, index):
            tokens.append(("^", "^", index))
            # Unicode has no raised point, so a middle dot (by now a *) stands in for it.
            self._bracketed(characters.on_the_line(found.group()).replace("*", "."), index)
            return found.end()
        if character in characters.FRACTIONS:
            fraction = characters.on_the_line(character)
            if tokens and tokens[-1][0] == "number" and tokens[-1][1].isdigit():
                fraction = f"{tokens.pop()[1]}+{fraction}"  # 1½ is one and a half
            self._bracketed(fraction, index)
            return index + 1
        if character in _ROOTS:
            tokens.append(("function", _ROOTS[character], index))
            return index + 1
        if self.vocabulary is None:
            if found := _COMPARISON.match(text, index):
                tokens.append((found.group(), found.group(), index))
                return found.end()
            if character == "=":
                raise ExpressionError("To test for equality, write ==.", index)
            if character == "π":
                tokens.append(("constant", "pi", index))
                return index + 1
        elif found := _LATEX.match(text, index):
            if sign := _LATEX_SIGNS.get(found[1]):
                tokens.append((sign, sign, index))
            return found.end()
        elif character.isalpha() and character not in characters.SUBSCRIPTS:
            return self._word(text, index)
        visible = character.isprintable() and not unicodedata.combining(character)
        shown = f"“{character}”" if visible else "A hidden character"
        raise ExpressionError(_ADVICE.get(character, f"{shown} cannot be used here. Remove it."), index)
