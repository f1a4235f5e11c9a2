"""The shared encoder's reading of a stretch: each word's vector, tag and head, and its phrases' qualities."""

import json
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from spacy.attrs import DEP, HEAD, TAG

from alternant.corpus.document import Document, Span
from alternant.language.encoder import SHARED, Encoder
from alternant.language.parse import MOST_WORDS, Parse, apply_corpus_tags, tokenised
from alternant.language.parser import tokenizer
from alternant.language.pieces import Speller
from alternant.language.retagging import ANONYMISED
from alternant.language.sentences import Reach, stretch_around
from alternant.language.syntax import trimmed

_HEAD, _FIRST, _LAST = range(3)  # the kinds of link from one word to another
_AROUND_PHRASE = Reach(before=120, after=120)
_PAIRED = frozenset("()[]\"'")


class Passage(NamedTuple):
    """A stretch of a sentence, or all of it."""

    document: Document
    sentence: Span
    stretch: Span


class _Model(NamedTuple):
    encoder: Encoder
    speller: Speller
    columns: dict[str, slice]
    tags: np.ndarray  # as spaCy numbers them
    relations: np.ndarray  # likewise; the root's comes first
    qualities: dict[str, list[str]]


@cache
def _model() -> _Model:
    encoder, scheme = Encoder(SHARED), json.loads((SHARED / "scheme.json").read_text(encoding="utf-8"))
    widths = scheme["columns"]
    ends = dict(zip(widths, accumulate(widths.values()), strict=True))
    columns = {name: slice(ends[name] - width, ends[name]) for name, width in widths.items()}
    number = tokenizer().vocab.strings.add
    tags, relations = (np.array(list(map(number, scheme[kind])), np.uint64) for kind in ("tags", "relations"))
    return _Model(encoder, Speller(encoder.tokenizer), columns, tags, relations, scheme["qualities"])


class Reading:
    """In its arrays the first row stands for all that lies outside the stretch, so a token's row is its index + 1."""

    def __init__(self, parse: Parse, stretch: Span, words: list[str], outputs: Sequence[np.ndarray]) -> None:
        self.parse, self.stretch, self.words = parse, stretch, words
        self.states, self._scores, self._links = outputs[0].astype(float), outputs[1], outputs[2]
        self._is_tagged = False
        self._scores_by_phrase: dict[Span, np.ndarray] = {}

    def tagged(self) -> Parse:
        """The parse, with the encoder's tags and dependencies in place of a parser's."""
        if not self._is_tagged:
            self._is_tagged = True
            self.parse.doc.from_array([TAG, HEAD, DEP], self._annotations())  # type: ignore[arg-type]
            self.parse.readings.append(self)
            self._correct_tags()
        return self.parse

    def first_of(self, head: int, among: range) -> int:
        """The likeliest of these tokens to be the first of the phrase that `head` heads."""
        return among.start + int(self.first_scores(head)[among.start : among.stop].argmax())

    def last_of(self, head: int, among: range) -> int:
        return among.start + int(self.last_scores(head)[among.start : among.stop].argmax())

    def first_scores(self, head: int) -> np.ndarray:
        """How well each token does as the first of the phrase."""
        return self._links[_FIRST, head + 1, 1:]

    def last_scores(self, head: int) -> np.ndarray:
        return self._links[_LAST, head + 1, 1:]

    def span(self, first: int, last: int, within: range) -> Span:
        """These tokens without punctuation at the edges, but with a quote or bracket that has its partner inside."""
        parse, words = self.tagged(), self.words
        while first - 2 in within and self._is_hyphen(first - 1):
            first -= 2
        while last + 2 in within and self._is_hyphen(last + 1):
            last += 2
        if not _PAIRED.isdisjoint(words[first : last + 1]):
            first -= first - 1 in within and words[first - 1] in _PAIRED
            last += last + 1 in within and words[last + 1] in _PAIRED
        elif words[first][0].isalnum() and words[last][-1].isalnum() and words[last] not in ("and", "or"):
            return parse.span_of(parse.doc[first], parse.doc[last])
        return trimmed(parse, parse.doc[first], parse.doc[last])

    def rows_in(self, span: Span) -> slice:
        """Of a span without tokens, the row for what lies outside."""
        start, stop = (bisect_left(self.parse.starts, edge) + 1 for edge in span)
        return slice(start, stop) if start < stop else slice(0, 1)

    def scores(self, quality: str, phrase: Span) -> dict[str, float]:
        """For each level. Their differences are log odds."""
        if phrase not in self._scores_by_phrase:
            self._scores_by_phrase[phrase] = self._pooled(self._scores, phrase)
        scores = self._scores_by_phrase[phrase][_model().columns[quality]].tolist()
        return dict(zip(_model().qualities[quality], scores, strict=True))

    def vector(self, phrase: Span) -> np.ndarray:
        return self._pooled(self.states, phrase)

    def _is_hyphen(self, index: int) -> bool:
        """It joins two words into one, which no phrase cuts in half."""
        starts = self.parse.starts
        is_closed_up = starts[index - 1] + len(self.words[index - 1]) == starts[index] == starts[index + 1] - 1
        return self.words[index] == "-" and is_closed_up

    def _pooled(self, table: np.ndarray, phrase: Span) -> np.ndarray:
        """The mean of the phrase's rows, by how much each word matters in it."""
        rows = self.rows_in(phrase)
        if rows.stop == rows.start + 1:
            return table[rows.start]
        return softmax(self._scores[rows, _model().columns["salience"].start].astype(float)) @ table[rows]

    def _annotations(self) -> np.ndarray:
        model, scores = _model(), self._scores
        heads = np.array(_without_circles(self._links[_HEAD].argmax(1).tolist())[1:])
        own, of_head = (scores[:, model.columns[name]] for name in ("own relation", "head's relation"))
        relations = np.where(heads, (own[1:] + of_head[heads])[:, 1:].argmax(1) + 1, 0)
        distances = np.where(heads, heads - np.arange(1, len(scores)), 0)
        tags = scores[1:, model.columns["tag"]].argmax(1)
        return np.stack([model.tags[tags], distances.astype(np.uint64), model.relations[relations]], 1)

    def _correct_tags(self) -> None:
        for index, word in enumerate(self.words):
            if word.startswith("Anon") and ANONYMISED.fullmatch(word):
                self.parse.doc[index].tag_ = "NNP"
        if self.parse.document.tags:
            apply_corpus_tags(self.parse)


def read(passages: Iterable[Passage]) -> list[Reading]:
    """Each step is done for all before the next, which keeps its code and weights in the processor's cache."""
    if len(tokenizer().vocab) > MOST_WORDS:
        tokenizer.cache_clear()
        _model.cache_clear()  # its tags are numbered in the tokenizer's vocabulary
    model, passages = _model(), list(passages)
    parses = [tokenised(tokenizer(), *passage) for passage in passages]
    words = [[token.text for token in parse.doc] for parse in parses]
    pieces = list(map(model.speller.pieces, words))
    outputs = [model.encoder.run(**one._asdict()) for one in pieces]
    return list(map(Reading, parses, (passage.stretch for passage in passages), words, outputs))


def reading_of(parse: Parse, span: Span) -> Reading:
    """The reading that made this parse, or else one of the words around the span."""
    if parse.readings and parse.readings[0].parse is parse:
        return parse.readings[0]
    stretch = stretch_around(parse.document.text, parse.sentence, span, _AROUND_PHRASE)
    reading = next((known for known in parse.readings if known.stretch == stretch), None)
    if reading is None:
        [reading] = read([Passage(parse.document, parse.sentence, stretch)])
        parse.readings.append(reading)
    return reading


def softmax(scores: np.ndarray) -> np.ndarray:
    shares = np.exp(scores - scores.max(-1, keepdims=True))
    return shares / shares.sum(-1, keepdims=True)


def _without_circles(heads: list[int]) -> list[int]:
    """Each word chose its head alone. Where that closes a circle, the word at which it closes becomes a root."""
    reached_from = [0] * len(heads)
    for start in range(1, len(heads)):
        row = start
        while row and not reached_from[row]:
            reached_from[row], row = start, heads[row]
        if row and reached_from[row] == start:
            heads[row] = 0
    return heads
