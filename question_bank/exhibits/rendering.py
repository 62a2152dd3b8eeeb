"""A frozen exhibit as HTML and as plain text."""

from html import escape

from math_core import LatexToMathML

from question_bank.exhibits.files import to_csv
from question_bank.exhibits.frozen import Block, Download, Frozen, Table, blocks_of
from question_bank.exhibits.plots.description import describe, headline
from question_bank.exhibits.plots.panel import Panel, pixels

_MATHML = LatexToMathML()
_ROW = ' scope="row"'


def to_html(data: Frozen, url: str) -> str:
    return f'<div class="exhibit">{"".join(_html(block, url) for block in blocks_of(data))}</div>'


def to_text(data: Frozen) -> str:
    return "\n\n".join(_text(block) for block in blocks_of(data))


def _html(block: Block, url: str) -> str:
    match block["type"]:
        case "console":
            listing = f'<pre class="exhibit-console" {_scrolls(block["title"])}>{escape(block["text"])}</pre>'
            return listing + _note(block["note"])
        case "table":
            return table_html(block) + _note(block["note"])
        case "equation":
            maths = "".join(
                _MATHML.convert_with_local_state(piece, displaystyle=False) for piece in block["latex"]
            )
            return f'<p class="exhibit-equation">{maths}</p>'
        case "plots":
            panels = "".join(_panel_html(panel, index, url) for index, panel in enumerate(block["panels"]))
            return f'<div class="exhibit-plots">{panels}</div>'
        case "download":
            return _download_html(block, url)


def _scrolls(title: str) -> str:
    """What may scroll sideways on a phone must be within reach of the keyboard."""
    return f'tabindex="0" role="group" aria-label="{escape(title)}"'


def _note(note: str) -> str:
    return f'<p class="exhibit-note">{escape(note)}</p>' if note else ""


def _link(url: str, query: str) -> str:
    return escape(f"{url}{'&' if '?' in url else '?'}{query}")


def _holds_words(table: Table) -> list[bool]:
    """For each column: words align on the left, and figures on the right."""
    columns = zip(*table["rows"], strict=True)
    return [index == 0 or any(cell[:1].isalpha() for cell in cells) for index, cells in enumerate(columns)]


def table_html(table: Table) -> str:
    classes = [' class="exhibit-words"' * words for words in _holds_words(table)]

    def cells(tag: str, scope: str, row: list[str]) -> list[str]:
        return [
            f"<{tag}{scope}{kind}>{escape(cell)}</{tag}>" for cell, kind in zip(row, classes, strict=True)
        ]

    header = "".join(cells("th", ' scope="col"', table["header"]))
    rows = "".join(
        f"<tr>{cells('th', _ROW, row)[0]}{''.join(cells('td', '', row)[1:])}</tr>" for row in table["rows"]
    )
    return (
        f'<div class="scrolls" {_scrolls(table["title"])}>'
        f'<table class="exhibit-table"><caption>{escape(table["title"])}</caption>'
        f"<thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table></div>"
    )


def _panel_html(panel: Panel, index: int, url: str) -> str:
    caption = f"<figcaption>{escape(panel['title'])}</figcaption>" if panel["title"] else ""
    light, dark = _link(url, f"panel={index}"), _link(url, f"panel={index}&theme=dark")
    width, height = pixels(panel)
    words = "".join(f"<p>{escape(sentence)}</p>" for sentence in describe(panel))
    return (
        f'<figure class="exhibit-plot">{caption}<picture>'
        f'<source media="screen and (prefers-color-scheme: dark)" srcset="{dark}">'
        f'<img src="{light}" width="{width}" height="{height}" alt="{escape(headline(panel))}">'
        f"</picture><details><summary>This plot in words</summary>{words}</details></figure>"
    )


def _download_html(download: Download, url: str) -> str:
    links = "".join(
        f'<a class="button" href="{_link(url, f"format={ending}")}" download>'
        f"Download {escape(download['name'])}.{ending} ({kind})</a>"
        for ending, kind in (("csv", "CSV"), ("dta", "Stata"))
    )
    return f'<p class="actions">{links}</p>'


def _text(block: Block) -> str:
    match block["type"]:
        case "console":
            return f"{block['text']}\n{block['note']}".rstrip()
        case "table":
            return f"{block['title']}\n{_table_text(block)}\n{block['note']}".rstrip()
        case "equation":
            return block["text"]
        case "plots":
            return "\n\n".join("\n".join([headline(panel), *describe(panel)]) for panel in block["panels"])
        case "download":
            # Plain text has no links, so it carries the data themselves.
            return f"{block['name']}.csv:\n{to_csv(block).rstrip()}"


def _table_text(table: Table) -> str:
    rows = [[cell.replace("\n", " ") for cell in row] for row in (table["header"], *table["rows"])]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    aligns = [str.ljust if words else str.rjust for words in _holds_words(table)]
    return "\n".join(
        "  ".join(align(cell, width) for align, cell, width in zip(aligns, row, widths, strict=True)).rstrip()
        for row in rows
    )
