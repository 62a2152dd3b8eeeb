"""CPU time for a check, beside SymPy and Math-Verify in the same run: `python -m benchmarks.grading`.

Every checker is given its keys ready prepared, and none remembers a response. The answers are the
model-labelled cases of the test suite, and random pairs that the grader was not tuned on.
"""

import json
import logging
import random
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from statistics import mean, median, quantiles
from typing import Any

import math_verify
import sympy
from math_verify import parser as math_verify_parser
from sympy.core.cache import clear_cache
from sympy.parsing import sympy_parser

from benchmarks.random_pairs import as_key, pairs
from question_bank.expressions import parse_formula, to_latex, to_text
from question_bank.grading import PartError, prepare

Line = dict[str, Any]
Check = Callable[[], object]

_CASES = Path(__file__).parents[1] / "tests" / "question_bank" / "grading" / "cases"
_REPEATS = 20
_PEERS_PATIENCE = 2.0  # seconds; a peer that is stopped is charged only this much
_NOTATION = (
    *sympy_parser.standard_transformations,
    sympy_parser.implicit_multiplication_application,
    sympy_parser.convert_xor,
)


def labelled(name: str) -> list[Line]:
    lines = [json.loads(line) for line in (_CASES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]
    return [line for line in lines if line["expect"] != "invalid"]


def unseen(count: int) -> list[Line]:
    """Random right and wrong answers of up to 40 characters, in plain notation that every checker reads."""
    lines = (
        {
            "key": as_key(pair.key),
            "variables": pair.domains,
            "response": to_text(parse_formula(as_key(pair.response))),
        }
        for pair in pairs(seed=2024)
    )
    return list(islice((line for line in lines if len(line["response"]) <= 40 and _is_part(line)), count))


def _is_part(line: Line) -> bool:
    try:
        return prepare(line).read(line["response"]).valid
    except PartError:
        return False


def ours(line: Line) -> Check:
    key = prepare(line)
    return lambda: key.mark(line["response"])


def with_sympy(line: Line) -> Check:
    """Parse, and simplify the difference. The text is this benchmark's own, so parse_expr is safe here."""
    known = {"e": sympy.E, "ln": sympy.log, "abs": sympy.Abs}
    known |= {f"log{base}": lambda x, base=base: sympy.log(x, base) for base in (2, 10)}
    for name, domain in line.get("variables", {}).items():
        known[name] = sympy.Symbol(name, **{domain if isinstance(domain, str) else "real": True})
    key = sympy_parser.parse_expr(line["key"], known, _NOTATION)
    return lambda: sympy.simplify(sympy_parser.parse_expr(line["response"], known, _NOTATION) - key) == 0


def with_math_verify(line: Line) -> Check:
    """It reads LaTeX, so it is given the answer already typeset."""
    key = math_verify.parse(f"${to_latex(parse_formula(line['key']))}$", parsing_timeout=None)
    typeset = f"${prepare(line).read(line['response']).latex}$"
    return lambda: math_verify.verify(
        key, math_verify.parse(typeset, parsing_timeout=None), timeout_seconds=None
    )


class _Stopped(BaseException):
    pass


def _stop(*_: object) -> None:
    raise _Stopped


def peer_times(lines: list[Line], peer: Callable[[Line], Check]) -> list[float]:
    """One pass, from cold caches. An answer that the peer cannot read costs only the time to fail."""
    clear_cache()
    for each in vars(math_verify_parser).values():
        getattr(each, "cache_clear", lambda: None)()
    signal.signal(signal.SIGVTALRM, _stop)
    times = []
    for line in lines:
        check = peer(line)
        signal.setitimer(signal.ITIMER_VIRTUAL, _PEERS_PATIENCE)
        start = time.thread_time()
        try:
            check()
        except Exception, _Stopped:
            pass
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        times.append(time.thread_time() - start)
    return times


def our_times(lines: list[Line]) -> list[float]:
    """Each line's mean over shuffled passes, counting the first, in which keys do their lazy work."""
    checks = list(enumerate(map(ours, lines)))
    totals = [0.0] * len(lines)
    for seed in range(_REPEATS):
        random.Random(seed).shuffle(checks)
        for index, check in checks:
            start = time.thread_time()
            check()
            totals[index] += time.thread_time() - start
    return [total / _REPEATS for total in totals]


def cold_time(lines: list[Line]) -> float:
    """With the key prepared afresh for every check."""
    start = time.thread_time()
    for line in lines:
        ours(line)()
    return (time.thread_time() - start) / len(lines)


def command_time(lines: list[Line]) -> float:
    """The CPU time of a whole `logtutor check` process, start-up included."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    text = "".join(json.dumps(line) + "\n" for line in lines)
    command = [str(Path(sys.executable).with_name("logtutor")), "check"]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    assert len(done.stdout.splitlines()) == len(lines)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(lines: list[Line], sympy_times: list[float]) -> dict[str, float]:
    times = our_times(lines)
    stream = lines * (10_000 // len(lines))
    through_command = command_time(stream) / len(stream)
    return {
        "answers": len(lines),
        "python_us": round(mean(times) * 1e6, 1),
        "python_p99_us": round(quantiles(times, n=100, method="inclusive")[-1] * 1e6),
        "python_unprepared_us": round(cold_time(lines) * 1e6),
        "command_us": round(through_command * 1e6, 1),
        "sympy_us": round(mean(sympy_times) * 1e6),
        "sympy_median_us": round(median(sympy_times) * 1e6),
        "python_times_faster": round(mean(sympy_times) / mean(times)),
        "command_times_faster": round(mean(sympy_times) / through_command),
    }


def main() -> None:
    logging.disable(logging.WARNING)  # Math-Verify warns that its own time limit is off
    report: dict[str, Any] = {"command_start_ms": round(min(command_time([]) for _ in range(5)) * 1e3)}
    warm_up = [{"key": "ln(z*w)", "variables": {"z": "positive", "w": "positive"}, "response": "ln(z) + w"}]
    for peer in (with_sympy, with_math_verify):
        peer_times(warm_up, peer)
    for name, lines in {"expressions": labelled("expressions"), "unseen": unseen(300)}.items():
        report[name] = measure(lines, peer_times(lines, with_sympy))
        report[name]["math_verify_us"] = round(mean(peer_times(lines, with_math_verify)) * 1e6)
        print(name, report[name], flush=True)
    numbers = labelled("numbers")
    report["numbers"] = measure(numbers, peer_times(numbers, with_sympy))
    print(json.dumps(report))


if __name__ == "__main__":
    main()
