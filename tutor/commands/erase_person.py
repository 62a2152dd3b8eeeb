"""`logtutor erase-person`: one person's account, places and work, gone for good."""

import click

from tutor.commands.export_person import person_named


@click.command()
@click.argument("user")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def command(user: str, yes: bool) -> None:
    """Erase the data of USER, a username or email, in every course. It cannot be undone."""
    from tutor.db import db
    from tutor.operations.personal_data import erase, summary
    from tutor.refusal import Refused

    with person_named(user) as person:
        for place in person.places:
            click.echo(f"{place.name}: {place.role.label} in {place.course.name}")
        for about, count in summary(db.session, person).items():
            click.echo(f"{count:>9,}  {about}")
        if not yes:
            click.confirm("Erase all this for good?", abort=True)
        try:
            erase(db.session, person)
        except Refused as refusal:
            raise click.ClickException(str(refusal)) from None
        db.session.commit()
    click.echo("Erased. Backups made before now still hold it.")
