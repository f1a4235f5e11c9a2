"""The clause annotator: the shipped encoder under a last layer that a study can retrain."""

from collections.abc import Iterable
from dataclasses import dataclass
from io import BytesIO
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
from threadpoolctl import ThreadpoolController

from alternant.clauses.chart import Chart, Floats, charts, span_layer
from alternant.clauses.decode import best_nesting
from alternant.clauses.hints import Hint, hints
from alternant.clauses.spans import FRAGMENT, LABELS, MAIN, Clause, words
from alternant.errors import InputError

WORTH_WEIGHING = 0.02
# On matrices this small, more threads double the CPU time and save none.
one_thread = ThreadpoolController().wrap(limits=1)


class Annotation(NamedTuple):
    clauses: list[Clause]
    hints: list[Hint]  # where a person should look twice
    certainty: float  # about the span that the model is least sure of, marked or not: from 0.5 to 1


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Annotator:
    weights: Floats  # a chart's features -> no span, then each label
    by_the_guide: bool = True  # False for a team that nests MAIN, or marks spans in a FRAGMENT

    @classmethod
    def shipped(cls) -> "Annotator":
        return cls(np.pad(span_layer("labels"), ((0, span_layer("phrases").shape[1]), (0, 0))))

    @classmethod
    def from_bytes(cls, saved: bytes) -> "Annotator":
        try:
            with np.load(BytesIO(saved)) as arrays:
                annotator, base = cls(arrays["weights"], bool(arrays["by_the_guide"])), arrays["base"]
        except (ValueError, KeyError, EOFError, TypeError, BadZipFile) as error:
            raise InputError("This is not a clause model. Download one from a study's Model page.") from error
        if not np.array_equal(base, span_layer("labels")):
            raise InputError("This clause model was retrained under another version of Alternant. Retrain it.")
        return annotator

    def to_bytes(self) -> bytes:
        np.savez(saved := BytesIO(), weights=self.weights, by_the_guide=self.by_the_guide, base=span_layer("labels"))
        return saved.getvalue()

    def __call__(self, text: str) -> Annotation:
        return self.annotate(text, charts(text))

    @one_thread
    def annotate(self, text: str, read: Iterable[Chart]) -> Annotation:
        clauses: list[Clause] = []
        probabilities: dict[Clause, float] = {}
        for chart in read:
            scored = self._probabilities(chart)
            clauses += best_nesting(scored, self.by_the_guide)
            probabilities |= scored
        if self.by_the_guide:
            clauses = _fragment_or_clauses(text, clauses)
        certainty = min((max(probability, 1 - probability) for probability in probabilities.values()), default=0.5)
        return Annotation(clauses, hints(text, clauses, probabilities), certainty)

    def _probabilities(self, chart: Chart) -> dict[Clause, float]:
        table = softmax(chart.features @ self.weights)[:, 1:]
        if self.by_the_guide:
            table[(chart.starts > chart.starts[0]) | (chart.ends < chart.ends[-1]), LABELS.index(FRAGMENT)] = 0
        return {
            Clause(int(chart.starts[row]), int(chart.ends[row]), LABELS[column]): float(table[row, column])
            for row, column in zip(*np.nonzero(table > WORTH_WEIGHING), strict=True)
        }


def _fragment_or_clauses(text: str, clauses: list[Clause]) -> list[Clause]:
    """A FRAGMENT is the whole line, also where that was read in several stretches."""
    if any(clause.label == MAIN for clause in clauses):
        return [clause for clause in clauses if clause.label != FRAGMENT]
    found = words(text)
    return [Clause(found[0].start, found[-1].end, FRAGMENT)] if found else []
