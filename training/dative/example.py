"""One verb in one sentence, with whatever is known of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from alternant.alternations.dative.learned.channels import EXCLUSIONS
from alternant.corpus.document import Span

# A label's name -> where the encoder's score for it is read, and from which channel.
LABELS = {name: ("verb", name) for name in EXCLUSIONS} | {
    "relevant": ("clause", "relevant"),
    "AnRec": ("recipient", "animate"),
    "ConTh": ("theme", "concrete"),
    "DefRec": ("recipient", "definite"),
    "DefTh": ("theme", "definite"),
    "GivRec": ("recipient", "given"),
    "GivTh": ("theme", "given"),
}


POSITIVE = {"true", "animate", "concrete", "definite", "given"}  # the values in LCOD that count as yes


@dataclass(frozen=True)
class Example:
    sentence: str
    verb: Span
    relevant: float | None  # as an instance in running text; None if unknown
    variant: str = ""  # its shape, even if it is no instance
    spans: Mapping[str, Span] = field(default_factory=dict)
    labels: Mapping[str, bool] = field(default_factory=dict)
    trust: float = 1.0  # the weight of `relevant`
    teaches_edges: bool = True
    share: float = 1.0  # of the epochs that use it: easy kinds of example need few

    @property
    def phrases(self) -> list[Span]:
        return sorted(self.spans.values())
