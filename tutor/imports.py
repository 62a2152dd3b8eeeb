"""Threads load libraries one at a time.

Large libraries are loaded at first use, to keep a worker small. Two threads that enter one by different
modules, as a fit and a refit do with SciPy, can deadlock, and Python then fails one of the imports.
"""

import builtins
import sys
from threading import RLock
from types import ModuleType
from typing import Any

_import, _turn = builtins.__import__, RLock()


def load_in_turn() -> None:
    builtins.__import__ = _import_in_turn


def _import_in_turn(name: str, *arguments: Any, **options: Any) -> ModuleType:
    if name in sys.modules:  # so that other requests go on while a library loads
        return _import(name, *arguments, **options)
    with _turn:
        return _import(name, *arguments, **options)
