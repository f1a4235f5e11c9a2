"""A file as numbered rows of cells, before anything is known of its header."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from itertools import chain, islice
from typing import IO, NamedTuple
from unicodedata import normalize
from zipfile import ZipFile, is_zipfile

from alternant.decoding import open_text
from alternant.errors import InputError
from alternant.tables.archives import ARCHIVE_ERRORS, Allowance

LONGEST_CELL = 50_000_000
csv.field_size_limit(LONGEST_CELL)

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SEPARATORS = "\t;,| "  # in order of preference, where two fit equally well
_QUOTED = re.compile(r'"((?:[^"\\]|""|\\.)*+)"')


class Cells(NamedTuple):
    line: int
    cells: list[str]


def read_cells(binary: IO[bytes]) -> Iterator[Cells]:
    """The rows that hold something, with each cell stripped of stray spaces and its accents composed."""
    is_workbook = binary.read(4) in WORKBOOK_SIGNATURES
    binary.seek(0)
    for line, cells in _sheet_rows(binary) if is_workbook else _text_rows(open_text(binary)):
        cells = [cell.strip() for cell in cells]
        if not (joined := "".join(cells)).isascii() or "\0" in joined:
            cells = [normalize("NFC", cell.replace("\0", "").strip("\u200b\ufeff ")) for cell in cells]
        if any(cells):
            yield Cells(line, cells)


def _text_rows(text: io.TextIOWrapper) -> Iterator[Cells]:
    sample = text.readlines(100_000)
    if declared := re.fullmatch(r'"?sep=(.)"?\n', sample[0] if sample else ""):  # Excel's own hint
        sample[0] = "\n"
    # A tab-separated file is seldom quoted, and a quotation mark there may open a cell and never close.
    dialects = [("\t", False), *((separator, True) for separator in _SEPARATORS)]
    dialects = [dialect for dialect in dialects if not declared or dialect[0] == declared[1]] or dialects
    best, best_fit = ("\t", False), 0.0  # a single column, unless something fits
    for dialect in dialects:
        if best_fit < 2 and any(dialect[0] in line for line in sample) and (fit := _fit(sample, *dialect)) > best_fit:
            best, best_fit = dialect, fit
    return _split(chain(sample, text), *best)


def _fit(sample: list[str], separator: str, quoted: bool) -> float:
    """How much the sample looks like a table when split so: 0 for not at all, up to 2."""
    rows = _split(sample, separator, quoted, checked=False)
    widths = [len(cells) for _, cells in islice(rows, 60) if any(cells)]
    split = [width for width in widths if width > 1]
    if not split:
        return 0
    width, count = Counter(split).most_common(1)[0]
    if separator == " ":  # R's write.table, whose header lacks a cell for the row names
        regular = set(widths[1:]) == {width} and (widths[0] > 1 or sample[0].startswith('"'))
        return 1.2 if regular and widths[0] in (width, width - 1) else 0
    below_titles = widths[widths.index(split[0]) :]
    if widths[0] == 1 and count < 0.7 * len(below_titles) and separator != "\t":
        return 0  # one column of sentences, some with commas
    return (count + len(split)) / len(widths)


def _split(lines: Iterable[str], separator: str, quoted: bool, *, checked: bool = True) -> Iterator[Cells]:
    if not quoted:
        for number, line in enumerate(lines, 1):
            cells = line.rstrip("\n").split(separator)
            yield Cells(number, [_unquoted(cell) for cell in cells] if '"' in line else cells)
        return

    record: list[str] = []

    def recorded() -> Iterator[str]:
        for line in lines:
            record.append(line)
            yield line

    def parsed(source: Iterable[str], *, strict: bool) -> Iterator[list[str]]:
        escape = "\\" if separator == " " else None
        return csv.reader(source, delimiter=separator, skipinitialspace=True, escapechar=escape, strict=strict)

    number = 1
    try:
        for cells in parsed(recorded(), strict=False):
            if checked and len(record) > 1:  # a stray quotation mark would swallow the rows below it
                list(parsed((re.sub(r'" +', '"', line) for line in record), strict=True))
            yield Cells(number, cells)
            number += len(record)
            record.clear()
    except csv.Error as error:
        raise InputError(f"line {number}: a quotation mark opens a cell and is not closed properly.") from error


def _unquoted(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell.strip())
    return quoted[1].replace('""', '"').replace('\\"', '"') if quoted else cell


def _sheet_rows(binary: IO[bytes]) -> Iterator[Cells]:
    """The visible sheet with the most cells: the others tend to be notes, codebooks and pivot tables."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if is_zipfile(binary):
            Allowance().take(ZipFile(binary))
        binary.seek(0)
        workbook = CalamineWorkbook.from_filelike(binary)
        names = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = [
            workbook.get_sheet_by_name(name, load_merged_cells=False)
            for name in names
            if name != "codebook" or len(names) == 1
        ]
    except (CalamineError, *ARCHIVE_ERRORS) as error:
        raise InputError(f"This is not a workbook that can be read ({error}). Save it as xlsx or CSV.") from error
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width, default=None)
    for number, values in enumerate(sheet.iter_rows() if sheet and sheet.height else (), 1):
        yield Cells(number, [_shown(value) for value in values])


def _shown(value: object) -> str:
    """A cell as a CSV file would have it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value)
