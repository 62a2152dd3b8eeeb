"""The form's view of a question file. Only the fields that were changed are written."""

import re
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from question_bank.language.errors import AuthorError
from tutor.authoring.toml_editing import rewritten, table_of
from tutor.courses.names import folded

Table = dict[str, Any]
Row = dict[str, str]

_WORDS = ("title", "skill", "task", "prompt", "solution")
_PART_WORDS = ("key", "approximate", "accept", "unit")
_TYPED = ("number", "expression", "interval", "change")
_ELSEWHERE = ("require", "variables", "models", "exhibits", "steps", "checks")
_NUMBER = re.compile(r"-?\d{1,30}(\.\d{1,30})?")
_MOST_ROWS = 110


@dataclass(frozen=True)
class QuestionForm:
    """Fields are named for their keys. A list's rows are numbered: `params.0.name`, `hints.1.text`."""

    source: str
    table: Table
    fields: dict[str, str]

    @classmethod
    def of(cls, source: str) -> QuestionForm:
        """Raises AuthorError if only the TOML can show the file."""
        table = table_of(source)
        try:
            return cls(source, table, _fields(table))
        except (AttributeError, TypeError, KeyError, ValueError) as error:
            raise AuthorError(
                "a key holds the wrong kind of value, so the form cannot show the file"
            ) from error

    @property
    def typed_parts(self) -> dict[str, Table]:
        return _typed_parts(self.table)

    @property
    def left_to_toml(self) -> list[str]:
        parts = [f"the part {name}" for name in self.table.get("parts", ()) if name not in self.typed_parts]
        return [*parts, *(key for key in _ELSEWHERE if key in self.table)]

    def edited(self, sent: Mapping[str, str]) -> str:
        """The file, with the changes that a browser sent."""
        edit = _Edit(self.fields, {name: tidied(value).strip() for name, value in sent.items()})
        table = deepcopy(self.table)
        edit.copy(table, "", _WORDS, _text)
        edit.copy(table, "", ("difficulty",), _number_or_text)
        if edit.changed("scenario") and "scenario" in table:
            _put(table["scenario"], "only", [edit.now("scenario")] if edit.now("scenario") else None)
        if rows := edit.rows("hints", "text"):
            hints = dict(enumerate(table.get("hints", ())))
            table["hints"] = [
                _text(edit.now(f"{row}.text")) if edit.changed(f"{row}.text") else hints[index]
                for index, row in enumerate(rows)
                if edit.now(f"{row}.text")
            ]
        edit.named_rows(table, "params", "params", _param)
        edit.named_rows(table, "values", "values", _value)
        for name, part in _typed_parts(table).items():
            edit.copy(part, f"parts.{name}.", _PART_WORDS, str)
            _set_precision(edit, part, f"parts.{name}.")
            had = set(part.get("mistakes", ()))
            edit.named_rows(part, "mistakes", f"parts.{name}.mistakes", _mistake)
            gone = had.difference(*(each.get("mistakes", ()) for each in table["parts"].values()))
            if edit.changed(f"parts.{name}.approximate") and "approximate" not in part:
                gone |= {"approximation-for-exact", "exact-for-approximate"}
            if gone.intersection(table.get("targets", ())):
                table["targets"] = [target for target in table["targets"] if target not in gone]
        return rewritten(self.source, table)


def tidied(sent: str) -> str:
    """Browsers end lines with CR LF."""
    return sent.replace("\r\n", "\n")


def row_count(fields: Mapping[str, str], prefix: str, column: str) -> int:
    return next(
        (index for index in range(_MOST_ROWS) if f"{prefix}.{index}.{column}" not in fields), _MOST_ROWS
    )


def _typed_parts(table: Table) -> dict[str, Table]:
    return {name: part for name, part in table.get("parts", {}).items() if part.get("kind") in _TYPED}


def _fields(table: Table) -> dict[str, str]:
    fields = {key: _shown(table.get(key, "")) for key in (*_WORDS, "difficulty")}
    fields["scenario"] = ", ".join(table.get("scenario", {}).get("only", ()))
    if not all(isinstance(table.get(key, []), list) for key in ("hints", "targets")):
        raise TypeError
    rows: dict[str, list[Row]] = {
        "hints": [{"text": _shown(hint)} for hint in table.get("hints", ())],
        "params": [_param_row(name, param) for name, param in table.get("params", {}).items()],
        "values": [{"name": name, "formula": _shown(v)} for name, v in table.get("values", {}).items()],
    }
    for name, part in _typed_parts(table).items():
        fields |= {f"parts.{name}.{key}": _shown(part.get(key, "")) for key in _PART_WORDS}
        precision = "digits" if "digits" in part else "decimals"
        fields |= {
            f"parts.{name}.precision": precision,
            f"parts.{name}.places": _shown(part.get(precision, "")),
        }
        rows[f"parts.{name}.mistakes"] = [
            {"name": id, **{key: _shown(value) for key, value in _in_full(mistake).items()}}
            for id, mistake in part.get("mistakes", {}).items()
        ]
    for prefix, listed in rows.items():
        for index, row in enumerate(listed):
            fields |= {f"{prefix}.{index}.{column}": value for column, value in row.items()}
    return fields


def _param_row(name: str, param: Table) -> Row:
    picks = param.get("one_of", [])
    if any(isinstance(pick, dict | bool) or re.search(r"[,\n]", str(pick)) for pick in picks):
        return {"name": name, "kept": "yes"}
    grid = {key: _shown(param.get(key, "")) for key in ("from", "to", "step")}
    return {"name": name, "one_of": ", ".join(map(_shown, picks)), **grid}


def _shown(value: Any) -> str:
    return str(value).strip()


def _in_full(mistake: Any) -> Table:
    return dict(mistake) if isinstance(mistake, dict) else {"formula": mistake}


@dataclass(frozen=True)
class _Edit:
    shown: Mapping[str, str]
    sent: Mapping[str, str]

    def now(self, field: str) -> str:
        return self.sent.get(field, self.shown.get(field, ""))

    def changed(self, field: str) -> bool:
        # A one-line box drops the line breaks of what it is given.
        shown = self.shown.get(field, "")
        return self.now(field) not in (shown, shown.replace("\n", ""))

    def copy(self, table: Table, prefix: str, keys: tuple[str, ...], read: Callable[[str], Any]) -> None:
        for key in keys:
            if self.changed(prefix + key):
                _put(table, key, read(typed) if (typed := self.now(prefix + key)) else None)

    def rows(self, prefix: str, column: str) -> list[str]:
        return [
            f"{prefix}.{index}" for index in range(row_count({**self.shown, **self.sent}, prefix, column))
        ]

    def named_rows(self, table: Table, key: str, prefix: str, read: Callable[[_Edit, str, Any], Any]) -> None:
        old, new = table.get(key, {}), dict[str, Any]()
        for row in self.rows(prefix, "name"):
            name, was = self.now(f"{row}.name"), self.shown.get(f"{row}.name")
            if key == "mistakes" and name and name != was:
                name = "-".join(re.findall(r"[a-z0-9]+", folded(name)))
                if not name:
                    raise AuthorError("put some letters from a to z in the mistake's name", prefix)
            if name in new:
                raise AuthorError(f"{name} is listed twice; rename one", prefix)
            if name:
                new[name] = read(self, f"{row}.", old.get(was))
            elif was is None and any(
                value for field, value in self.sent.items() if field.startswith(f"{row}.")
            ):
                raise AuthorError("a row has no name; give it one", prefix)
        if new or old:
            _put(table, key, new or None)


def _param(edit: _Edit, row: str, old: Table | None) -> Table:
    param = old or {}
    edit.copy(param, row, ("from", "to", "step"), _number_or_text)
    edit.copy(param, row, ("one_of",), _picks)
    return param


def _picks(typed: str) -> list[int | Decimal | str]:
    if re.search(r"\d,\d", typed) and re.search(r"[,;]\s", typed):
        raise AuthorError("commas part the numbers of a list, so write them as in 0.5, 1000, 2500", "params")
    return [_number_or_text(pick.strip()) for pick in typed.split(",") if pick.strip()]


def _value(edit: _Edit, row: str, old: Any) -> Any:
    return edit.now(f"{row}formula") if old is None or edit.changed(f"{row}formula") else old


def _mistake(edit: _Edit, row: str, old: Any) -> Any:
    mistake = _in_full("" if old is None else old)
    edit.copy(mistake, row, ("formula", "feedback"), str)
    return mistake["formula"] if list(mistake) == ["formula"] and not isinstance(old, dict) else mistake


def _set_precision(edit: _Edit, part: Table, prefix: str) -> None:
    if edit.changed(f"{prefix}places") or edit.changed(f"{prefix}precision"):
        chosen, places = edit.now(f"{prefix}precision"), edit.now(f"{prefix}places")
        for key in ("decimals", "digits"):
            _put(part, key, _number_or_text(places) if places and key == chosen else None)


def _put(table: Table, key: str, value: Any) -> None:
    if value is None:
        table.pop(key, None)
    else:
        table[key] = value


def _text(typed: str) -> str:
    return f"{typed}\n" if "\n" in typed else typed


def _number_or_text(typed: str) -> int | Decimal | str:
    if not (number := _NUMBER.fullmatch(typed.replace("−", "-"))):
        return typed
    return Decimal(number[0]) if number[1] else int(number[0])
