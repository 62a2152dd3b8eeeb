"""Exporting a course's files, and importing files as new revisions."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from sqlalchemy.orm import Session

from question_bank.language.errors import AuthorError
from tutor.authoring import publishing, revisions
from tutor.models import Course, FileKind, Revision

_NAME = re.compile(r"(?=.{1,60}$)[a-z0-9]+(-[a-z0-9]+)*")


def exported(session: Session, course_id: int) -> dict[str, bytes]:
    """The latest revision of each, published or not."""
    latest = revisions.latest_revisions(session, course_id)
    return {path: content for revision in latest for path, content in revision.files.items()}


def import_files(
    session: Session, course: Course, author_id: int | None, files: Mapping[str, bytes], publish: bool
) -> list[Revision]:
    """Returns the revisions that are new. Raises AuthorError, and then the caller must keep none."""
    had = {(each.file.kind, each.file.name): each for each in revisions.latest_revisions(session, course.id)}
    if not files:
        raise AuthorError("no .toml files were found")
    new = []
    for path in sorted(path for path in files if path.endswith(".toml")):
        kind, name = _identity(path)
        old = had.get((kind, name))
        file = old.file if old else revisions.new_file(session, course, kind, name)
        data = files.get(kind.path(name, "csv"))
        revision = revisions.save(session, file, author_id, files[path].decode(), data=data)
        if revision is not old or publish:
            publishing.request_check(session, revision, then_publish=publish)
        if revision is not old:
            new.append(revision)
    return new


def _identity(path: str) -> tuple[FileKind, str]:
    folder, name = PurePosixPath(path).parent.name, PurePosixPath(path).stem
    if {folder, name} & {"misconceptions", "rules"}:
        raise AuthorError(
            "a course keeps no catalogue; give each mistake feedback in its question", file=path
        )
    kind = FileKind(folder.removesuffix("s"))
    if not _NAME.fullmatch(name):
        raise AuthorError("name it with up to 60 letters, digits and hyphens", file=path)
    if name in revisions.built_in_names(kind):
        raise AuthorError(f"a built-in {kind} has that name; rename the file", file=path)
    return kind, name
