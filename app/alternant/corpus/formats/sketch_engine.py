"""Sketch Engine's concordances as TXT and as XML. Its CSV and Excel exports are tables like any other's."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from alternant.corpus.kwic import Row, joined, line_of, row_of
from alternant.corpus.passages import Reading
from alternant.corpus.source import Source
from alternant.corpus.xml import parsed, root_name

_LINE = re.compile(r"(?:([^|<]*)\|)?(.*?)<coll>(.*)</coll>(.*)")
_PARTS = {"left": 0, "left_context": 0, "kwic": 1, "right": 2, "right_context": 2, "ref": 3}


def recognises(source: Source) -> bool:
    if root_name(source) in ("export", "concordance"):
        return "<kwic>" in source.head
    return not source.is_named_as_table and any(
        (match := _LINE.match(line)) and match[1] is not None for line in source.head_lines[:30] if "</coll>" in line
    )


def read(source: Source) -> Reading:
    return joined(parsed(source, _Lines()) if root_name(source) in ("export", "concordance") else _text_rows(source))


def _text_rows(source: Source) -> Iterator[Row]:
    """Below a header on the query, each line is `reference | left <coll>hit</coll> right`."""
    count = 0
    for number, line in source.lines():
        if "</coll>" in line and (match := _LINE.match(line)):
            count += 1
            reference, *context = match.groups("")
            yield row_of(reference.strip(), count, line_of(context, [], {}))
        elif count and line.strip():
            source.slips.append((number, "this line has no hit between <coll> and </coll>, so it is left out."))


class _Lines:
    """The reference is the attribute `refs` or, in the older export, the element `ref`."""

    def __init__(self) -> None:
        self._read: list[Row] = []
        self._parts: dict[int | None, str] = defaultdict(str)
        self._part: int | None = None
        self._count = 0

    def take(self) -> list[Row]:
        read, self._read = self._read, []
        return read

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._part = _PARTS.get(tag, self._part)
        if tag == "line":
            self._parts = defaultdict(str, {3: attributes.get("refs", "")})

    def data(self, text: str) -> None:
        self._parts[self._part] += text

    def end(self, tag: str) -> None:
        if tag in _PARTS:
            self._part = None
        elif tag == "line":
            self._count += 1
            *context, reference = (self._parts[part] for part in range(4))
            self._read.append(row_of(reference.strip(), self._count, line_of(context, [], {})))

    def close(self) -> None:
        pass
