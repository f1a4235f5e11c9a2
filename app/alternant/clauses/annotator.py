"""The clause annotator: the shipped encoder under a last layer that a study can retrain."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from io import BytesIO
from itertools import islice
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
from threadpoolctl import ThreadpoolController

from alternant.clauses.chart import PHRASE_SCALE, SpanChart, charts
from alternant.clauses.decode import best_nesting
from alternant.clauses.hints import Hint, hints
from alternant.clauses.network import NETWORKS, SHIPPED, Floats, Network
from alternant.clauses.scheme import Scheme
from alternant.clauses.spans import FRAGMENT, LABELS, MAIN, Clause, Sentence, words
from alternant.errors import InputError

WORTH_WEIGHING = 0.02
FAINT = 0.1  # a likeness below this is taken as none
BATCH = 256
_threads = ThreadpoolController()


class AnnotatedSentence(NamedTuple):
    clauses: list[Clause]
    hints: list[Hint]  # where a person should look twice
    certainty: float  # about the span that the model is least sure of, marked or not: from 0.5 to 1


@contextmanager
def one_thread() -> Iterator[None]:
    """On matrices this small, more threads double the CPU time and save none."""
    with _threads.limit(limits=1):
        yield


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)


def likenesses(features: Floats, network: Network) -> Floats:
    """A constant, then how much each run looks to the network like each label and each kind of phrase."""
    labels = network.labels
    evidence = np.hstack([softmax(features[:, : len(labels)] @ labels), features[:, len(labels) :] / PHRASE_SCALE])
    evidence[:, 0] = 1
    return evidence * (evidence > FAINT)


def network_of(saved: bytes) -> Network | None:
    """The one on which a saved model was retrained. None if a later version made it."""
    with np.load(BytesIO(saved)) as arrays:
        return next((network for network in NETWORKS if np.array_equal(arrays["base"], network.labels)), None)


@dataclass(frozen=True, eq=False)
class Annotator:
    weights: Floats  # a chart's features -> no span, then each label
    scheme: Scheme = field(default_factory=Scheme)
    # For the runs that open with a given piece, such as "if": likenesses -> what to add to the scores.
    by_opener: Mapping[int, Floats] = field(default_factory=dict)
    network: Network = SHIPPED

    @classmethod
    def shipped(cls) -> "Annotator":
        return cls(np.pad(SHIPPED.labels, ((0, SHIPPED.phrases.shape[1]), (0, 0))))

    @classmethod
    def from_bytes(cls, saved: bytes) -> "Annotator":
        try:
            with np.load(BytesIO(saved)) as arrays:
                scheme = Scheme(frozenset(arrays["allowed"].tolist()), bool(arrays["main_or_fragment"]))
                by_opener = dict(zip(arrays["openers"].tolist(), arrays["by_opener"], strict=True))
                weights, network = arrays["weights"], network_of(saved)
        except (ValueError, KeyError, EOFError, TypeError, BadZipFile) as error:
            raise InputError("This is not a clause model. Download one from a study's Model page.") from error
        if network is None:
            raise InputError("This clause model was retrained under a later version of Alternant. Upgrade to use it.")
        return cls(weights, scheme, by_opener, network)

    def to_bytes(self) -> bytes:
        np.savez(
            saved := BytesIO(),
            weights=self.weights,
            openers=list(self.by_opener),
            by_opener=list(self.by_opener.values()),
            allowed=sorted(self.scheme.allowed),
            main_or_fragment=self.scheme.main_or_fragment,
            base=self.network.labels,
        )
        return saved.getvalue()

    def __call__(self, text: str) -> AnnotatedSentence:
        return self.annotate(text, charts(text, self.network))

    def mark(self, sentences: Iterable[Sentence], workers: int = 1) -> Iterator[Sentence]:
        """The sentences with their clauses, in order. Threads are enough, since the encoder runs outside Python."""
        remaining = iter(sentences)
        with one_thread(), ThreadPoolExecutor(workers) as pool:
            while batch := list(islice(remaining, BATCH)):
                yield from pool.map(lambda sentence: replace(sentence, clauses=self(sentence.text).clauses), batch)

    @one_thread()
    def annotate(self, text: str, read: Iterable[SpanChart]) -> AnnotatedSentence:
        clauses: list[Clause] = []
        probabilities: dict[Clause, float] = {}
        for chart in read:
            scored = self._probabilities(chart)
            clauses += best_nesting(scored, self.scheme)
            probabilities |= scored
        if self.scheme.main_or_fragment:
            clauses = _fragment_or_clauses(text, clauses)
        certainty = min((max(probability, 1 - probability) for probability in probabilities.values()), default=0.5)
        return AnnotatedSentence(clauses, hints(text, clauses, probabilities), certainty)

    def _probabilities(self, chart: SpanChart) -> dict[Clause, float]:
        scores = chart.features @ self.weights
        if self.by_opener:
            alike = likenesses(chart.features, self.network)
            for opener in self.by_opener.keys() & chart.openers.tolist():
                opened = chart.openers == opener
                scores[opened] += alike[opened] @ self.by_opener[opener]
        table = softmax(scores)[:, 1:]
        if self.scheme.main_or_fragment:
            table[(chart.starts > chart.starts[0]) | (chart.ends < chart.ends[-1]), LABELS.index(FRAGMENT)] = 0
        return {
            Clause(int(chart.starts[row]), int(chart.ends[row]), LABELS[column]): float(table[row, column])
            for row, column in zip(*np.nonzero(table > WORTH_WEIGHING), strict=True)
        }


def _fragment_or_clauses(text: str, clauses: list[Clause]) -> list[Clause]:
    """A FRAGMENT is the whole line, also where that was read in several stretches."""
    if any(clause.label == MAIN for clause in clauses):
        return [clause for clause in clauses if clause.label != FRAGMENT]
    word_spans = words(text)
    whole = [Clause(word_spans[0].start, word_spans[-1].end, FRAGMENT)] if word_spans else []
    return clauses if clauses[:1] == whole else whole
