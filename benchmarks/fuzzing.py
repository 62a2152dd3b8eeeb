"""Coverage-guided fuzzing of the parser, the number reader and marking.

    pip install atheris    # Linux and macOS only, so it is not among the requirements
    python -m benchmarks.fuzzing -max_total_time=600 [CORPUS_FOLDER]

It stops at the first crash, broken promise or slow input, and saves that input to a file.
"""

import sys
import time
from importlib import import_module
from typing import Any

atheris: Any = import_module("atheris")

with atheris.instrument_imports(include=["question_bank"]):
    from benchmarks.bounded import PARTS
    from question_bank.expressions import ExpressionError, parse_formula, to_latex, to_text
    from question_bank.grading import PartError, Rules, prepare

    KEYS = [
        prepare(part)
        for part in (
            *PARTS.values(),
            {"kind": "number", "key": "1221.4", "unit": "dollars per hour", "decimals": 2, "form": "number"},
            {"kind": "number", "key": "exp(0.2)", "unit": "factor", "tolerance": 0.01, "subject": "y"},
            {"key": "x*ln(1.1)", "variables": {"x": "real", "beta1": "positive"}, "tolerance": 0.001},
        )
    ]

# Bytes above 127 stand for whole pieces, so that the fuzzer spends its time on grammar and not on spelling.
_PIECES = (
    "ln(|log(|log_|log2(|exp(|sqrt(|abs(|log1p(|e^|base=|1e|e-|999|000|0.0953|1.1|(1/3)|x^2|y =|\\frac{|"
    "\\left(| percent| pp| times| dollars| per hour| up |down | million|inf|undefined|−|×|÷|√|∛|²|⁻¹|ˣ|₂|₁|"
    "β|π|½|∞|€|\u00a0|\u200b|\u0301|１|𝑥|İ|ß|٣|\ud800| and |round(|min(|<=|1e-300|1e300|^-|x-|)/(|)^("
)
PIECES = _PIECES.split("|")
SLOWEST = 1.0  # seconds; instrumented code runs about twenty times slower than the 50 ms that is promised


def one_input(data: bytes) -> None:
    if not data:
        return
    text = "".join(chr(byte) if byte < 128 else PIECES[byte % len(PIECES)] for byte in data[1:])
    choice = data[0] % (len(KEYS) + 2)
    start = time.thread_time()
    if choice < len(KEYS):
        as_response(text, choice, Rules(decimal_mark=".,"[data[0] > 200]))
    else:
        as_key(text, "number" if choice == len(KEYS) else "expression")
    assert time.thread_time() - start < SLOWEST * 3, "slow"  # each input is read or marked three times


def as_response(text: str, index: int, rules: Rules) -> None:
    key = KEYS[index]
    reading, result = key.read(text, rules), key.mark(text, rules)
    assert reading.valid == (result.verdict != "invalid")
    assert reading.valid or (reading.position is not None and 0 <= reading.position <= len(text))
    assert (result.score is None) == (result.verdict in ("invalid", "undecided"))
    assert result == key.mark(text, rules)


def as_key(text: str, kind: str) -> None:
    try:
        tree = parse_formula(text)
        to_latex(tree)
        assert parse_formula(to_text(tree)) == tree
        key = prepare({"kind": kind, "key": text, "variables": PARTS["expression"]["variables"]})
    except ExpressionError, PartError:
        return
    assert key.mark(key.answer()).verdict != "incorrect"
    key.mark("1.23")


if __name__ == "__main__":
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
