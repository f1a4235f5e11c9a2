"""The sentence around a place in a document, found without reading the rest of it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from alternant.corpus.document import Document, Span
from alternant.language.pauses import is_pause

# The limit on a sentence: this many characters, about 130 words, on either side of the word of interest.
REACH = 800
# Where no sentence ends within reach, as in a transcript without punctuation, the text is cut at multiples of
# STEP, at least MARGIN from that word, so that neighbouring words share one stretch and one parse.
STEP, MARGIN = 150, 120
_LITTLE = 20  # characters

_END = re.compile(r"""(?:[.?!]|…)(?:["'”’)\]]|\ ''(?!\w))*(?:\s+|(?<=[a-z]{2}.)(?![^A-Z]))""")
_STARTS_SENTENCE = re.compile(r"[A-Z][a-z'’]*\s")  # where the space after a stop was lost: "Was it fair?She said"
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mrs?|Ms|Messrs|Dr|Prof|St|Mt|Ft|Sen|Rep|Gov|Gen|Col|Capt|Lt|Sgt|Rev|Hon|vs?|cf|e\.g|i\.e|[A-HJ-Z])|\.\.)$"
)
# These may end a sentence too, so the next letter decides.
_MAY_GO_ON = re.compile(r"(?i:\b(?:etc|inc|corp|co|ltd|jr|sr|no|fig|al|approx|jan|feb|aug|sept?|oct|nov|dec)|\.\w)$")
_SPACE = re.compile(r"\s")


class Reach(NamedTuple):
    """Characters on either side of a word."""

    before: int
    after: int


def sentence_around(document: Document, span: Span) -> Span:
    """The sentence that holds all of `span`. It stops at the edges of a segment and at gaps."""
    text = document.text
    low, high = _unbroken(document, span)
    start = _start(text, low, span.start)
    end = _end(text, span.end, high)
    words = text[start:end]
    return Span(min(start + len(words) - len(words.lstrip()), span.start), max(start + len(words.rstrip()), span.end))


def with_sentences(document: Document, words: Iterable[Span]) -> Iterator[tuple[Span, Span]]:
    """Words in text order, each after its sentence. That is looked for only once if it holds several."""
    sentence, covers = Span(0, 0), 0
    for word in words:
        if word.end > covers:
            sentence = sentence_around(document, word)
            covers = sentence.end if document.text[sentence.end - 1] in ".?!" else sentence.end - MARGIN
        yield sentence, word


def stretch_around(text: str, sentence: Span, span: Span, reach: Reach) -> Span:
    """As much of the sentence as lies within reach, in whole words. It is not cut where that would save little."""
    start, end = span.start - reach.before, span.end + reach.after
    before = _SPACE.search(text, start, span.start) if start - _LITTLE > sentence.start else None
    after = _SPACE.search(text, end, end + _LITTLE) if end + _LITTLE < sentence.end else None
    return Span(
        before.end() if before else max(sentence.start, start - _LITTLE),
        after.start() if after else min(sentence.end, end + _LITTLE),
    )


def _unbroken(document: Document, span: Span) -> Span:
    low, high = 0, len(document.text)
    if document.segments:
        low, high = document.segment_at(span.start).start, document.segment_at(max(span.end - 1, span.start)).end
    gaps = document.gaps
    if before := bisect_right(gaps, span.start):
        low = max(low, gaps[before - 1])
    if (after := bisect_left(gaps, span.end)) < len(gaps):
        high = min(high, gaps[after])
    return Span(min(low, span.start), max(high, span.end))


def _start(text: str, low: int, position: int) -> int:
    for reach in (REACH // 4, REACH):  # most sentences are short
        for match in reversed(list(_END.finditer(text, max(low, position - reach), position))):
            if _ends_sentence(text, match):
                return match.end()
        if position - reach <= low:
            return low
    space = _SPACE.search(text, (position - MARGIN) // STEP * STEP, position)
    return space.end() if space else position


def _end(text: str, position: int, high: int) -> int:
    for match in _END.finditer(text, max(position - 1, 0), min(high, position + REACH)):
        if _ends_sentence(text, match):
            return match.end()
    if position + REACH >= high:
        return high
    space = _SPACE.search(text, ((position + MARGIN) // STEP + 1) * STEP, position + REACH)
    return space.start() if space else position


def _ends_sentence(text: str, match: re.Match[str]) -> bool:
    following = text[match.end() : match.end() + 1]
    if not match[0][-1].isspace() and not _STARTS_SENTENCE.match(text, match.end()):
        return False
    if match[0][0] == "." and is_pause(text, match.start()):
        return False
    before = text[max(match.start() - 8, 0) : match.start()]
    if match[0][0] == "." and _ABBREVIATION.search(before):
        return before.endswith("..") and following.isupper()
    if match[0][0] == "…" or (match[0][0] == "." and _MAY_GO_ON.search(before)):
        return following.isupper()
    return not (following.islower() and len(match[0].rstrip()) > 1)  # "Why?" she asked
