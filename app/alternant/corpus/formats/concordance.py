"""Concordances: the exports of CQPweb, AntConc and Sketch Engine, and tables with left, node and right columns."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from alternant.corpus.document import Span, Tag
from alternant.corpus.formats.tagged import tag_separator, tagged_word
from alternant.corpus.metadata import TEXT_KEYS, shared_facts
from alternant.corpus.overlaps import Line, Stretch, letters_of, stretches
from alternant.corpus.passages import Heading, Passage, Reading
from alternant.corpus.source import Source, damaged
from alternant.corpus.words import Word, passage_of
from alternant.errors import InputError
from alternant.tables.table import find_column

_LEFT = ("context before", "left", "left context", "context left", "preceding context", "preceding", "before", "pre")
_HIT = ("query item", "kwic", "hit", "node", "match", "keyword", "node word", "search term", "key", "center")
_RIGHT = (
    "context after",
    "right",
    "right context",
    "context right",
    "following context",
    "subsequent",
    "after",
    "post",
)
_TAGGED = ("tagged context before", "tagged query item", "tagged context after")
_SOURCE = (*TEXT_KEYS, "reference", "docname", "source")
_STRUCTURE = re.compile(r"\s*(?:</?(?:s|p|doc|text|u)(?:\s[^<>]*)?>\s*)+")
_HIT_MARKS = re.compile(r"^<<<\s*|\s*>>>$")
_FILE = re.compile(r".+\.[A-Za-z]\w{1,4}")


class Row(NamedTuple):
    source: str
    line: Line


def recognises(source: Source) -> bool:
    if not source.columns or (source.options.text_column and find_column(source.columns, source.options.text_column)):
        return False
    return bool(_context_columns(source) or _headerless_layout(source))


def _context_columns(source: Source) -> list[str]:
    columns = [find_column(source.columns, *names) for names in (_LEFT, _HIT, _RIGHT)]
    return list(filter(None, columns)) if all(columns) else []


def _headerless_layout(source: Source) -> tuple[int, slice] | None:
    """Where the text's name and the context are, in an export with no header."""
    try:
        sample = [cells for _, cells in islice(source.cells(), 50)]
    except InputError:
        return None
    width = max(map(len, sample), default=0)
    sample = [cells for cells in sample if len(cells) == width and sum(map(bool, cells)) > 2]

    def mostly(pattern: str | re.Pattern[str], index: int) -> bool:
        return index < width and sum(bool(re.fullmatch(pattern, row[index])) for row in sample) > 0.8 * len(sample)

    def is_context(index: int) -> bool:
        return index < width and sum(len(cells[index].split()) for cells in sample) >= 2 * len(sample)

    numbered = mostly(r"[\d.]+", 0)
    if numbered and mostly("<<<.*>>>", 3):  # CQPweb
        return 1, slice(2, 5)
    for file in range(2 if numbered else 1):
        if mostly(_FILE, file) and is_context(file + 1) and is_context(file + 3):  # AntConc 4
            return file, slice(file + 1, file + 4)
    for file in (2, 3, 4):
        if numbered and mostly(_FILE, file) and is_context(1):  # AntConc 3
            return file, slice(1, file)
    if width == 4 and mostly(r"doc#\d+.*", 0):  # Sketch Engine
        return 0, slice(1, 4)
    return None


def read(source: Source) -> Reading:
    """The lines of one text may lie anywhere in the file, so the whole concordance is held."""
    by_text: dict[str, list[Line]] = {}
    for name, line in rows(source):
        by_text.setdefault(name, []).append(line)
    for name, lines in by_text.items():
        if name:
            yield Heading(name, shared_facts([line.facts for line in lines]))
        for stretch in stretches(lines, from_one_text=bool(name)):
            if not name:
                yield Heading(stretch.lines[0][1].unit, shared_facts([line.facts for _, line in stretch.lines]))
            yield from _passages(stretch)


def rows(source: Source) -> Iterator[Row]:
    if context := _context_columns(source):
        return _rows_below_header(source, context)
    if layout := _headerless_layout(source):
        return _headerless_rows(source, *layout)
    raise InputError(
        "A concordance needs columns named Left, Hit and Right. "
        f"The columns are: {', '.join(column[:30] for column in source.columns) or 'none'}."
    )


def _rows_below_header(source: Source, context: list[str]) -> Iterator[Row]:
    columns = source.columns
    tagged = list(filter(None, (find_column(columns, name) for name in _TAGGED)))
    text = find_column(columns, *_SOURCE) or ""
    number = find_column(columns, "number of hit", "hit number", "id", "cases", "no") or ""
    begin, end = (find_column(columns, f"match {edge} corpus position") or "" for edge in ("begin", "end"))
    own = {*context, *tagged, text, number, begin, end, find_column(columns, "url"), "row"}
    for count, (_, row) in enumerate(source.rows(), 1):
        facts = {column: value for column, value in row.items() if column not in own}
        line = _line([row[column] for column in context], [row[column] for column in tagged], facts)
        position = int(row[begin]) if re.fullmatch(r"[0-9]{1,15}", row.get(begin, "")) else None
        unit = f"{row.get(text, '')} hit {row.get(number) or count}".strip()
        yield Row(row.get(text, ""), line._replace(unit=unit, position=position))


def _headerless_rows(source: Source, file: int, context: slice) -> Iterator[Row]:
    count = 0
    for number, cells in source.cells():
        if not count and sum(map(bool, cells)) <= 2:  # a title
            continue
        if len(cells) <= max(file, context.stop - 2):
            raise damaged(number, f"expected at least {max(file + 1, context.stop)} columns, and found {len(cells)}.")
        count += 1
        parts = cells[context]
        if context.stop - context.start == 2:  # AntConc 3 has the hit and the right context in one cell
            hit = re.match(r"[\w'’-]*", parts[1])
            parts[1:] = [hit[0], parts[1][hit.end() :]] if hit else []
        elif context.stop - context.start == 1:  # or all three
            parts = ["", *parts]
        line = _line([*parts, "", ""][:3], [], {})
        yield Row(cells[file], line._replace(unit=f"{cells[file]} hit {count}"))


def _line(context: list[str], tagged: list[str], facts: dict[str, str]) -> Line:
    left, hit, right = (_cleaned(cell) for cell in context)
    tokens = " ".join(map(_cleaned, tagged or context))
    words = []
    if separator := ("_" in tokens or "/" in tokens) and tag_separator(tokens):
        words = [tagged_word(token, separator) for token in tokens.split()]
        if not tagged:
            left, hit, right = (
                re.sub(r"\S+", lambda token: tagged_word(token[0], separator).text, cell) for cell in (left, hit, right)
            )
    text = f"{left} {hit}{'' if re.match(r'[,.;:!?]', right) else ' '}{right}"
    start = len(letters_of(left))
    return Line(text, Span(start, start + len(letters_of(hit))), "", facts, _tags(words, letters_of(text)))


def _cleaned(cell: str) -> str:
    """A line break stands for the end of a sentence."""
    cell = _STRUCTURE.sub("\n", " ".join(_HIT_MARKS.sub("", cell).split()))
    return re.sub(r"(?<=\w)''(?=\w)", "'", cell)


def _tags(words: list[Word], letters: str) -> list[Tag]:
    tags, start = [], 0
    for text, tag, _ in words:
        if not letters.startswith(text, start):
            break
        tags.append(Tag(start, start + len(text), tag))
        start += len(text)
    return tags


def _passages(stretch: Stretch) -> Iterator[Passage]:
    hits = {Span(at + line.hit.start, at + line.hit.end): line.unit for at, line in reversed(stretch.lines)}
    tags = {at + start: (at + end, tag) for at, line in stretch.lines for start, end, tag in line.tags if tag}
    before = 0
    for sentence in stretch.text.split("\n"):
        text = passage_of([Word(token) for token in sentence.split()]).text
        places = [index for index, character in enumerate(text) if character != " "]
        inside = range(before, before + len(places))

        def placed(start: int, end: int, places: list[int] = places, before: int = before) -> Span:
            return Span(places[start - before], places[min(end - before, len(places)) - 1] + 1)

        own = sorted(hit for hit in hits if hit.start in inside and hit.end > hit.start)
        yield Passage(
            text,
            unit=hits[own[0]] if own else stretch.lines[0][1].unit,
            hits=[placed(*hit) for hit in own],
            tags=[
                Tag(*placed(start, tags[start][0]), tags[start][1])
                for start in (inside if tags else ())
                if start in tags
            ],
        )
        before += len(places)
