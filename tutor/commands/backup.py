"""`logtutor backup`: the whole site in one file, while it runs."""

import sys
from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Overwrite FILE if it exists.")
def command(file: Path, replace: bool) -> None:
    """Save the whole site in FILE, as it is at one moment. The site can go on serving."""
    from tutor.operations.backups import back_up
    from tutor.settings import load_settings

    refuse_to_overwrite(file, replace)
    rows = back_up(load_settings(), file, show_table)
    click.echo(f"Saved {rows:,} rows in {file} ({file.stat().st_size / 1e6:,.1f} MB).")


def refuse_to_overwrite(file: Path, replace: bool) -> None:
    if file.exists() and not file.is_file():
        raise click.ClickException(f"{file} is not an ordinary file.")
    if file.exists() and not replace:
        raise click.ClickException(f"{file} exists. Name another file, or add --replace.")


def show_table(name: str) -> None:
    """Only to a person, since a scheduler mails or logs whatever it is given."""
    if sys.stderr.isatty():
        click.echo(f"  {name}", err=True)
