"""The part of the model that never changes: a vector for every run of words in a sentence."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from alternant.clauses.network import SHIPPED, Floats, Network
from alternant.clauses.pieces import MAX_PIECES, Pieces
from alternant.clauses.spans import words
from alternant.corpus.document import Span

LONGEST = 128  # pieces; the network learned from nothing longer
BREAKS = (".?!", ";:", ",—–")  # where a longer sentence is cut, best first
SENTENCE_END = re.compile(r"[a-z]{3}[.?!][\"'”’)]*\s+[\"'“‘(]?[A-Z]")
PHRASE_SCALE = 4  # retraining should sooner label a known kind of phrase than fit the other features


class SpanChart(NamedTuple):
    """One row per run of words."""

    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    features: Floats  # the network's vector, a constant, and how much the run looks like each kind of phrase
    openers: NDArray[np.int64]  # the run's first piece, by its number in the vocabulary


def charts(text: str, network: Network = SHIPPED) -> Iterator[SpanChart]:
    """One chart, unless the text has no word or is too long to read at once."""
    word_spans = words(text)
    if not word_spans:
        return
    pieces = Pieces.of(text, network.encoder.tokenizer)
    firsts, lasts = pieces.edges(word_spans)
    first = 0
    while first < len(word_spans):
        opening = firsts[first] if first else 1
        stop = max(int(np.searchsorted(lasts, opening + LONGEST)), first + 1)
        if stop < len(word_spans):
            stop = _best_break(text, word_spans, first, stop)
        if len(pieces.ids) > LONGEST and (
            end := SENTENCE_END.search(text, word_spans[first].start, word_spans[stop - 1].end)
        ):
            stop = bisect_left(word_spans, (end.start() + 3, 0))
        closing = firsts[stop] if stop < len(word_spans) else len(pieces.ids) - 1
        ids = [pieces.ids[0], *pieces.ids[opening : min(closing, opening + MAX_PIECES - 2)], pieces.ids[-1]]
        edges = (np.minimum(side[first:stop] - opening + 1, len(ids) - 1) for side in (firsts, lasts))
        yield _chart(network, ids, word_spans[first:stop], *edges)
        first = stop


def _best_break(text: str, word_spans: Sequence[Span], first: int, stop: int) -> int:
    places = range(stop, first + (stop - first) // 4, -1)
    for marks in BREAKS:
        for place in places:
            if set(marks) & set(text[word_spans[place - 1].end : word_spans[place].start]):
                return place
    return stop


def _chart(
    network: Network, ids: list[int], word_spans: Sequence[Span], firsts: NDArray[np.int64], lasts: NDArray[np.int64]
) -> SpanChart:
    [edges] = network.encoder.run(input_ids=ids)
    start, start_match, end, end_match = edges.reshape(len(ids), 4, -1).swapaxes(0, 1)
    rows, columns = _runs(len(word_spans))
    firsts, lasts, phrases = firsts[rows], lasts[columns], network.phrases
    width = len(phrases)
    features = np.ones((len(rows), width + phrases.shape[1]), dtype=np.float32)
    np.maximum(start[firsts] + end[lasts] + start_match[firsts] * end_match[lasts], 0, out=features[:, : width - 1])
    # A logistic curve, wider and lower than the network's own, so that a doubtful phrase still shows.
    features[:, width:] = PHRASE_SCALE / 2 * (1 + np.tanh((features[:, :width] @ phrases + 3) / 4))
    places = np.array(word_spans)
    return SpanChart(places[rows, 0], places[columns, 1], features, np.array(ids)[firsts])


@cache
def _runs(length: int) -> tuple[NDArray[np.int64], ...]:
    return np.triu_indices(length)
