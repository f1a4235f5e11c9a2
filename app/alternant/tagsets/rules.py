"""The rules that a mapping is made of."""

from enum import StrEnum
from typing import NamedTuple

OR = "\t"  # between the tags of a choice, the likeliest first; no tag holds a tab


class Level(StrEnum):
    PARTNER = "partner"
    LEXICON = "lexicon"
    PATCHES = "patches"
    CONTEXT = "context"

    @property
    def description(self) -> str:
        return {
            "partner": "Each tag becomes its most common partner",
            "lexicon": "With a lexicon of the words that go another way",
            "patches": "With the lexicon, then Brill-style patches",
            "context": "With votes by the word and its neighbours",
        }[self]


class Rule(NamedTuple):
    conditions: tuple[tuple[str, str], ...]  # (feature, value); the value of `tag~` is a pattern with *
    tag: str
    weight: float = 0.0  # of a context rule's vote
    note: str = ""  # the evidence, for the reader


def likeliest(choice: str) -> str:
    return choice.partition(OR)[0]
