"""LOB, Brown, FLOB and Frown, tagged or not, with a reference such as `A01 2` before each line."""

import re
from collections.abc import Iterator
from itertools import groupby

from alternant.corpus.formats.tagged import raw_word, tag_separator
from alternant.corpus.passages import Heading, Reading
from alternant.corpus.source import Source
from alternant.corpus.words import LONGEST_PASSAGE, STOPS, Word, passage_of, unescaped

_LINE = re.compile(r"\s*([A-Z]{1,2}\d\d)[ \t]+(\d+)(?:\s|$)(.*)")
_SIGNS = {"**'": '"', "*'": '"', '**"': '"', '*"': '"', "*-": "—", "*+": "£"}
_SIGN = re.compile("|".join(map(re.escape, _SIGNS)))
_IN_WORD = re.compile(r"\\\d*|\*\??\d+|\{\d*|\}")  # marks of abbreviations, type faces, accents and foreign words
_BREAK = re.compile(r"\|?\^|\||\*[<>]|<[hp][_/]>|^ {3,}")  # of a sentence, a heading or a paragraph
_COMMENT = re.compile(r"\*\*\[.{0,500}?\*\*\]|<[^<>]*>")


def recognises(source: Source) -> bool:
    """A list with codes and numbers is no corpus: here one text goes on for several lines."""
    lines = source.head_lines[:50]
    texts = [match[1] for line in lines if (match := _LINE.match(line)) and line.count("\t") < 3]
    return len(texts) > 0.9 * len(lines) and (len(texts) >= 3 * len(set(texts)) or bool(_separator(source)))


def _separator(source: Source) -> str:
    texts = [match[3] for line in source.head_lines[:50] if (match := _LINE.match(line))]
    return tag_separator(" ".join(token for text in texts for token in text.split() if token[0] != "*"))


def read(source: Source) -> Reading:
    for text, cited in groupby(_cited_sentences(source), key=lambda sentence: sentence[0]):
        yield Heading(text, {"medium": "written"})
        for _, line, words in cited:
            yield passage_of([Word(_spelled(word.text), word.tag) for word in words], unit=f"{text} {line}")


def sentences(source: Source) -> Iterator[list[Word]]:
    return (words for _, _, words in _cited_sentences(source))


def _cited_sentences(source: Source) -> Iterator[tuple[str, str, list[Word]]]:
    """Each sentence with the text and line where it starts. An untagged full stop may be an abbreviation's."""
    separator = _separator(source)
    ends_at_stops = separator and " ^ " not in source.head
    text = line = ""
    start, words = ("", ""), list[Word]()
    for _, content in source.lines():
        if match := _LINE.match(content):
            text, line, content = match.groups()
        for token in (content if separator else _COMMENT.sub("", _BREAK.sub(" ^ ", content))).split():
            if words and (
                token == "^"
                or text != start[0]
                or len(words) > LONGEST_PASSAGE
                or (ends_at_stops and words[-1].text in STOPS)
            ):
                yield *start, words
                words = []
            if token != "^":
                start = start if words else (text, line)
                words.append(raw_word(token, separator) if separator else Word(token))
    if words:
        yield *start, words


def _spelled(token: str) -> str:
    return unescaped(_IN_WORD.sub("", _SIGN.sub(lambda sign: _SIGNS[sign[0]], token)))
