"""Parsed sentences that know their place in a document."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING

from spacy.attrs import IDX, LENGTH
from spacy.language import Language
from spacy.tokens import Doc, Token

from alternant.corpus.document import Document, Span, Tag
from alternant.language.corpus_tags import corrected_tags
from alternant.language.parser import NETWORKS, pipeline
from alternant.language.retagging import correct_degree_lemmas, correct_degree_tags, correct_tags
from alternant.language.typography import is_plainly_set, joined
from alternant.language.words import fluent, is_fluent, plain

if TYPE_CHECKING:
    from alternant.language.reading import Reading

_BATCH = 64
MOST_WORDS = 300_000  # spaCy remembers every word that it meets, so memory stays flat only if it starts afresh


@dataclass(frozen=True)
class Parse:
    """One sentence. `doc` holds its fluent words, or a stretch of them; `starts` has each token's offset."""

    document: Document
    sentence: Span
    doc: Doc
    starts: list[int]
    ends: list[int] | None = None  # only where a token may be longer in the document: "of-\nfered"
    readings: "list[Reading]" = field(default_factory=list, compare=False, repr=False)  # see `reading_of`

    def token_at(self, offset: int) -> Token:
        """The token at this offset, or the next one if the parser was not shown the word there."""
        index = max(bisect_right(self.starts, offset) - 1, 0)
        is_past = offset >= self.span_of(self.doc[index]).end
        return self.doc[min(index + is_past, len(self.doc) - 1)]

    def shows(self, word: Span) -> bool:
        """The parser was shown this word: it is not the first half of a repetition, say."""
        return self.starts[self.token_at(word.start).i] <= word.start

    def tokens_in(self, span: Span) -> list[Token]:
        doc = self.doc
        return [doc[index] for index in range(bisect_left(self.starts, span.start), bisect_left(self.starts, span.end))]

    def span_of(self, first: Token, last: Token | None = None) -> Span:
        last = first if last is None else last
        return Span(self.starts[first.i], self.ends[last.i] if self.ends else self.starts[last.i] + len(last))


def parse(sentences: Iterable[tuple[Document, Span]], *, complete: bool = False) -> list[Parse]:
    return list(parse_lazily(sentences, complete=complete))


def parse_lazily(sentences: Iterable[tuple[Document, Span]], *, complete: bool = False) -> Iterator[Parse]:
    """Penn tags and dependencies. `complete` adds spaCy's lemmas and universal tags, for half as much time again."""
    remaining = iter(sentences)
    while batch := list(islice(remaining, _BATCH)):
        if len(pipeline().vocab) > MOST_WORDS:
            pipeline.cache_clear()
        nlp = pipeline()
        parses = [tokenised(nlp, document, span, span) for document, span in batch]
        docs = [one.doc for one in parses]
        for name in NETWORKS:
            list(nlp.get_pipe(name).pipe(docs, batch_size=_BATCH))  # type: ignore[attr-defined]
        for one in parses:
            correct_tags(one.doc)
            if complete:
                correct_degree_tags(one.doc)
            if one.document.tags:
                apply_corpus_tags(one)
            if complete:
                correct_degree_lemmas(nlp.get_pipe("lemmatizer")(nlp.get_pipe("attribute_ruler")(one.doc)))
        yield from parses


def tokenised(nlp: Language, document: Document, sentence: Span, stretch: Span) -> Parse:
    """A stretch of the sentence, or all of it, with no tags yet."""
    text, words = document.text, stretch.of(document.text)
    if words and is_plainly_set(words) and is_fluent(words):
        doc = nlp.make_doc(plain(words))
        return Parse(document, sentence, doc, (doc.to_array(IDX) + stretch.start).tolist())
    chunks = fluent(text, stretch)
    words, offsets = joined(text, chunks) if chunks else ("", [])
    if not words:  # a parse always has a token
        return Parse(document, sentence, nlp.make_doc("."), [stretch.start])
    doc = nlp.make_doc(plain(words))
    places = doc.to_array([IDX, LENGTH]).tolist()
    ends = [offsets[place + length - 1] + 1 for place, length in places]
    return Parse(document, sentence, doc, [offsets[place] for place, _ in places], ends)


def apply_corpus_tags(parse: Parse) -> None:
    """A corpus's own tags were checked, or made for that corpus, so they outrank the parser's."""
    parsed = [Tag(*parse.span_of(token), token.tag_) for token in parse.doc]
    for token, tag in zip(parse.doc, corrected_tags(parse.document, parsed), strict=True):
        token.tag_ = tag
