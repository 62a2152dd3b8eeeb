"""`logtutor verify`: checks question files by drawing from them."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from question_bank.bank import Bank


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--draws", type=click.IntRange(min=1), help="Variants of each question, over all its scenarios."
)
def command(paths: tuple[Path, ...], draws: int | None) -> None:
    """Check the files, folders or zips in PATHS, by default the built-in bank."""
    from question_bank.bank import builtin_question_files, foundation
    from question_bank.language.errors import AuthorError
    from question_bank.verification import DEFAULT_DRAWS, verify
    from tutor.authoring.folders import read_path

    files: dict[str, bytes] = {}
    try:
        for path in paths or builtin_question_files():
            files |= read_path(path)
        bank = foundation().including(files)
    except AuthorError as error:
        fault = str(AuthorError(error.message, error.key))
        raise click.ClickException(_located(files, error.file, fault)) from error
    scenarios = [
        Path(file) for file in files if file.endswith(".toml") and Path(file).parent.name == "scenarios"
    ]
    if not bank.questions and not scenarios:
        raise click.ClickException(
            "no question files were found; name a .toml file, or a folder that holds some"
        )
    bank, failed = _try_scenarios(bank, scenarios, files)
    for question in bank.questions.values():
        report = verify(bank, question.id, draws or DEFAULT_DRAWS)
        verdict = "FAIL" if report.faults else "ok"
        click.echo(
            f"{verdict:<4} {question.id}: {report.variants} variants, {report.keep_rate:.0%} of draws kept"
        )
        for fault, example in report.faults.items():
            click.echo(
                f"     {_located(files, question.file, fault)}" + (f" (sample {example})" if example else "")
            )
        failed += bool(report.faults)
    counts = Counter(questions=len(bank.questions), scenarios=len(scenarios))
    checked = " and ".join(f"{count} {what}" for what, count in counts.items() if count)
    if failed:
        raise click.ClickException(f"{failed} of {checked} failed")
    click.echo(f"All {checked} passed.")


def _try_scenarios(bank: Bank, paths: list[Path], files: dict[str, bytes]) -> tuple[Bank, int]:
    """As in a course: the built-in questions are tried on each, and others use it only if they name it."""
    from dataclasses import replace

    from question_bank.bank import builtin, foundation
    from question_bank.language.errors import AuthorError
    from question_bank.verification.trials import try_questions

    trials, failed = dict[str, dict[str, str]](), 0
    for path in (path for path in paths if path.stem not in foundation().scenarios):
        try:
            trials[path.stem] = try_questions(replace(bank, questions=builtin().questions), path.stem)
        except AuthorError as error:
            click.echo(f"FAIL {path.stem}\n     {_located(files, str(path), str(error))}")
            trials[path.stem], failed = {}, failed + 1
        else:
            suited = sum(not why for why in trials[path.stem].values())
            click.echo(f"ok   {path.stem}: {suited} built-in questions suit it")
    return replace(bank, trials={id: {} for id in trials}), failed


def _located(files: dict[str, bytes], file: str, fault: str) -> str:
    from question_bank.locating import line_of

    line = line_of(files.get(file, b"").decode(errors="replace"), fault) if file in files else None
    return ": ".join(filter(None, [file, fault])) + (
        f" (line {line})" if line and "at line" not in fault else ""
    )
