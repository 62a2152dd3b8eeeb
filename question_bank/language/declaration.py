"""The base of every table in a content file, and the field types that those tables share."""

import re
from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, ConfigDict, PlainValidator, StringConstraints

from question_bank.expressions import ExpressionError, Node, number, parse_formula

MAX_TEXT = 10_000
MAX_FORMULA = 1_000
PLACEHOLDER = re.compile(r"\{\{\s*([A-Za-z][\w.]{0,120})\s*\}\}")
# In a double-quoted TOML string, \beta, \frac, \times and \right turn into these.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f]")


class Declaration(BaseModel):
    """Unknown keys are refused, because in TOML a stray key silently joins the table above it."""

    model_config = ConfigDict(frozen=True, extra="forbid", arbitrary_types_allowed=True)


class Template(str):
    """Text whose `{{ names }}` get filled in. A plain `str`, such as a label, is never searched for them."""

    __slots__ = ()


def read_formula(written: object) -> Node:
    if isinstance(written, bool):
        return parse_formula(str(written).lower())
    if isinstance(written, int | Decimal):
        return number(written)
    if not isinstance(written, str):
        raise ValueError("write a number, or a formula in single quotes")
    if len(written) > MAX_FORMULA:
        raise ValueError(f"the formula is longer than {MAX_FORMULA:,} characters; shorten it")
    try:
        # Someone who is used to a spreadsheet begins with =.
        return parse_formula(written.strip().removeprefix("="))
    except ExpressionError as error:
        raise ValueError(f"cannot read the formula '{written}': {error.message}") from error


def read_text(written: object) -> Template:
    if not isinstance(written, str):
        raise ValueError("write text, in single quotes")
    if len(written) > MAX_TEXT:
        raise ValueError(f"the text is longer than {MAX_TEXT:,} characters; shorten it")
    if _CONTROL.search(written):
        raise ValueError("the text holds a control character; use single quotes, which keep backslashes")
    return Template(written.strip())


Formula = Annotated[Node, PlainValidator(read_formula)]
Text = Annotated[Template, PlainValidator(read_text)]
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]*$", max_length=40)]
Id = Annotated[str, StringConstraints(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", max_length=80)]
