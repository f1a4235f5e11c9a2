"""A sentence as the teacher and the silver rules read it, before any label corrects it."""

import re
from bisect import bisect_left
from typing import NamedTuple

from spacy.tokens import Doc

from alternant.corpus.document import Document, Span
from alternant.language.parse import Parse
from alternant.language.words import plain
from training.detection.example import OUTSIDE, Example, Word
from training.detection.silver import datives, genitives, particles
from training.detection.silver.qualities import qualities


class Draft(NamedTuple):
    example: Example
    places: list[Span]  # of its words in the sentence

    def words_in(self, span: Span) -> range:
        lasts, starts = [place.end - 1 for place in self.places], [place.start for place in self.places]
        return range(bisect_left(lasts, span.start), bisect_left(starts, span.end))


def words_alone(doc: Doc) -> Draft:
    words = [
        Word(plain(word.text), word.tag_, word.dep_, OUTSIDE if word.head == word else word.head.i) for word in doc
    ]
    return Draft(Example(words), [Span(word.idx, word.idx + len(word)) for word in doc])


def silver_draft(doc: Doc) -> Draft:
    _join_emails(doc)
    parse = Parse(Document("", doc.text, ()), Span(0, len(doc.text)), doc, [word.idx for word in doc])
    example, places = words_alone(doc)
    anchors = [anchor for source in (datives, genitives, particles) for anchor in source.anchors(parse)]
    return Draft(Example(example.words, anchors, list(qualities(doc, example.phrases()))), places)


def _join_emails(doc: Doc) -> None:
    """The product takes "e-mail" for one word, and the teacher for three."""
    if matches := list(re.finditer(r"\b[eE]-mail(?:s|ed|ing)?\b", doc.text)):
        with doc.retokenize() as retokenizer:
            for words in filter(None, (doc.char_span(*match.span()) for match in matches)):
                retokenizer.merge(words, {"TAG": words[-1].tag_, "LEMMA": "e-mail"})
