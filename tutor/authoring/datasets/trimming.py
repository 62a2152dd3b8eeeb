"""An imported table, cut down to the columns that its scenario uses."""

import re

from question_bank.exhibits.files import numbers_as_csv
from question_bank.language.errors import AuthorError
from question_bank.loading import read_toml
from tutor.spreadsheets import TableError, read_table


def used_columns(scenario: bytes, data: bytes, path: str) -> bytes:
    declared = read_toml(scenario)
    columns = declared.get("columns")
    columns = {n: c for n, c in columns.items() if isinstance(c, dict)} if isinstance(columns, dict) else {}
    formulas = [declared.get("keep"), *(column.get("formula", name) for name, column in columns.items())]
    used = set(re.findall(r"\w+", " ".join(formula for formula in formulas if isinstance(formula, str))))
    try:
        table = read_table(data)
    except TableError as error:
        raise AuthorError(str(error), file=path) from error
    # A heading in another letter case will do, unless the table has the exact one too.
    unfound = {name.lower(): name for name in sorted(used.difference(table.header))}
    names = {each: each if each in used else unfound.get(each.lower()) for each in table.header}
    numbers = {name: table.numbers(heading) for heading, name in names.items() if name}
    if len(numbers) < sum(map(bool, names.values())):
        raise AuthorError("two headings differ only in their letter case; rename one", file=path)
    if skipped := next((note for note in table.notes if "below the table" in note), None):
        raise AuthorError(f"{skipped} Keep only the header and the rows.", file=path)
    for name, column in numbers.items():
        if column.bad_cells or column.gaps:
            fault = column.bad_cells[0] if column.bad_cells else f"line {column.gaps[0]} has a gap"
            raise AuthorError(f"{fault}; mend or remove the row", name, path)
    if not numbers:
        raise AuthorError(
            f"it has none of the scenario's columns, only {', '.join(table.header)[:200]}", file=path
        )
    return numbers_as_csv({name: column.values for name, column in numbers.items()}).encode()
