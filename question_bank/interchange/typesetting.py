"""A variant's text and exhibits as HTML that needs no stylesheet, script or server of ours."""

import base64
import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from html import escape

from question_bank import exhibits, markup
from question_bank.exhibits.frozen import Block, Download, Frozen, blocks_of
from question_bank.exhibits.plots.description import describe, headline
from question_bank.exhibits.plots.panel import Panel, pixels
from question_bank.exhibits.rendering import table_html
from question_bank.variant import Variant

_CELL = re.compile(r"<(t[dh])((?: [^>]*)?)>")
_CELL_STYLE = "border:1px solid #999;padding:0.2em 0.6em;white-space:pre-line"
_LONE_PARAGRAPH = re.compile(r"<p>((?:(?!<p>).)*)</p>\s*", re.DOTALL)


def latex_html(latex: str, *, display: bool = False) -> str:
    """For MathJax to typeset."""
    return rf"\[{escape(latex)}\]" if display else rf"\({escape(latex)}\)"


@dataclass
class Typesetter:
    """It gathers the files that its HTML names, by a path that follows `folder`."""

    variant: Variant
    folder: str = ""
    maths: Callable[..., str] | None = None  # MathML by default
    files: dict[str, str] = field(default_factory=dict)
    _exhibits: dict[str, str] = field(default_factory=dict)

    def html(self, markdown: str, slots: Mapping[str, str] | None = None) -> str:
        shown = {
            name: self._exhibit(name)
            for name in markup.SLOT.findall(markdown)
            if name in self.variant.exhibits
        }
        return _ruled(markup.to_html(markdown, shown | dict(slots or {}), self.maths)).strip()

    def inline(self, markdown: str) -> str:
        html = self.html(markdown)
        return alone[1] if (alone := _LONE_PARAGRAPH.fullmatch(html)) else html

    def _exhibit(self, name: str) -> str:
        if name not in self._exhibits:
            data = self.variant.exhibits[name]
            self._exhibits[name] = "".join(self._block(block, data) for block in blocks_of(data))
        return self._exhibits[name]

    def _block(self, block: Block, data: Frozen) -> str:
        match block["type"]:
            case "console":
                return self.console(block["text"], block["title"]) + _note(block["note"])
            case "table":
                return table_html(block) + _note(block["note"])
            case "equation":
                pieces = " ".join(map(self.maths or markup.maths_html, block["latex"]))
                return f'<p style="text-align:center">{pieces}</p>'
            case "plots":
                return f'<div class="plots">{"".join(map(self.plot, block["panels"]))}</div>'
            case "download":
                return self.download(
                    block, [exhibits.to_file(data, each) for each in exhibits.file_options(data)]
                )

    def console(self, text: str, title: str) -> str:
        return f'<pre style="white-space:pre;overflow-x:auto;font-size:0.85em">{escape(text)}</pre>'

    def plot(self, panel: Panel) -> str:
        from question_bank.exhibits.plots.drawing import THEMES, draw_png

        picture = exhibits.File(draw_png(panel, THEMES["light"]), "image/png", "plot.png")
        words = escape(" ".join(describe(panel)))
        return (
            '<div style="display:inline-block;vertical-align:top;width:420px;max-width:100%">'
            f"{self.image(panel, picture)}"
            f"<details><summary>This plot in words</summary>{words}</details></div>"
        )

    def image(self, panel: Panel, picture: exhibits.File) -> str:
        caption = f"<strong>{escape(panel['title'])}</strong><br>" if panel["title"] else ""
        width, height = pixels(panel)
        return (
            f'{caption}<img src="{self.address(picture)}" width="{width}" height="{height}" '
            f'alt="{escape(headline(panel))}" style="max-width:100%;height:auto">'
        )

    def download(self, block: Download, files: list[exhibits.File]) -> str:
        links = (f'<a href="{self.address(file)}">{escape(str(file.filename))}</a>' for file in files)
        return f"<p>Download your data: {' or '.join(links)}</p>"

    def address(self, file: exhibits.File) -> str:
        # A folder of its own lets each variant's data keep the name that its starter lines use.
        path = f"{hashlib.sha256(file.content).hexdigest()[:16]}/{file.filename}"
        self.files[path] = base64.b64encode(file.content).decode()
        return self.folder + path


def _note(note: str) -> str:
    return f"<p><small>{escape(note)}</small></p>" if note else ""


def _ruled(html: str) -> str:
    """Neither LMS rules a table by itself. Authors' own `<` is escaped by now, so only real tags match."""

    def cell(found: re.Match[str]) -> str:
        attributes = found[2]
        aligned = re.search(r' style="(text-align:\w+)"', attributes)
        side = (
            aligned[1] if aligned else f"text-align:{'left' if 'exhibit-words' in attributes else 'center'}"
        )
        scope = re.search(r' scope="\w+"', attributes)
        return f'<{found[1]}{scope[0] if scope else ""} style="{_CELL_STYLE};{side}">'

    html = re.sub(r"<table[^>]*>", '<table style="border-collapse:collapse;margin:0.6em 0">', html)
    return _CELL.sub(cell, html)
