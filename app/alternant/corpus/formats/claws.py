"""The CLAWS tagger's vertical output: a reference, a word and its tags on each line, padded with spaces."""

import re
from collections.abc import Iterator

from alternant.corpus.passages import Reading
from alternant.corpus.source import Source, damaged
from alternant.corpus.words import LONGEST_PASSAGE, Word, passage_of, unescaped

_REFERENCE = r"\s*\d{6,7} \d{3} +"
_ROW = re.compile(_REFERENCE + r"(\S+)\s.*?\b\d\d +\[?([^\s/\]]+|/)")
_RULE = re.compile(_REFERENCE + r"-{5,}\s*")


def recognises(source: Source) -> bool:
    lines = source.head_lines[:50]
    return sum(bool(_ROW.match(line) or _RULE.fullmatch(line)) for line in lines) > 0.8 * len(lines)


def read(source: Source) -> Reading:
    for number, sentence in enumerate(sentences(source), 1):
        words = [Word(unescaped(text), tag) for text, tag, _ in sentence]
        yield passage_of(words, unit=f"{source.short_name} #{number}")


def sentences(source: Source) -> Iterator[list[Word]]:
    sentence: list[Word] = []
    for number, line in source.lines():
        if (is_rule := _RULE.fullmatch(line)) or len(sentence) > LONGEST_PASSAGE:
            yield from filter(None, [sentence])
            sentence = []
        if is_rule or not line.strip():
            continue
        if not (row := _ROW.match(line)):
            raise damaged(number, "expected a reference, a word, a two-digit code and a tag.")
        if row[2] != "NULL":  # markup
            sentence.append(Word(row[1], row[2].rstrip("@%") or row[2]))
    yield from filter(None, [sentence])
