"""`logtutor restore`: a site from its backup, on either kind of database."""

from pathlib import Path

import click

from tutor.commands.backup import show_table


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--replace", is_flag=True, help="Replace the site that is there, which is set aside first.")
@click.option("--check", is_flag=True, help="Only check that FILE is whole.")
def command(file: Path, replace: bool, check: bool) -> None:
    """Put the site that FILE holds into the database that the settings name. Stop the server first."""
    from tutor import archive
    from tutor.db import database_url
    from tutor.operations.backups import restore
    from tutor.settings import load_settings

    if check:
        header = archive.check(file)
        click.echo(f"{file} is whole. Logtutor {header.release} made it at {header.made_at}.")
        return
    settings = load_settings()
    done = restore(settings, file, may_replace=replace, progress=show_table)
    click.echo(f"Restored {done.rows:,} rows from {done.header.made_at} into {database_url(settings)}.")
    if done.displaced:
        click.echo(f"The site that was there is kept in {done.displaced}.")
