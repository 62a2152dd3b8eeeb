"""The short lesson on each built-in skill."""

from functools import cache

from question_bank.bank import CONTENT


@cache
def lessons() -> dict[str, str]:
    """Markdown, by skill."""
    return {file.stem: file.read_text("utf-8") for file in (CONTENT / "lessons").glob("*.md")}
