"""A course's files as a folder or a zip: questions/NAME.toml, scenarios/NAME.toml and scenarios/NAME.csv."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from question_bank.language.errors import AuthorError, at
from question_bank.loading import MAX_DATA_BYTES, MAX_FILE_BYTES, decode, read_file
from tutor.authoring.datasets.trimming import used_columns

MAX_ENTRIES = 20_000  # a zip of a working copy holds git's own files too
MAX_CONTENT_FILES = 600
MAX_TOTAL_BYTES = 60_000_000

Files = dict[str, bytes]
Entry = tuple[str, Callable[[int], bytes]]  # a path, and a way to read at most so many bytes and one more


def write_zip(files: Mapping[str, bytes]) -> bytes:
    """The same files always give the same bytes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in sorted(files):
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, files[path], zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def write_path(path: Path, files: Mapping[str, bytes]) -> None:
    if path.suffix.lower() == ".zip":
        path.write_bytes(write_zip(files))
        return
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content)


def read_path(path: Path) -> Files:
    """A folder, a zip or one file, by paths that lead the user to each."""
    if path.suffix.lower() == ".zip":
        with at(file=str(path)):
            files = read_zip(read_file(path, MAX_TOTAL_BYTES))
        return {str(path / name): content for name, content in files.items()}
    shown = {
        _proper_path(_within(file)): file if file.parent.name else file.absolute() for file in _files_at(path)
    }
    return {str(shown.get(name, name)): content for name, content in read_folder(path).items()}


def reader(stream: IO[bytes]) -> Callable[[int], bytes]:
    return lambda most: stream.read(most + 1)


def read_zip(content: bytes) -> Files:
    """Nothing is unpacked on to disk, and no entry is read past its limit, whatever size it claims."""
    if content.count(b"PK\x01\x02") > MAX_ENTRIES:
        raise AuthorError(f"the zip holds over {MAX_ENTRIES:,} files; zip only the questions and scenarios")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return gather((each.filename, partial(_unpack, archive, each)) for each in archive.infolist())
    except AuthorError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise AuthorError("the zip is damaged, or has a password; make it again") from error


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, most: int) -> bytes:
    # zipfile unpacks the other methods without regard to how much was asked for.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise AuthorError("it is packed in an unusual way; make the zip again with ordinary compression")
    with archive.open(entry) as file:
        return file.read(most + 1)


def read_folder(path: Path) -> Files:
    return gather((_within(file), partial(read_file, file)) for file in _files_at(path))


def _files_at(path: Path) -> list[Path]:
    """Links are not followed, nor hidden folders entered. A scenario that is named alone brings its data."""
    if not path.is_dir():
        return [
            path,
            *(data for data in [path.with_suffix(".csv")] if data.is_file() and not data.is_symlink()),
        ]
    files = (file for file in sorted(path.rglob("*")) if file.is_file() and not file.is_symlink())
    return [file for file in files if not any(part.startswith(".") for part in file.relative_to(path).parts)]


def _within(file: Path) -> str:
    return f"{file.absolute().parent.name.lstrip('.')}/{file.name}"


def gather(entries: Iterable[Entry]) -> Files:
    """The content among some files, each at its proper path, and with only the columns that scenarios use."""
    files: Files = {}
    room = MAX_TOTAL_BYTES
    for given, read in entries:
        if (path := _proper_path(given)) is None:
            continue
        with at(file=given):
            most = MAX_DATA_BYTES if path.endswith(".csv") else MAX_FILE_BYTES
            if path in files:
                raise AuthorError("another file has the same name; rename one of them")
            files[path] = read(most)
            if len(files[path]) > most:
                raise AuthorError(f"the file is larger than {most // 1000:,} kB")
        room -= len(files[path])
        if room < 0 or len(files) > MAX_CONTENT_FILES:
            raise AuthorError(
                f"there are over {MAX_CONTENT_FILES} files, or {MAX_TOTAL_BYTES // 10**6} MB in all"
            )
    found: Files = {}
    for path in (path for path in files if path.endswith(".toml")):
        with at(file=path):
            found[path] = decode(files[path]).replace("\r\n", "\n").encode()
            if b"\0" in found[path]:
                raise AuthorError("the file is not UTF-8 text; save it as UTF-8")
            if path.startswith("scenarios/") and (data := path.removesuffix("toml") + "csv") in files:
                found[data] = used_columns(found[path], files[data], data)
    return found


def _proper_path(given: str) -> str | None:
    """Only a file's own name and its folder's count, so a path can lead nowhere."""
    path = PurePosixPath(given.replace("\\", "/").lower())
    if any(part.startswith((".", "__macosx")) and part != ".." for part in path.parts):
        return None
    if path.parent.name == "scenarios" and path.suffix in (".toml", ".csv"):
        return f"scenarios/{path.name}"
    if path.suffix != ".toml" or path.name == "pyproject.toml":
        return None
    return f"{'misconceptions' if path.parent.name == 'misconceptions' else 'questions'}/{path.name}"
