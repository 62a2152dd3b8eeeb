"""`logtutor sample`: variants of one question, with their keys."""

import json
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from question_bank.bank import Bank


@click.command()
@click.argument("question")
@click.option(
    "--seed", default=0, show_default=True, help="The first variant's seed; the next ones count up."
)
@click.option("--count", default=1, show_default=True, type=click.IntRange(min=1))
@click.option("--style", default="r", show_default=True, help="The software whose output is shown.")
@click.option("--scenario", help="Use this scenario, not a random one.")
@click.option("--blind", is_flag=True, help="Print only what a student sees before answering.")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each variant.")
def command(
    question: str, seed: int, count: int, style: str, scenario: str | None, blind: bool, as_json: bool
) -> None:
    """Show variants of QUESTION, a built-in question's id or a question file, with their keys."""
    from question_bank.exhibits import STYLES
    from question_bank.generation import draw
    from question_bank.language.errors import AuthorError
    from question_bank.plain import describe

    _require("style", style, STYLES)
    try:
        bank, (id,) = bank_with([question])
        if scenario:
            _require("scenario", scenario, bank.scenarios_for(bank.questions[id]))
        for each in range(seed, seed + count):
            described = describe(draw(bank, id, each, style, scenario))
            shown = {"seed": each, **({"prompt": described["prompt"]} if blind else described)}
            click.echo(json.dumps(shown) if as_json else _for_reading(shown))
    except AuthorError as error:
        raise click.ClickException(str(error)) from error


def bank_with(questions: Sequence[str]) -> tuple[Bank, list[str]]:
    """Each is a built-in id or a file. Returns their ids too."""
    from question_bank.bank import builtin_question_files, foundation

    built_in = {file.stem: file for file in builtin_question_files()}
    for name in questions:
        if not name.endswith(".toml"):
            _require("question", name, built_in)
    paths = [built_in.get(name, Path(name)) for name in questions]
    bank = foundation().extended(dict.fromkeys(paths))
    for path in paths:
        if path.stem not in bank.questions:
            raise click.ClickException(f"{path} is not a question file")
    return bank, [path.stem for path in paths]


def _require(what: str, name: str, known: Iterable[str]) -> None:
    if name not in known:
        near = ", ".join(get_close_matches(name, list(known), n=5, cutoff=0))
        raise click.ClickException(
            f"there is no {what} {name} here" + (f"; the nearest are {near}" if near else "")
        )


def _for_reading(shown: dict[str, Any]) -> str:
    lines = [
        f"=== Seed {shown['seed']}" + (f", on {shown['scenario']}" if shown.get("scenario") else ""),
        shown["prompt"],
    ]
    if "parts" in shown:
        lines += ["", *_keys(shown["parts"])]
        lines += [f"Hint {number}: {hint}" for number, hint in enumerate(shown["hints"], 1)]
        for number, step in enumerate(shown["steps"], 1):
            lines += [f"Step {number}: {step['prompt']}", *(f"  {line}" for line in _keys(step["parts"]))]
        lines.append(f"Solution: {shown['solution']}")
    return "\n".join(lines) + "\n"


def _keys(parts: list[dict[str, Any]]) -> list[str]:
    lines = []
    for part in parts:
        lines.append(f"Answer to {part['name']}: {part['answer']}")
        lines += [f"  {diagnosis}: {response}" for diagnosis, response in part["wrong"].items()]
    return lines
