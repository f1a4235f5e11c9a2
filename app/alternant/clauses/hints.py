"""Where a person should look twice: spans that the model is unsure of, and patterns that such models get wrong."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from alternant.clauses.spans import EMBEDDED, SUBORDINATE, Clause, nested

SURE, CONCEIVABLE = 0.8, 0.25
MOST_DOUBTS = 3  # in a sentence; more would hide the worst
FALSE_SUBORDINATOR = re.compile(
    r"\b(?:despite|in spite of|because of|due to|owing to|instead of|as a result of|regardless of"
    r"|in order (?:to|for)(?= (?:an?|the|my|your|his|her|its|our|their)\b))\b",
    re.IGNORECASE,
)


class Hint(NamedTuple):
    start: int
    end: int
    message: str


def hints(text: str, clauses: Sequence[Clause], probabilities: Mapping[Clause, float]) -> list[Hint]:
    """At most one for each stretch of text."""
    doubts = [hint for _, hint in sorted(_doubts(clauses, probabilities))[:MOST_DOUBTS]]
    return sorted({hint[:2]: hint for hint in (*doubts, *_attachments(clauses), *_prepositions(text))}.values())


def _doubts(clauses: Sequence[Clause], probabilities: Mapping[Clause, float]) -> Iterator[tuple[float, Hint]]:
    """Each with the probability that the model is right there."""
    unsure = [clause for clause in clauses if probabilities.get(clause, 0) < SURE]
    for clause in unsure:
        yield (
            probabilities.get(clause, 0),
            Hint(clause.start, clause.end, f"The model is unsure of this {clause.label}."),
        )
    chosen, edges = set(clauses), {(edge, clause.label) for clause in unsure for edge in clause[:2]}
    for clause, probability in probabilities.items():
        rival = any((edge, clause.label) in edges for edge in clause[:2])  # already pointed at
        if probability > CONCEIVABLE and clause not in chosen and not rival:
            yield 1 - probability, Hint(clause.start, clause.end, f"This could be {clause.label}.")


def _attachments(clauses: Sequence[Clause]) -> Iterator[Hint]:
    embedded = [clause for clause in clauses if clause.label == EMBEDDED]
    # Three characters leave room for a comma and a space between the two.
    follows = {clause.end + gap for clause in embedded for gap in range(1, 4)}
    for clause, around in nested(clauses):
        ends_embedded = any(outer.label == EMBEDDED and outer.end == clause.end for outer in around)
        if clause.label == SUBORDINATE and (ends_embedded or clause.start in follows):
            yield Hint(clause.start, clause.end, "Which clause does this depend on? Only the meaning can tell.")


def _prepositions(text: str) -> Iterator[Hint]:
    for match in FALSE_SUBORDINATOR.finditer(text):
        yield Hint(*match.span(), "Before a noun phrase or a gerund, this does not start a SUBORDINATE.")
