"""The features that turn on meaning, each judged by the encoder and a cue model together."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from alternant.alternations.dative.learned import cues
from alternant.alternations.dative.learned.reading import Reading
from alternant.alternations.instance import Instance
from alternant.alternations.top_layer import Evidence


@dataclass(frozen=True)
class ReadInstance(Instance):
    reading: Reading


class Judge(NamedTuple):
    role: str
    quality: str  # the encoder's channel
    cues_of: Callable[[Instance], cues.Cues]
    encoder_weight: float
    cue_weight: float
    bias: float = 0.0


# The weights were chosen on LCOD's development part.
JUDGES = {
    "AnRec": Judge("recipient", "animate", cues.animacy_cues, 0.5, 0.5),
    "ConTh": Judge("theme", "concrete", cues.concreteness_cues, 0.5, 0.5),
    "GivRec": Judge("recipient", "given", lambda instance: cues.givenness_cues(instance["recipient"]), 0.0, 1.0),
    "GivTh": Judge("theme", "given", lambda instance: cues.givenness_cues(instance["theme"]), 0.2, 0.8),
}


def feature_evidence(instance: ReadInstance, weights: Path) -> dict[str, Evidence]:
    """For each feature, that it has its first level."""
    evidence = {}
    for name, judge in JUDGES.items():
        span = instance[judge.role].span
        by_encoder = instance.reading.quality(judge.quality, span)
        found, grounds = judge.cues_of(instance)
        by_cues = cues.log_odds(weights, name, found)
        log_odds = judge.encoder_weight * by_encoder + judge.cue_weight * by_cues + judge.bias
        evidence[name] = Evidence(log_odds, instance.reading.vector(span), grounds)
    return evidence


def relevance_of_given(instance: ReadInstance, weights: Path) -> float:
    """Log odds that phrases which someone has already picked out are a recipient and a theme."""
    spans = {role: phrase.span for role, phrase in instance.phrases.items()}
    by_cues = cues.log_odds(weights, "relevant", cues.relevance_cues(instance).found)
    return 0.5 * instance.reading.relevance(spans) + 0.5 * by_cues
