import json
import re

import pytest
import sqlalchemy as sa
from click.testing import CliRunner

from tests import quizzes
from tests.clients import PASSWORD, text_of
from tests.problems import give
from tests.sites import RELEASES, contents, opened, unpack
from tutor.accounts.users import find_user
from tutor.cli import main
from tutor.db import db
from tutor.migrate import migrate
from tutor.models import Base, Membership, Problem, QuizKind, Reveal, ScoreChange, User, now
from tutor.operations.backups import back_up, restore
from tutor.operations.holdings import HOLDINGS
from tutor.operations.personal_data import Person, erase, export, find_person

# Tables that hold nothing of any one person's, beyond the name of a member of staff, which is set to null.
# Roster uploads and letters that no key ties to a person are dealt with in personal_data._erase_copies.
NOBODYS = """
    site jobs tallies model_fits variants variant_files pooled_variants courses sections roster_uploads
    quizzes quiz_items section_dates outages categories quiz_categories practice_sets regrades saved_comments
    course_files revisions handouts handout_pieces signing_keys platforms lms_courses grade_columns
"""


def test_every_table_is_either_covered_or_known_to_hold_nobodys_data():
    assert {table.name for table in Person(None, []).rows} == set(HOLDINGS)
    assert set(Base.metadata.tables) - set(HOLDINGS) == set(NOBODYS.split())


def test_no_secret_or_file_is_exported():
    for name, holding in HOLDINGS.items():
        columns = Base.metadata.tables[name].columns
        risky = {c.name for c in columns if re.search("hash|secret|password|nonce|pem", c.name)}
        risky |= {c.name for c in columns if isinstance(c.type, sa.LargeBinary)}
        assert risky <= set(holding.leave_out.split()) <= set(columns.keys()), name


def test_in_a_whole_term_erasing_takes_what_was_exported_and_nothing_else(
    new_database, database_kind, tmp_path
):
    back_up(unpack(RELEASES[-1], new_database("sqlite")), tmp_path / "term")
    restore(settings := new_database(database_kind), tmp_path / "term")
    with opened(settings) as app, app.app_context():
        session = db.session

        def copy_of(name):
            data = json.loads("".join(export(session, find_person(session, name), for_themselves=False)))
            return {table: rows for table, rows in data.items() if table in HOLDINGS}

        before, theirs, anothers = contents(session), copy_of("student6"), copy_of("student2")
        assert all(theirs[table] for table in ("attempts", "grades", "sittings", "score_changes", "learners"))
        assert len(theirs["authenticators"]) == 1
        assert {row["user_id"] for row in theirs["problems"]} == {theirs["users"][0]["id"]}
        erase(session, find_person(session, "student6"))
        session.commit()
        after = contents(session)
        gone = {table: len(rows) - len(after[table]) for table, rows in before.items()}
        assert gone == {table: len(theirs.get(table, ())) for table in before}
        assert copy_of("student2") == anothers
        assert "student6" not in repr(after)

        session.execute(sa.update(Membership).filter_by(role="ta").values(role="instructor"))
        erase(session, find_person(session, "instructor"))
        session.commit()
        assert (
            session.scalars(sa.select(ScoreChange.by_id)).all() == [None] * len(after["score_changes"]) != []
        )
    if database_kind == "sqlite":
        assert b"student6@example.edu" not in (settings.data / "logtutor.sqlite").read_bytes()


def test_ones_own_copy_has_a_quiz_only_once_its_marks_are_released(
    known_questions, classroom, session, admin
):
    quiz = quizzes.make_quiz(
        session, classroom.course, QuizKind.EXAM, questions=["exact-change"], fill=False, marks=Reveal.BY_HAND
    )
    sitting = quizzes.start(session, quiz, classroom.place("student"))
    quizzes.hand_in(session, sitting)
    give(session, "exact-change", find_user(session, "student").id)

    def sizes(client, path):
        copy = client.send(path, confirmation=PASSWORD, do="download").json
        assert all(set(row) == {"id", "question", "title", "skill", "scenario"} for row in copy["variants"])
        return [len(copy[table]) for table in ("problems", "sittings", "sitting_questions")]

    assert sizes(classroom.student, "/your-data") == [1, 0, 0]
    assert sizes(admin, "/admin/person?name=student") == [2, 1, 1]
    quiz.marks_released_at = now()
    session.commit()
    assert sizes(classroom.student, "/your-data") == [2, 1, 1]


def test_people_erase_themselves_with_their_password_unless_a_course_has_their_work(
    member, guest, classroom, session
):
    ada = member("ada")
    give(session, "exact-change", find_user(session, "ada").id)
    assert ada.send("/your-data", confirmation="a guess", do="download").status_code == 422
    assert "Tick the box" in text_of(ada.send("/your-data", confirmation=PASSWORD, do="erase"))
    erasing = {"confirmation": PASSWORD, "do": "erase", "sure": "on"}
    assert "All your data is erased" in text_of(ada.send("/your-data", erasing))
    assert "All your data is erased" in text_of(guest.send("/your-data", do="erase", sure="on"))
    assert "only the site’s administrator" in text_of(classroom.student.send("/your-data", erasing))
    assert not ada.is_signed_in and session.scalar(sa.select(Problem.id)) is None
    assert set(session.scalars(sa.select(User.username))) == {"instructor", "ta", "student", "other_student"}


def test_the_administrator_erases_an_account_or_a_roster_place_but_not_a_courses_only_instructor(
    admin, classroom, member, session
):
    def try_erasing(name, sure=None):
        fields = {"confirmation": PASSWORD, "do": "erase", "sure": sure or name}
        return text_of(admin.send(f"/admin/person?name={name}", fields))

    classroom.import_roster("Name,Email\nJo Smith,Jo@example.edu")
    assert "Jo Smith: Student in Regression" in text_of(admin.get("/admin/person?name=jo@example.edu"))
    assert "type student in the box" in try_erasing("student", "other_student")
    assert "has no other instructor" in try_erasing("instructor")
    assert "another administrator" in try_erasing("admin")
    assert "is erased" in try_erasing("student") and "is erased" in try_erasing("jo@example.edu")
    assert not classroom.student.is_signed_in
    assert set(session.scalars(sa.select(Membership.name))) == {"Ida Instructor", "Ta", "Other Student"}


def test_typing_someones_email_into_an_account_does_not_bring_their_roster_place(classroom, member, session):
    classroom.import_roster("Name,Email\nJo Smith,jo@example.edu")
    eve = member("eve", email="jo@example.edu")
    assert "Jo Smith" not in eve.send("/your-data", confirmation=PASSWORD).text


def test_a_roster_email_whose_place_is_taken_names_the_account_and_erases_nothing(admin, classroom, session):
    classroom.place("student").email = "Jo@example.edu"
    session.commit()
    erasing = {"confirmation": PASSWORD, "do": "erase", "sure": "jo@example.edu"}
    assert "'student' took the place" in text_of(admin.send("/admin/person?name=jo@example.edu", erasing))
    assert classroom.student.is_signed_in
    for name in ("nobody@example.edu", ""):
        assert "No account or roster" in text_of(
            admin.get(f"/admin/person?name={name}", follow_redirects=True)
        )


@pytest.mark.parametrize(
    "command",
    [
        "export-person jo",
        "erase-person jo",
        "reset-password jo",
        "rebuild-mastery",
        "course-files export 1 to",
    ],
)
def test_a_command_with_the_wrong_settings_makes_no_site(command, tmp_path, monkeypatch):
    monkeypatch.setenv("LOGTUTOR_DATA", str(tmp_path / "mistyped"))
    assert "There is no site" in CliRunner().invoke(main, command).output
    assert not (tmp_path / "mistyped").exists()


def test_the_commands(new_database, tmp_path, monkeypatch):
    migrate(settings := unpack(RELEASES[-1], new_database("sqlite")))
    monkeypatch.setenv("LOGTUTOR_DATA", str(settings.data))
    monkeypatch.setattr("tutor.app.start_logging", lambda: None)  # pytest has this process's log
    run = CliRunner().invoke
    assert "Aborted" in run(main, ["erase-person", "student"], input="n\n").output
    assert json.loads(run(main, ["export-person", "Student"]).stdout)["attempts"]
    assert run(main, ["export-person", "student", "--out", str(tmp_path / "s.json")]).exit_code == 0
    assert (tmp_path / "s.json").stat().st_mode & 0o777 == 0o600
    over_the_site = ["export-person", "student", "--replace", "--out", str(settings.data / "logtutor.sqlite")]
    assert "the database itself" in run(main, over_the_site).output
    assert "needs an administrator" in run(main, ["erase-person", "admin", "--yes"]).output
    assert run(main, ["erase-person", "student", "--yes"]).exit_code == 0
    assert "No account or roster" in run(main, ["export-person", "student"]).output
