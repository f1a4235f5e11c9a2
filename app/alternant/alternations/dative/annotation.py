"""Annotating a table of datives that someone has already collected."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice
from typing import Any

from alternant.alternations.dative import ALTERNATION
from alternant.alternations.dative.learned.cascade import Clause, LearnedDetector, probability_of
from alternant.alternations.dative.learned.meaning import GIVENNESS, givenness_in_short_context, relevance_of_given
from alternant.alternations.dative.locating import locate
from alternant.alternations.declaration import Settings
from alternant.corpus.document import Document
from alternant.errors import InputError
from alternant.tables import MISSING, Table

NEEDED = ("sentence", "verb", "recipient", "theme")
PROBLEM = "problem"
SENTENCE_LIMIT = 20_000  # characters
VARIANT_NAMES = {
    **dict.fromkeys(["do", "doc", "np", "npnp", "doubleobject", "ditransitive"], "DO"),
    **dict.fromkeys(["pp", "po", "pd", "nppp", "to", "todative", "prepositional", "prepositionaldative"], "PP"),
}
_IN_CONTEXT = (
    "In a row with a context: given if a model judges that the context or the sentence has already mentioned it, "
    "so that a first “you” or “me” may be new. In other rows: "
)
_BATCH = 256


@cache
def _detector() -> LearnedDetector:
    return LearnedDetector(Settings())


class Annotation:
    """A table's rows with `probability`, the features, and a `problem` in place of these where a row has one.

    A column of the table that has one of those names is kept, as `NAME_original`.
    """

    def __init__(self, table: Table) -> None:
        self.table = table
        self.needed = {name: table.column(name) for name in NEEDED}
        self._construction, self._context = table.find("construction"), table.find("context")
        added = ["probability", *(feature.name for feature in ALTERNATION.features), PROBLEM]
        self.added = added if self._construction else ["construction", *added]
        self._kept = {}
        for column in table.columns:
            name = column
            while name in self.added or (name != column and name in table.columns):
                name += "_original"
            self._kept[column] = name
        self.columns = [*self._kept.values(), *self.added]
        self.problems: list[tuple[int, str]] = []  # line and problem, of the rows given out so far

    def codebook(self) -> dict[str, str]:
        return {
            "probability": "The model's probability that the two phrases are the verb's recipient and theme.",
            **{
                feature.name: f"{feature.label}. {_IN_CONTEXT * (feature.name in GIVENNESS)}{feature.definition}"
                for feature in ALTERNATION.features
            },
            PROBLEM: "Why the row has no values; empty where it has them.",
        }

    def rows(self) -> Iterator[dict[str, Any]]:
        remaining = zip(self.table.lines, self.table.rows, strict=True)
        while batch := list(islice(remaining, _BATCH)):
            clauses: dict[int, Clause] = {}
            values: dict[int, dict[str, Any]] = {}
            for index, (line, row) in enumerate(batch):
                try:
                    clauses[index] = self._clause(row)
                except InputError as error:
                    values[index] = {PROBLEM: str(error)}
                    self.problems.append((line, str(error)))
            values |= zip(clauses, _annotated(list(clauses.values())), strict=True)
            for index, (_, row) in enumerate(batch):
                kept = {self._kept[column]: cell for column, cell in row.items()}
                yield kept | {name: values[index].get(name) for name in self.added}

    def _clause(self, row: Mapping[str, str]) -> Clause:
        sentence, verb, recipient, theme = (row[column] for column in self.needed.values())
        if not 0 < len(sentence) <= SENTENCE_LIMIT:
            raise InputError(f"the sentence is {f'over {SENTENCE_LIMIT:,} characters long' if sentence else 'empty'}")
        named = "".join(filter(str.isalpha, row.get(self._construction or "", "").lower()))
        found = locate(sentence, verb, recipient, theme, VARIANT_NAMES.get(named, ""))
        context = row[self._context] if self._context else ""
        document = Document("", sentence, (), preceding="" if context in MISSING else f"{context}\n")
        return Clause(document, found.verb, found.variant, found.spans)


def _annotated(clauses: list[Clause]) -> Iterator[dict[str, Any]]:
    detector = _detector()
    for instance in detector.instances(clauses):
        values = {name: feature.value for name, feature in detector.features(instance).items()}
        if instance.parse.document.preceding:
            values |= givenness_in_short_context(instance, detector.weights)
        probability = round(probability_of(relevance_of_given(instance, detector.weights)), 4)
        yield {"construction": instance.variant, "probability": probability, **values}
