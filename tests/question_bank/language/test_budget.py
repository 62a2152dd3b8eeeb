import importlib
import time

import pytest

from question_bank.language import budget
from question_bank.language.errors import AuthorError


def work():
    until = time.thread_time() + 0.2
    while time.thread_time() < until:
        pass


def test_the_clock_counts_work_but_not_the_loading_of_a_library(monkeypatch, tmp_path):
    monkeypatch.setattr(budget, "MAX_SECONDS", 0.1)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "slow_to_load.py").write_text(
        "from tests.question_bank.language.test_budget import work\nwork()"
    )
    timed = budget.Budget(timed=True)
    timed.spend(1)
    importlib.import_module("slow_to_load")
    timed.spend(1)
    work()
    with pytest.raises(AuthorError, match="too much work"):
        timed.spend(1)
