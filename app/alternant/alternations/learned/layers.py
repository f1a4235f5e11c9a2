"""An alternation's own light layers on the encoder's vectors: where an anchor's parts are, and what it is."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from alternant.corpus.document import Span
from alternant.language.reading import Reading, softmax

FRAME, NONE = "frame", "none"  # the question which variant it is, and the answer that it is no instance
_NEVER = -1e4
_DECIMALS = 10  # of a chance; the last few of a double depend on the processor and on the size of the batch
_MAY_HEAD = re.compile(r"[^\W_]|[%#]")


class Sought:
    """A word to look at."""

    def __init__(self, reading: Reading, span: Span, given: Mapping[str, Span] | None = None) -> None:
        self.reading, self.span, self.given = reading, span, given or {}
        self.word = reading.parse.token_at(span.end - 1).i


@dataclass(frozen=True)
class Sighting:
    """What the layers make of one word."""

    reading: Reading
    span: Span
    word: int  # its last token's index
    pointers: Mapping[str, np.ndarray]  # by part, how well each token does as its head
    answers: Mapping[str, Mapping[str, float]]  # by question, each answer's chance

    @property
    def tokens(self) -> range:
        return range(len(self.reading.words))

    def points_into(self, part: str, span: Span) -> bool:
        head, rows = self.head(part, self.tokens), self.reading.rows_in(span)
        return head is not None and rows.start <= head + 1 < rows.stop

    def head(self, part: str, within: range, besides: tuple[int, ...] = ()) -> int | None:
        """The likeliest of these tokens. It is never the word itself, nor punctuation."""
        scores, words = self.pointers[part], self.reading.words
        for offset in np.argsort(-scores[within.start : within.stop], kind="stable").tolist():
            index = within.start + offset
            if index != self.word and index not in besides and _MAY_HEAD.search(words[index]):
                return index
        return None


class TaskLayers:
    """It computes in double precision, so that no rounding shows in a probability."""

    def __init__(self, folder: Path) -> None:
        task = json.loads((folder / "task.json").read_text(encoding="utf-8"))
        self.parts: list[str] = task["parts"]
        self.questions: dict[str, list[str]] = task["questions"]
        self._widths = [len(answers) for answers in self.questions.values()]
        self._starts = np.cumsum([0, *self._widths[:-1]])
        with np.load(folder / "layers.npz") as saved:
            self._weights = {name: saved[name].astype(float) for name in saved}
        self._by_distance = lru_cache(maxsize=1024)(self._distance_scores)

    def look(self, reading: Reading, span: Span, given: Mapping[str, Span] | None = None) -> Sighting:
        """The parts that are `given` are sought only within their spans."""
        return self.look_at_all([Sought(reading, span, given)])[0]

    def look_at_all(self, sought: Sequence[Sought]) -> list[Sighting]:
        """Quicker than one by one, since the weights are too many for the processor's cache."""
        if not sought:
            return []
        own = np.array([one.reading.states[one.word + 1] for one in sought])
        queries = self._through("query", own).reshape(len(own) * len(self.parts), -1) @ self._weights["key_weight"]
        pointers = list(map(self._pointers, sought, queries.reshape(len(own), len(self.parts), -1)))
        parts = [(softmax(scores) @ one.reading.states).ravel() for one, scores in zip(sought, pointers, strict=True)]
        odds = np.exp(self._through("answers", np.maximum(self._through("hidden", np.hstack([own, parts])), 0)))
        chances = odds / np.add.reduceat(odds, self._starts, axis=1).repeat(self._widths, axis=1)
        return list(map(self._sighting, sought, pointers, chances.round(_DECIMALS).tolist()))

    def _through(self, layer: str, rows: np.ndarray) -> np.ndarray:
        return rows @ self._weights[f"{layer}_weight"].T + self._weights[f"{layer}_bias"]

    def _pointers(self, sought: Sought, queries: np.ndarray) -> np.ndarray:
        states = sought.reading.states
        pointers = queries @ states.T + self._by_distance(sought.word + 1, len(states))
        for part, phrase in sought.given.items():
            outside = np.ones(len(states), bool)
            outside[sought.reading.rows_in(phrase)] = False
            pointers[self.parts.index(part), outside] = _NEVER
        return pointers

    def _distance_scores(self, row: int, rows: int) -> np.ndarray:
        table = self._weights["distances"]
        distances = np.maximum(np.minimum(np.arange(rows) + (len(table) // 2 - row), len(table) - 1), 1)
        distances[0] = 0
        return table[distances].T

    def _sighting(self, sought: Sought, pointers: np.ndarray, chances: list[float]) -> Sighting:
        in_turn = iter(chances)
        answers = {question: dict(zip(levels, in_turn, strict=False)) for question, levels in self.questions.items()}
        by_part = dict(zip(self.parts, pointers[:, 1:], strict=True))
        return Sighting(sought.reading, sought.span, sought.word, by_part, answers)
