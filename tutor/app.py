"""Wiring: one Flask application from the settings and the features."""

import gc

import sqlalchemy as sa
from flask import Flask

from tutor import db, imports, mail, web
from tutor.accounts.devices import blueprint as devices
from tutor.accounts.routes import blueprint as accounts
from tutor.accounts.two_step import blueprint as two_step
from tutor.attempts.routes import blueprint as attempts
from tutor.authoring.routes import BLUEPRINTS as AUTHORING
from tutor.corrections.routes import BLUEPRINTS as CORRECTIONS
from tutor.courses import two_step_rule
from tutor.courses.routes import BLUEPRINTS as COURSES
from tutor.drills.routes import blueprint as drills
from tutor.exports.routes import blueprint as exports
from tutor.handouts.routes import blueprint as handouts
from tutor.home.routes import blueprint as home
from tutor.jobs import worker
from tutor.lab.routes import blueprint as lab
from tutor.lessons.routes import blueprint as lessons
from tutor.logs import start_logging
from tutor.lti.routes import BLUEPRINTS as LTI
from tutor.models import Site
from tutor.operations import housekeeping
from tutor.operations.routes import BLUEPRINTS as OPERATIONS
from tutor.progress.routes import blueprint as progress
from tutor.quizzes.routes import BLUEPRINTS as QUIZZES
from tutor.reports.routes import BLUEPRINTS as REPORTS
from tutor.settings import Settings, load_settings

BLUEPRINTS = [
    home,
    accounts,
    devices,
    two_step,
    *OPERATIONS,
    *COURSES,
    *QUIZZES,
    *LTI,
    *AUTHORING,
    *CORRECTIONS,
    handouts,
    *REPORTS,
    exports,
    attempts,
    progress,
    drills,
    lessons,
    lab,
]


def create_app(settings: Settings) -> Flask:
    """The application, on a database that is up to date."""
    # At the usual 2,000 objects, a report on a large class takes a third longer. Far more would cost memory.
    gc.set_threshold(5_000)
    imports.load_in_turn()
    app = Flask("tutor", static_folder=None, template_folder="web/templates")
    app.config.update(SETTINGS=settings, DEBUG=False)
    db.init_app(app, settings)
    with app.app_context():
        app.secret_key = db.db.session.scalars(sa.select(Site.secret_key)).one()
    web.init_app(app)
    two_step_rule.init_app(app)
    mail.init_app(app)
    worker.init_app(app)
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
    return app


def open_site() -> Flask:
    """The operator's site, created or migrated as needed: for commands, and for any WSGI server."""
    from tutor.migrate import database_errors, migrate  # Alembic, which workers do without

    start_logging()
    settings = load_settings()
    migrate(settings)
    app = create_app(settings)
    with app.app_context(), database_errors(settings, "write to"):
        housekeeping.schedule(db.db.session)
    return app
