"""The two ways in which drawing from an author's file can fail."""

from collections.abc import Iterator
from contextlib import contextmanager


class AuthorError(ValueError):
    """A content file is wrong. The text names the file, the key and the remedy."""

    def __init__(self, message: str, key: str = "", file: str = "") -> None:
        super().__init__(message)
        self.message, self.key, self.file = message, key, file

    def __str__(self) -> str:
        return ": ".join(piece for piece in (self.file, self.key, self.message) if piece)


class Redraw(Exception):
    """The file is fine but these random values are unsuitable, for the reason given."""


@contextmanager
def at(key: str = "", *, file: str = "") -> Iterator[None]:
    """Say where an `AuthorError` raised inside belongs. Nested keys join with dots."""
    try:
        yield
    except AuthorError as error:
        if not error.file:
            error.key = ".".join(piece for piece in (key, error.key) if piece)
            error.file = file
        raise
