import io
import zipfile

import pytest
from click.testing import CliRunner

from tests.classroom import Classroom
from tests.clients import text_of
from tests.own_questions import EXAMPLE, Author, rents
from tutor.authoring import folders
from tutor.cli import main

QUESTION = EXAMPLE.encode()
SCENARIO = b"""format = 1
title = "Rents"
shape = "log-linear"
cases = { one = "flat", many = "flats" }
story = "Simulated rents."
data.file = "rents.csv"
columns.rent = { role = "y", label = "rent" }
columns.km = { role = "x", label = "distance" }
"""


@pytest.fixture
def database_kind():
    return "sqlite"


def run(*arguments):
    return CliRunner().invoke(main, [str(each) for each in arguments])


def test_an_export_verifies_and_imports_unchanged(author, session, member, tmp_path):
    author.write("towns")
    author.add_data(rents(), y="rent", x="km")
    packed = author.client.get(f"{author.url}/export").data
    (tmp_path / "bank.zip").write_bytes(packed)
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        assert archive.namelist() == ["questions/towns.toml", "scenarios/own.csv", "scenarios/own.toml"]
        archive.extractall(tmp_path / "bank")
    for path in ("bank", "bank.zip"):
        assert "All 1 questions and 1 scenarios passed" in run("verify", tmp_path / path).output
    other = Author(session, Classroom(session, member, "x"))
    other.import_files(("bank.zip", packed))
    assert other.file("towns").published and other.file("own").published
    assert other.client.get(f"{other.url}/export").data == packed
    assert "Imported 0" in text_of(other.import_files(("bank.zip", packed)))


def test_the_command_moves_a_folder(author, app, monkeypatch, tmp_path):
    monkeypatch.setattr("tutor.commands.course_files.existing_site", app.app_context)
    author.write("towns")
    assert run("course-files", "export", author.classroom.id, tmp_path).exit_code == 0
    (tmp_path / "questions" / "broken.toml").write_text("format = 1")
    (tmp_path / "questions" / "towns.toml").write_text(EXAMPLE.replace("A town", "A city"))
    result = run("course-files", "import", author.classroom.id, tmp_path)
    assert result.exit_code == 1 and "questions/broken.toml" in result.output
    assert "A city" in author.bank.questions["towns"].prompt and "broken" not in author.bank.questions


def test_a_folder_keeps_only_used_columns_however_its_table_was_saved(author):
    table = b"\xef\xbb\xbf" + rents().replace(b"km", b"KM").replace(b",", b";").replace(b"\n", b"\r\n")
    author.import_files(
        ("Bank/Scenarios/rents.toml", SCENARIO), ("Bank/scenarios/Rents.CSV", table), (".git/a.toml", b"")
    )
    assert author.file("rents").published and author.latest("rents").data.startswith(b"km,rent\n1,1540\n")


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"exact-change-from-output.toml": QUESTION}, "a built-in question has that name"),
        ({"a/x.toml": QUESTION, "b/x.toml": QUESTION}, "the same name"),
        ({"my question.toml": QUESTION}, "letters, digits and hyphens"),
        ({"rules.toml": b"format = 1"}, "replace rule and given with the rule's key"),
        ({"misconceptions/own.toml": b"format = 1"}, "with its explanation as the feedback"),
        (
            {
                "scenarios/rents.toml": SCENARIO,
                "scenarios/rents.csv": rents().replace(b"tenant,km", b"Km,KM"),
            },
            "differ only in their letter case",
        ),
        ({"x.toml": EXAMPLE.encode("utf-16")}, "UTF-8"),
        (
            {"scenarios/rents.toml": SCENARIO, "scenarios/rents.csv": rents() + b"\nA,3,,no"},
            "line 62 has a gap",
        ),
    ],
)
def test_a_refused_import_keeps_nothing(author, files, said):
    assert said in text_of(author.import_files(("bank.zip", folders.write_zip({"a.toml": QUESTION} | files))))
    assert author.file("a") is None


def test_a_path_in_a_zip_leads_nowhere():
    packed = folders.write_zip({"../../a.toml": QUESTION, "/top/b.toml": QUESTION, "..\\c.toml": QUESTION})
    assert set(folders.read_zip(packed)) == {f"questions/{name}.toml" for name in "abc"}


@pytest.mark.parametrize("how", ["../private.csv", "absolute", "link"])
def test_a_scenario_reads_no_file_but_its_own(tmp_path, how):
    private, folder = tmp_path / "private.csv", tmp_path / "scenarios"
    private.write_bytes(rents())
    folder.mkdir()
    named = {"absolute": private.as_posix(), "link": "rents.csv"}.get(how, how)
    (folder / "rents.toml").write_bytes(SCENARIO.replace(b"rents.csv", named.encode()))
    (folder / "rents.csv").symlink_to(private)
    result = run("verify", folder)
    assert (
        result.exit_code == 1
        and "must be a file named rents.csv" in result.output
        and "(line 6)" in result.output
    )


@pytest.mark.parametrize("title", ["w" * 100, "pyproject"])
def test_any_title_gives_a_name_that_imports_again(author, title):
    for _ in range(2):
        author.client.send(f"{author.url}/questions", title=title, follow=False)
    packed = author.client.get(f"{author.url}/export").data
    assert len(folders.read_zip(packed)) == 2
    assert "Imported 0" in text_of(author.import_files(("bank.zip", packed)))


@pytest.mark.parametrize("feature", ["rising", "left-skew", "x-right-skew"])
def test_features_that_the_table_no_longer_has_are_not_published(author, feature):
    scenario = f"features = ['{feature}']\nparams.n.one_of = [30]\n".encode() + SCENARIO
    author.import_files(("scenarios/rents.toml", scenario), ("scenarios/rents.csv", rents()))
    [fault] = author.latest("rents").report["faults"]
    assert f"'{feature}' is for data" in fault["message"] and fault["line"] == 1
    assert not author.file("rents").published
