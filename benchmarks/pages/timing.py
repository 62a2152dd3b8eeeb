"""What a request costs: CPU time, queries and bytes."""

import time
from collections.abc import Iterable
from statistics import median_low

import sqlalchemy as sa
from flask import Flask

from benchmarks.pages.tour import Visit
from tutor import db
from tutor.models import User

Figures = dict[str, float]

_REPEATS, _SECONDS = 7, 2.0  # a page is repeated until either is reached


def time_pages(app: Flask, visits: Iterable[Visit]) -> dict[str, Figures]:
    """Each page's median after a first request, which compiles its templates and queries."""
    bare, timed = _bare_route(app), {}
    for visit in visits:
        # Beside each page, so that both meet the same load on the machine.
        page, floor = _typical(visit, _REPEATS), _typical(bare, 5 * _REPEATS)["ms"]
        timed[visit.name] = page | {"bare_ms": floor, "ratio": round(page["ms"] / floor, 1)}
    return timed


def _bare_route(app: Flask) -> Visit:
    """It reads one row of the same database, and does nothing else."""
    bare = Flask("bare")
    db.init_app(bare, app.config["SETTINGS"])
    bare.add_url_rule("/", "row", lambda: str(db.db.session.get_one(User, 1).username))
    return Visit("row", "row", "/", bare.test_client())


def request(visit: Visit) -> Figures:
    with visit.client.application.app_context():
        engine, queries = db.db.engine, list[None]()

    def count(*_: object) -> None:
        queries.append(None)

    sa.event.listen(engine, "before_cursor_execute", count)
    began, size, first = time.process_time(), 0, None
    with visit.client.get(visit.path) as response:
        assert response.status_code == 200, f"{visit.path}: {response.status}"
        for piece in response.iter_encoded():
            size += len(piece)
            if first is None and size > 3:  # more than a byte-order mark
                first = time.process_time()
    ended = time.process_time()
    sa.event.remove(engine, "before_cursor_execute", count)
    return {
        "ms": 1000 * (ended - began),
        "first_bytes_ms": 1000 * ((first or ended) - began),
        "queries": len(queries),
        "kb": size / 1000,
    }


def _typical(visit: Visit, repeats: int) -> Figures:
    first, runs = request(visit), list[Figures]()
    while len(runs) < repeats and sum(run["ms"] for run in runs) < 1000 * _SECONDS:
        runs.append(request(visit))
    medians = {name: round(median_low(run[name] for run in runs), 2) for name in first}
    return medians | {"cold_ms": round(first["ms"], 2)}
