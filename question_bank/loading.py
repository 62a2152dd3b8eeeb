"""Reads one content file. Every error names the file, the key and the remedy."""

import tomllib
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from question_bank.language.declaration import Declaration
from question_bank.language.errors import AuthorError

FORMAT = 1
MAX_FILE_BYTES = 200_000

Declared = TypeVar("Declared", bound=BaseModel)


def read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise AuthorError(f"cannot read the file: {error.strerror}") from error


def read_toml(content: bytes) -> dict[str, Any]:
    if len(content) > MAX_FILE_BYTES:
        raise AuthorError(f"the file is larger than {MAX_FILE_BYTES // 1000} kB; split it")
    try:
        # As floats, 0.10 would lose its zero and 0.1 its exactness.
        table = tomllib.loads(content.decode("utf-8-sig"), parse_float=Decimal)
    except UnicodeDecodeError as error:
        raise AuthorError("the file is not UTF-8 text; save it as UTF-8") from error
    except tomllib.TOMLDecodeError as error:
        advice = "; put maths in single quotes" if "Unescaped" in str(error) else ""
        raise AuthorError(f"not valid TOML: {error}{advice}") from error
    except (RecursionError, ValueError) as error:
        raise AuthorError("the file is nested too deeply, or holds too long a number") from error
    if table.pop("format", None) != FORMAT:
        raise AuthorError(
            f"begin the file with format = {FORMAT}, the format that this release reads", "format"
        )
    return table


def declare(kind: type[Declared], table: Any) -> Declared:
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
            return "this key is missing; add it"
        case "extra_forbidden":
            key = str(error["loc"][-1])
            near = get_close_matches(key, _known_keys(Declaration) - {key}, n=1, cutoff=0.75)
            advice = (
                f"did you mean {near[0]}?"
                if near
                else "remove it, or move it above the table that it has joined"
            )
            return f"unknown key; {advice}"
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
