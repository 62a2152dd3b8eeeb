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
    "bundled",
    "simulated",
    "people",
    "theory",
]
Feature = Literal[Special, Ordinary]
SPECIAL: frozenset[str] = frozenset(get_args(Special))

# To follow "data" in a sentence for someone who has never seen a scenario file.
IN_WORDS: dict[str, str] = {
    "zeros": "with zeros in the outcome",
    "negatives": "with negative values in the outcome",
    "floor": "heaped at a lowest value",
    "ceiling": "heaped at a highest value",
    "left-skew": "with a left-skewed outcome",
    "quadratic": "that rise and then fall",
    "quadratic-rival": "that a quadratic fits as well as a log",
    "unequal-spread": "that fan out",
    "skewed-errors": "with skewed errors",
    "logged-score": "in which a score is logged",
    "experiment": "from an experiment",
    "time-series": "that follow one thing over time",
    "panel": "in which cases repeat",
    "shared-story": "simulated in all four shapes",
    "rising": "that plainly rise",
    "falling": "that plainly fall",
    "right-skew": "with a right-skewed outcome",
    "symmetric": "with a symmetric outcome",
    "x-right-skew": "with a right-skewed predictor",
    "x-true-zero": "whose predictor has a true zero",
    "y-true-zero": "whose outcome has a true zero",
    "real": "from the real world",
    "bundled": "that come with statsmodels",
    "simulated": "that are simulated",
    "people": "about people",
    "theory": "whose scenario gives a theory",
}
