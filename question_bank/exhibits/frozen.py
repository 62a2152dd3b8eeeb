"""What an exhibit stores: a list of blocks, all public, that need no fit, scenario or seed to be shown."""

from typing import Any, Literal, TypedDict

from question_bank.exhibits.plots.panel import Panel


class Console(TypedDict):
    type: Literal["console"]
    title: str
    text: str
    note: str


class Table(TypedDict):
    """Each row starts with its heading."""

    type: Literal["table"]
    title: str
    header: list[str]
    rows: list[list[str]]
    note: str


class Equation(TypedDict):
    type: Literal["equation"]
    latex: list[str]  # in pieces, since MathML does not wrap on a narrow screen
    text: str


class Plots(TypedDict):
    type: Literal["plots"]
    panels: list[Panel]


class Column(TypedDict):
    name: str
    label: str
    values: list[float]


class Download(TypedDict):
    type: Literal["download"]
    name: str
    columns: list[Column]


Block = Console | Table | Equation | Plots | Download
Frozen = dict[str, Any]


def frozen(*blocks: Block) -> Frozen:
    return {"blocks": list(blocks)}


def blocks_of(data: Frozen) -> list[Block]:
    blocks: list[Block] = data["blocks"]
    return blocks
