"""Lays out the skills so that each lies below its prerequisites and few lines cross."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations, pairwise
from statistics import fmean

BOX_WIDTH, BOX_HEIGHT = 140, 58
_ROW_HEIGHT = 104
_GAP = 14
_SWEEPS = 12

# A skill, or a gap through which the line from that skill passes on its way to lower rows; and the row.
_Slot = tuple[str, int]


@dataclass(frozen=True)
class Line:
    need: str
    skill: str
    path: str  # SVG


@dataclass(frozen=True)
class SkillMap:
    width: int
    height: int
    corners: dict[str, tuple[int, int]]  # the top left of each skill's box
    lines: list[Line]
    box: tuple[int, int] = (BOX_WIDTH, BOX_HEIGHT)


def lay_out(prerequisites: Mapping[str, tuple[str, ...]]) -> SkillMap:
    """`prerequisites` is in teaching order: each skill comes after those that it needs."""
    depth = _depths(prerequisites)
    routes = {
        (need, skill): [*((need, row) for row in range(depth[need], depth[skill])), (skill, depth[skill])]
        for skill, needs in prerequisites.items()
        for need in needs
    }
    links = list(dict.fromkeys(link for route in routes.values() for link in pairwise(route)))
    slots = dict.fromkeys([*depth.items(), *(slot for link in links for slot in link)])
    rows = _untangled([[s for s in slots if s[1] == row] for row in range(max(depth.values()) + 1)], links)

    widths = {slot: _GAP + (BOX_WIDTH if depth[slot[0]] == slot[1] else 0) for slot in slots}
    width = max(sum(widths[slot] for slot in row) for row in rows)
    centres = {}
    for row in rows:
        left = (width - sum(widths[slot] for slot in row)) // 2
        for slot in row:
            centres[slot] = left + widths[slot] // 2
            left += widths[slot]

    corners = {s: (centres[s, row] - BOX_WIDTH // 2, row * _ROW_HEIGHT) for s, row in depth.items()}
    lines = [Line(*ends, _path(route, centres)) for ends, route in routes.items()]
    return SkillMap(width, (len(rows) - 1) * _ROW_HEIGHT + BOX_HEIGHT, corners, lines)


def _depths(prerequisites: Mapping[str, tuple[str, ...]]) -> dict[str, int]:
    depth: dict[str, int] = {}
    for skill, needs in prerequisites.items():
        depth[skill] = max((depth[need] + 1 for need in needs), default=0)
    return depth


def _untangled(rows: list[list[_Slot]], links: list[tuple[_Slot, _Slot]]) -> list[list[_Slot]]:
    """Sorts each row by where its neighbours lie, down and up in turn, and keeps the best order seen."""
    above, below = defaultdict(list), defaultdict(list)
    for upper, lower in links:
        above[lower].append(upper)
        below[upper].append(lower)
    place = {slot: (index + 0.5) / len(row) for row in rows for index, slot in enumerate(row)}
    orders = []
    for sweep in range(_SWEEPS):
        neighbours = below if sweep % 2 else above
        for row in reversed(rows) if sweep % 2 else rows:
            row.sort(key=lambda slot: fmean(place[other] for other in neighbours[slot] or [slot]))
            place |= {slot: (index + 0.5) / len(row) for index, slot in enumerate(row)}
        crossings = sum(
            a[1] == c[1] and (place[a] - place[c]) * (place[b] - place[d]) < 0
            for (a, b), (c, d) in combinations(links, 2)
        )
        orders.append((crossings, [list(row) for row in rows]))
    return min(orders)[1]


def _path(route: list[_Slot], centres: Mapping[_Slot, int]) -> str:
    moves = [f"M{centres[route[0]]} {route[0][1] * _ROW_HEIGHT + BOX_HEIGHT}"]
    for upper, lower in pairwise(route):
        start, end = upper[1] * _ROW_HEIGHT + BOX_HEIGHT, lower[1] * _ROW_HEIGHT
        middle = (start + end) // 2
        moves.append(f"V{start}C{centres[upper]} {middle} {centres[lower]} {middle} {centres[lower]} {end}")
    return "".join(moves)
