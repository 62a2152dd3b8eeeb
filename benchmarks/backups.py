"""Backup and restore against SQLite's own dump and reload, and their memory at two sizes.

python -m benchmarks.backups
"""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

ANSWERS = (20_000, 200_000)
_LOGTUTOR = str(Path(sys.executable).with_name("logtutor"))

# Other processes, since a child's peak memory starts from its parent's.
_MIGRATE = "import tutor.migrate, tutor.settings; tutor.migrate.migrate(tutor.settings.load_settings())"
_DUMP = """import gzip, sqlite3, sys
with gzip.open(sys.argv[2], 'wt', 1) as out:
    out.writelines(f'{line}\\n' for line in sqlite3.connect(sys.argv[1]).iterdump())"""
_RELOAD = """import gzip, sqlite3, sys
sqlite3.connect(sys.argv[2]).executescript(gzip.open(sys.argv[1], 'rt').read())"""

_FILL = """
INSERT INTO users (id, is_admin, style, created_at) VALUES (1, 0, 'r', '2027-01-01 00:00:00.000000');
WITH RECURSIVE counter(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM counter WHERE n < {answers})
INSERT INTO variants (id, question, revision, skill, title, content, created_at)
SELECT printf('%032x', n), 'q', 'r', 's', 'A title', json_object('prompt', hex(randomblob(200))), created_at
FROM counter, users;
INSERT INTO problems (user_id, variant_id, status, draft, hints_used, created_at, worked_at)
SELECT 1, id, 'solved', '{{}}', 0, created_at, created_at FROM variants;
INSERT INTO attempts (problem_id, step, part, response, token, hints_used, created_at)
SELECT id, 0, 'a', '22.1%', hex(randomblob(8)), 0, created_at FROM problems;
INSERT INTO grades (attempt_id, revision, verdict, score, message, feedback, reason, created_at)
SELECT id, 'r', 'correct', '1', 'Correct.', 'Correct.', '', created_at FROM attempts;
"""


def cost(data: Path, *command: str | Path) -> dict[str, float]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("LOGTUTOR_")}
    process = subprocess.Popen(
        command, env=environment | {"LOGTUTOR_DATA": str(data)}, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, command
    return {"cpu_s": round(usage.ru_utime + usage.ru_stime, 2), "peak_mb": usage.ru_maxrss // 1024}


def measure(folder: Path, answers: int) -> dict[str, object]:
    site, python = folder / "site", (sys.executable, "-c")
    cost(site, *python, _MIGRATE)
    with closing(sqlite3.connect(database := site / "logtutor.sqlite")) as connection:
        connection.executescript(_FILL.format(answers=answers))
    backup = cost(site, _LOGTUTOR, "backup", folder / "backup")
    restore = cost(folder / "copy", _LOGTUTOR, "restore", folder / "backup")
    dump = cost(site, *python, _DUMP, database, folder / "dump")
    reload = cost(site, *python, _RELOAD, folder / "dump", folder / "reloaded")
    return {
        "rows": 4 * answers,
        "database_mb": database.stat().st_size // 10**6,
        "backup": backup | {"ratio_to_dump": round(backup["cpu_s"] / dump["cpu_s"], 1)},
        "restore": restore | {"ratio_to_reload": round(restore["cpu_s"] / reload["cpu_s"], 1)},
    }


def main() -> None:
    results = []
    for answers in ANSWERS:
        with TemporaryDirectory() as folder:
            results.append(measure(Path(folder), answers))
    print(json.dumps({"sizes": results}))


if __name__ == "__main__":
    main()
