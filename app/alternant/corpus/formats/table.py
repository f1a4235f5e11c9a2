"""Tables with a column of text: a row for each sentence, utterance or whole text."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, dropwhile, groupby
from operator import attrgetter

from alternant.corpus.metadata import PERSONAL, SPEAKER_KEYS, TEXT_KEYS, VAGUE_KEYS, facts_of, shared_facts
from alternant.corpus.passages import Heading, Passage, Reading
from alternant.corpus.source import Source
from alternant.corpus.words import Word, passage_of, unescaped
from alternant.errors import InputError
from alternant.limits import held, sample, times_for
from alternant.tables import MISSING
from alternant.tables.table import column_key, find_column, required_column

_TEXT_NAMES = ("text", "sentence", "utterance", "content", "body", "transcript", "tweet", "message", "paragraph")
_DESCRIPTIVE = ("medium", "genre", "variety", "register", "age", "sex", "gender", "year", "author", "title")
_SPLIT_CLITIC = re.compile(r" (?:n't|'s|'ll|'re|'ve) ")
_CONCORDANCE_MARKS = re.compile(r"</?(?:s|coll)>|<<< | >>>")
_SAMPLE_ROWS = 5000  # a coded table's sentences may start far down


def recognises(source: Source) -> bool:
    """Prose has commas too, and a transcript has tabs, so a `.txt` file must also have a telling header."""
    if source.is_named_as_table or source.is_workbook:
        return True
    columns = source.columns
    if len(columns) < 2 or len(source.head_lines) < 2 or any(map(_is_prose, columns)):
        return False
    if find_column(columns, *_TEXT_NAMES, *TEXT_KEYS, *SPEAKER_KEYS, source.options.text_column):
        return bool(re.search(rf"""{re.escape(columns[-2])}(?: *[\t;|]|,\S|"[\t;|, ])""", source.head))
    return sum(line.count("\t") == len(columns) - 1 > 2 for line in source.head_lines) > len(source.head_lines) / 2


def _is_prose(cell: str) -> bool:
    return len(cell.split()) > 6 or (" " in cell and cell.endswith((".", "?", "!")))


def text_columns(source: Source) -> list[str]:
    """The columns that could hold the text: those of running words, and of them those named for it, if any are."""
    rows = [row for _, row in _first_rows(source.rows())]
    lengths = {column: _mean_words(rows, column) for column in source.columns}
    wordy = [column for column, length in lengths.items() if length >= 2 or len(lengths) == 1]
    named = [column for column in wordy if column_key(column).rstrip("s") in _TEXT_NAMES]
    prose = [column for column in wordy if lengths[column] >= 4 or len(lengths) == 1]
    return named or [column for column in prose if _is_named_for_text(column)] or prose


def _first_rows(rows: Iterator[tuple[int, dict[str, str]]]) -> list[tuple[int, dict[str, str]]]:
    return sample(rows, lambda numbered: numbered[1].values(), _SAMPLE_ROWS)


def _mean_words(rows: list[dict[str, str]], column: str) -> float:
    cells = [row[column] for row in rows if row[column] not in MISSING]
    return sum(cell.count(" ") + 1 for cell in cells) / len(cells) if cells else 0


def _is_named_for_text(column: str) -> bool:
    return any(word.lower().rstrip("s") in _TEXT_NAMES for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", column))


def is_metadata(source: Source) -> bool:
    """Whether a table is about texts or speakers, rather than being text itself. Titles and notes are no text."""
    columns = source.columns
    chosen = source.options.text_column and find_column(columns, source.options.text_column)
    if not find_column(columns, *TEXT_KEYS, *SPEAKER_KEYS, *VAGUE_KEYS) or len(columns) < 2:
        return False
    choices = text_columns(source)
    if chosen in choices or any(map(_is_named_for_text, choices)):
        return False
    is_named_so = re.search("meta|speakers|participants", source.short_name.lower())
    is_described = find_column(columns, *TEXT_KEYS, *SPEAKER_KEYS) and find_column(columns, *_DESCRIPTIVE)
    return bool(is_named_so or is_described or not choices)


def text_column(source: Source) -> str:
    choices = text_columns(source)
    if source.options.text_column and (len(choices) != 1 or find_column(source.columns, source.options.text_column)):
        return required_column(source.columns, source.options.text_column)
    if len(choices) > 1:
        raise InputError(f"Several columns could hold the text: {', '.join(choices)}. Choose one as the text column.")
    if not choices:
        raise InputError(
            "No column holds running text, and none is named “document” or “speaker”, as in a metadata table. "
            f"Choose the text column among: {', '.join(source.columns)}."
        )
    return choices[0]


def read(source: Source) -> Reading:
    """Rows that name their text or their speaker follow on from each other; any other row is a text of its own."""
    column = text_column(source)
    others = [other for other in source.columns if other != column]
    text, speaker = find_column(others, *TEXT_KEYS, "conversation"), find_column(others, *SPEAKER_KEYS)
    unit = find_column(others, "unit", "sentence id", "utterance id", "id")
    every_row: Iterator[dict[str, str]] = (row for _, row in source.rows())
    if _is_prose(column):  # there is no header
        every_row, others = chain([{name: name for name in source.columns}], every_row), []
    rows = ((number, row) for number, row in enumerate(every_row, 1) if row[column] not in MISSING)

    is_one_text = not others or (speaker and not find_column(others, "medium", "genre", "variety", "register"))

    def text_id(numbered: tuple[int, Mapping[str, str]]) -> str:
        number, row = numbered
        return row[text] if text else "" if is_one_text else row.get(unit or "") or f"row {number}"

    described = [other for other in others if other not in (text, speaker, unit, "row")]
    personal = [other for other in described if speaker and find_column([other], *PERSONAL)]
    for name, group in groupby(rows, text_id):
        first = _first_rows(group)
        facts = [{other: row[other] for other in described if other not in personal} for _, row in first]
        yield (heading := Heading(name, shared_facts(facts)))
        for number, row in chain(first, group):
            who = row[speaker] if speaker and row[speaker] not in MISSING else ""
            who = f"{name or source.stem}:{who}" if 0 < len(who) < 3 else who  # every conversation has an A
            if who not in heading.speakers:
                heading.speakers[who] = facts_of({other: row[other] for other in personal})
            yield from _paragraphs(row[column], who, row.get(unit or "") or f"{source.short_name} row {number}")


def sentences(source: Source) -> Iterator[list[Word]]:
    """A table with a token in each row, under a header or as just two columns. An empty row ends a sentence."""
    below_titles = dropwhile(lambda row: sum(map(bool, row.cells)) < 2, source.cells())
    rows = held(below_titles, attrgetter("cells"), "A table of tagged words", times=times_for(source.size))
    header = rows[0].cells if rows else []
    named = find_column(header, "word", "token", "form"), find_column(header, "tag", "pos", "xpos", "upos")
    if named[0] and named[1]:
        word, tag = header.index(named[0]), header.index(named[1])
        del rows[0]
    elif header and not any(any(cells[2:]) for _, cells in rows):
        word, tag = 0, 1
    else:
        raise InputError("To read this table as tagged words, give it a column named “word” and one named “tag”.")
    for _, sentence in groupby(enumerate(rows), key=lambda numbered: numbered[1].line - numbered[0]):
        padded = ([*cells, *[""] * len(header)] for _, (_, cells) in sentence)
        yield [Word(cells[word], cells[tag]) for cells in padded]


def _paragraphs(cell: str, speaker: str, unit: str) -> Iterator[Passage]:
    for paragraph in re.split(r"\n\s*\n", _CONCORDANCE_MARKS.sub("", cell)):
        if _SPLIT_CLITIC.search(paragraph):
            yield passage_of([Word(unescaped(token)) for token in paragraph.split()], speaker, unit)
        else:
            yield Passage(paragraph.strip(), speaker, unit)
