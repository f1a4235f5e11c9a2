"""Parsed sentences that know their place in a document."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, islice

from spacy.language import Language
from spacy.tokens import Doc, Token

from alternant.corpus.document import Document, Span, Tag
from alternant.language import lexicon
from alternant.language.parser import pipeline
from alternant.language.words import fluent, plain
from alternant.tagsets import corrected_tags

_BATCH = 64
_MOST_WORDS = 300_000  # spaCy remembers every word that it meets, so memory stays flat only if it starts afresh


@dataclass(frozen=True)
class Parse:
    """One sentence. `doc` holds its fluent words; `starts` has each token's offset in the document."""

    document: Document
    sentence: Span
    doc: Doc
    starts: list[int]

    def token_at(self, offset: int) -> Token:
        """The token at this offset, or the next one if the parser was not shown the word there."""
        index = max(bisect_right(self.starts, offset) - 1, 0)
        is_past = offset >= self.starts[index] + len(self.doc[index])
        return self.doc[min(index + is_past, len(self.doc) - 1)]

    def shows(self, word: Span) -> bool:
        """The parser was shown this word: it is not the first half of a repetition, say."""
        return self.starts[self.token_at(word.start).i] <= word.start

    def tokens_in(self, span: Span) -> list[Token]:
        return list(self.doc[bisect_left(self.starts, span.start) : bisect_left(self.starts, span.end)])

    def span_of(self, first: Token, last: Token | None = None) -> Span:
        last = first if last is None else last
        return Span(self.starts[first.i], self.starts[last.i] + len(last))


def parse(sentences: Iterable[tuple[Document, Span]], *, complete: bool = False) -> list[Parse]:
    return list(parse_lazily(sentences, complete=complete))


def parse_lazily(sentences: Iterable[tuple[Document, Span]], *, complete: bool = False) -> Iterator[Parse]:
    """Penn tags and dependencies. `complete` adds spaCy's lemmas and universal tags, for half as much time again."""
    remaining = iter(sentences)
    while batch := list(islice(remaining, _BATCH)):
        if len(pipeline().vocab) > _MOST_WORDS:
            pipeline.cache_clear()
        nlp = pipeline()
        parses = [_tokenised(nlp, document, span) for document, span in batch]
        docs = [found.doc for found in parses]
        for name in ("tok2vec", "tagger", "parser"):
            list(nlp.get_pipe(name).pipe(docs, batch_size=_BATCH))  # type: ignore[attr-defined]
        for found in parses:
            if found.document.tags:
                _apply_corpus_tags(found)
            if complete:
                nlp.get_pipe("lemmatizer")(nlp.get_pipe("attribute_ruler")(found.doc))
        yield from parses


def lemma_of(token: Token) -> str:
    if token.tag_ in ("NNS", "NNPS"):
        return lexicon.noun_lemma(token.lower_)
    return lexicon.verb_lemma(token.lower_) if token.tag_.startswith("VB") else token.lower_


def _tokenised(nlp: Language, document: Document, sentence: Span) -> Parse:
    text = document.text
    chunks = fluent(text, sentence)
    words = " ".join([text[start:end] for start, end in chunks])
    doc = nlp.make_doc(plain(words) or ".")  # never without a token
    if len(words) == sentence.end - sentence.start > 0:  # nothing was dropped
        return Parse(document, sentence, doc, (doc.to_array("IDX") + sentence.start).tolist())
    chunks = chunks or [sentence]
    places = list(accumulate((chunk.end - chunk.start + 1 for chunk in chunks), initial=0))
    starts = []
    for place in doc.to_array("IDX").tolist():
        index = min(bisect_right(places, place), len(chunks)) - 1
        starts.append(chunks[index].start + place - places[index])
    return Parse(document, sentence, doc, starts)


def _apply_corpus_tags(found: Parse) -> None:
    """A corpus's own tags were checked, or made for that corpus, so they outrank the parser's."""
    parsed = [Tag(*found.span_of(token), token.tag_) for token in found.doc]
    for token, tag in zip(found.doc, corrected_tags(found.document, parsed), strict=True):
        token.tag_ = tag
