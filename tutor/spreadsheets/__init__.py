"""The one reader and writer of tables. Cells stay text until a column is asked for as numbers."""

from tutor.spreadsheets.formats import read_grid
from tutor.spreadsheets.grid import MAX_BYTES, MAX_ROWS, Grid, TableError
from tutor.spreadsheets.numbers import is_gap
from tutor.spreadsheets.table import Table, find_table, read_table
from tutor.spreadsheets.writing import Cell, stream_csv, stream_xlsx, write_csv

__all__ = [
    "MAX_BYTES",
    "MAX_ROWS",
    "Cell",
    "Grid",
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
