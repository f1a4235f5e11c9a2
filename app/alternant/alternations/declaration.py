"""The declaration of an alternation: all that the store, the pages and the reports know of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from alternant.alternations.candidate import Candidate
from alternant.corpus.document import Document


@dataclass(frozen=True)
class Feature:
    name: str  # its column
    label: str
    definition: str  # printed in the codebook
    levels: tuple[str, ...] = ()  # none for a number


@dataclass(frozen=True)
class Filter:
    name: str
    description: str
    excludes: bool = True  # otherwise it only doubts: see `Candidate.doubted_by`


@dataclass(frozen=True)
class WordList:
    name: str
    label: str
    description: str
    default: tuple[str, ...]


@dataclass(frozen=True)
class Reason:
    """Why a checker may reject a candidate."""

    name: str
    label: str
    instance: bool = False  # it is the construction all the same, so it can prime the next one


@dataclass(frozen=True)
class Settings:
    """What a study may change about detection. Anything left out is the alternation's default."""

    method: str = ""
    word_lists: Mapping[str, Sequence[str]] = field(default_factory=dict)
    disabled_filters: frozenset[str] = frozenset()


class Detector(Protocol):
    def detect(self, documents: Sequence[Document]) -> list[list[Candidate]]:
        """Each document's candidates in text order, filtered and with features."""

    def describe(self, document: Document, candidate: Candidate) -> Candidate:
        """The candidate with the lemma, sentence, heads and features that its anchor, variant and spans imply."""


@dataclass(frozen=True)
class Alternation:
    name: str
    title: str
    anchor: str  # what the anchor word is called, and its column
    variants: Mapping[str, str]  # code -> name; models predict the last
    roles: tuple[str, ...]
    filters: tuple[Filter, ...]  # in the order that they apply
    features: tuple[Feature, ...]
    word_lists: tuple[WordList, ...]
    reasons: tuple[Reason, ...]  # at most nine, one per digit key
    guidelines: str  # Markdown: the default for a new study
    methods: Mapping[str, str]  # name -> description; the first is the default
    detector: Callable[[Settings], Detector]  # imports and loads its models only when called
