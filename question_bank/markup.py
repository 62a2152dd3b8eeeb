r"""Authors' Markdown, with maths in `\( \)` or `\[ \]` and `[[slots]]`, as safe HTML or as plain text."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from html import escape, unescape
from importlib.util import find_spec
from pathlib import Path
from types import MappingProxyType
from typing import Any
from xml.etree import ElementTree

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from math_core import LatexError, LatexToMathML

from question_bank.language.errors import AuthorError

SLOT = re.compile(r"\[\[([A-Za-z]\w*)\]\]")
_MATHS = re.compile(
    r"\\\((?P<inline>(?:(?!\\\().)+?)\\\)|\\\[(?P<display>(?:(?!(?<!\\)\\\[).)+?)\\\]", re.DOTALL
)
MAX_SLOTS = 60
MAX_TOKENS = 10_000  # a table's short rows are filled out, so a short text can make very many
# The converter recurses, and past its stack it ends the process. Only a command or a group goes deeper.
MAX_COMMANDS = 300
_COMMAND = re.compile(r"\\[A-Za-z]+|\{(?!,\})")
_DEFINITION = re.compile(r"\\(?:[gex]?def|(?:future)?let|(?:new|renew|provide|Declare)[A-Za-z]+)(?![A-Za-z])")
_WORDLESS_HEADING = re.compile(r"<th((?: [^>]*)?)>(<math>(?:(?!</math>).)*</math>)?</th>")
_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
_NO_SLOTS: Mapping[str, str] = MappingProxyType({})
_CONVERTER = LatexToMathML(fancy_error=False)


def maths_html(latex: str, *, display: bool = False) -> str:
    try:
        return _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        raise AuthorError(f"broken maths in '{latex.strip()}': {error}") from error


def maths_font() -> Path:
    ziamath = find_spec("ziamath")  # found, not imported: only its font is wanted
    assert ziamath and ziamath.origin
    return Path(ziamath.origin).parent / "fonts" / "STIXTwoMath-Regular.ttf"


def _authors_maths(latex: str, *, display: bool = False) -> str:
    if definition := _DEFINITION.search(latex):
        raise AuthorError(f"maths cannot define commands; write it out without '{definition[0]}'")
    if len(_COMMAND.findall(latex)) > MAX_COMMANDS:
        raise AuthorError(f"one piece of maths has over {MAX_COMMANDS} commands and groups; split it")
    return maths_html(latex, display=display)


def to_html(
    markdown: str, slots: Mapping[str, str] = _NO_SLOTS, maths: Callable[..., str] | None = None
) -> str:
    """`slots` holds trusted HTML for each `[[name]]`. `maths(latex, display=)` stands in for MathML."""
    env = {"slots": slots, "maths": maths}
    html: str = _MARKDOWN.renderer.render(_parse(markdown), _MARKDOWN.options, env)
    return _WORDLESS_HEADING.sub(_for_screen_readers, html)


def _for_screen_readers(heading: re.Match[str]) -> str:
    """A table's empty corner is no heading, and a heading that is only maths needs a name."""
    attributes, mathml = heading.groups()
    if mathml is None:
        return f"<td{attributes}></td>"
    named = mathml.replace("<math", f'<math aria-label="{escape(_spelt_out(mathml))}"', 1)
    return f"<th{attributes}>{named}</th>"


@lru_cache(maxsize=4096)
def inline_html(markdown: str) -> str:
    html: str = _MARKDOWN.renderInline(markdown, {"slots": _NO_SLOTS})
    return html


def to_plain(markdown: str, slots: Mapping[str, str] = _NO_SLOTS) -> str:
    text = re.sub(r"\*\*|`|\\(?=[^\w\s])", "", spell_out_maths(markdown))
    return SLOT.sub(lambda match: slots.get(match[1], match[0]), text)


def spell_out_maths(markdown: str) -> str:
    return _MATHS.sub(lambda match: _linear_maths(match["inline"] or match["display"]), markdown)


def literal(text: str) -> str:
    """Markdown that shows `text` exactly as it is."""
    return re.sub(r"([\\`*_\[\]<>&#|~])", r"\\\1", text).replace(r"\[", "&#91;").replace(r"\]", "&#93;")


@lru_cache(maxsize=64)  # tokens are large
def _parse(markdown: str) -> Sequence[Token]:
    if len(SLOT.findall(markdown)) > MAX_SLOTS:
        raise AuthorError(f"the text shows parts and exhibits over {MAX_SLOTS} times; show each once")
    tokens = _MARKDOWN.parse(markdown)
    if len(tokens) > MAX_TOKENS:
        raise AuthorError("the text has too many cells or paragraphs; split it")
    for index, token in enumerate(tokens):
        # A <p> may not hold the tables and groups of options that go into slots.
        if token.type == "paragraph_open" and SLOT.search(tokens[index + 1].content):
            token.tag = tokens[index + 2].tag = "div"
            token.attrSet("class", "with-slots")
    return tokens


def _read_maths_or_slot(state: StateInline, silent: bool) -> bool:
    match = _MATHS.match(state.src, state.pos, state.posMax) or SLOT.match(state.src, state.pos, state.posMax)
    if match is None:
        return False
    if not silent:
        token = state.push("maths" if match.lastgroup else "slot", "", 0)
        token.content, token.info = match[match.lastindex or 0], match.lastgroup or ""
    state.pos = match.end()
    return True


def _render_maths(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    typeset: Callable[..., str] = env.get("maths") or _authors_maths
    return typeset(tokens[index].content, display=tokens[index].info == "display")


def _render_slot(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    name = tokens[index].content
    html: str = env["slots"].get(name, escape(f"[[{name}]]"))
    return html


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(_LINK.match(url))


# Raw HTML would let an author inject markup, images would call other hosts, and references repeat an address.
_MARKDOWN = _Markdown("commonmark", {"html": False}).enable("table").disable(["image", "reference"])
_MARKDOWN.inline.ruler.before("escape", "maths_or_slot", _read_maths_or_slot)
_MARKDOWN.add_render_rule("maths", _render_maths)
_MARKDOWN.add_render_rule("slot", _render_slot)

_LAYOUTS = {
    "mfrac": "({}/{})",
    "msup": "{}^{}",
    "msub": "{}_{}",
    "msubsup": "{}_{}^{}",
    "mroot": "{}^(1/{})",
}
_SPACED = frozenset("+−=≈≠<>≤≥×⋅→⇒")
# What needs no brackets. The base of (a + b)^2 is just its closing bracket.
_WHOLE = re.compile(r"[\d.,]+|.|log|ln|exp|\([^()]*\)")
_NAMED_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot);)\w+;")


@lru_cache(maxsize=4096)
def _linear_maths(latex: str) -> str:
    return _spelt_out(_authors_maths(latex))


def _spelt_out(mathml: str) -> str:
    mathml = _NAMED_ENTITY.sub(lambda entity: unescape(entity[0]), mathml)
    return re.sub(r"[ \u00a0]+", " ", _linear(ElementTree.fromstring(mathml))).strip()


def _linear(element: ElementTree.Element) -> str:
    pieces, text = [_linear(child) for child in element], element.text or ""
    match element.tag:
        case layout if layout in _LAYOUTS:
            return _LAYOUTS[layout].format(*map(_grouped, pieces))
        case "msqrt":
            return f"sqrt({''.join(pieces)})"
        case "mtable":
            return "\n".join(pieces)
        case "mspace":
            return " " if element.get("width") else ""
        case "mo" if text == "\N{FUNCTION APPLICATION}":
            return " " if element.get("lspace") else ""
        case "mo" if text in _SPACED and element.get("lspace") != "0":
            return f" {text} "
    return text + "".join(pieces)


def _grouped(text: str) -> str:
    return text if _WHOLE.fullmatch(text) else f"({text})"
