"""Answer widgets: a part as form fields, and those fields as the one string that is its response."""

from dataclasses import dataclass
from typing import Protocol

from markupsafe import Markup
from werkzeug.datastructures import MultiDict

from question_bank.grading import Reading, Rules
from question_bank.parts import Part
from question_bank.parts.base import FIELD_SEPARATOR
from tutor.web.prose import inline

# A kind with several controls gives them all one name, and they arrive in the order of the page.
_FIELD_COUNTS = {"interval": 2, "change": 3}
_LONGEST_MENU_ITEM = 30  # what a closed menu can show on a phone


class Marked(Protocol):
    @property
    def verdict(self) -> str: ...
    @property
    def diagnosis(self) -> str | None: ...
    @property
    def feedback(self) -> str: ...


@dataclass(frozen=True)
class Answer:
    """All that the page may show of one part. Whatever is not yet due is left as None."""

    field: str  # the controls' name, unique on the page
    part: Part
    rules: Rules
    response: str = ""
    preview_url: str = ""
    locked: bool = False
    grade: Marked | None = None
    key: str | None = None  # Markdown
    comparison: str | None = None

    @property
    def values(self) -> list[str]:
        """What each control holds, or the ids of the options chosen."""
        if count := _FIELD_COUNTS.get(self.part.kind):
            return (self.response.rsplit(FIELD_SEPARATOR, count - 1) + [""] * count)[:count]
        return self.response.split(", ") if self.is_choice else [self.response]

    @property
    def is_choice(self) -> bool:
        return self.part.kind in ("choice", "choices")

    @property
    def fits_a_menu(self) -> bool:
        """A menu holds only plain text."""
        texts = [inline(text) for _, text in self.part.options]
        return self.part.kind == "choice" and all(
            "<" not in t and len(t) <= _LONGEST_MENU_ITEM for t in texts
        )

    @property
    def readings(self) -> list[Reading]:
        """How the response is understood. Working with an unreadable line still shows those above it."""
        if self.is_choice or not self.response:
            return []
        whole = self.part.read(self.response, self.rules)
        if self.part.kind == "written":
            return [] if whole.valid else [whole]
        above = self.response[: whole.position or 0].rpartition("\n")[0]
        if above and not whole.valid and (so_far := self.part.read(above, self.rules)).valid:
            return [so_far, whole]
        return [whole]


def read_response(part: Part, field: str, form: MultiDict[str, str]) -> str:
    values = [value.strip() for value in form.getlist(field)]
    if not any(values):
        return ""
    if part.kind in _FIELD_COUNTS:
        return FIELD_SEPARATOR.join(values)
    if part.kind in ("derivation", "written"):
        return "\n".join(values[0].splitlines())
    return ", ".join(sorted(set(values)))


def show_response(part: Part, response: str) -> Markup:
    """A response as the student would know it again: options by their text, and typing as it was typed."""
    if part.kind in ("choice", "choices"):
        return Markup("; ").join(inline(text) for id, text in part.options if id in response.split(", "))
    joint = {"interval": " to ", "change": " "}.get(part.kind, FIELD_SEPARATOR)
    return Markup('<span class="typed">{}</span>').format(response.replace(FIELD_SEPARATOR, joint))
