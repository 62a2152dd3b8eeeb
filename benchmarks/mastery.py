"""How well the tutor's model predicts real students' answers.

    python -m benchmarks.mastery TRAIN TEST [--predictions FILE]

Both files are tab-separated, with the columns user_id, item_id, timestamp (seconds), correct and skill_id.
The weights come from TRAIN alone. Each TEST row is predicted from that student's earlier rows only.
"""

import csv
import json
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TextIO

import click
import numpy as np
from scipy.stats import rankdata

from tutor.mastery.evidence import Evidence
from tutor.mastery.fitting import fit
from tutor.mastery.model import DAY_ONE, History, Model
from tutor.mastery.syllabus import Question

COLUMNS = ("user_id", "item_id", "timestamp", "correct", "skill_id")
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
CALIBRATION_BINS = 10

Row = tuple[str, Evidence]


def read_log(path: Path) -> list[Row]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise click.ClickException(f"{path} is not UTF-8 text.") from None
    table = csv.DictReader((line.strip() and line for line in lines), delimiter="\t", restval="")
    table.fieldnames = [name.strip().lower() for name in table.fieldnames or ()]
    if missing := [name for name in COLUMNS if name not in table.fieldnames]:
        raise click.ClickException(f"{path} has no tab-separated column {', '.join(missing)}.")
    rows = []
    for row in table:
        try:
            at, score = EPOCH + timedelta(seconds=float(row["timestamp"])), float(row["correct"])
        except ValueError, OverflowError:
            score = None
        if score not in (0, 1):
            raise click.ClickException(
                f"{path}, line {table.line_num}: timestamp must be in seconds, and correct must be 0 or 1."
            )
        rows.append((row["user_id"], Evidence(Question(row["item_id"], row["skill_id"]), at, score)))
    if not rows:
        raise click.ClickException(f"{path} has no rows.")
    return rows


def by_student(rows: Iterable[Row]) -> list[list[Evidence]]:
    logs = defaultdict(list)
    for student, evidence in rows:
        logs[student].append(evidence)
    return list(logs.values())


def predict(model: Model, rows: Iterable[Row]) -> list[float]:
    histories: dict[str, History] = defaultdict(History)
    chances = []
    for student, evidence in rows:
        chances.append(model.chance(histories[student], evidence.question, evidence.at))
        histories[student] = model.update(histories[student], evidence)
    return chances


def accuracy(chances: Sequence[float], scores: Sequence[float]) -> dict[str, float | None]:
    """The calibration error is the mean gap between predicted and observed, over ten bins of equal width."""
    chance, right = np.array(chances), np.array(scores) == 1
    hits, misses = int(right.sum()), int((~right).sum())
    pairs_in_order = rankdata(chance)[right].sum() - hits * (hits + 1) / 2
    gaps = np.bincount((chance * CALIBRATION_BINS).astype(int), weights=chance - right)
    figures = {
        "auc": pairs_in_order / (hits * misses) if hits and misses else None,
        "log_loss": -np.log(np.where(right, chance, 1 - chance)).mean(),
        "brier": ((chance - right) ** 2).mean(),
        "calibration_error": np.abs(gaps).sum() / len(chance),
    }
    return {name: None if value is None else round(float(value), 4) for name, value in figures.items()}


LOG = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command(help=__doc__)
@click.argument("train", type=LOG)
@click.argument("test", type=LOG)
@click.option("--predictions", type=click.File("w"), help="Write one probability for each TEST row here.")
def main(train: Path, test: Path, predictions: TextIO | None) -> None:
    training, testing = read_log(train), read_log(test)
    started = time.process_time()
    model = fit(by_student(training))
    fitted = time.process_time()
    chances = predict(model, testing)
    finished = time.process_time()
    if predictions:
        predictions.writelines(f"{chance:.6f}\n" for chance in chances)

    scores = [evidence.score for _, evidence in testing]
    figures = {
        "rows": len(testing),
        **accuracy(chances, scores),
        "day_one": accuracy(predict(DAY_ONE, testing), scores),
        "fit_seconds": round(fitted - started, 1),
        "microseconds_per_answer": round((finished - fitted) / len(testing) * 1e6, 1),
    }
    click.echo(json.dumps(figures))


if __name__ == "__main__":
    main()
