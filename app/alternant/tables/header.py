"""Finding a table's header below its titles, and naming its columns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import attrgetter

from alternant import limits
from alternant.errors import InputError
from alternant.tables.cells import Cells
from alternant.tables.numbers import readings

_SAMPLE_ROWS = 1000
_TOTAL = re.compile(r"(?:grand )?totals?:?|sum:?", re.IGNORECASE)


def split_header(rows: Iterable[Cells]) -> tuple[list[str], Iterator[Cells]]:
    """The columns' names, and the rows below the header with one cell for each."""
    rows = iter(rows)
    sample = limits.sample(rows, attrgetter("cells"), _SAMPLE_ROWS)
    if not sample:
        raise InputError("The file is empty.")
    position = _header_position([row.cells for row in sample])
    header, below = sample[position].cells, sample[position + 1 :]
    if below and all(len(cells) == len(header) + 1 for _, cells in below) and any(cells[-1] for _, cells in below):
        header = ["", *header]  # R's write.table gives the row names no heading
    unnamed = [index for index, name in enumerate(header) if not name]
    unused = {index for index in unnamed if not any(any(cells[index : index + 1]) for _, cells in below)}
    kept = [index for index in range(len(header)) if index not in unused]
    return _names(header, kept), _fitted(_without_totals(chain(below, rows)), header, kept)


def _header_position(rows: list[list[str]]) -> int:
    filled = [sum(map(bool, cells)) for cells in rows]
    widest = max(filled[:50])
    for position, cells in enumerate(rows[:-1]):
        is_short = filled[position] <= widest / 2 and not (widest == 2 == len(cells) and not cells[0])
        following = rows[position + 1]
        is_outdone = filled[position] < filled[position + 1] == widest and bool(cells[0]) and _is_wording(following)
        if not is_short and not is_outdone:
            return position
    return len(rows) - 1


def _is_wording(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return len(set(filled)) == len(filled) and not any(map(readings, filled))


def _names(header: list[str], kept: list[int]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for index in kept:
        name = " ".join(header[index].split()) or ("row" if index == kept[0] else f"column {index + 1}")
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def _without_totals(rows: Iterator[Cells]) -> Iterator[Cells]:
    """A spreadsheet's last row may sum up the others."""
    if (last := next(rows, None)) is None:
        return
    for row in rows:
        yield last
        last = row
    label, *sums = filter(None, last.cells)
    if not (_TOTAL.fullmatch(label) and sums and all(map(readings, sums))):
        yield last


def _fitted(rows: Iterable[Cells], header: list[str], kept: list[int]) -> Iterator[Cells]:
    width = len(header)
    for line, cells in rows:
        if cells == header:  # files pasted one below the other
            continue
        if any(cells[width:]):
            raise InputError(
                f"line {line}: there are {len(cells)} cells, but the header has {width}. "
                "A cell that holds the separator needs quotation marks around it."
            )
        cells += [""] * (width - len(cells))
        yield Cells(line, cells if len(cells) == len(kept) else [cells[index] for index in kept])
