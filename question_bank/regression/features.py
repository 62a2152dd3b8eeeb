"""The words in which a scenario describes itself, and a question asks for one."""

from typing import Literal, get_args

Shape = Literal["linear", "log-linear", "linear-log", "log-log", "quadratic"]
Base = Literal["e", 2, 10]

LOGGED_ROLES: dict[Shape, tuple[str, ...]] = {
    "linear": (),
    "log-linear": ("y",),
    "linear-log": ("x",),
    "log-log": ("x", "y"),
    "quadratic": (),
}

# Each of these would make an ordinary question's key or wording wrong, so a question must ask for it.
Special = Literal[
    "zeros",
    "negatives",
    "floor",
    "ceiling",
    "left-skew",
    "quadratic",
    "quadratic-rival",
    "unequal-spread",
    "skewed-errors",
    "logged-score",
    "experiment",
    "time-series",
    "panel",
    "shared-story",
]
Ordinary = Literal[
    "rising",
    "falling",
    "right-skew",
    "symmetric",
    "x-right-skew",
    "x-true-zero",
    "y-true-zero",
    "real",
    "simulated",
    "people",
    "theory",
]
Feature = Literal[Special, Ordinary]
SPECIAL: frozenset[str] = frozenset(get_args(Special))
