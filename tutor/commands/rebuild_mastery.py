"""`logtutor rebuild-mastery`"""

import sys

import click

from tutor.commands import existing_site


@click.command()
def command() -> None:
    """Work out every student's mastery afresh from their attempts.

    It is safe while the site runs, and it never lowers a best standing.
    """
    import sqlalchemy as sa

    from tutor.db import db
    from tutor.mastery.tracked import load_learner
    from tutor.mastery.tracking import rebuild
    from tutor.models import StoredLearner

    with existing_site():
        students, changed = db.session.scalars(sa.select(StoredLearner.user_id)).all(), 0
        with click.progressbar(students, label="Rebuilding", file=sys.stderr) as each:
            for user_id in each:
                running = load_learner(db.session, user_id)
                rebuild(db.session, user_id)
                changed += load_learner(db.session, user_id) != running
                db.session.commit()
    click.echo(f"Students rebuilt: {len(students)}. Changed: {changed}.")
