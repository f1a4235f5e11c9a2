"""Which rows of the metadata tables fit nothing, and which texts and speakers have no row."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from alternant.corpus.metadata import Metadata

_MOST_NAMES = 8


def listed(names: Collection[str]) -> str:
    more = f" and {len(names) - _MOST_NAMES:,} more" if len(names) > _MOST_NAMES else ""
    return ", ".join(islice(names, _MOST_NAMES)) + more


class _Tally:
    def __init__(self, noun: str, rows: Collection[str]) -> None:
        self._noun, self._has_rows = noun, bool(rows)
        self._unused, self._undescribed = dict.fromkeys(rows), dict[str, None]()

    def add(self, name: str, rows: list[str]) -> None:
        if self._has_rows and not rows:
            self._undescribed[name] = None
        for row in rows:
            self._unused.pop(row, None)

    def messages(self) -> Iterator[str]:
        if count := len(self._unused):
            rows = "1 row of the metadata fits" if count == 1 else f"{count:,} rows of the metadata fit"
            yield f"{rows} no {self._noun}: {listed(self._unused)}."
        if count := len(self._undescribed):
            subjects = f"1 {self._noun} has" if count == 1 else f"{count:,} {self._noun}s have"
            yield f"{subjects} no row in the metadata: {listed(self._undescribed)}."


class Coverage:
    """A misspelt name would otherwise show only as empty cells in an export."""

    def __init__(self, metadata: Metadata) -> None:
        self._metadata = metadata
        self._texts, self._speakers = _Tally("text", metadata.texts), _Tally("speaker", metadata.speakers)

    def add(self, name: str, text_id: str, speakers: Iterable[str]) -> None:
        tables = self._metadata
        self._texts.add(name, tables.text_rows(name, text_id))
        for speaker in speakers if tables.speakers else ():
            self._speakers.add(speaker, tables.speaker_rows(speaker, name))

    def messages(self) -> list[str]:
        return [*self._texts.messages(), *self._speakers.messages()]
