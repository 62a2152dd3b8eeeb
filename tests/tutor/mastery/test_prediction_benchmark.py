import json
from random import Random

import pytest
from click.testing import CliRunner

from benchmarks.mastery import accuracy, main, read_log

HEADER = "user_id\titem_id\ttimestamp\tcorrect\tskill_id\n"


def simulated_log(seed):
    rng = Random(seed)
    rows = [(rng.randrange(8), rng.randrange(6)) for _ in range(300)]
    return [[user, item, 0, int(rng.random() < (user + item) / 12), item % 2] for user, item in rows]


def run(folder, test):
    for name, rows in (("train", simulated_log(0)), ("test", test)):
        (folder / name).write_text(HEADER + "".join("\t".join(map(str, row)) + "\n" for row in rows))
    files = [str(folder / name) for name in ("train", "test", "chances")]
    return CliRunner().invoke(main, [*files[:2], "--predictions", files[2]])


def test_a_row_informs_only_its_own_students_later_rows(tmp_path):
    rows = simulated_log(1)
    assert json.loads(run(tmp_path, rows).stdout.splitlines()[-1])["auc"] > 0.65
    before = (tmp_path / "chances").read_text().splitlines()
    rows[150][3] ^= 1
    run(tmp_path, rows)
    after = (tmp_path / "chances").read_text().splitlines()
    changed = [n for n, (_, a, b) in enumerate(zip(rows, before, after, strict=True)) if a != b]
    assert changed == [n for n in range(151, 300) if rows[n][0] == rows[150][0]]


def test_blank_rows_and_the_case_of_the_header_do_not_matter(tmp_path):
    (tmp_path / "log").write_text(HEADER.upper() + "\t\t\n7\t8\t0\t1\t9\n \n")
    assert [(student, evidence.score) for student, evidence in read_log(tmp_path / "log")] == [("7", 1)]


def test_the_figures_match_a_worked_example():
    figures = accuracy([0.15, 0.45, 0.45, 0.85], [0, 0, 1, 1])
    assert figures["auc"] == 3.5 / 4
    assert figures["calibration_error"] == pytest.approx((0.15 + 0.1 + 0.15) / 4)


@pytest.mark.parametrize(("rows", "cause"), [([], "no rows"), ([[1, 1, 0, "yes", 1]], "line 2")])
def test_a_bad_log_is_named(tmp_path, rows, cause):
    result = run(tmp_path, rows)
    assert result.exit_code == 1
    assert cause in result.stderr
