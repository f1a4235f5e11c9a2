"""The one table reader: whatever a spreadsheet, R or a concordancer saved, as named columns of text."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from alternant.errors import InputError
from alternant.tables.cells import read_cells
from alternant.tables.formulas import unguarded
from alternant.tables.header import split_header

MISSING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL"})

_PLAIN_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[str]
    rows: list[dict[str, str]]
    lines: list[int]  # where each row starts in the file

    def find(self, *names: str) -> str | None:
        return find_column(self.columns, *names)

    def column(self, name: str) -> str:
        """The column as the table spells it."""
        with _naming(self.name):
            return required_column(self.columns, name)

    def values(self, column: str) -> list[str]:
        column = self.column(column)
        return [row[column] for row in self.rows]

    def is_numeric(self, column: str) -> bool:
        cells = set(self.values(column)) - MISSING
        return bool(cells) and all(_PLAIN_NUMBER.fullmatch(_pointed(cell)) for cell in cells)

    def numbers(self, column: str) -> list[float | None]:
        """The column's numbers, written with a decimal point or comma; None where the value is missing."""
        cells = self.values(column)
        has_decimal_commas = any("," in cell and not _THOUSANDS.fullmatch(cell) for cell in cells)
        for line, cell in zip(self.lines, cells, strict=True):
            place = f"{self.name}, line {line}: “{cell}” in the column {column}"
            if cell not in MISSING and not _PLAIN_NUMBER.fullmatch(_pointed(cell)):
                raise InputError(f"{place} is not a number. Correct it, or leave the cell empty.")
            if not has_decimal_commas and _THOUSANDS.fullmatch(cell):
                raise InputError(
                    f"{place} could be {cell.replace(',', '')} or {_pointed(cell)}. "
                    "Write the column with decimal points and no thousands separator."
                )
        return [None if cell in MISSING else float(_pointed(cell)) for cell in cells]


def _pointed(cell: str) -> str:
    return cell.replace(",", ".").replace("−", "-")


def in_file(name: str, message: str) -> str:
    """A message, which may start with a line number, led by its file's name."""
    return f"{name}, {message}" if message.startswith("line ") else f"{name}: {message}"


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(in_file(name, str(error))) from error


def read_table(source: Path | str | tuple[str, bytes]) -> Table:
    """Read a CSV, TSV or similar text file, or an Excel or OpenDocument workbook: a path, or a name and bytes."""
    name, content = source if isinstance(source, tuple) else (Path(source).name, Path(source).read_bytes())
    with _naming(name):
        columns, rows = stream_table(io.BytesIO(content))
        numbered = list(rows)
    return Table(name, columns, [row for _, row in numbered], [line for line, _ in numbered])


def stream_table(binary: IO[bytes]) -> tuple[list[str], Iterator[tuple[int, dict[str, str]]]]:
    """The columns, and each row with its line, for a table that may be too long to hold."""
    names, rows = split_header(read_cells(binary))
    columns = [unguarded(name) for name in names]
    return columns, ((line, dict(zip(columns, map(unguarded, cells), strict=True))) for line, cells in rows)


def column_key(name: str) -> str:
    """What is left of a column's name without letter case, spaces and punctuation."""
    return re.sub(r"[\s._-]+", "", name.casefold())


def find_column(columns: Iterable[str], *names: str) -> str | None:
    """The first of the names that is a column, as the table spells it."""
    spelled = list(columns)
    by_key = {column_key(column): column for column in reversed(spelled)}
    return next(filter(None, (name if name in spelled else by_key.get(column_key(name)) for name in names)), None)


def required_column(columns: list[str], name: str) -> str:
    column = find_column(columns, name)
    if column is None:
        raise InputError(f"There is no column “{name}”. The columns are: {', '.join(columns)}.")
    if f"{column} (2)" in columns:
        raise InputError(f"Two columns are named “{column}”. Rename one of them.")
    return column
