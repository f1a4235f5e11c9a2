"""Adding features to a table of phrases and sentences that someone has already collected."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, islice, product
from typing import Any, Generic, TypeVar

from alternant.alternations.annotation.heads import noun_phrases
from alternant.alternations.instance import Instance
from alternant.alternations.learned.features import JudgedFeatures
from alternant.alternations.rows import further_last
from alternant.corpus.document import Document, Span, extent
from alternant.errors import InputError
from alternant.features.feature import Feature, as_further
from alternant.features.measures import FOR_EVERY_ROLE, MEASURES, measure, measured
from alternant.language.locating import Letters
from alternant.language.parse import parse_lazily
from alternant.language.sentences import sentence_around
from alternant.tables import MISSING, Table

PROBLEM = "problem"
SENTENCE_LIMIT = 20_000  # characters
MOST_PHRASES = 6
_BATCH = 256
_MOST_READINGS = 2_000
Places = TypeVar("Places")


class TableAnnotation(ABC, Generic[Places]):
    """A table's rows with more columns, and a `problem` in place of their values where a row has one.

    A column of the table that has the name of a new one is kept, as `NAME_original`.
    """

    needed: dict[str, str]  # the columns of the words to locate, as the table spells them

    def __init__(self, table: Table, added: Iterable[str], features: Sequence[Feature], sentence: str) -> None:
        self.table = table
        self.sentence, self._context = table.column(sentence), table.find("context")
        self.added = list(further_last(dict.fromkeys([*added, *(one.name for one in features), PROBLEM]), features))
        self._kept = {}
        for column in table.columns:
            name = column
            while name in self.added or (name != column and name in table.columns):
                name += "_original"
            self._kept[column] = name
        self.columns = [*self._kept.values(), *self.added]
        self.problems: list[tuple[int, str]] = []  # line and problem, of the rows given out so far

    @abstractmethod
    def locate(self, row: Mapping[str, str], document: Document) -> Places:
        """Where the row's phrases are in its sentence. An `InputError` is the row's problem."""

    @abstractmethod
    def values(self, located: list[Places]) -> Iterable[dict[str, Any]]:
        """The new columns of each row that was located."""

    def completed(self, row: dict[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
        """The table's own cells, with any blanks that the new values can fill."""
        return row

    def codebook(self) -> dict[str, str]:
        return {PROBLEM: "Why the row has no values; empty where it has them."}

    def rows(self) -> Iterator[dict[str, Any]]:
        remaining = zip(self.table.lines, self.table.rows, strict=True)
        while batch := list(islice(remaining, _BATCH)):
            located: dict[int, Places] = {}
            values: dict[int, dict[str, Any]] = {}
            for index, (line, row) in enumerate(batch):
                try:
                    located[index] = self.locate(row, self._document(row))
                except InputError as error:
                    values[index] = {PROBLEM: str(error)}
                    self.problems.append((line, str(error)))
            values |= zip(located, self.values(list(located.values())), strict=True)
            for index, (_, row) in enumerate(batch):
                kept = {self._kept[column]: cell for column, cell in row.items()}
                yield self.completed(kept, values[index]) | {name: values[index].get(name) for name in self.added}

    def _document(self, row: Mapping[str, str]) -> Document:
        sentence, context = row[self.sentence], row[self._context] if self._context else ""
        if not 0 < len(sentence) <= SENTENCE_LIMIT:
            raise InputError(f"the sentence is {f'over {SENTENCE_LIMIT:,} characters long' if sentence else 'empty'}")
        return Document("", sentence, (), preceding="" if context in MISSING else f"{context}\n")


class PhraseAnnotation(TableAnnotation[tuple[Document, dict[str, Span]]]):
    """The features of the noun phrases in some columns, whatever the alternation: all of them, or those given."""

    def __init__(
        self, table: Table, phrases: Sequence[str], features: Iterable[Feature] = (), sentence: str = "sentence"
    ) -> None:
        self.needed = {role: table.column(role) for role in phrases}
        if not 0 < len(set(self.needed.values())) == len(phrases) <= MOST_PHRASES:
            raise InputError(f"Name from 1 to {MOST_PHRASES} different columns that hold phrases.")
        self._features = [feature for feature in features if feature.measure in MEASURES] or every_feature(phrases)
        super().__init__(table, (), self._features, sentence)

    def codebook(self) -> dict[str, str]:
        definitions = {one.name: f"{one.label}. {one.codebook_entry}" for one in self._features}
        return further_last(definitions | super().codebook(), self._features)

    def locate(self, row: Mapping[str, str], document: Document) -> tuple[Document, dict[str, Span]]:
        """Of several places, those nearest to each other win, and then the first."""
        letters = Letters(document.text)
        places = {role: letters.find(row[column]) for role, column in self.needed.items()}
        for role, column in self.needed.items():
            if not places[role]:
                raise InputError(
                    f"the {role} “{row[column]}” is not in the sentence" if row[column] else f"the {role} is empty"
                )
        readings = islice(product(*places.values()), _MOST_READINGS)
        return document, dict(zip(places, min(readings, key=_oddness), strict=True))

    def values(self, located: list[tuple[Document, dict[str, Span]]]) -> Iterator[dict[str, Any]]:
        judged = JudgedFeatures(tuple(self._features))
        by_rule = [feature for feature in self._features if feature not in judged.features]
        parses = parse_lazily((text, sentence_around(text, extent(spans.values()))) for text, spans in located)
        for (_, spans), parse in zip(located, parses, strict=True):
            instance = Instance.at(parse, extent(spans.values()), "", noun_phrases(parse, spans))
            values = measure(by_rule, instance.phrases) | judged.values(instance, {})
            yield {name: feature.value for name, feature in values.items()}


def every_feature(roles: Sequence[str]) -> list[Feature]:
    """With two roles, also the length of the first against that of the second."""
    measures = [name for name in MEASURES if name not in ("individual_animacy", "length_difference", *FOR_EVERY_ROLE)]
    features = [measured(name, role, suffix=f"_{role}") for role in roles for name in measures]
    features += [measured("length_difference", *roles)] if len(roles) == 2 else []
    return [
        *features,
        *as_further(*(measured(name, role, suffix=f"_{role}") for role in roles for name in FOR_EVERY_ROLE)),
    ]


def _oddness(spans: tuple[Span, ...]) -> tuple[int, int]:
    overlaps = sum(one.start < other.end and other.start < one.end for one, other in combinations(spans, 2))
    start, end = extent(spans)
    return overlaps, end - start
