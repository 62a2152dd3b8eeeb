"""A table's way to questions, at two sizes, against reading the same bytes with the csv module."""

import csv
import json
import time
from collections.abc import Callable
from functools import partial

import numpy as np

from question_bank.bank import builtin
from question_bank.generation import draw
from tutor.authoring import tasks
from tutor.authoring.datasets.describing import Description
from tutor.spreadsheets import read_table


def _timed[T](work: Callable[[], T]) -> tuple[T, float]:
    began = time.process_time()
    return work(), round(time.process_time() - began, 4)


def _simulated(rows: int) -> bytes:
    rng = np.random.default_rng(0)
    years, member = rng.integers(6, 21, rows), rng.integers(0, 2, rows)
    pay = np.exp(1 + 0.1 * years + 0.2 * member + rng.normal(0, 0.4, rows)).round(2)
    lines = (f"p{row},{years[row]},{pay[row]},{member[row]}" for row in range(rows))
    return "\n".join(["name,years,pay,member", *lines]).encode()


def measure(rows: int, share: str) -> dict[str, float]:
    table = _simulated(rows)
    sent = {"y": "pay", "x": "years", "group": "member", "one": "worker", "many": "workers", "share": share}
    _, bare = _timed(lambda: [list(csv.reader(table.decode().splitlines())) for _ in range(10)])
    (text, data), describing = _timed(lambda: Description(read_table(table), sent).files("own"))
    draft = tasks.Draft(
        "scenarios/own.toml", {"scenarios/own.toml": text.encode(), "scenarios/own.csv": data}
    )
    report, trying = _timed(partial(tasks.check, draft))
    _, drawing = _timed(partial(draw, draft.bank(), "exact-change-from-output", 1, scenario="own"))
    return {
        "describe_s": describing,
        "describe_over_csv": round(describing / max(bare / 10, 1e-5), 1),
        "try_questions_s": trying,
        "variant_s": drawing,
        "suited": sum(not why for why in report["trials"].values()),
    }


if __name__ == "__main__":
    builtin(), measure(50, "whole")  # imports are paid once in a process
    cases = [(400, "sample"), (100_000, "sample"), (100_000, "whole")]
    print(json.dumps({f"{rows} {share}": measure(rows, share) for rows, share in cases}))
