"""What each command costs in CPU time, with its start-up and any processes of its own."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from benchmarks.pages.tour import FORMULA, PLOTTED, small_table
from question_bank.bank import builtin

_LOGTUTOR = str(Path(sys.executable).with_name("logtutor"))
_SERVERS = ("serve", "demo")
_ANSWER = {"key": "ln(x*y)", "variables": {"x": "positive", "y": "positive"}, "response": "ln x + ln y"}

COMMANDS = {  # in an order that lets each use what an earlier one wrote
    "check": [],
    "questions": [],
    "sample": [PLOTTED],
    "verify": ["files"],
    "fit": ["table.csv", FORMULA],
    "export": [PLOTTED, "--format", "moodle", "--count", "10", "--out", "questions.xml"],
    "roster": ["class.csv"],
    "demo": ["--port", "0"],
    "serve": ["--port", "0", "--workers", "1"],
    "course-files export": ["{course}", "exported"],
    "course-files import": ["{course}", "files"],
    "reset-password": ["{student}"],
    "export-person": ["{student}"],
    "backup": ["site.backup"],
    "restore --check": ["site.backup"],
    "restore": ["site.backup"],
    "rebuild-mastery": [],
    "erase-person": ["{student}", "--yes"],
}


def write_inputs(folder: Path, class_list: bytes) -> None:
    (folder / "table.csv").write_bytes(small_table())
    (folder / "class.csv").write_bytes(class_list)
    (questions := folder / "files" / "questions").mkdir(parents=True)
    (questions / "imported.toml").write_bytes(Path(builtin().questions[PLOTTED].file).read_bytes())


def time_command(name: str, data: Path, folder: Path, course: int, student: str) -> dict[str, float]:
    arguments = [each.format(course=course, student=student) for each in COMMANDS[name]]
    into = folder / "restored" if name == "restore" else data
    ms = _cpu_ms([_LOGTUTOR, *name.split(), *arguments], into, folder, serves=name in _SERVERS)
    bare = _cpu_ms([sys.executable, "-c", "import flask"], data, folder)
    return {"ms": ms, "bare_ms": bare, "ratio": round(ms / bare, 1)}


def _cpu_ms(command: list[str], data: Path, folder: Path, serves: bool = False) -> float:
    """A server is stopped once it has sent one page."""
    settings = {name: value for name, value in os.environ.items() if not name.startswith("LOGTUTOR_")}
    settings["LOGTUTOR_DATA"], pipe = str(data), subprocess.PIPE
    with subprocess.Popen(command, cwd=folder, env=settings, stdin=pipe, stdout=pipe, text=True) as process:
        assert process.stdin and process.stdout
        with process.stdin:
            process.stdin.write(json.dumps(_ANSWER))
        for line in process.stdout:
            if serves and (address := re.search(r"running at (\S+)", line)):
                try:
                    build_opener(ProxyHandler({})).open(address[1]).close()
                finally:
                    process.terminate()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, command
    return round(1000 * (usage.ru_utime + usage.ru_stime))
