"""The starter lines, run for real on the downloaded file, give the figures that we mark against."""

import io

import numpy as np
import pandas as pd
import pytest

from question_bank.exhibits import to_file
from question_bank.language.errors import AuthorError

DATASET = {"kind": "dataset", "model": "fit"}
MODELS = [
    {"outcome": "ln(y)", "terms": {"x": "x", "group": "group"}},
    {"outcome": "log(y + 1, 10)", "terms": {"x": "log(x, 2)", "square": "(x - 12)^2/10"}},
    {
        "outcome": "y/2",
        "terms": {"x": "log(x, 1.1)", "high": "x > 12 and group == 1"},
        "keep": "ln(y) > 2 or not x < 9",
    },
]


def download(exhibit, folder):
    file = to_file(exhibit.data, {"format": "csv"})
    (folder / file.filename).write_bytes(file.content)
    fit = exhibit.fits["fit"]
    return exhibit.data["blocks"][-1]["text"], fit


@pytest.mark.parametrize("model", MODELS)
def test_r_starter_lines(show, run_r, tmp_path, model):
    lines, fit = download(show(DATASET, "r", fit=model), tmp_path)
    printed = run_r(lines + '\ncat("@", sprintf("%.15g", coef(summary(m))[, 1:2]))').partition("@")[2]
    ours = [term.coef for term in fit.terms] + [term.se for term in fit.terms]
    assert list(map(float, printed.split())) == pytest.approx(ours, rel=1e-9)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("errors", ["ordinary", "robust"])
def test_python_starter_lines(show, tmp_path, monkeypatch, model, errors):
    lines, fit = download(show(DATASET | {"errors": errors}, "statsmodels", fit=model), tmp_path)
    monkeypatch.chdir(tmp_path)
    exec(lines, names := {})
    terms = fit.robust_terms if errors == "robust" else fit.terms
    assert list(names["fit"].params) == pytest.approx([term.coef for term in terms], rel=1e-9)
    assert list(names["fit"].conf_int()[0]) == pytest.approx([term.lower for term in terms], rel=1e-9)


def test_the_stata_file_holds_the_sample(show):
    exhibit = show({"kind": "dataset"}, "stata")
    table = pd.read_stata(io.BytesIO(to_file(exhibit.data, {"format": "dta"}).content))
    assert list(table) == list(exhibit.sample.named_columns)
    for name, values in exhibit.sample.named_columns.items():
        assert np.array_equal(table[name], values)


def test_the_data_must_hold_what_the_model_uses(show):
    with pytest.raises(AuthorError, match="uses union"):
        show(DATASET | {"model": "grouped", "roles": ["y", "x"]})
