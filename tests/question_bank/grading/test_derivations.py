import pytest

from question_bank.grading import PartError, prepare

VARIABLES = {"a": "real", "b": "real", "x": "positive", "y": "positive", "z": "positive"}
UNLOG = {"start": "ln(y) = a + b*x", "key": "y = exp(a)*exp(b)^x"}
DECAY = {"start": "ln(y) = 2 - 0.1*x", "key": "y = exp(2)*exp(-0.1*x)"}
POWER_LAW = {"start": "ln(y) = a + b*ln(x)", "key": "y = exp(a)*x^b", "form": "split-powers"}
EXPAND = {"start": "ln(x^2*y/z)", "key": "2*ln(x) + ln(y) - ln(z)", "form": "expanded"}
RATIO = {"start": "ln(z) - ln(y) = b", "key": "100*(z - y)/y = 100*(exp(b) - 1)"}
LINE = {"start": "y = a + b*x", "key": "x = (y - a)/b"}
DOUBLING = {"start": "(1 + z/100)^x = 2", "key": "x = ln(2)/ln(1 + z/100)"}
ELASTICITY = {"start": "ln(z) - ln(y) = b*ln(1 + x/100)", "key": "z/y = (1 + x/100)^b"}
SOLVE = {"start": "3*2^b = 30", "key": "b = ln(10)/ln(2)", "form": "natural-logs"}
STEP = {
    "start": "exp(a + b*(x + 1))/exp(a + b*x)",
    "key": "exp(b)",
    "min_lines": 2,
    "steps": ["exp(a + b*x + b - a - b*x)"],
}


def mark(part, *lines):
    return prepare({"kind": "derivation", "variables": VARIABLES, **part}).mark("\n".join(lines))


@pytest.mark.parametrize(
    ("part", "lines"),
    [
        (UNLOG, ["y = e^(a + bx)", "y = e^a e^(bx)", "y = e^a (e^b)^x"]),
        (UNLOG, ["ln y = a + bx", "", "so e^(ln y) = e^(a + bx)\r", "=> y = e^(a + bx)", "= (e^b)^x * e^a"]),
        (UNLOG, ["y = exp(a + bx) = exp(a)exp(b)^x"]),
        (
            UNLOG,
            ["ln y - a = bx", "ln(y/e^a) = bx", "y/e^a = e^(bx)", "y^2 = y e^(a + bx)", "e^a (e^b)^x = y"],
        ),
        (POWER_LAW, ["ln y = a + ln(x^b)", "ln y = ln(e^a x^b)", "y = x^b e^a"]),
        (EXPAND, ["= ln(x^2 y) - ln z", "ln(x^2) + ln y - ln z = 2ln x + ln y - ln z"]),
        (RATIO, ["ln(z/y) = b", "z/y = e^b", "z/y - 1 = e^b - 1", "100(z - y)/y = 100(e^b - 1)"]),
        (UNLOG, [f"{k}y = {k}e^(a + bx)" for k in range(2, 13)] + ["y = e^a (e^b)^x"]),
        (EXPAND, [f"ln({k}x^2 y) - ln({k}z)" for k in range(2, 13)] + ["2ln x + ln y - ln z"]),
        (LINE, ["y - a = bx", "(y - a)/b = x", "x = y/b - a/b", "bx = y - a", "x = (y - a)/b"]),
        (DOUBLING, ["ln((1 + z/100)^x) = ln 2", "x ln(1 + z/100) = ln 2", "x = ln 2/ln(1 + z/100)"]),
        (ELASTICITY, ["ln(z/y) = b ln(1 + x/100)", "ln(z/y) = ln((1 + x/100)^b)", "z/y = (1 + x/100)^b"]),
        (SOLVE, ["2^b = 10", "b ln 2 = ln 10", "b = ln 10/ln 2"]),
        (SOLVE, ["b = log(10, base = 2)", "b = 1 + ln 5/ln 2"]),
        (STEP, ["e^(a + bx) e^b/e^(a + bx)", "e^b"]),
    ],
)
def test_sound_working_is_correct(part, lines):
    assert mark(part, *lines).verdict == "correct"


@pytest.mark.parametrize(
    ("part", "lines", "wrong_line", "diagnosis"),
    [
        (UNLOG, ["y = e^(a + bx)", "y = e^a + e^(bx)", "y = e^a (e^b)^x"], 2, "exp-of-sum"),
        (UNLOG, ["y = e^a + e^(bx)"], 1, "exp-of-sum"),
        (UNLOG, ["y = e^a e^(bx)", "", "y = e^a e^b e^x"], 3, "exp-of-product"),
        (DECAY, ["y = e^2 + e^(-0.1x)"], 1, "exp-of-sum"),
        (DECAY, ["y = e^(2 - 0.1x)", "y = e^2 - e^(0.1x)"], 2, "exp-of-sum"),
        (UNLOG, ["y = 10^(a + bx)"], 1, "wrong-base"),
        (UNLOG, ["y = a + bx"], 1, None),
        (UNLOG, ["0 = 0", "y = e^a (e^b)^x"], 1, None),
        (UNLOG, ["y = y"], 1, None),
        (UNLOG, ["(y - 2)(ln y - a - bx) = 0"], 1, None),
        (UNLOG, ["(ln y)^2 = (a + bx)^2"], 1, None),
        (POWER_LAW, ["y = e^a + x^b"], 1, "exp-of-sum"),
        (POWER_LAW, ["ln y = a + ln(x)^b"], 1, "power-of-log"),
        (RATIO, ["ln(z - y) = b"], 1, "log-of-sum"),
        (RATIO, ["ln z/ln y = b"], 1, "quotient-of-logs"),
        (EXPAND, ["ln(x^2 y)/ln z"], 1, "quotient-of-logs"),
        (EXPAND, ["ln(x^2 y) - ln z", "ln(x^2) ln y - ln z"], 2, "product-of-logs"),
        (EXPAND, ["ln(x^2) + ln y - ln z", "(ln x)^2 + ln y - ln z"], 2, "power-of-log"),
        (EXPAND, ["(ln x)^2 + ln y - ln z"], 1, "power-of-log"),
        (EXPAND, ["ln(x^2) + ln y - ln z", "ln(x^2 + y) - ln z"], 2, "log-of-sum"),
        (EXPAND, ["2ln x + ln y + ln z"], 1, None),
        (SOLVE, ["2^b = 10", "b = 3.3"], 2, None),
    ],
)
def test_the_first_line_that_does_not_follow_is_marked(part, lines, wrong_line, diagnosis):
    result = mark(part, *lines)
    assert (result.verdict, result.diagnosis) == ("incorrect", diagnosis)
    assert result.message.startswith(f"Line {wrong_line} does not follow")
    assert result.position == sum(len(line) + 1 for line in lines[: wrong_line - 1])


@pytest.mark.parametrize(
    ("part", "lines", "why"),
    [
        (UNLOG, ["ln y = a + bx"], "you were given"),
        (UNLOG, ["bx + a = log(y)", "ln y = a + bx + 0"], "you were given"),
        (UNLOG, ["y = e^(a + bx)"], "not yet"),
        (POWER_LAW, ["y = e^a e^(b ln x)"], "not yet"),
        (POWER_LAW, ["y/x^b = e^a"], "Get y by itself"),
        (POWER_LAW, ["y = 2y - e^a x^b"], "not yet"),
        (EXPAND, ["ln(x^2 y/z + 0)"], "you were given"),
        (EXPAND, ["2ln x + ln y - ln z", "ln(x^2) + ln(y/z)"], "not yet"),
        (STEP, ["e^b", "exp(b)"], "at least 2"),
    ],
)
def test_true_lines_that_stop_short_do_not_score(part, lines, why):
    result = mark(part, *lines)
    assert (result.score, result.diagnosis) == (0, "wrong-form")
    assert why in result.message


@pytest.mark.parametrize(
    ("lines", "position", "remedy"),
    [
        ([" ", ""], 0, "working first"),
        (["y = e^(a + bx)", "y = e^a e^(bx"], 25, "Line 2: The bracket"),
        (["e^(a + bx)"], 0, "whole equation"),
        (["y = "], 2, "missing beside"),
        (["y = e^(a + bx)"] * 13, 180, "at most 12"),
        (["y = " + "1*" * 600 + "1"], 1000, "too long"),
    ],
)
def test_unreadable_working_is_invalid(lines, position, remedy):
    result = mark(UNLOG, *lines)
    assert (result.verdict, result.position) == ("invalid", position)
    assert remedy in result.message


def test_a_rounded_line_is_called_rounded():
    assert mark(SOLVE, "2^b = 10", "b = 3.32").message.startswith("Line 2 has a rounded number")
    assert mark({"start": "b*ln(2*x) - b*ln(x)", "key": "b*ln(2)"}, "0.693b").diagnosis == "rounded-constant"


@pytest.mark.parametrize("part", [UNLOG, POWER_LAW, EXPAND, RATIO, SOLVE, STEP])
def test_the_model_answer_scores_and_can_be_previewed(part):
    key = prepare({"kind": "derivation", "variables": VARIABLES, **part})
    assert key.mark(key.answer()).score == 1
    assert key.read(key.answer()).latex.startswith(r"\begin{aligned}")


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ({"start": "ln(y) = a + b*x", "key": "y = exp(a) + exp(b*x)"}, "does not follow"),
        ({"start": "ln(x*y)", "key": "ln(x)*ln(y)"}, "does not follow"),
        ({"start": "ln(y) = a", "key": "exp(a)"}, "all be equations"),
        ({"key": "x"}, "needs `start`"),
    ],
)
def test_a_bad_derivation_is_refused(part, cause):
    with pytest.raises(PartError, match=cause):
        prepare({"kind": "derivation", "variables": VARIABLES, **part})


@pytest.mark.parametrize("label", ["{}. ", "{}.", "{}) ", "({}) ", "{}: ", "Step {}: ", "line {} "])
def test_numbered_lines_are_not_multiplied_by_their_numbers(label):
    lines = ["y - a = bx", "y/b - a/b = x", "x = (y - a)/b"]
    assert mark(LINE, *[label.format(n) + line for n, line in enumerate(lines, 1)]).verdict == "correct"


def test_a_number_that_starts_a_line_is_not_always_a_label():
    lines = ["1.5y = 1.5a + 1.5bx", "(2)(y - a) = 2bx", "x = (y - a)/b"]
    assert mark(LINE, *lines).verdict == "correct"
