"""Two snapshots, row by row."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any, Literal

from alternant.alternations.rows import Row
from alternant.studies.database import Database
from alternant.studies.snapshots.stored import snapshot_rows
from alternant.studies.tables import Snapshot

Key = tuple[int, int]
COLUMNS = {
    "id": "The item's id.",
    "change": "added or removed, for a row; changed, for one of its values.",
    "column": "The column whose value changed.",
    "before": "Its value in the first snapshot.",
    "after": "Its value in the second snapshot.",
    "sentence": "The item's sentence.",
}


@dataclass(frozen=True)
class Difference:
    id: int
    change: Literal["added", "removed", "changed"]
    sentence: str
    values: dict[str, tuple[Any, Any]] = field(default_factory=dict)  # column -> before, after


@dataclass(frozen=True)
class Comparison:
    added: int
    removed: int
    changed: int
    same: int
    by_column: dict[str, int]
    settings: dict[str, tuple[Any, Any]]  # the settings and versions that differ
    differences: list[Difference]  # the stretch that was asked for


def compare(database: Database, first: Snapshot, second: Snapshot, skip: int, limit: int) -> Comparison:
    rows: Counter[str] = Counter()
    columns: Counter[str] = Counter()
    shown = []
    for position, difference in enumerate(differences(database, first, second)):
        rows[difference.change] += 1
        columns.update(difference.values.keys())
        if skip <= position < skip + limit:
            shown.append(difference)
    same = first.rows - rows["removed"] - rows["changed"]
    settings = _differing(first.provenance, second.provenance)
    return Comparison(
        rows["added"], rows["removed"], rows["changed"], same, dict(columns.most_common()), settings, shown
    )


def differences(database: Database, first: Snapshot, second: Snapshot) -> Iterator[Difference]:
    """Items never change their order, so the two can be read side by side with only ids in memory."""
    in_second = {key for key, _ in _keyed(snapshot_rows(database, second))}
    later = _keyed(snapshot_rows(database, second))
    for key, before in _keyed(snapshot_rows(database, first)):
        if key not in in_second:
            yield Difference(before["id"], "removed", before["sentence"])
            continue
        for other, after in later:
            if other == key:
                if before != after and (values := _differing(before, after)):
                    yield Difference(after["id"], "changed", after["sentence"], values)
                break
            yield Difference(after["id"], "added", after["sentence"])
    for _, after in later:
        yield Difference(after["id"], "added", after["sentence"])


def difference_rows(database: Database, first: Snapshot, second: Snapshot) -> Iterator[Row]:
    """A table with the `COLUMNS`."""
    for difference in differences(database, first, second):
        for column, (before, after) in (difference.values or {"": (None, None)}).items():
            yield vars(difference) | {"column": column, "before": before, "after": after}


def _keyed(rows: Iterable[Row]) -> Iterator[tuple[Key, Row]]:
    """The parts of a split sentence share an id."""
    for id, parts in groupby(rows, itemgetter("id")):
        for number, row in enumerate(parts):
            yield (id, number), row


def _differing(before: Row, after: Row) -> dict[str, tuple[Any, Any]]:
    pairs = ((name, (before.get(name), after.get(name))) for name in before | after)
    return {name: (old, new) for name, (old, new) in pairs if old != new and (old, new) not in ((None, ""), ("", None))}
