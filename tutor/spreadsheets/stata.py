"""Stata's .dta files."""

import io
import warnings
from typing import Any

from tutor.spreadsheets.grid import MAX_CELLS, MAX_ROWS, Grid, Stored, TableError, TooLarge, filled_rows


def read_stata(content: bytes) -> Grid:
    """Line 1 is the variables' names, as it would be in a CSV export."""
    import pandas as pd

    try:
        with (
            warnings.catch_warnings(action="ignore"),
            pd.read_stata(io.BytesIO(content), iterator=True) as file,
        ):
            frame = file.read(MAX_ROWS + 1, convert_categoricals=False)
            has_labels = bool(file.value_labels())
    except Exception:  # pandas meets a damaged file with errors of many kinds
        raise TableError("This Stata file is damaged or empty. Save it again, or export it as CSV.") from None
    if len(frame) > MAX_ROWS or frame.size > MAX_CELLS:
        raise TooLarge
    if has_labels:
        frame = frame.assign(**_labelled_columns(content))
    columns = [[str(name), *_cells(column)] for name, column in frame.items()]
    return Grid(*filled_rows(enumerate(map(list, zip(*columns, strict=True)), 1)))


def _labelled_columns(content: bytes) -> dict[str, Any]:
    """Columns in which every value has a label. Age, with only 90 labelled "90+", stays numbers."""
    import pandas as pd

    try:
        frame = pd.read_stata(io.BytesIO(content))
    except ValueError:  # two values share a label, so only the codes tell them apart
        return {}
    return {
        name: column
        for name, column in frame.select_dtypes("category").items()
        if all(isinstance(label, str) for label in column.cat.categories)
    }


def _cells(column: Any) -> list[str]:
    # NumPy prints a single-precision 7.1 as 7.1, where Python would print 7.099999904632568.
    numeric = column.dtype.kind in "iuf"
    texts = column.to_numpy().astype(str).tolist() if numeric else column.astype(str).tolist()
    return [
        "" if gap else Stored(text.removesuffix(".0")) if numeric else text.strip()
        for text, gap in zip(texts, column.isna().tolist(), strict=True)
    ]
