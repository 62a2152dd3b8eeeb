import pytest
from click.testing import CliRunner

from tests.lms_readers import moodle_questions
from tutor.commands.export import command


@pytest.fixture
def export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(command, ["--out", "out", *line.split()])


def test_it_writes_different_variants_and_reports_what_it_left_out(export, tmp_path):
    result = export("doubling-time expand-log-quotient --format moodle --count 3")
    assert result.exit_code == 0 and "3 variants of 1 of 2 questions" in result.stdout
    assert "expand-log-quotient: Left out" in result.stderr
    questions = moodle_questions((tmp_path / "out").read_bytes())
    assert len({each.findtext("questiontext/text") for each in questions}) == 3


@pytest.mark.parametrize("format", ["moodle", "qti", "paper"])
def test_variants_are_new_unless_the_seed_is_given(export, tmp_path, format):
    def written(more=""):
        said = export(f"doubling-time --format {format} --count 4 {more}").stdout
        return said.split()[-1].rstrip("."), (tmp_path / "out").read_bytes()

    seed, first = written()
    assert written(f"--seed {seed}")[1] == first != written()[1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("doubling-tim", "the nearest are doubling-time"),
        ("missing.toml", "missing.toml"),
        ("doubling-time --count 5000", "holds 2,000"),
        ("doubling-time --style sas", "no style sas"),
        ("doubling-time --out nowhere/out", "no folder nowhere"),
        ("expand-log-quotient", "--essays"),
    ],
)
def test_a_failure_is_one_clear_line_and_writes_nothing(export, tmp_path, line, message):
    result = export(f"{line} --format qti")
    assert result.exit_code == 1 and message in result.stderr.splitlines()[-1]
    assert not list(tmp_path.iterdir())
