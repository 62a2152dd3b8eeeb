"""The bank's Markdown and maths, made fit for a page: no inline style, and nothing wider than a phone."""

import re
from collections.abc import Mapping
from functools import lru_cache

from markupsafe import Markup

from question_bank import markup

_STYLE = re.compile(r'(<m\w+ (?:[^<>]* )?)style="')
_MATHS = re.compile(r'<math( display="block")?>(.*?)</math>', re.DOTALL)
_TABLE = re.compile(r"<table>.*?</table>", re.DOTALL)
_TAG = re.compile(r"<[^>]*>|&\w+;")
# A sign between terms, or a bracket or layout element that opens or closes. A unary sign has no space.
_LAYOUT = "(?:mrow|mfrac|msqrt|mroot|msub|msup|munder|mover|mtable|mstyle|menclose|mpadded|mphantom)"
_TOKEN = re.compile(
    r'(?P<sign><mo(?! lspace="0"| form)[^>]*>[=≈+−×⇒⟹→]</mo>)'
    rf"|(?P<opens><{_LAYOUT}|>[(\[]</mo>)|(?P<closes></{_LAYOUT}|>[)\]]</mo>)"
)
_SHORT = 18  # characters that fit any line


def prose(markdown: str, slots: Mapping[str, str] | None = None) -> Markup:
    html = markup.to_html(markdown, slots or {})
    return trusted(_TABLE.sub(lambda table: _scrolling("table", table[0]), html))


@lru_cache(maxsize=4096)
def inline(markdown: str) -> Markup:
    return trusted(markup.inline_html(markdown))


@lru_cache(maxsize=4096)
def plain(markdown: str) -> str:
    """For a title, a menu or a control's name, which MathML would leave empty."""
    return markup.to_plain(markdown)


@lru_cache(maxsize=1024)
def maths(latex: str) -> Markup:
    return trusted(markup.maths_html(latex))


def trusted(html: str) -> Markup:
    """HTML that the bank built. The content policy forbids MathML's style attributes; base.css stands in."""
    return Markup(_MATHS.sub(_fitted, _STYLE.sub(r'\1data-style="', html)))


def _fitted(formula: re.Match[str]) -> str:
    is_displayed, pieces = bool(formula[1]), _pieces(formula[2])
    opening = '<math displaystyle="true">' if is_displayed else "<math>"
    html = "<wbr>".join(f"{opening}{piece}</math>" for piece in pieces)
    return _scrolling("formula", html) if is_displayed else html


def _pieces(mathml: str) -> list[str]:
    """Chromium never breaks a formula across lines, so a long one is cut before each outermost sign."""
    if len(_TAG.sub("", mathml)) <= _SHORT:
        return [mathml]
    pieces, start, depth = [], 0, 0
    for token in _TOKEN.finditer(mathml):
        if token["sign"] and depth == 0 and token.start():
            pieces.append(mathml[start : token.start()])
            start = token.start()
        depth += bool(token["opens"]) - bool(token["closes"])
    first, *rest = [*pieces, mathml[start:]]
    return [first, *('<mo form="infix"' + piece.removeprefix("<mo") for piece in rest)]


def _scrolling(kind: str, html: str) -> str:
    # site.js takes the region out of the tab order while it has nothing to scroll.
    return f'<span class="scrolls wide {kind}" tabindex="0" role="group" aria-label="{kind}">{html}</span>'
