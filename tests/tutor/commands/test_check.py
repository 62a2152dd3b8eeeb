import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from tutor.cli import main

PART = {"key": "ln(x) + ln(y)", "variables": {"x": "positive", "y": "positive"}}
GOOD = json.dumps({**PART, "response": "log(xy)", "note": "ignored"}).encode()
RUN = "from tutor.cli import main; main(['check'], standalone_mode=False)"


def check(*lines, options=()):
    done = CliRunner().invoke(main, ["check", *options], input=b"\n".join(lines))
    assert done.exit_code == 0, done.output
    return [json.loads(line) for line in done.output.splitlines()]


def test_each_line_gets_its_result_in_order():
    rough = {"kind": "number", "key": "100*(exp(0.2) - 1)", "approximate": "100*0.2", "unit": "percent"}
    right, partial, invalid = check(
        GOOD,
        json.dumps({**rough, "response": "20%"}).encode(),
        json.dumps({**PART, "response": "ln(x"}).encode(),
    )
    assert right == {
        "verdict": "correct",
        "score": 1.0,
        "matched": "exact",
        "diagnosis": None,
        "message": "Correct.",
    }
    assert list(partial.values())[:4] == ["partial", 0.5, "approximate", "approximation-for-exact"]
    assert (invalid["verdict"], invalid["score"], invalid["position"]) == ("invalid", None, 2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"key": "1", ', "not JSON"),
        (b"[1, 2]", "JSON object"),
        (b"null", "JSON object"),
        (b'{"key": "1"}', "`response`"),
        (b'{"key": "1", "response": ["1"]}', "`response`"),
        (b'{"response": "1"}', "`key`"),
        (b'{"key": NaN, "response": "1"}', "`key`"),
        (b'{"key": "1", "kind": {}, "response": "1"}', "`kind`"),
        (b'{"key": "1", "kind": "number", "tolerance": Infinity, "response": "1"}', "`tolerance`"),
        (b'{"key": "1", "kind": "number", "decimals": 1e999999, "response": "1"}', "`decimals`"),
        (b'{"key": "1", "response": 1e99999999999999999999}', "too long"),
        (b'{"key": "\xff", "response": "1"}', "UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"key": ' + b"9" * 5000 + b"}", "too long"),
        (b'{"key": "' + b"1" * 30_000 + b'", "response": "1"}', "longer than"),
        (b"x" * 3_000_000, "longer than"),
    ],
    ids=lambda each: str(each)[:40],
)
def test_a_bad_line_gets_an_error_and_the_rest_are_checked(line, cause):
    before, bad, after = check(GOOD, line, GOOD)
    assert (before["verdict"], bad["verdict"], after["verdict"]) == ("correct", "error", "correct")
    assert cause in bad["message"]


def test_files_as_editors_save_them():
    lines = (b"\xef\xbb\xbf" + GOOD + b"\r", b"\r", '{"key": 2.50, "response": "5 ÷ 2"}'.encode(), b"")
    numeric = b'{"kind": "number", "key": "1", "tolerance": 0.1, "response": 1.1}'
    assert [each["verdict"] for each in check(*lines, numeric)] == ["correct"] * 3


def test_more_parts_than_are_kept():
    lines = [
        json.dumps({"kind": "number", "key": str(n), "response": "7"}).encode() for n in [*range(600), 7]
    ]
    assert [n for n, each in enumerate(check(*lines)) if each["verdict"] == "correct"] == [7, 600]


def test_course_settings():
    line = b'{"kind": "number", "key": "1.0549", "decimals": 3, "response": "1,054"}'
    assert check(line, options=["--decimal-mark", ",", "--credit", "truncated=3/4"])[0]["score"] == 0.75
    for option in (["--credit", "truncated=2"], ["--credit", "truncated"], ["--closeness", "near"]):
        done = CliRunner().invoke(main, ["check", *option], input=line)
        assert (done.exit_code, len(done.output.splitlines())) == (1, 1)


def test_it_answers_each_line_as_it_arrives_and_loads_no_heavy_library():
    report = "; import sys; print(*sys.modules)"
    with subprocess.Popen(
        [sys.executable, "-c", RUN + report], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        for line in (GOOD, b'{"kind": "number", "key": "ln(2)", "response": "0.693"}'):
            process.stdin.write(line + b"\n")
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["verdict"] == "correct"
        loaded = set(process.communicate()[0].decode().split())
    assert "click" in loaded
    assert not loaded & {"sympy", "statsmodels", "flask", "numpy", "pydantic", "mpmath"}
