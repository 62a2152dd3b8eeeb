"""`logtutor verify`: checks question files by drawing from them."""

from pathlib import Path

import click


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--draws", type=click.IntRange(min=1), help="Variants of each question, over all its scenarios."
)
def command(paths: tuple[Path, ...], draws: int | None) -> None:
    """Check the question files or folders in PATHS, by default the built-in bank."""
    from question_bank.bank import builtin_question_files, content_files, foundation
    from question_bank.language.errors import AuthorError
    from question_bank.verification import DEFAULT_DRAWS, verify

    files = [file for path in paths for file in content_files(path)] if paths else builtin_question_files()
    try:
        bank = foundation().extended(files)
    except AuthorError as error:
        raise click.ClickException(str(error)) from error
    if not bank.questions:
        raise click.ClickException(
            "no question files were found; name a .toml file, or a folder that holds some"
        )
    failed = 0
    for question in bank.questions.values():
        report = verify(bank, question.id, draws or DEFAULT_DRAWS)
        verdict = "FAIL" if report.faults else "ok"
        click.echo(
            f"{verdict:<4} {question.id}: {report.variants} variants, {report.keep_rate:.0%} of draws kept"
        )
        for fault, example in report.faults.items():
            click.echo(f"     {question.file}: {fault}" + (f" (sample {example})" if example else ""))
        failed += bool(report.faults)
    if failed:
        raise click.ClickException(f"{failed} of {len(bank.questions)} questions failed")
    click.echo(f"All {len(bank.questions)} questions passed.")
