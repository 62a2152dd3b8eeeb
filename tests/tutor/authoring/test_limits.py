"""Each file asks for more than any machine has. A capped process must refuse it, and live to say so."""

import io
import time
import zipfile
from pathlib import Path

import pytest

from question_bank import markup
from question_bank.bank import builtin
from tests.own_questions import EXAMPLE
from tests.question_bank.authoring import HEAD
from tutor.authoring import folders, tasks
from tutor.authoring.sandbox import Sandbox, Stopped

SANDBOX = Sandbox()
CAP_SECONDS = 5
LINE = "[models.fit]\noutcome = 'ln(y)'\nterms = { x = 'x' }\n"


def question(body="", prompt="", key="1", top=""):
    parts = f"[parts.answer]\nkind = 'number'\nkey = '{key}'\n"
    return f"{HEAD}{top}\nprompt = '''{prompt} [[answer]]'''\nsolution = 'So.'\n{parts}{body}"


def values(formula, count):
    return "[values]\nv0 = 'ln(2)'\n" + "".join(
        f"v{i + 1} = '{formula.format(f'v{i}')}'\n" for i in range(count)
    )


def texts(first, copies):
    later = "".join(f"t{i + 1}.one_of = ['{('{{t' + str(i) + '}}') * copies}']\n" for i in range(8))
    return f"[params]\nt0.one_of = ['{first}']\n{later}"


FILES = {
    "doubling values": (question(values("{0} + {0}", 25), key="v25"), "too long once"),
    "a long chain": (question(values("{} + 1", 99), key="v99"), "each use the next"),
    "a deep chain": (question(values("abs(" * 30 + "{}" + ")" * 30, 28), key="v28"), "nested|deep"),
    "texts within texts": (question(texts("ha", 1000), "{{ t8 }}"), "too long|too much work"),
    "empty texts within texts": (question(texts("", 1000), "{{ t8 }}"), "too much work"),
    "endings that double": (question(texts("%", 1), r"\({{ t0" + ".text" * 23 + r" }}\)"), "too long|maths"),
    "a huge grid": (question("[params]\na = { from = 0, to = '10^900', step = 1e-90 }"), "larger step"),
    "a huge number": (question("[params]\na.one_of = [1e999999999]", "{{ a }}"), "100 digits"),
    "a huge hex number": (question("[params]\na.one_of = [0x" + "f" * 150_000 + "]"), "100 digits"),
    "not a number": (question("[params]\na.one_of = [nan]", "{{ a }}"), "100 digits"),
    "a tower": (question(key="9^9^9^9"), "no value"),
    "a long number to show": (question("[values]\na = '10^900'", "{{ a.d2 }}"), "digits to write"),
    "huge precision": (question("decimals = '10^99'"), "decimals"),
    "a long formula": (question(key="1+" * 3000 + "1"), "longer than"),
    "a long dotted key": ("a." * 90_000 + "a = 1", "full stops"),
    "deep arrays": ("format = 1\na = " + "[" * 50_000, "nested too deeply"),
    "macros": (question(prompt=r"\(\def\a{\a\a}\a\)"), "cannot define"),
    "new commands": (question(prompt=r"\(\newcommand{\a}{xx}\a\)"), "cannot define"),
    "deep maths": (question(prompt=r"\(" + "{" * 4000 + "1" + "}" * 4000 + r"\)"), "split it"),
    "deep roots": (question(prompt=r"\(" + r"\sqrt" * 1900 + r" x\)"), "split it"),
    "a table of empty cells": (question(prompt="|a" * 200 + "\n" + "|-" * 200 + "\na" * 2400), "split it"),
    "unclosed maths": (question(prompt=r"\(" * 4900), "broken maths"),
    "an exhibit over and over": (
        question(
            LINE + "[exhibits.t]\nkind = 'coefficient-table'\nmodel = 'fit'",
            "{{t}}" * 1900,
            top="scenario = {}",
        ),
        "show each once",
    ),
}


def faults_of(text, **others):
    draft = tasks.Draft("questions/trial.toml", {"questions/trial.toml": text.encode(), **others})
    return " ".join(fault["message"] for fault in SANDBOX.run(CAP_SECONDS, tasks.preview, draft, 0, "r")[1])


@pytest.mark.parametrize("name", FILES)
def test_a_greedy_file_is_refused_within_the_cap(name):
    text, expected = FILES[name]
    faults = faults_of(text)
    assert any(words in faults for words in expected.split("|")), faults


@pytest.mark.parametrize(
    ("formula", "models"),
    [("u", 8), ("u" + "+ln(u)" * 160, 0)],
    ids=["redraws times fits", "a costly column"],
)
def test_work_on_a_large_table_is_bounded(formula, models):
    scenario = f"""format = 1\ntitle = 'Big'\nshape = 'linear'\nstory = 'S.'\ndata.file = 'big.csv'
    cases = {{ one = 'a', many = 'b' }}
    columns.v = {{ role = 'y', label = 'v', formula = '{formula}' }}
    columns.w = {{ role = 'x', label = 'w' }}"""
    data = b"u,w\n" + b"".join(b"%d,%d\n" % (1 + i % 97, i) for i in range(100_000))
    fits = "".join(LINE.replace("fit", f"fit{i}") for i in range(models))
    text = question(fits, top="scenario.only = ['big']\nrequire = ['false']")
    assert "too much work" in faults_of(
        text, **{"scenarios/big.toml": scenario.encode(), "scenarios/big.csv": data}
    )


@pytest.mark.parametrize("prompt", [">" * 9000, "[" * 9000, "*a " * 3000, "- " * 4500])
def test_deep_markdown_is_quick_and_small(prompt):
    assert len(SANDBOX.run(CAP_SECONDS, markup.to_html, prompt)) < 1_000_000


def test_loading_libraries_is_not_counted_against_a_first_preview(monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path))  # so that every module must be compiled
    text = Path(builtin().questions["check-a-power-law"].file).read_bytes()
    draft = tasks.Draft("questions/trial.toml", {"questions/trial.toml": text})
    content, faults = Sandbox().run(2, tasks.preview, draft, 1, "r")
    assert content and not faults


def test_the_deepest_maths_allowed_is_safe():
    assert "<msqrt>" in SANDBOX.run(
        CAP_SECONDS, markup.to_html, r"\(" + r"\sqrt" * markup.MAX_COMMANDS + r" x\)"
    )


@pytest.mark.parametrize(
    "text",
    [
        "<script>a</script>",
        "[a](javascript:b)",
        "[a](data:image/png;base64,AA)",
        "![a](b.png)",
        "[a](/sign-out)",
    ],
)
def test_markup_stays_text(text):
    assert not any(tag in markup.to_html(text) for tag in ("<script", "<a ", "<img"))


def test_sympy_is_stopped_or_finishes():
    power = "(x + 99/97)^(999^99)"
    body = (
        f"kind = 'expression'\nkey = '2^(2^(2^(2^(2^(2^x)))))'\nequals = '{power}'\n[variables]\nx = [90, 99]"
    )
    text = question().replace("kind = 'number'\nkey = '1'", body)
    draft = tasks.Draft("questions/trial.toml", {"questions/trial.toml": text.encode()})
    try:
        assert SANDBOX.run(CAP_SECONDS, tasks.check, draft)["faults"]
    except Stopped as stopped:
        assert "simplify" in str(stopped) or "cannot be worked out" in str(stopped)


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_a_zip_bomb_is_refused(method):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        archive.writestr("scenarios/a.csv", bytes(20_000_000))
    with pytest.raises(Stopped, match=r"larger than|unusual way"):
        SANDBOX.run(CAP_SECONDS, folders.read_zip, packed.getvalue())


def test_a_zip_of_countless_files_is_refused():
    packed = folders.write_zip({f"{number}.toml": b"" for number in range(folders.MAX_CONTENT_FILES + 1)})
    with pytest.raises(Stopped, match="there are over"):
        SANDBOX.run(CAP_SECONDS, folders.read_zip, packed)


@pytest.mark.parametrize(
    ("task", "argument"),
    [(sum, range(10**15)), (time.sleep, 1000), (bytearray, 10**10)],
    ids=["cpu", "clock", "memory"],
)
def test_the_sandbox_ends_what_gets_past_the_limits_and_carries_on(task, argument):
    with pytest.raises(Stopped, match="simplify"):
        SANDBOX.run(1, task, argument)
    assert faults_of(EXAMPLE) == ""
