"""The script that workbook.py runs: a line of JSON and a workbook come in, and one sheet goes out as JSON."""

import io
import json
import sys
from typing import Any

from python_calamine import CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

_MAX_MEMORY_BYTES = 1_500_000_000


def _read(content: bytes, sheet: str | None, max_cells: int) -> dict[str, Any]:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    except PasswordError:
        return {"error": "password"}
    names = [
        about.name
        for about in book.sheets_metadata
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
    ]
    if sheet is not None and sheet not in names:
        return {"error": "sheet", "sheets": names}
    # The largest sheet holds the data more often than the first, which may be a cover or a codebook.
    chosen = max(
        (book.get_sheet_by_name(name, load_merged_cells=False) for name in ([sheet] if sheet else names)),
        key=lambda candidate: candidate.height * candidate.width,
    )
    if chosen.height * chosen.width > max_cells:
        return {"error": "size"}
    return {
        "sheet": chosen.name,
        "sheets": names,
        "first_line": chosen.start[0] + 1 if chosen.start else 1,
        "rows": [[_plain(cell) for cell in row] for row in chosen.to_python(preserve_errors=True)],
    }


def _plain(cell: Any) -> float | str:
    if type(cell) in (float, int):
        return float(cell)
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell.value if isinstance(cell, CellError) else str(cell).strip()


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MAX_MEMORY_BYTES, _MAX_MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    request = json.loads(sys.stdin.buffer.readline())
    sys.stdout.write(json.dumps(_read(sys.stdin.buffer.read(), **request)))
