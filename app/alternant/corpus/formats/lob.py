"""The tagged LOB Corpus, and others of the Brown family that put a reference such as `A01 2` before each line."""

import re
from collections.abc import Iterator
from itertools import groupby

from alternant.corpus.formats.tagged import raw_word, tag_separator
from alternant.corpus.passages import Heading, Reading
from alternant.corpus.source import Source
from alternant.corpus.words import LONGEST_PASSAGE, STOPS, Word, passage_of, unescaped

_LINE = re.compile(r"\s*([A-Z]{1,2}\d\d)[ \t]+(\d+)(?:\s+|$)(.*)")
_SIGNS = {"*'": '"', "**'": '"', '*"': '"', '**"': '"', "*-": "—"}
_IN_WORD = re.compile(r"\\\d*|\*\?\d*|\{\d*|\}")  # marks of abbreviations, accents and foreign words


def recognises(source: Source) -> bool:
    return bool(_separator(source))


def _separator(source: Source) -> str:
    lines = source.head_lines[:50]
    texts = [match[3] for line in lines if (match := _LINE.match(line))]
    if len(texts) <= 0.9 * len(lines):
        return ""
    return tag_separator(" ".join(token for text in texts for token in text.split() if token[0] != "*"))


def read(source: Source) -> Reading:
    for text, cited in groupby(_cited_sentences(source), key=lambda sentence: sentence[0]):
        yield Heading(text, {"medium": "written"})
        for _, line, words in cited:
            yield passage_of([Word(_spelled(word.text), word.tag) for word in words], unit=f"{text} {line}")


def sentences(source: Source) -> Iterator[list[Word]]:
    return (words for _, _, words in _cited_sentences(source))


def _cited_sentences(source: Source) -> Iterator[tuple[str, str, list[Word]]]:
    """Each sentence with the text and line where it starts: at a `^` or, in a file with none, after a stop."""
    separator, has_marks = _separator(source) or "_", " ^ " in source.head
    text = line = ""
    start, words = ("", ""), list[Word]()
    for _, content in source.lines():
        if match := _LINE.match(content):
            text, line, content = match.groups()
        for token in content.split():
            if words and (
                token == "^"
                or text != start[0]
                or len(words) > LONGEST_PASSAGE
                or (not has_marks and words[-1].text in STOPS)
            ):
                yield *start, words
                words = []
            if token != "^":
                start = start if words else (text, line)
                words.append(raw_word(token, separator))
    if words:
        yield *start, words


def _spelled(token: str) -> str:
    return _SIGNS.get(token) or unescaped(_IN_WORD.sub("", token.replace("*+", "£")))
