import gzip
import hashlib
import json
import stat
import tracemalloc
from random import Random

import pytest
import sqlalchemy as sa
from click.testing import CliRunner
from sqlalchemy.orm import Session

from tests.sites import RELEASES, contents, opened, unpack
from tutor import archive
from tutor.cli import main
from tutor.migrate import exclusive_connection, migrate, own_engine, revision_of, upgrade
from tutor.models import Base, LabUpload, ModelFit, StoredLearner, User, now
from tutor.operations import backups
from tutor.operations.backups import back_up, restore
from tutor.settings import SiteError

FIRST_REVISION = "a26f763202d9"


def read(settings):
    with own_engine(settings).connect() as connection:
        return contents(connection)


def add(settings, *rows):
    with Session(own_engine(settings), expire_on_commit=False) as session:
        for row in rows:
            session.add(row)
            session.commit()
    return rows[-1]


@pytest.fixture(scope="module")
def small(new_database, tmp_path_factory):
    """A backup of a site with one account."""
    migrate(settings := new_database("sqlite"))
    add(settings, User(username="ada"))
    back_up(settings, file := tmp_path_factory.mktemp("backups") / "small.backup")
    return file


@pytest.fixture
def site(new_database, database_kind):
    migrate(settings := new_database(database_kind))
    add(settings, User(username="bob"))
    return settings


def rewritten(file, target, change):
    """As if it had been made that way, checksum and all."""
    body = change(b"".join(gzip.decompress(file.read_bytes()).splitlines(keepends=True)[:-1]))
    target.write_bytes(gzip.compress(body + b'{"sha256":"%s"}\n' % hashlib.sha256(body).hexdigest().encode()))
    return target


def test_a_site_moves_to_postgresql_and_back_unchanged(new_database, tmp_path):
    migrate(first := unpack(RELEASES[-1], new_database("sqlite")))
    user = add(first, User(username='zoë "\\N"\t🙂\n', created_at=now().replace(microsecond=0)))
    add(
        first,
        LabUpload(user_id=user.id, name="", size=256, content=bytes(range(256))),
        StoredLearner(user_id=user.id, state=None),  # JSON's null
        ModelFit(id=900, through_problem=1, weights=None, started_at=now()),  # SQL's
    )
    before, source = read(first), first
    for kind in ("postgresql", "sqlite"):
        back_up(source, tmp_path / kind)
        restore(source := new_database(kind), tmp_path / kind)
        assert read(source) == before
        with own_engine(source).connect() as connection:
            assert (
                connection.scalar(sa.select(StoredLearner.user_id).where(StoredLearner.state.is_(None)))
                is None
            )
            assert connection.scalar(sa.select(ModelFit.id).where(ModelFit.weights.is_(None))) == 900
    assert add(source, User()).id == user.id + 1


def test_new_rows_carry_on_from_the_highest_id_ever_given(new_database, small, tmp_path):
    restore(first := new_database("postgresql"), small)
    assert add(first, User(), User()).id == 3
    with exclusive_connection(first) as connection:
        connection.execute(sa.delete(User).where(User.id == 3))
    back_up(first, tmp_path / "b")
    restore(second := new_database("postgresql"), tmp_path / "b")
    assert add(second, User()).id == 4


def test_no_table_refers_to_itself_or_to_a_later_one():
    """Restoring, exporting and erasing all go through the tables once, in order."""
    order = Base.metadata.sorted_tables
    keys = [key for table in order for key in table.foreign_keys]
    assert [key for key in keys if order.index(key.column.table) >= order.index(key.parent.table)] == []
    assert [key for key in keys if len(key.constraint.columns) > 1] == []


def test_a_backup_is_of_one_moment_is_private_and_holds_up_no_writer(site, new_database, tmp_path):
    before = read(site)

    def write_meanwhile(table):
        if table == "lab_uploads":  # the users are already saved
            add(site, LabUpload(user_id=add(site, User()).id, name="late", size=0, content=b""))

    back_up(site, tmp_path / "b", write_meanwhile)
    assert read(site) != before
    assert [stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()] == [0o600]
    restore(copy := new_database("sqlite"), tmp_path / "b")
    assert read(copy) == before


def test_memory_does_not_grow_with_the_site(site, tmp_path):
    megabytes = 40
    add(site, *(LabUpload(user_id=1, name="", size=0, content=bytes(2**20)) for _ in range(megabytes)))
    tracemalloc.start()
    with own_engine(site).begin() as connection:
        archive.write(connection, tmp_path / "b")
        archive.load(connection, tmp_path / "b", lambda _: None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < megabytes / 2 * 2**20


def test_damage_is_refused_before_anything_is_touched(new_database, small, tmp_path):
    whole, rng = small.read_bytes(), Random(1)
    lines = gzip.decompress(whole).splitlines(keepends=True)
    damaged = [b"", b"my notes", whole[:-1], whole[: len(whole) // 2], whole + whole, gzip.compress(b"[1]\n")]
    damaged += [gzip.compress(b"".join(some)) for some in (lines[:1], lines[:-1], lines[:3] + lines[4:])]
    damaged.append(gzip.compress(b"".join(lines).replace(b'"ada"', b'"eve"')))
    for at in rng.sample(range(10, len(whole)), 40):
        damaged.append(whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :])
    settings = new_database("sqlite")
    for content in damaged:
        (tmp_path / "b").write_bytes(content)
        with pytest.raises(SiteError, match="damaged"):
            restore(settings, tmp_path / "b", may_replace=True)
    assert not settings.data.exists()


@pytest.mark.parametrize("change", [(b'backup":1', b'backup":2'), (b'"revision":"', b'"revision":"later')])
def test_a_backup_from_a_newer_release_is_refused(new_database, small, tmp_path, change):
    with pytest.raises(SiteError, match="newer release"):
        restore(new_database("sqlite"), rewritten(small, tmp_path / "b", lambda body: body.replace(*change)))


def test_a_site_is_replaced_only_on_request_when_idle_and_is_then_kept(site, small):
    before = read(site)
    with pytest.raises(SiteError, match="already a site"):
        restore(site, small)
    with opened(site), pytest.raises(SiteError, match="Stop the site's servers"):
        restore(site, small, may_replace=True)
    assert read(site) == before
    displaced = restore(site, small, may_replace=True).displaced
    assert "ada" in read(site)["users"][0]
    kept = displaced.read_bytes()
    assert b"bob" in (gzip.decompress(kept) if displaced.suffix == ".backup" else kept)


def test_a_restore_that_fails_part_way_changes_nothing(site, small, tmp_path):
    def with_an_orphan(body):
        heading = next(line for line in body.splitlines() if b'"table":"instructors"' in line)
        return body.replace(heading, heading + b"\n[404]")

    before = read(site)
    with pytest.raises(SiteError, match="instructors"):
        restore(site, rewritten(small, tmp_path / "b", with_an_orphan), may_replace=True)
    assert read(site) == before
    assert not list(site.data.glob(".*"))


def test_a_database_too_damaged_to_open_can_be_replaced(new_database, small):
    (settings := new_database("sqlite")).data.mkdir()
    (settings.data / "logtutor.sqlite").write_text("What a failing disk left behind. " * 200)
    assert b"failing disk" in restore(settings, small, may_replace=True).displaced.read_bytes()
    assert "ada" in read(settings)["users"][0]


def test_another_programs_database_is_never_replaced(new_database, small):
    with exclusive_connection(settings := new_database("postgresql")) as connection:
        connection.exec_driver_sql("CREATE TABLE payroll (id integer)")
    with pytest.raises(SiteError, match="another program"):
        restore(settings, small, may_replace=True)


@pytest.fixture
def old_site(new_database):
    with exclusive_connection(settings := new_database("sqlite")) as connection:
        upgrade(connection, FIRST_REVISION)
        connection.exec_driver_sql(
            "INSERT INTO users (username, is_admin, style, created_at) "
            "VALUES ('ada', 1, 'r', '2026-01-02 03:04:05')"
        )
    return settings


def test_a_backup_of_an_older_schema_is_restored_then_migrated(
    old_site, new_database, database_kind, tmp_path
):
    back_up(old_site, tmp_path / "b")
    with exclusive_connection(old_site) as connection:
        assert revision_of(connection) == FIRST_REVISION
    restore(settings := new_database(database_kind), tmp_path / "b")
    assert "'ada', None, None, True" in read(settings)["users"][0]


def test_an_upgrade_saves_sqlite_first_and_a_plain_start_does_not(old_site):
    migrate(old_site)
    (copy,) = (old_site.data / "backups").iterdir()
    assert archive.check(copy).revision == FIRST_REVISION and b'"ada"' in gzip.decompress(copy.read_bytes())
    copy.unlink()
    migrate(old_site)
    assert not copy.exists()


def test_an_upgrade_that_cannot_be_saved_first_is_not_made(old_site):
    (old_site.data / "backups").write_text("in the way")
    with pytest.raises(SiteError, match="Cannot write"):
        migrate(old_site)
    with exclusive_connection(old_site) as connection:
        assert revision_of(connection) == FIRST_REVISION


def test_a_backup_that_fails_leaves_the_last_one_as_it_was(old_site, tmp_path):
    def fill_the_disk(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "b").write_text("yesterday's")
    with pytest.raises(SiteError, match="No space left"):
        backups.back_up(old_site, tmp_path / "b", fill_the_disk)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["yesterday's"]


def test_the_commands(small, tmp_path, monkeypatch):
    def run(*arguments):
        result = CliRunner().invoke(main, list(map(str, arguments)))
        return result.exit_code, result.output

    monkeypatch.setenv("LOGTUTOR_DATA", str(tmp_path / "site"))
    for arguments, code, words in [
        (["backup", tmp_path / "b"], 1, "There is no site"),
        (["restore", tmp_path / "b"], 1, "Cannot read"),
        (["restore", small, "--check"], 0, "is whole"),
        (["restore", small], 0, "Restored 2 rows"),
        (["restore", small], 1, "add --replace"),
        (["backup", tmp_path / "b"], 0, "Saved 2 rows"),
        (["backup", tmp_path / "b"], 1, "add --replace"),
        (["backup", tmp_path / "absent" / "b"], 1, "Cannot write"),
        (["backup", tmp_path / "site" / "logtutor.sqlite", "--replace"], 1, "the database itself"),
    ]:
        exit_code, output = run(*arguments)
        assert (exit_code, words in output, output.count("\n")) == (code, True, 1), output
    assert json.loads(gzip.decompress((tmp_path / "b").read_bytes()).splitlines()[0])["logtutor_backup"] == 1
