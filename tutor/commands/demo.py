"""`logtutor demo`: a simulated class in mid-term, on a site of its own that is deleted afterwards."""

import secrets
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tutor.commands.serve import free_address, serve


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 serves other machines too.")
@click.option(
    "--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0: any free one."
)
def command(host: str, port: int) -> None:
    """Serve a simulated class from a throwaway database."""
    from tutor.app import create_app
    from tutor.db import db
    from tutor.demo.term import SIGN_INS, simulate_term
    from tutor.migrate import migrate
    from tutor.models import now
    from tutor.settings import Settings

    free_address(host, port)  # a busy port is worth knowing of before the wait
    password = f"demo-{secrets.token_hex(4)}"
    with TemporaryDirectory(prefix="logtutor-demo-") as folder:
        # Not the operator's settings, which could name a real database or a mail server.
        migrate(settings := Settings(data=Path(folder)))
        app = create_app(settings)
        with app.app_context():
            simulate_term(
                db.session, password, now(), lambda step: click.echo(f"Simulating {step}…", err=True)
            )
            db.session.commit()
        lines = [f"  {username:<12}{hint}" for username, hint in SIGN_INS.items()]
        click.echo(f"\nEveryone here is simulated, and all is deleted when you stop.\nPassword: {password}")
        click.echo("\n".join(["Sign in as:", *lines, ""]))
        serve(app, host, port, workers=1)
