"""Changes values in a TOML text, and leaves its comments, its layout and every other value as they were."""

import json
import re
import tomllib
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable, Item, Table

from question_bank.language.errors import AuthorError
from question_bank.loading import FORMAT, read_toml

MAX_BYTES = 30_000  # tomlkit is slow, and this runs in a request
_SECTIONED = ("parts", "columns")  # tables whose entries get headings of their own
_UNWRITABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f]|'''|'$")


def table_of(text: str) -> dict[str, Any]:
    if len(text) > MAX_BYTES:
        raise AuthorError("the file is too long for the form")
    return read_toml(text.encode())


def rewritten(text: str, wanted: Mapping[str, Any]) -> str:
    """Raises AuthorError rather than give a text that says anything but `wanted`."""
    old = table_of(text)
    try:
        document = tomlkit.parse(text)
        _update(document, old, wanted, ())
        result = tomlkit.dumps(document)
        said = tomllib.loads(result, parse_float=Decimal)
        # Parameters are drawn in the order written.
        if said == {"format": FORMAT, **wanted} and [*said.get("params", ())] == [*wanted.get("params", ())]:
            return result
    except TOMLKitError, KeyError, ValueError:
        pass
    raise AuthorError("the form cannot make this change without disturbing the file; make it in the TOML")


def _update(container: Any, old: Mapping[str, Any], new: Mapping[str, Any], path: tuple[str, ...]) -> None:
    staying = [key for key in old if key in new]
    # Keys are only ever added at the end, so those that follow a new or renamed one are put in again.
    moved = [key for key, was in zip(new, staying, strict=False) if key != was] if path == ("params",) else []
    staying = staying[: list(new).index(moved[0])] if moved else staying
    comments = {key: _comment(container[key]) for key in old if key not in staying}
    renamed = dict(
        zip((key for key in new if key not in old), (key for key in old if key not in new), strict=False)
    )
    for key in comments:
        del container[key]
    for key, value in new.items():
        if key not in staying:
            item = _item(value, (*path, key))
            if comment := comments.get(renamed.get(key, key)):
                item.trivia.comment_ws, item.trivia.comment = "  ", comment
            container[key] = item
        elif _written(value) == _written(old[key]):
            continue
        elif value and isinstance(value, dict) and _has_lines(container[key]):
            _update(container[key], old[key], value, (*path, key))
        else:
            container[key] = tomlkit.value(_written(value))


def _comment(item: object) -> str:
    return item.trivia.comment if isinstance(item, Item) else ""


def _has_lines(item: object) -> bool:
    return isinstance(item, Mapping) and not isinstance(item, InlineTable)


def _item(value: Any, path: tuple[str, ...]) -> Any:
    is_section = path in (("params",), ("values",), ("data",)) or (path[0] in _SECTIONED and len(path) <= 2)
    if not (is_section and isinstance(value, dict)):
        return tomlkit.value(_written(value))
    table: Table = tomlkit.table(is_super_table=path[-1] in _SECTIONED and len(path) == 1)
    _update(table, {}, value, path)
    return table


def _written(value: Any) -> str:
    match value:
        case bool():
            return str(value).lower()
        case str() if _UNWRITABLE.search(value):
            return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
        case str() if "\n" in value:
            return f"'''\n{value}'''"
        case str():
            return f"'''{value}'''" if "'" in value else f"'{value}'"
        case list() if len(line := ", ".join(items := [_written(each) for each in value])) < 80:
            return f"[{line}]"
        case list():
            return "[\n" + "".join(f"    {item},\n" for item in items) + "]"
        case dict():
            pairs = ", ".join(f"{tomlkit.key(key).as_string()} = {_written(v)}" for key, v in value.items())
            return f"{{ {pairs} }}" if pairs else "{}"
    return str(value)
