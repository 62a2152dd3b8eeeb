"""The least that storing an answer could cost: one row read and one committed, under the site's settings."""

from uuid import uuid4

import click
from flask import Flask

from benchmarks.quiz.browser import HOST
from tutor.commands.serve import production_server
from tutor.db import db, init_app
from tutor.models import Tally, User, now
from tutor.settings import load_settings


def bare_app() -> Flask:
    app = Flask("floor")
    init_app(app, load_settings())

    @app.post("/")
    def store() -> str:
        user = db.session.get_one(User, 1)
        db.session.add(Tally(key=uuid4().hex, count=user.id, expires_at=now()))
        db.session.commit()
        return "stored"

    return app


@click.command()
@click.option("--port", type=int)
@click.option("--workers", type=int)
def main(port: int, workers: int) -> None:
    production_server(HOST, port, workers).serve(target_loader=bare_app, wrap_loader=False)


if __name__ == "__main__":
    main()
