"""The bank's Markdown and maths, made fit for a page: no inline style, and nothing wider than a phone."""

import re
from collections.abc import Mapping
from functools import lru_cache

from markupsafe import Markup

from question_bank import markup

_STYLE = re.compile(r'(<m\w+ (?:[^<>]* )?)style="')
_WIDE = re.compile(r'<math display="block">.*?</math>|<table>.*?</table>', re.DOTALL)


def prose(markdown: str, slots: Mapping[str, str] | None = None) -> Markup:
    return trusted(_WIDE.sub(_scrolling, markup.to_html(markdown, slots or {})))


def inline(markdown: str) -> Markup:
    return trusted(markup.inline_html(markdown))


@lru_cache(maxsize=1024)
def maths(latex: str) -> Markup:
    return trusted(markup.maths_html(latex))


def trusted(html: str) -> Markup:
    """HTML that the bank built. The content policy forbids MathML's style attributes; base.css stands in."""
    return Markup(_STYLE.sub(r'\1data-style="', html))


def _scrolling(wide: re.Match[str]) -> str:
    # site.js takes the region out of the tab order while it has nothing to scroll.
    label = "Table" if wide[0].startswith("<table") else "Formula"
    return f'<span class="scrolls wide" tabindex="0" role="group" aria-label="{label}">{wide[0]}</span>'
