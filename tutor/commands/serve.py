"""`logtutor serve`: the whole site, on the production server."""

import gc
import multiprocessing
import os
import socket
import time
from functools import partial
from threading import Thread
from typing import TYPE_CHECKING
from wsgiref.types import WSGIApplication

import click

if TYPE_CHECKING:
    from flask import Flask
    from granian.server import MPServer, MTServer

    from tutor.settings import Settings

# Enough that one slow request holds nobody up. More would only contend for the interpreter and the database.
THREADS_PER_WORKER = 4


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 serves other machines too.")
@click.option(
    "--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0: any free one."
)
@click.option("--workers", type=click.IntRange(1), help="Processes.  [default: one for each core, up to 4]")
def command(host: str, port: int, workers: int | None) -> None:
    """Create or migrate the database, then serve the site."""
    # Before NumPy loads. Its threads would spin on the cores that the workers need, for fits that are tiny.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Or each thread of a worker would keep for itself the 19 MB that checking a password took.
    os.environ.setdefault("MALLOC_ARENA_MAX", "1")
    from tutor.app import open_site

    serve(open_site(), host, port, workers or min(os.cpu_count() or 1, 4))


def serve(app: Flask, host: str, port: int, workers: int) -> None:
    ip, port = free_address(host, port)
    shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    greeting = _prepare(app, f"http://[{shown}]:{port}" if ":" in shown else f"http://{shown}:{port}")
    server = production_server(ip, port, workers)
    server.on_startup(Thread(target=_greet_when_ready, args=(shown, port, greeting), daemon=True).start)
    server.serve(target_loader=partial(_start_worker, app.config["SETTINGS"]), wrap_loader=False)


def production_server(ip: str, port: int, workers: int) -> MPServer | MTServer:
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    return Granian(
        "tutor.app",
        address=ip,
        port=port,
        interface=Interfaces.WSGI,
        workers=workers,
        blocking_threads=THREADS_PER_WORKER,
        backpressure=4096,  # counts open connections, and every student's browser keeps a few
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
        log_level=LogLevels.error,
    )


def _start_worker(settings: Settings) -> WSGIApplication:
    from question_bank.bank import builtin
    from tutor.app import create_app
    from tutor.db import database_url
    from tutor.logs import start_logging
    from tutor.web.turns import Turns

    Thread(target=_end_with_parent, daemon=True).start()
    start_logging()  # again, as the server has set up its own
    builtin()  # now, so that no student waits for it
    app = create_app(settings)
    app.extensions["jobs"].start()  # without waiting for a first request
    gc.freeze()  # the code and the bank stay for good, so no collection need go through them
    # PostgreSQL works, and may be far away, while a request waits for it. So there they gain by overlapping.
    return Turns(app) if database_url(settings).get_backend_name() == "sqlite" else app


def _end_with_parent() -> None:
    """A worker that outlived a killed server would keep its port from the next one."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _greet_when_ready(host: str, port: int, greeting: str) -> None:
    """Whoever sees the address can use it at once."""
    while True:
        try:
            socket.create_connection((host, port)).close()
        except OSError:
            time.sleep(0.05)
        else:
            return click.echo(greeting)


def free_address(host: str, port: int) -> tuple[str, int]:
    """Granian would share a busy port with another site, and each would get half of the requests."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            return probe.getsockname()[0], probe.getsockname()[1]
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise click.ClickException(
            f"Cannot listen on {host}:{port}: {cause}. Change --host or --port."
        ) from None


def _prepare(app: Flask, address: str) -> str:
    """Notes the address for links made later, and returns what to tell the operator."""
    import sqlalchemy as sa

    from tutor.accounts import links
    from tutor.accounts.users import has_admin
    from tutor.db import db
    from tutor.migrate import database_errors
    from tutor.models import Site

    with app.app_context(), database_errors(app.config["SETTINGS"], "write to"):
        db.session.execute(sa.update(Site).values(address=address))
        lines = [f"Logtutor is running at {address} (Ctrl+C stops it)", f"Database: {db.engine.url}"]
        if not has_admin(db.session):
            link = links.issue(db.session, links.Purpose.FIRST_ADMIN)
            lines.append(f"To become its administrator, open this one-time link:\n  {link}")
        db.session.commit()
        db.engine.dispose()  # workers must not inherit a connection
    return "\n".join(lines)
