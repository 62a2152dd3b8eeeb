"""Exporting a course's files, and importing files as new revisions."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from sqlalchemy.orm import Session

from question_bank.language.errors import AuthorError
from tutor.authoring import checking, revisions
from tutor.models import Course, FileKind, Revision

_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_NO_MISCONCEPTIONS = (
    "a course keeps no catalogue of misconceptions. Remove this file, and where a question names one of them,"
    " write mistakes.NAME = { formula = '…', feedback = '…' } with its explanation as the feedback."
    " In an option, use why"
)
_NO_RULES = (
    "a course keeps no rules of its own. Remove this file, and where a part names one of them, replace rule"
    " and given with the rule's key, approximate, unit and mistakes"
)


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
    identities = {path: _identity(path) for path in sorted(files) if path.endswith(".toml")}
    new = []
    for path, (kind, name) in identities.items():
        old = had.get((kind, name))
        file = old.file if old else revisions.new_file(session, course, kind, name)
        data = files.get(kind.path(name, "csv"))
        revision = revisions.save(session, file, author_id, files[path].decode(), data=data)
        if revision is not old or publish:
            checking.request_check(session, revision, then_publish=publish)
        if revision is not old:
            new.append(revision)
    return new


def _identity(path: str) -> tuple[FileKind, str]:
    folder, name = PurePosixPath(path).parent.name, PurePosixPath(path).stem
    if "misconceptions" in (folder, name):
        raise AuthorError(_NO_MISCONCEPTIONS, file=path)
    if name == "rules":
        raise AuthorError(_NO_RULES, file=path)
    kind = FileKind(folder.removesuffix("s"))
    if len(name) > revisions.LONGEST_NAME or not _NAME.fullmatch(name):
        raise AuthorError(
            f"name it with up to {revisions.LONGEST_NAME} letters, digits and hyphens", file=path
        )
    if name in revisions.built_in_names(kind):
        raise AuthorError(f"a built-in {kind} has that name; rename the file", file=path)
    return kind, name
