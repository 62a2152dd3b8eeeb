"""`logtutor check`: mark answers given as JSON Lines."""

import json
import sys
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from io import BufferedIOBase
from typing import cast

import click

from question_bank.grading import Key, PartError, Result, Rules, prepare
from question_bank.grading.fields import FIELDS

_LONGEST_LINE = 1 << 20  # bytes
_LONGEST_PART = 20_000  # characters, of the fields that are read
_KEYS_KEPT = 512
_DECODER = json.JSONDecoder(parse_float=Decimal)


@click.command()
@click.option("--decimal-mark", type=click.Choice([".", ","]), default=".", help="Decides how 1,054 is read.")
@click.option("--closeness", default="0.15", help="How near an approximation must be under accept = either.")
@click.option("--credit", multiple=True, metavar="DIAGNOSIS=SHARE", help="For example truncated=0.75.")
def command(decimal_mark: str, closeness: str, credit: tuple[str, ...]) -> None:
    """Mark answers: a part and its response on each line of standard input, a result on each line out.

    \b
    echo '{"key": "ln(x)", "variables": {"x": "positive"}, "response": "log x"}' | logtutor check
    """
    try:
        shares = {
            diagnosis: Fraction(share) for diagnosis, _, share in (each.partition("=") for each in credit)
        }
        checker = _Checker(Rules(decimal_mark, Decimal(closeness), shares))
    except ValueError, ArithmeticError:
        raise click.ClickException(
            "--closeness takes a number (0.15), and --credit a share from 0 to 1 (truncated=0.75)."
        ) from None
    for lines in _batches(cast(BufferedIOBase, sys.stdin.buffer)):
        sys.stdout.write("".join([checker.answer(line) for line in lines if line.strip()]))
        sys.stdout.flush()


def _batches(stream: BufferedIOBase) -> Iterator[list[bytes]]:
    """The whole lines that have arrived so far, so that a caller who waits for each result is never stuck."""
    rest = b""
    while chunk := stream.read1(1 << 15):
        *lines, rest = (rest + chunk).split(b"\n")
        rest = rest[: _LONGEST_LINE + 1]
        yield lines
    yield [rest]


class _Checker:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.keys: dict[str, Key] = {}  # the most recently used last

    def answer(self, line: bytes) -> str:
        try:
            part, response = _decoded(line)
            return _encoded(self._key(part).mark(response, self.rules))
        except PartError as error:
            return json.dumps({"verdict": "error", "message": str(error)}) + "\n"

    def _key(self, part: dict[str, object]) -> Key:
        identity = repr([item for item in part.items() if item[0] in FIELDS])
        if len(identity) > _LONGEST_PART:
            raise PartError(f"The part is longer than {_LONGEST_PART:,} characters.")
        self.keys[identity] = key = self.keys.pop(identity, None) or prepare(part)
        if len(self.keys) > _KEYS_KEPT:
            del self.keys[next(iter(self.keys))]
        return key


def _decoded(line: bytes) -> tuple[dict[str, object], str]:
    if len(line) > _LONGEST_LINE:
        raise PartError(f"The line is longer than {_LONGEST_LINE:,} bytes.")
    try:
        part = _DECODER.decode(line.decode().removeprefix("\ufeff"))
    except UnicodeDecodeError:
        raise PartError("The line is not UTF-8 text.") from None
    except json.JSONDecodeError as error:
        raise PartError(f"The line is not JSON: {error.msg}, at character {error.pos + 1}.") from None
    except ValueError, ArithmeticError, RecursionError:
        raise PartError("The line holds a number that is too long, or is nested too deeply.") from None
    if not isinstance(part, dict):
        raise PartError('The line must be a JSON object, such as {"key": "2", "response": "1 + 1"}.')
    response = part.get("response")
    if isinstance(response, bool) or not isinstance(response, str | int | Decimal):
        raise PartError("The line needs a `response`: the text that the student typed.")
    return part, str(response)


def _encoded(result: Result) -> str:
    fields = {
        "verdict": result.verdict,
        "score": None if result.score is None else float(result.score),
        "matched": result.matched,
        "diagnosis": result.diagnosis,
        "message": result.message,
    }
    return json.dumps(fields if result.position is None else {**fields, "position": result.position}) + "\n"
