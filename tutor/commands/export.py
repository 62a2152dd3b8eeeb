"""`logtutor export`: variants for an LMS's own quiz tool, or to print."""

import secrets
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tutor.commands.sample import bank_with

if TYPE_CHECKING:
    from question_bank.bank import Bank
    from question_bank.variant import Variant

_MOST_DRAWS = 20  # in search of a variant unlike the earlier ones


@click.command()
@click.argument("questions", nargs=-1, required=True, metavar="ID...")
@click.option("--format", "format_id", required=True, type=click.Choice(["moodle", "qti", "paper"]))
@click.option("--count", default=1, show_default=True, type=click.IntRange(min=1), help="Variants of each.")
@click.option("--out", required=True, type=click.Path(dir_okay=False, writable=True, path_type=Path))
@click.option("--title", default="Logtutor questions", show_default=True)
@click.option("--seed", type=int, help="Repeat an earlier export. By default the variants are new.")
@click.option("--style", default="r", show_default=True, help="The software whose output is shown.")
@click.option("--essays", is_flag=True, help="Include what the LMS cannot mark, as essays to mark by hand.")
def command(
    questions: tuple[str, ...],
    format_id: str,
    count: int,
    out: Path,
    title: str,
    seed: int | None,
    style: str,
    essays: bool,
) -> None:
    """Write variants of questions, each a built-in id or a question file, for Moodle, Canvas or paper.

    Whatever is left out, or is marked differently there, is reported on standard error.
    """
    from question_bank import interchange
    from question_bank.exhibits import STYLES
    from question_bank.language.errors import AuthorError

    if style not in STYLES:
        raise click.ClickException(f"there is no style {style}; use one of {', '.join(STYLES)}")
    if not out.parent.is_dir():
        raise click.ClickException(f"there is no folder {out.parent}")
    format, pieces, size = interchange.FORMATS[format_id], [], 0
    seed = secrets.randbits(64) if seed is None else seed
    places = [(position, version) for position in range(len(questions)) for version in range(count)]
    try:
        interchange.check_count(len(questions), count)
        bank, ids = bank_with(questions)
        seen: set[str] = set()
        with click.progressbar(
            places, label="Writing", file=sys.stderr, hidden=not sys.stderr.isatty()
        ) as bar:
            for position, version in bar:
                variant = _unseen(bank, ids[position], seed + version, style, seen)
                setting = interchange.Setting(bank, position + 1, version + 1, essays=essays)
                pieces.append(format.write(variant, setting))
                interchange.check_size(size := size + pieces[-1].size)
        document = interchange.Document(title, pieces)
        findings = document.findings()
        for finding in findings:
            for note in finding.notes:
                click.echo(f"{finding.question}: {note}", err=True)
        if not (written := sum(finding.written for finding in findings)):
            raise click.ClickException("nothing here can be marked there; add --essays to mark it by hand")
        out.write_bytes(format.join(document))
    except (AuthorError, interchange.TooLarge, OSError) as error:
        raise click.ClickException(str(error)) from error
    taken = sum(finding.written > 0 for finding in findings)
    click.echo(
        f"Wrote {written} variants of {taken} of {len(findings)} questions to {out}, with --seed {seed}."
    )


def _unseen(bank: Bank, question: str, seed: int, style: str, seen: set[str]) -> Variant:
    """It repeats an earlier variant only if the question seems to have no other."""
    from question_bank.generation import draw

    for redraw in range(_MOST_DRAWS):
        variant = draw(bank, question, seed + (redraw << 32), style)
        if variant.fingerprint not in seen:
            break
    seen.add(variant.fingerprint)
    return variant
