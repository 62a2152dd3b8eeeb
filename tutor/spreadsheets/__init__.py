"""The one reader of uploaded and pasted tables. Cells stay text until a column is asked for as numbers."""

from tutor.spreadsheets.formats import read_grid
from tutor.spreadsheets.grid import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, Grid, TableError
from tutor.spreadsheets.numbers import BadCell, Numbers, is_gap
from tutor.spreadsheets.table import Table, find_table, read_table
from tutor.spreadsheets.writing import Cell, stream_csv, stream_xlsx, write_csv

__all__ = [
    "MAX_BYTES",
    "MAX_CELLS",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "BadCell",
    "Cell",
    "Grid",
    "Numbers",
    "Table",
    "TableError",
    "find_table",
    "is_gap",
    "read_grid",
    "read_table",
    "stream_csv",
    "stream_xlsx",
    "write_csv",
]
