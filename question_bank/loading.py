"""Reads one content file. Every error names the file, the key and the remedy."""

import csv
import re
import tomllib
from decimal import Decimal
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from question_bank.language.declaration import Declaration
from question_bank.language.errors import AuthorError
from question_bank.regression import Scenario

FORMAT = 1
MAX_FILE_BYTES = 200_000
MAX_DATA_BYTES = 15_000_000
MAX_DIGITS = 100
MAX_DEPTH = 12
# A dotted key costs time and memory as the square of its length. Dots in a list of numbers are harmless.
_DOT = re.compile(r"\.(?!\d+\s*[,\]])")
_MAX_DOTS = 200


def read_file(path: Path, most: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most + 1)
    except OSError as error:
        raise AuthorError(f"cannot read the file: {error.strerror}") from error


def read_toml(content: bytes) -> dict[str, Any]:
    if len(content) > MAX_FILE_BYTES:
        raise AuthorError(f"the file is larger than {MAX_FILE_BYTES // 1000} kB; split it")
    text = decode(content)
    for number, line in enumerate(text.split("\n"), 1):
        if len(_DOT.findall(line)) > _MAX_DOTS:
            raise AuthorError(
                f"not valid TOML: over {_MAX_DOTS} full stops (at line {number}); split the line"
            )
    try:
        # As floats, 0.10 would lose its zero and 0.1 its exactness.
        table = tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        advice = "; put maths in single quotes" if "Unescaped" in str(error) else ""
        raise AuthorError(f"not valid TOML: {error}{advice}") from error
    except (RecursionError, ValueError, ArithmeticError) as error:
        raise AuthorError("the file is nested too deeply, or holds too long a number") from error
    if table.pop("format", None) != FORMAT:
        raise AuthorError(
            f"begin the file with format = {FORMAT}, the format that this release reads", "format"
        )
    _check_sizes(table, ())
    return table


def decode(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise AuthorError("the file is not UTF-8 text; save it as UTF-8") from error


def _check_sizes(value: Any, path: tuple[str, ...]) -> None:
    if len(path) > MAX_DEPTH:
        raise AuthorError("the file is nested too deeply", path[0])
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            _check_sizes(inner, (*path, str(key)))
    elif isinstance(value, int | Decimal) and not _is_modest(value):
        raise AuthorError(f"write a number that has at most {MAX_DIGITS} digits in full", ".".join(path))


def _is_modest(number: int | Decimal) -> bool:
    if isinstance(number, int):
        return bool(abs(number) < 10**MAX_DIGITS)
    return number.is_finite() and max(abs(number.adjusted()), len(number.as_tuple().digits)) <= MAX_DIGITS


@lru_cache(maxsize=16)  # a course's bank is built again whenever one of its files changes
def read_scenario(id: str, content: bytes, data: bytes | None) -> Scenario:
    """`data` is the CSV file beside it. A scenario can name no other, so no path is ever followed."""
    table = read_toml(content)
    if isinstance(table.get("data"), dict) and "file" in table["data"]:
        if table["data"].pop("file") != f"{id}.csv" or data is None:
            raise AuthorError(f"the data must be a file named {id}.csv, beside this one", "data.file")
        table["data"]["table"] = _read_columns(data)
    return declare(Scenario, table)


def _read_columns(data: bytes) -> dict[str, list[float]]:
    if len(data) > MAX_DATA_BYTES:
        raise AuthorError(f"the data are larger than {MAX_DATA_BYTES // 10**6} MB", "data.file")
    try:
        header, *rows = filter(None, csv.reader(decode(data).splitlines()))
        columns = zip(header, *rows, strict=True)
        return {name: list(map(float, cells)) for name, *cells in columns}
    except (ValueError, csv.Error) as error:
        raise AuthorError(
            "the data need a header, commas between cells and a number in every cell", "data.file"
        ) from error


def declare[Declared: BaseModel](kind: type[Declared], table: Any) -> Declared:
    try:
        return kind.model_validate(table)
    except ValidationError as invalid:
        # A misspelt key also makes the right one missing, and the misspelling is the better clue.
        error = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
        raise AuthorError(_remedy(error), _key(error, table)) from invalid


def _key(error: ErrorDetails, table: Any) -> str:
    """The path as the author wrote it, without the steps that pydantic adds for unions."""
    path = []
    for step in error["loc"]:
        if isinstance(table, dict) and step in table:
            path.append(str(step))
            table = table[step]
        elif isinstance(table, list) and isinstance(step, int) and step < len(table):
            path.append(str(step + 1))
            table = table[step]
    if error["type"] == "missing":
        path.append(str(error["loc"][-1]))
    return ".".join(path)


def _remedy(error: ErrorDetails) -> str:
    context = error.get("ctx", {})
    match error["type"]:
        case "missing":
            return "this is missing; add it"
        case "extra_forbidden":
            key = str(error["loc"][-1])
            near = get_close_matches(key, _known_keys(Declaration) - {key}, n=1, cutoff=0.75)
            advice = (
                f"did you mean {near[0]}?"
                if near
                else "remove it, or move it above the table that it has joined"
            )
            return f"unknown key; {advice}"
        case "too_short":
            return f"give at least {context['min_length']}"
        case "too_long":
            return f"give at most {context['max_length']}"
        case "value_error":
            return str(context["error"])
        case "union_tag_invalid" | "union_tag_not_found":
            return "set kind" + (
                f" to one of {context['expected_tags']}" if "expected_tags" in context else ""
            )
        case "string_pattern_mismatch":
            joiner = (
                "lower-case words joined by hyphens"
                if "-[" in context["pattern"]
                else "letters, digits and _"
            )
            return f"'{error['input']}' cannot be used here; write {joiner}"
    return error["msg"].replace("Input should", "this should").replace("Tuple should", "this list should")


def _known_keys(kind: type[BaseModel]) -> set[str]:
    own = {field.alias or name for name, field in kind.model_fields.items()}
    return own.union(*map(_known_keys, kind.__subclasses__()))
