import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import numpy as np
import pytest

from question_bank.exhibits import to_file
from question_bank.exhibits.plots import charts
from question_bank.exhibits.plots.drawing import THEMES, draw, draw_png
from question_bank.exhibits.plots.panel import log_axis, points
from question_bank.language.errors import AuthorError, Redraw


def panels(exhibit):
    return exhibit.data["blocks"][0].get("panels", [])


def layer(exhibit, mark):
    return next(layer for layer in panels(exhibit)[0]["layers"] if layer["mark"] == mark)


def test_every_plot_in_the_manual_draws_and_is_described_without_a_verdict(show, manual):
    plots = [exhibit for declared in manual.values() if panels(exhibit := show(declared))]
    assert len(plots) >= 10
    for exhibit in plots:
        picture = to_file(exhibit.data, {"panel": str(len(panels(exhibit)) - 1), "theme": "dark"})
        assert ElementTree.fromstring(picture.content).tag.endswith("svg")
        assert b"style" not in picture.content
        assert not re.search(r"skew|curv|fan|linear|symmetric|pattern|outlier|nan", exhibit.text)


def test_plots_drawn_at_once_do_not_disturb_each_other(show):
    (panel,) = panels(show({"kind": "exact-against-approximate"}))
    with ThreadPoolExecutor(4) as threads:
        pictures = list(threads.map(lambda theme: draw_png(panel, theme), [*THEMES.values()] * 2))
    assert pictures[:2] == pictures[2:]
    assert pictures[0] != pictures[1]


@pytest.mark.parametrize(("first", "slanted"), [(1.7e9, True), (0, False)])
def test_tick_labels_slant_only_where_they_would_touch(first, slanted):
    x = first + np.linspace(0, 24_000, 9)
    panel = charts.scatter(charts.clouds(x, np.arange(9.0), None), "x", "y")
    assert (b"rotate(-35)" in draw(panel, THEMES["light"])) == slanted


def test_a_picture_has_only_its_themes_colours(show, manual):
    assert len(set(THEMES["light"].colours)) == len(THEMES["dark"].colours)  # each can be swapped
    for panel in (panel for declared in manual.values() for panel in panels(show(declared))[:1]):
        for theme in THEMES.values():
            used = set(re.findall(r'"(#[0-9a-f]{6})"', draw(panel, theme).decode()))
            assert {theme.paper, theme.ink} <= used <= {*theme.colours}


@pytest.mark.parametrize("query", [{"panel": "1"}, {"panel": "-1"}, {"panel": "x"}, {"theme": "pink"}])
def test_no_such_picture(show, query):
    with pytest.raises(LookupError):
        to_file(show({"kind": "scatter"}).data, query)


def test_importing_exhibits_loads_no_heavy_library():
    script = "import sys, question_bank.exhibits; print({'matplotlib', 'pandas', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_a_log_axis_is_described_by_position_and_not_by_value(show):
    declared = {"kind": "graph", "x": {"label": "size", "log": 10}, "points": [{"label": "A", "x": "10^2.5"}]}
    text = show(declared).text
    assert "50% of the way from the mark 100 to the mark 1,000" in text
    assert "316" not in text


@pytest.mark.parametrize("outcome", ["y", "ln(y)", "log(y + 1, 2)", "ln(y.max - y + 1)"])
def test_a_curve_is_back_on_the_scale_of_y(show, outcome):
    exhibit = show({"kind": "curves", "models": ["fit"]}, fit={"outcome": outcome, "terms": {"x": "x"}})
    curve, band = layer(exhibit, "line"), layer(exhibit, "band")
    intercept, slope = (term.coef for term in exhibit.fits["fit"].terms)
    fitted, top = intercept + slope * np.array(curve["x"]), exhibit.sample.columns["y"].max()
    expected = {"y": fitted, "ln(y)": np.exp(fitted), "log(y + 1, 2)": 2**fitted - 1}
    assert curve["y"] == pytest.approx(expected.get(outcome, top + 1 - np.exp(fitted)), rel=2e-3)
    assert all(low < y < high for low, y, high in zip(band["y"], curve["y"], band["top"], strict=True))


def test_only_a_log_can_be_undone(show):
    with pytest.raises(AuthorError, match="only a log"):
        show({"kind": "curves", "models": ["fit"]}, fit={"outcome": "sqrt(y)", "terms": {"x": "x"}})


def test_a_column_with_no_log_is_redrawn(show):
    with pytest.raises(Redraw):
        show({"kind": "histograms", "columns": ["ln(group)"]})


def test_sorting_by_title_moves_the_panels(show):
    declared = {"kind": "histograms", "columns": ["y", "ln(y)"], "titles": ["B", "A"], "sort_by_title": True}
    assert panels(show(declared))[0]["x"]["label"] == "ln(hourly wage)"


def test_histograms_count_every_value_and_log_axes_enclose_them():
    rng = np.random.default_rng(0)
    for _ in range(200):
        values = np.exp(rng.normal(rng.uniform(-8, 15), rng.choice([0.001, 0.3, 3]), 50))
        ticks = log_axis("", values.tolist(), rng.choice([2, 10]))["ticks"]
        assert ticks[0] <= values.min() < values.max() <= ticks[-1]
        assert len(ticks) <= 9
        bars = charts.histogram(np.round(values, rng.integers(0, 3)), "")["layers"][0]
        assert sum(bars["y"]) == 50
        assert len(bars["y"]) <= 25


def test_thinning_keeps_the_outliers():
    x, y = np.arange(50_000.0), np.zeros(50_000)
    y[[777, 31_234]] = -9, 9
    kept = points(x, y)
    assert len(kept["x"]) <= 1000
    assert (min(kept["y"]), max(kept["y"]), kept["out_of"]) == (-9, 9, 50_000)
