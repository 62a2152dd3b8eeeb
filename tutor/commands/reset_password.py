"""`logtutor reset-password`: a way back in for someone who is locked out."""

import click

from tutor.commands import existing_site


@click.command()
@click.argument("user")
@click.option("--turn-off-two-step", is_flag=True, help="For a lost phone: the link then needs no code.")
def command(user: str, turn_off_two_step: bool) -> None:
    """Print a one-time link that sets a new password for USER, a username or email."""
    from tutor.accounts import authenticators, links
    from tutor.accounts.users import find_user
    from tutor.db import db
    from tutor.web import audit

    with existing_site():
        account = find_user(db.session, user)
        if account is None:
            raise click.ClickException(f"No account in {db.engine.url} has the username or email {user!r}.")
        if turn_off_two_step:
            authenticators.turn_off(db.session, account)
        elif authenticators.of(db.session, account):
            click.echo("The link will ask for a code. For a lost phone, add --turn-off-two-step.", err=True)
        link = links.issue(db.session, links.Purpose.RESET_PASSWORD, account)
        db.session.commit()
        audit.record("reset-link-made", user=account.id)
    click.echo(link)
