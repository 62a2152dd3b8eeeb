"""`logtutor export-person`: all that the site holds about one person."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tutor.commands import existing_site
from tutor.commands.backup import refuse_to_overwrite

if TYPE_CHECKING:
    from tutor.operations.personal_data import Person


@click.command()
@click.argument("user")
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="A private file.  [default: print]"
)
@click.option("--replace", is_flag=True, help="Overwrite the file if it exists.")
def command(user: str, out: Path | None, replace: bool) -> None:
    """Write the data of USER, a username or email, as JSON. It includes marks that are not yet released."""
    from tutor.archive import private_file
    from tutor.db import db
    from tutor.operations.backups import spare_the_database
    from tutor.operations.personal_data import export
    from tutor.settings import load_settings
    from tutor.web import audit

    if out:
        refuse_to_overwrite(out, replace)
        spare_the_database(load_settings(), out)
    with person_named(user) as person, private_file(out) if out else click.open_file("-", "wb") as file:
        file.writelines(piece.encode() for piece in export(db.session, person, for_themselves=False))
        audit.record("data-exported", user=person.user_id)


@contextmanager
def person_named(name: str) -> Iterator[Person]:
    from tutor.db import db
    from tutor.operations.personal_data import find_person, why_not_found

    with existing_site():
        if (person := find_person(db.session, name)) is None:
            raise click.ClickException(why_not_found(db.session, name))
        yield person
