"""Documents for tests, written as plain strings."""

import re

from alternant.corpus.document import Document, Segment, Span
from alternant.language.parse import parse
from alternant.language.phrase import Phrase
from alternant.language.sentences import sentence_around


def document(text, **fields):
    """Empty lines part its segments."""
    segments = [Segment(*match.span()) for match in re.finditer(r"\S(?:.|\n(?!\n))*", text)]
    return Document("text", text, segments, **fields)


def span_of(words, text):
    return Span(*re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text).span())


def phrase(marked, **fields):
    """The phrase that stands in square brackets."""
    span = Span(marked.index("["), marked.index("]") - 1)
    text = document(marked.replace("[", "").replace("]", ""), **fields)
    return Phrase(parse([(text, sentence_around(text, span))])[0], span)


def candidates(detector, text, **fields):
    return detector.detect([document(text, **fields)])[0]


def read(candidate, text):
    """The variant and each role's words."""
    return candidate.variant, *(span.of(text) for span in candidate.spans.values())
