"""Finds the line of a content file that a fault is about."""

import re
from collections import Counter
from collections.abc import Iterator

_KEY = r"""[\w-]+|"[^"\n]*"|'[^'\n]*'"""
_DOTTED = rf"(?:{_KEY})(?:\s*\.\s*(?:{_KEY})){{0,20}}"
_HEADING = re.compile(rf"\s*(?P<brackets>\[\[?)\s*(?P<key>{_DOTTED})\s*\]\]?\s*(#.*)?")
_ASSIGNMENT = re.compile(rf"\s*(?P<key>{_DOTTED})\s*=")
_FAULT = re.compile(r"(?P<key>[\w.-]+): (?P<message>.*)", re.DOTALL)
_CULPRIT = re.compile(r"(?:unknown (?:name|misconception)|the mistake) ([\w.-]*\w)|(\[\[\w+\]\])|'([^'\n]+)'")
Path = tuple[str, ...]


def line_of(text: str, fault: str) -> int | None:
    """`fault` is an `AuthorError`'s text without its file, or one of the verifier's. Lines count from 1."""
    lines = text.split("\n")
    if fault.startswith("not valid TOML"):
        stated = re.search(r"at line (\d+)", fault)
        return int(stated[1]) if stated else len(text.rstrip().split("\n"))
    if not (found := _FAULT.fullmatch(fault)):
        return None
    key, paths = tuple(found["key"].split(".")), list(_paths(lines))
    # A key that is missing, or inside an inline table, is reported at the table that holds it.
    for length in range(len(key), 0, -1):
        if within := [n for n, path in enumerate(paths) if path[:length] == key[:length]]:
            break
    else:
        return None
    if culprit := _CULPRIT.search(found["message"]):
        word = re.compile(rf"(?<![\w.]){re.escape(culprit[culprit.lastindex or 0])}(?!\w)")
        # A value is worked out where it is used, so its unknown name may stand anywhere.
        for number in [*within, *range(len(lines))]:
            if word.search(lines[number]):
                return number + 1
    return within[0] + 1


def _paths(lines: list[str]) -> Iterator[Path]:
    """The key that each line belongs to, with the entries of an array of tables numbered."""
    table: Path = ()
    path: Path = ()
    entries, open_quotes = Counter[str](), ""
    for line in lines:
        if open_quotes:
            open_quotes = "" if open_quotes in line else open_quotes
        elif heading := _HEADING.fullmatch(line):
            first, *rest = _pieces(heading["key"])
            entries[first] += heading["brackets"] == "[[" and not rest
            path = table = (first, str(entries[first]), *rest) if entries[first] else (first, *rest)
        else:
            if assignment := _ASSIGNMENT.match(line):
                path = (*table, *_pieces(assignment["key"]))
            open_quotes = next((quotes for quotes in ("'''", '"""') if line.count(quotes) % 2), "")
        yield path


def _pieces(dotted: str) -> list[str]:
    return [piece.strip("\"'") for piece in re.findall(_KEY, dotted)]
