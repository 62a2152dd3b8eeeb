"""The model lab on a small table and on large ones, as a command and as a page.

    python -m benchmarks.lab [--rows N]...

The yardstick is the script that a user would write instead: pandas reads the file, and statsmodels fits the
one formula and prints its summary. Times are CPU seconds, with every library already imported.
"""

import io
import json
import re
import tempfile
import time
from collections.abc import Callable
from html import unescape
from pathlib import Path

import click
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from click.testing import CliRunner

from tutor.app import create_app
from tutor.commands.fit import command
from tutor.migrate import migrate
from tutor.settings import Settings

FORMULA = "log(wage) ~ educ + log(hours) + region"


def simulated_table(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(rows)
    educ, hours = rng.normal(13, 2, rows).round(1), rng.lognormal(3.5, 0.3, rows).round(1)
    wage = np.exp(1 + 0.1 * educ + 0.2 * np.log(hours) + rng.normal(0, 0.3, rows)).round(2)
    region = rng.choice(["north", "south", "east", "west"], rows)
    return pd.DataFrame({"id": range(rows), "wage": wage, "educ": educ, "hours": hours, "region": region})


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return round(time.process_time() - started, 3)


def measure(rows: int, folder: Path) -> dict[str, float]:
    file = folder / "table.csv"
    simulated_table(rows).to_csv(file, index=False)
    migrate(settings := Settings(data=folder))
    app = create_app(settings)
    app.config["WTF_CSRF_ENABLED"] = False
    browser, addresses = app.test_client(), []

    def script() -> str:
        return str(smf.ols(FORMULA.replace("log", "np.log"), pd.read_csv(file)).fit().summary())

    def run(*options: str) -> None:
        assert CliRunner().invoke(command, [str(file), FORMULA, *options]).exit_code == 0

    def upload() -> None:
        sent = browser.post("/lab/tables", data={"file": (io.BytesIO(file.read_bytes()), file.name)})
        addresses.append(sent.location)

    def page() -> None:
        html = browser.get(addresses[0], query_string={"formula": FORMULA}).text
        addresses.extend(map(unescape, re.findall(r'<img src="([^"]+)"', html)))

    def plot() -> None:
        assert browser.get(addresses[1]).status_code == 200

    figures = {
        "script": cpu_seconds(script),
        "fit_json": cpu_seconds(lambda: run("--json")),
        "fit_four_models": cpu_seconds(run),
        "upload": cpu_seconds(upload),
        "page": cpu_seconds(page),
        "one_plot": cpu_seconds(plot),
    }
    return figures | {"fit_json_over_script": round(figures["fit_json"] / figures["script"], 2)}


@click.command()
@click.option("--rows", multiple=True, type=int, default=(400, 100_000, 200_000))
def main(rows: tuple[int, ...]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        measure(50, Path(folder))  # loads what is imported on first use
        click.echo(json.dumps({count: measure(count, Path(folder)) for count in rows}))


if __name__ == "__main__":
    main()
