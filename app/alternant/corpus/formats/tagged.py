"""Running text with a tag on each word: `gave_VVD`, as CLAWS writes it, or `gave/vbd`, as in Brown."""

import re
from collections.abc import Iterator
from itertools import groupby

from alternant.corpus.passages import Reading
from alternant.corpus.source import Source
from alternant.corpus.words import LONGEST_PASSAGE, Word, passage_of, sentences_of, unescaped

_TAG = re.compile(r"[A-Za-z][\w$*+|@%-]{0,24}(?:\([\w,/+ -]*\)\S*)?|[^\w\s]{1,3}(?:-\w\w)*|-[LR][RSC]B-|_")
_MARKUP = re.compile(r"</?[A-Za-z][^<>]*>(?![_/])")
_UNTAGGED_MARKS = re.compile(r"[\[\]^]|={3,}|-{4,}")  # chunk brackets and rules between sentences


def recognises(source: Source) -> bool:
    return bool(tag_separator(_MARKUP.sub(" ", source.head))) and not source.head.lstrip().startswith("<?xml")


def tag_separator(text: str) -> str:
    """`_` or `/`, if nearly every word of the text has a tag after one."""
    tokens = [token for token in text.split()[:1000] if not _UNTAGGED_MARKS.fullmatch(token)]
    for separator in "_/":
        parts = [token.rpartition(separator) for token in tokens]
        if len(tokens) > 1 and sum(bool(word and _TAG.fullmatch(tag)) for word, _, tag in parts) > 0.8 * len(tokens):
            return separator
    return ""


def tagged_word(token: str, separator: str) -> Word:
    text, tag, _ = raw_word(token, separator)
    return Word(unescaped(text), tag)


def raw_word(token: str, separator: str) -> Word:
    word, _, tag = token.rpartition(separator)
    return Word(word, tag) if word and tag else Word(token)


def read(source: Source) -> Reading:
    for number, sentence in enumerate(sentences(source), 1):
        words = [Word(unescaped(text), tag) for text, tag, _ in sentence if tag.upper() != "NULL"]
        yield passage_of(words, unit=f"{source.short_name} #{number}")


def sentences(source: Source) -> Iterator[list[Word]]:
    """The tokens as the file spells them. A line is a sentence, unless the lines are wrapped."""
    separator = tag_separator(_MARKUP.sub(" ", source.head)) or max("_/", key=source.head.count)
    lines = (_tokens(line, separator) for _, line in source.lines())
    if not _is_wrapped(source.head_lines, separator):
        for words in filter(None, lines):
            yield from sentences_of(words) if len(words) > LONGEST_PASSAGE / 10 else [words]
        return
    is_chunked = source.head.count("\n[ ") > 2  # the Penn Treebank's, which has blank lines inside sentences
    for _, paragraph in groupby(lines, key=lambda words: is_chunked or bool(words)):
        yield from sentences_of(word for words in paragraph for word in words)


def _tokens(line: str, separator: str) -> list[Word]:
    tokens = (_MARKUP.sub(" ", line) if "<" in line else line).split()
    words = [raw_word(token, separator) for token in tokens]
    return [word for word in words if word.tag or not _UNTAGGED_MARKS.fullmatch(word.text)]


def _is_wrapped(lines: list[str], separator: str) -> bool:
    last_words = [words[-1].text for line in lines if (words := _tokens(line, separator))]
    open_ends = sum(word[-1].isalnum() for word in last_words)
    return max(map(len, lines), default=0) < 140 and open_ends > len(last_words) / 4
