"""Runs each stage in turn on one site, and prints the figures as JSON."""

import asyncio
import gc
import json
import os
import resource
import time
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

import click

from benchmarks.quiz.browser import Browser, Log, in_turn
from benchmarks.quiz.course import Records, build
from benchmarks.quiz.servers import FLOOR, LOGTUTOR, Server, serving, throwaway_site
from benchmarks.quiz.students import Student
from question_bank.bank import builtin
from tutor.app import create_app
from tutor.db import db
from tutor.migrate import migrate

_SIGNING_IN_AT_ONCE, _ANSWERING_AT_ONCE = 50, 16
_MOST_DRILLS = 600


def _new_log(students: Sequence[Student]) -> Log:
    log = Log()
    for student in students:
        student.browser.log = log
    return log


async def sign_in(students: Sequence[Student]) -> dict[str, Any]:
    log = _new_log(students)
    seconds = await in_turn(students, Student.sign_in, _SIGNING_IN_AT_ONCE)
    rate = round(len(students) / seconds, 1)
    return {"a_second": rate, **log.by_kind().get("sign in", {}), "errors": log.errors}


async def exam(students: Sequence[Student], server: Server, cover: str, window: float) -> dict[str, Any]:
    log, cpu, own_cpu = _new_log(students), server.cpu_seconds(), time.process_time()
    sitting = asyncio.create_task(in_turn(students, lambda each: each.sit(cover, window), len(students)))
    memory = [server.memory_mb()]
    while not sitting.done():
        await asyncio.wait([sitting], timeout=window / 3)
        memory.append(server.memory_mb())
    return {
        **log.overall(but="static file"),  # these are many and quick, and would flatter the rest
        "seconds": round(sitting.result(), 1),
        "handed_in": sum(student.has_handed_in for student in students),
        "answers": sum(len(student.saved) for student in students),
        "server_cpu_seconds": round(server.cpu_seconds() - cpu, 1),
        "client_cpu_seconds": round(time.process_time() - own_cpu, 1),
        "worker_mb": memory,
        "errors": log.errors,
        "by_kind": log.by_kind(),
    }


async def drills(students: Sequence[Student], server: Server) -> dict[str, Any]:
    log, skills = _new_log(students), list(builtin().skills)
    await in_turn(students, lambda each: each.open_drill(skills[each.number % len(skills)]), 4)
    cpu = server.cpu_seconds()
    seconds = await in_turn(students, Student.answer_drill, _ANSWERING_AT_ONCE)
    return _rate(log, "drill answer", seconds, server.cpu_seconds() - cpu)


async def floor(server: Server, requests: int) -> dict[str, Any]:
    log = Log()
    browsers = [Browser(server.port, log) for _ in range(_ANSWERING_AT_ONCE)]

    async def store(kind: str, each: int) -> float:
        async def repeat(browser: Browser) -> None:
            for _ in range(each):
                await browser.send(kind, "/", {})

        return await in_turn(browsers, repeat, len(browsers))

    await store("warm up", 20)
    cpu = server.cpu_seconds()
    seconds = await store("bare", max(1, requests // len(browsers)))
    for browser in browsers:
        browser.close()
    return _rate(log, "bare", seconds, server.cpu_seconds() - cpu)


def _rate(log: Log, kind: str, seconds: float, cpu_seconds: float) -> dict[str, Any]:
    count = len(log.waits[kind])
    return {
        "count": count,
        "a_second": round(count / seconds, 1),
        "cpu_ms": round(1000 * cpu_seconds / max(1, count), 2),
        "errors": log.errors,
    }


async def visit(server: Server, records: Records, cover: str, count: int, window: float) -> dict[str, Any]:
    students = [Student(number, Browser(server.port, Log()), records) for number in range(count)]
    gc.freeze()  # or the client's own pauses would count as the server's
    found: dict[str, Any] = {"sign_ins": await sign_in(students)}
    found["exam"] = await exam(students, server, cover, window)
    found["drills"] = await drills(students[:_MOST_DRILLS], server)
    for student in students:
        student.browser.close()
    saved = [sent for student in students for sent in student.saved]
    marked = [sent for student in students for sent in student.marked]
    memory = {"worker_mb": server.memory_mb(), "worker_pss_mb": server.memory_mb("Pss")}
    return found | memory | {"lost": records.lost(saved, marked)}


@click.command()
@click.option("--students", default=2000, show_default=True, type=click.IntRange(1, 5000))
@click.option("--window", default=60.0, show_default=True, help="Seconds to start in, and to hand in.")
@click.option("--pool", default=50, show_default=True, help="Variants of each question.")
@click.option("--servers", default=1, type=click.IntRange(1), help="More than one stand behind nginx.")
@click.option("--workers", default=2, show_default=True, help="In all, shared among the servers.")
@click.option("--database-url", help="A PostgreSQL server on which a database may be made and dropped.")
def main(
    students: int, window: float, pool: int, servers: int, workers: int, database_url: str | None
) -> None:
    if servers > 1 and not database_url:
        raise click.UsageError("Several servers need a PostgreSQL server: give --database-url.")
    run = partial(serving, workers=max(1, workers // servers), servers=servers)
    began, load = time.monotonic(), os.getloadavg()[0]
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))  # a connection for each student
    with throwaway_site(database_url) as settings:
        migrate(settings)
        with create_app(settings).app_context():
            cover, database = build(db.session, students, pool), db.engine.dialect.name
            db.session.close()
            with db.engine.connect() as connection, run(LOGTUTOR, settings) as server:
                found = asyncio.run(visit(server, Records(connection), cover, students, window))
        with run(FLOOR, settings) as server:
            found["floor"] = asyncio.run(floor(server, 5 * min(students, _MOST_DRILLS)))
    stages = [found[name] for name in ("sign_ins", "exam", "drills", "floor")]
    headline = {
        "students": students,
        "p95_ms": found["exam"]["p95_ms"],
        "errors": sum((stage["errors"] for stage in stages), Counter[str]()).total(),
        "lost": found.pop("lost"),
        "floor_ratio": round(found["drills"]["a_second"] / found["floor"]["a_second"], 3),
        "worker_mb": max(found.pop("worker_mb"), *found["exam"]["worker_mb"]),
        "worker_pss_mb": found.pop("worker_pss_mb"),
        "database": database,
        "servers": servers,
        "load_before": round(load, 1),
        "seconds": round(time.monotonic() - began),
    }
    click.echo(json.dumps(headline | found))


if __name__ == "__main__":
    main()
