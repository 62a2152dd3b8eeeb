"""Making a course's files and saving revisions of them. Nothing that was saved is ever overwritten."""

import re
from collections.abc import Mapping
from contextlib import suppress

import sqlalchemy as sa
from sqlalchemy.orm import Session, contains_eager

from question_bank.bank import builtin
from question_bank.language.errors import AuthorError
from question_bank.loading import MAX_FILE_BYTES, read_toml
from tutor.authoring.merging import merge
from tutor.courses.catalogue import Copy, on_copy
from tutor.courses.names import folded
from tutor.db import lock
from tutor.models import Course, CourseFile, FileKind, Revision
from tutor.refusal import Refused

MAX_FILES = 500
MAX_SCENARIOS = 40
LONGEST_NAME = 60
_LONGEST_STEM = LONGEST_NAME - len(f"-{MAX_FILES}")


def revision_of(session: Session, file: CourseFile, number: int | None = None) -> Revision | None:
    """By default the latest."""
    which = (Revision.file_id == file.id, Revision.number == (file.latest if number is None else number))
    return session.scalar(sa.select(Revision).where(*which))


def latest_of(session: Session, file: CourseFile) -> Revision:
    latest = revision_of(session, file)
    assert latest is not None
    return latest


def latest_revisions(session: Session, course_id: int) -> list[Revision]:
    query = sa.select(Revision).join(CourseFile).options(contains_eager(Revision.file))
    query = query.where(CourseFile.course_id == course_id, Revision.number == CourseFile.latest)
    return list(session.scalars(query.order_by(CourseFile.name)))


def was_ever_published(session: Session, file: CourseFile) -> bool:
    published = sa.exists().where(Revision.file_id == file.id, Revision.published_at.is_not(None))
    return bool(session.scalar(sa.select(published)))


def built_in_names(kind: FileKind) -> Mapping[str, object]:
    return builtin().questions if kind is FileKind.QUESTION else builtin().scenarios


def new_file(session: Session, course: Course, kind: FileKind, wished: str) -> CourseFile:
    """Its name is as near to `wished` as is free. The caller saves its first revision."""
    lock(session, course)
    files = session.scalars(sa.select(CourseFile).where(CourseFile.course_id == course.id)).all()
    taken = {file.name for file in files if file.kind is kind}
    if len(files) >= MAX_FILES or (kind is FileKind.SCENARIO and len(taken) >= MAX_SCENARIOS):
        raise Refused(f"A course can have {MAX_FILES} files, of which {MAX_SCENARIOS} may be data sets.")
    taken |= {*built_in_names(kind), "rules", "misconceptions", "pyproject"}  # import gives these a meaning
    stem = "-".join(re.findall(r"[a-z0-9]+", folded(wished)[:_LONGEST_STEM])) or kind.value
    name = next(n for n in (stem, *(f"{stem}-{i}" for i in range(2, MAX_FILES + 3))) if n not in taken)
    file = CourseFile(course_id=course.id, kind=kind, name=name, latest=0)
    session.add(file)
    session.flush()
    return file


def save(
    session: Session,
    file: CourseFile,
    author_id: int | None,
    text: str,
    *,
    base: int | None = None,
    data: bytes | None = None,
) -> Revision:
    """`base` is the revision that the author began from: whatever others have saved since is merged in.

    If that cannot be done, the revision is kept as `clashed`, and the other person's stays the latest.
    Without `data`, a scenario keeps what it had.
    """
    if len(text.encode()) > MAX_FILE_BYTES:
        raise Refused(f"A file can be up to {MAX_FILE_BYTES // 1000} kB.")
    lock(session, file)
    latest, clashed = revision_of(session, file), False
    if latest:
        began = latest if base is None else revision_of(session, file, base)
        merged = began and merge(began.text, latest.text, text)
        both_changed_data = began and data not in (None, latest.data) and began.data != latest.data
        clashed = merged is None or bool(both_changed_data)
        text, data = text if clashed else merged or "", data or latest.data
        if (text, data) == (latest.text, latest.data):
            return latest
    last = session.scalar(sa.select(sa.func.max(Revision.number)).where(Revision.file_id == file.id))
    revision = Revision(file=file, number=(last or 0) + 1, text=text, data=data, clashed=clashed)
    revision.title = _title(text) or (latest.title if latest else file.name)
    revision.author_id = author_id
    session.add(revision)
    if not clashed:
        file.latest = revision.number
    session.flush()
    return revision


def _title(text: str) -> str:
    with suppress(AuthorError):
        return str(read_toml(text.encode()).get("title", ""))[:100].replace("\0", "")
    return ""


@on_copy
def copy_files(session: Session, copy: Copy) -> None:
    """Each file's published revision and its latest, under the same name, which copied quizzes refer to."""
    for file in session.scalars(sa.select(CourseFile).where(CourseFile.course_id == copy.source.id)).all():
        twin = CourseFile(course_id=copy.target.id, **_columns(file, "id", "course_id"))
        for number in {file.latest, file.published or file.latest}:
            revision = revision_of(session, file, number)
            assert revision is not None
            session.add(
                Revision(file=twin, **_columns(revision, "id", "file_id", "to_publish", "is_waiting"))
            )


def _columns(row: CourseFile | Revision, *left_out: str) -> dict[str, object]:
    return {column.key: getattr(row, column.key) for column in row.__table__.c if column.key not in left_out}
