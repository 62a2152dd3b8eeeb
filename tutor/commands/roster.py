import json
from typing import BinaryIO

import click


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--json", "as_json", is_flag=True, help="Write a line of JSON for each student.")
def command(file: BinaryIO, as_json: bool) -> None:
    """Show how a class list is read. Changes nothing.

    FILE is a download from Canvas, Moodle, Blackboard or Brightspace, a spreadsheet, or a list of names and
    emails; - is standard input. Lines that were skipped are listed on standard error.
    """
    from tutor.courses.rosters.reading import read_roster
    from tutor.spreadsheets import MAX_BYTES, TableError

    try:
        roster = read_roster(file.read(MAX_BYTES + 1))
    except TableError as error:
        raise click.ClickException(str(error)) from None
    fields = ("name", "student_id", "username", "email", "section")
    rows = [
        (entry.name, entry.student_id, entry.username, entry.email, ", ".join(entry.sections))
        for entry in roster.entries
    ]
    if as_json:
        for row in rows:
            click.echo(json.dumps({field: cell or None for field, cell in zip(fields, row, strict=True)}))
    else:
        widths = [max(map(len, column)) for column in zip(fields, *rows, strict=True)]
        for row in (fields, *rows):
            click.echo("  ".join(map(str.ljust, row, widths, strict=True)).rstrip())
    for note in roster.notes:
        click.echo(note, err=True)
