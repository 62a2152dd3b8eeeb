"""`logtutor course-files`: a course's own questions and data, to and from a folder or a zip."""

from pathlib import Path

import click

from tutor.commands import existing_site
from tutor.web.row_ids import MAX_ROW_ID


@click.command()
@click.argument("direction", type=click.Choice(["export", "import"]))
@click.argument("course_id", type=click.IntRange(1, MAX_ROW_ID))
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--drafts", is_flag=True, help="Import without publishing.")
def command(direction: str, course_id: int, path: Path, drafts: bool) -> None:
    """Export a course's own questions and data to PATH, a folder or a .zip, or import them from it.

    COURSE_ID is the number in the course's address. Importing verifies each file, and publishes those that
    pass.
    """
    from question_bank.language.errors import AuthorError
    from question_bank.loading import read_file
    from tutor.authoring import checking, folders, revisions, transfer
    from tutor.db import db
    from tutor.models import Course
    from tutor.refusal import Refused

    with existing_site():
        if (course := db.session.get(Course, course_id)) is None:
            raise click.ClickException(f"there is no course {course_id}")
        try:
            if direction == "export":
                folders.write_path(path, files := transfer.exported(db.session, course_id))
                click.echo(f"Wrote {len(files)} files to {path}.")
                return
            if path.is_dir():
                files = folders.read_folder(path)
            else:
                files = folders.read_zip(read_file(path, folders.MAX_TOTAL_BYTES))
            new = transfer.import_files(db.session, course, None, files, publish=not drafts)
        except (AuthorError, Refused, OSError) as error:
            raise click.ClickException(str(error)) from error
        db.session.commit()
        while checking.next_waiting(db.session, course_id):
            checking.finish_check(db.session, course_id, patience=1)
        click.echo(f"Imported {len(new)} new or changed files.")
        db.session.expire_all()
        faults = [
            f"{revision.file.kind.path(revision.file.name)}: {fault['message']}"
            for revision in revisions.latest_revisions(db.session, course_id)
            if revision.file.kind.path(revision.file.name) in files
            for fault in revision.report.get("faults", ())
        ]
        if faults:
            raise click.ClickException("\n".join(["these were not published:", *faults]))
