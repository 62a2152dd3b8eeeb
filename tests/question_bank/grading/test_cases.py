"""The model-labelled cases in cases/: lines for `logtutor check`, with the verdicts that each allows."""

import json
from pathlib import Path

import pytest

from question_bank.grading import prepare

CASES = [
    json.loads(line)
    for path in sorted(Path(__file__).with_name("cases").glob("*.jsonl"))
    for line in path.read_text(encoding="utf-8").splitlines()
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['key']} <- {case['response']}")
def test_case(case):
    key = prepare(case)
    result = key.mark(case["response"])
    assert result.verdict in case["expect"].split("|")
    assert result.diagnosis == case.get("diagnosis", result.diagnosis)
    assert key.read(case["response"]).valid == (result.verdict != "invalid")
    assert key.mark(key.answer()).score == 1
