import random
import re
import shutil
import subprocess
import tomllib
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from pydantic import TypeAdapter

from question_bank.bank import foundation
from question_bank.exhibits import Exhibit, to_text
from question_bank.expressions import parse_formula
from question_bank.expressions.columns import evaluate_columns
from question_bank.language.scope import Scope
from question_bank.regression import Fit, Model, Series

ROOT = Path(__file__).parents[3]
EXHIBIT = TypeAdapter(Exhibit)
MANUAL = tomllib.loads(
    "\n".join(re.findall(r"```toml\n(.*?)```", (ROOT / "docs/exhibits.md").read_text("utf-8"), re.DOTALL)),
    parse_float=Decimal,
)


@pytest.fixture
def manual():
    """The examples in docs/exhibits.md."""
    return MANUAL["exhibits"]


@pytest.fixture
def show():
    """Freezes one exhibit on a real scenario, with the manual's models and any others."""

    def freeze(declared, style="r", scenario="wages", seed=1, pinned=None, **models):
        scope, sample = Scope(pinned=pinned), foundation().scenarios[scenario].sample(random.Random(seed))
        scope.attach(sample.lookup)
        models = MANUAL["models"] | models if scenario == "wages" else models
        fits = {name: Model.model_validate(model).fit(sample, scope) for name, model in models.items()}
        scope.attach(
            lambda name: (fit := fits.get(name.split(".")[0])) and fit.lookup(name.partition(".")[2])
        )
        data = EXHIBIT.validate_python(declared).freeze(sample, fits, scope, style)
        return SimpleNamespace(data=data, text=to_text(data), scope=scope, fits=fits, sample=sample)

    return freeze


@pytest.fixture
def fit_to():
    def fit(columns, outcome, *terms):
        first, *rest = (
            Series(text, parse_formula(text), evaluate_columns(parse_formula(text), columns))
            for text in (outcome, *terms)
        )
        return Fit(first, rest)

    return fit


@pytest.fixture
def random_fits(fit_to):
    """Data and fits of many sizes, scales and strengths, since each program's formats turn on all three."""

    def generate(count, seed=0):
        rng = np.random.default_rng(seed)
        for _ in range(count):
            n = int(rng.choice([7, 9, 12, 30, 150]))
            x = np.exp(rng.normal(0, 0.6, n)) * 10.0 ** rng.integers(-2, 5)
            z = rng.uniform(1, 9, n) * 10.0 ** rng.integers(-1, 3)
            g = np.arange(n) % 2.0
            signal = rng.choice([0, 0.1, 0.5, -1]) * np.log(x / x.mean()) + rng.choice([0, 0.3]) * g
            y = np.exp(signal + rng.normal(0, rng.choice([0.02, 0.3, 0.8]), n)) * 10.0 ** rng.integers(-2, 7)
            columns = {"y": y, "x": x, "g": g, "years_of_work_experience": z}
            terms = [rng.choice(["x", "ln(x)", "log2(x)", "log10(x)", "ln(x + 1)"])]
            terms += [term for term in ("g", "years_of_work_experience", "ln(x)^2") if rng.random() < 0.3]
            yield columns, fit_to(columns, rng.choice(["y", "ln(y)", "log10(y)"]), *map(str, terms))

    return generate


@pytest.fixture
def run_r(tmp_path):
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")

    def run(script):
        (tmp_path / "script.R").write_text(script, "utf-8")
        done = subprocess.run(["Rscript", "script.R"], cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        # R's quotation marks follow the locale.
        return re.sub(r"'(\*+|\.| )'", r"‘\1’", done.stdout)

    return run
