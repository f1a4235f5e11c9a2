"""What a rule can ask about a token: its word, tag, shape and ending, and those of its neighbours."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from alternant.tagsets.annotation import Annotation

Codes = NDArray[np.int64]

EDGE = "(none)"  # the value of any feature beyond the sentence's edge
FEATURE = re.compile(r"(word|tag|mapped|shape|ending[1-4])([+-][1-9])?")


def plain(word: str) -> str:
    return word.lower().replace("’", "'")


def shape(word: str) -> str:
    if any(map(str.isdigit, word)):
        return "digits"
    if word.isupper() and len(word) > 1:
        return "CAPITALS"
    if word[:1].isupper():
        return "Capital"
    return "lower" if word.isalpha() else "mixed" if any(map(str.isalpha, word)) else "symbol"


OF_WORD: dict[str, Callable[[str], str]] = {
    "word": plain,
    "shape": shape,
    "ending1": lambda word: plain(word)[-1:],
    "ending2": lambda word: plain(word)[-2:],
    "ending3": lambda word: plain(word)[-3:],
    "ending4": lambda word: plain(word)[-4:],
}


class Column(NamedTuple):
    """One value per token, as numbers, so that a rule is tried on a whole text at once. Number 0 is the edge."""

    codes: Codes
    numbers: dict[str, int]

    @classmethod
    def of(cls, values: Sequence[str]) -> "Column":
        numbers = {value: number for number, value in enumerate(dict.fromkeys([EDGE, *values]))}
        return cls(np.fromiter(map(numbers.__getitem__, values), np.int64, len(values)), numbers)

    def translated(self, translate: Callable[[str], str]) -> "Column":
        new = Column.of([EDGE, *map(translate, list(self.numbers)[1:])])
        return Column(new.codes[self.codes], new.numbers)

    def values(self) -> list[str]:
        return np.array(list(self.numbers), dtype=object)[self.codes].tolist()


class Features:
    """An annotation's columns by name, such as `word` or `tag+1`, each worked out when it is first asked for."""

    def __init__(self, annotation: Annotation) -> None:
        self._spellings = Column.of(annotation.words)
        self._columns = {"tag": Column.of(annotation.tags)}
        self._sentence = np.searchsorted(annotation.sentence_starts, np.arange(len(annotation)), side="right")

    def __len__(self) -> int:
        return len(self._sentence)

    def __getitem__(self, name: str) -> Column:
        if name not in self._columns:
            base, offset = split_feature(name)
            if offset:
                self._columns[name] = self[base]._replace(codes=self.at(name, np.arange(len(self))))
            else:
                self._columns[name] = self._spellings.translated(OF_WORD[base])
        return self._columns[name]

    def __setitem__(self, base: str, column: Column) -> None:
        self._columns = {name: kept for name, kept in self._columns.items() if split_feature(name)[0] != base}
        self._columns[base] = column

    def at(self, name: str, tokens: Codes) -> Codes:
        """The feature's codes for some tokens."""
        base, offset = split_feature(name)
        if not offset:
            return self[base].codes[tokens]
        neighbours = tokens + offset
        inside = np.clip(neighbours, 0, len(self) - 1)
        present = (inside == neighbours) & (self._sentence[inside] == self._sentence[tokens])
        return np.where(present, self[base].codes[inside], 0)

    def matching(self, conditions: Iterable[tuple[str, str]]) -> Codes:
        """The tokens that meet every condition."""
        wanted = [(name, self[split_feature(name)[0]].numbers.get(value, -1)) for name, value in conditions]
        (first, number), *others = wanted
        base, offset = split_feature(first)
        tokens = np.flatnonzero(self[first].codes == number) if not offset else np.arange(len(self))
        for name, number in wanted if offset else others:
            tokens = tokens[self.at(name, tokens) == number]
        return tokens


def split_feature(name: str) -> tuple[str, int]:
    return (name[:-2], int(name[-2:])) if name[-2] in "+-" else (name, 0)
