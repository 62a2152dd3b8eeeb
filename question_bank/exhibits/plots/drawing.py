"""A panel as a picture. Only this file imports matplotlib, and it loads when a plot is fetched."""

import io
import re
import textwrap
import threading
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import matplotlib
from cachetools import LRUCache, cached
from matplotlib.axes import Axes
from matplotlib.axis import Axis as DrawnAxis
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.ticker import FixedLocator, FuncFormatter, LogLocator, MaxNLocator, NullFormatter, NullLocator

from question_bank.exhibits.plots.panel import Axis, Layer, Panel, is_number_line, pixels, tick_label

_MARKERS = "o^sDvP"
_DASHES = ("solid", "dashed", "dashdot", "dotted")
_ONE_AT_A_TIME = threading.Lock()  # matplotlib's settings and font cache are global


@dataclass(frozen=True)
class Theme:
    """Series colours follow Okabe and Ito's palette for colour blindness. Shape and dashes repeat them."""

    paper: str
    ink: str
    grid: str
    series: tuple[str, ...]

    @property
    def colours(self) -> tuple[str, ...]:
        return self.paper, self.ink, self.grid, *self.series


THEMES = {
    "light": Theme("#ffffff", "#1b2628", "#e2e4e3", ("#0072b2", "#c44e00", "#007f5c", "#a8508a", "#555555")),
    "dark": Theme("#182123", "#e8edeb", "#344244", ("#56b4e9", "#e69f00", "#3fc9a2", "#e0a0c4", "#cccccc")),
}
_COLOUR = re.compile(f'(?<=")(?:{"|".join(THEMES["light"].colours)})(?=")')


def draw(panel: Panel, theme: Theme) -> bytes:
    """Themes differ only in colour, so a second one costs no second drawing."""
    swaps = dict(zip(THEMES["light"].colours, theme.colours, strict=True))
    return _COLOUR.sub(lambda colour: swaps[colour[0]], _light_svg(panel)).encode()


@cached(LRUCache(8), key=repr, lock=threading.Lock())
def _light_svg(panel: Panel) -> str:
    unsigned = dict.fromkeys(("Date", "Creator", "Format", "Type"))
    return _without_styles(_saved(panel, THEMES["light"], format="svg", metadata=unsigned).decode())


def draw_png(panel: Panel, theme: Theme) -> bytes:
    """For systems that may refuse SVG. It has half as many pixels again, to stay sharp."""
    return _saved(panel, theme, format="png", dpi=150, metadata={"Software": None})


def _saved(panel: Panel, theme: Theme, **options: Any) -> bytes:
    settings = {
        "font.size": 11,
        "text.parse_math": False,  # labels hold dollar signs
        "svg.hashsalt": "logtutor",  # the same panel gives the same bytes
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "grid.color": theme.grid,
        **dict.fromkeys(("figure.facecolor", "axes.facecolor"), theme.paper),
        **dict.fromkeys(
            ("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"), theme.ink
        ),
    }
    picture = io.BytesIO()
    with _ONE_AT_A_TIME, matplotlib.rc_context(settings):  # type: ignore[arg-type]
        width, height = pixels(panel)
        figure = Figure(figsize=(width / 100, height / 100), layout="constrained")
        axes = figure.add_subplot()
        for layer in panel["layers"]:
            _draw_layer(axes, layer, theme)
        _draw_axes(axes, panel)
        _draw_legend(figure, axes)
        figure.savefig(picture, **options)
    return picture.getvalue()


def _draw_layer(axes: Axes, layer: Layer, theme: Theme) -> None:
    x, y, series, name = layer["x"], layer["y"], layer.get("series", 0), layer.get("name")
    colour, dashes = theme.series[series % len(theme.series)], _DASHES[series % len(_DASHES)]
    match layer["mark"]:
        case "points" | "quantiles":
            few = len(x) <= 40
            axes.plot(
                x,
                y,
                _MARKERS[series % len(_MARKERS)],
                color=colour,
                markersize=(6 if few else 3.8 if len(x) < 500 else 2.6) * (1.25 if series == 1 else 1),
                markeredgewidth=0,
                alpha=1 if few else 0.55,
                label=name,
                clip_on=False,
            )
            for label, across, up in zip(layer.get("labels", ()), x, y, strict=False):
                axes.annotate(
                    label,
                    (across, up),
                    xytext=(0, 7),
                    textcoords="offset points",
                    ha="center",
                    weight="bold",
                    path_effects=[withStroke(linewidth=3, foreground=theme.paper)],
                )
        case "line":
            axes.plot(x, y, color=colour, linestyle=dashes, linewidth=2.2, label=name, zorder=3)
        case "band":
            axes.fill_between(x, y, layer["top"], color=colour, alpha=0.25, linewidth=0, label=name)
        case "bars":
            widths = [right - left for left, right in pairwise(x)]
            axes.bar(x[:-1], y, widths, align="edge", color=colour, edgecolor=theme.paper, linewidth=0.8)
        case "level":
            axes.axhline(y[0], color=theme.ink, linewidth=1)
        case "upright":
            axes.axvline(x[0], color=theme.ink, linewidth=1.8, linestyle=dashes, label=name)
        case "guide":
            axes.plot(x, y, color=theme.ink, linewidth=1)


def _draw_axes(axes: Axes, panel: Panel) -> None:
    axes.set_xlabel(textwrap.fill(panel["x"]["label"], 38, max_lines=2, placeholder="…"))
    axes.set_ylabel(textwrap.fill(panel["y"]["label"], 28, max_lines=3, placeholder="…"))
    axes.update_datalim([(x, 0) for x in panel["x"].get("reach", ())], updatey=False)
    axes.update_datalim([(0, y) for y in panel["y"].get("reach", ())], updatex=False)
    axes.autoscale_view()
    if panel["x"].get("log"):
        axes.set_xscale("log")
    if panel["y"].get("log"):
        axes.set_yscale("log")
    if ticks := panel["x"].get("ticks"):
        axes.set_xlim(ticks[0], ticks[-1])
    if ticks := panel["y"].get("ticks"):
        axes.set_ylim(ticks[0], ticks[-1])
    widest = max(len(tick_label(float(f"{end:.2g}"))) for end in axes.get_xlim())
    _draw_ticks(axes.xaxis, panel["x"], most=7 if widest < 4 else 6 if widest < 6 else 4)
    _draw_ticks(axes.yaxis, panel["y"], most=7, whole=panel["layers"][0]["mark"] == "bars")
    if _would_touch(axes.xaxis, characters=35 if is_number_line(panel) else 29):
        axes.tick_params(axis="x", labelrotation=35, labelrotation_mode="xtick")
    if is_number_line(panel):
        axes.set_ylim(0, 1)
        axes.yaxis.set_visible(False)
        axes.spines["left"].set_visible(False)
    else:
        axes.grid(linewidth=0.6)


def _would_touch(drawn: DrawnAxis, characters: int) -> bool:
    """Whether the ticks' labels need more room than an axis that is so many characters long."""
    low, high = drawn.get_view_interval()
    ticks = [tick for tick in drawn.get_majorticklocs() if low <= tick <= high]
    labels = drawn.get_major_formatter().format_ticks(ticks)
    neighbours = [len(a + b) / 2 for a, b in pairwise(labels)]
    return max(neighbours, default=0) * len(neighbours) > characters


def _draw_ticks(drawn: DrawnAxis, axis: Axis, most: int, whole: bool = False) -> None:
    ticks = axis.get("ticks")
    drawn.set_major_locator(
        FixedLocator(ticks) if ticks else MaxNLocator(most, steps=[1, 2, 5], integer=whole)
    )
    may_be_years = all(1500 < end < 2200 for end in drawn.get_view_interval())

    def label(value: float, _position: int | None) -> str:
        text = tick_label(float(f"{value:.12g}"))
        return text.replace(",", "") if may_be_years else text

    drawn.set_major_formatter(FuncFormatter(label))
    by_tens = ticks and axis.get("log") and round(ticks[1] / ticks[0], 6) == 10
    drawn.set_minor_locator(LogLocator(subs=range(2, 10), numticks=99) if by_tens else NullLocator())
    drawn.set_minor_formatter(NullFormatter())


def _draw_legend(figure: Figure, axes: Axes) -> None:
    """Layers that share a name, such as a group's points and its curve, share an entry."""
    entries: dict[str, Any] = {}  # tuples of artists, which matplotlib takes but does not declare
    for handle, name in zip(*axes.get_legend_handles_labels(), strict=True):
        if name:
            entries[name] = (*entries.get(name, ()), handle)
    if entries:
        figure.legend(
            list(entries.values()),
            [textwrap.fill(name, 36, max_lines=2, placeholder="…") for name in entries],
            loc="outside upper center",
            ncols=2 if max(map(len, entries)) <= 19 else 1,
            frameon=False,
            fontsize=10.5,
            borderpad=0,
            labelspacing=0.2,
            columnspacing=1,
        )


def _without_styles(svg: str) -> str:
    """Turn styles into attributes, so that the picture also shows under a strict content security policy."""

    def attributes(style: re.Match[str]) -> str:
        pairs = (rule.split(": ") for rule in style[1].split("; "))
        return "".join(f' {name}="{value}"' for name, value in pairs)

    svg = re.sub(r"<style.*?</style>|<!--.*?-->|<!DOCTYPE.*?>", "", svg, flags=re.DOTALL)
    return re.sub(r' style="([^"]+)"', attributes, svg).replace("<svg ", '<svg stroke-linejoin="round" ', 1)
