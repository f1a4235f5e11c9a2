"""The features that turn on meaning, as the encoder judges them in context. They replace the rules' values."""

import math
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from alternant.alternations.instance import Instance
from alternant.alternations.top_layer import Evidence, probability_of
from alternant.corpus.document import extent
from alternant.features.animacy import INDIVIDUALS, animacy_class, kinds
from alternant.features.feature import Feature, Value
from alternant.features.form import is_pronoun
from alternant.features.measures import as_measured
from alternant.language.phrase import Phrase
from alternant.language.reading import reading_of

# For each measure of a phrase, the encoder's quality that answers it.
QUALITIES = {
    "animacy": "agency",
    "individual_animacy": "animacy",
    "animacy_class": "animacy",
    "concreteness": "concreteness",
}
_SUREST = 0.99
_WORDNETS_VOTE = 3.5  # log odds; chosen on half of GUM and of the Brown texts
_PHYSICAL = INDIVIDUALS | {"artifact", "body", "food", "object", "place", "plant", "substance"}
_NEITHER = ("location", "shape", "tops")


def is_judged(feature: Feature) -> bool:
    return feature.measure in QUALITIES


def is_refittable(feature: Feature) -> bool:
    return is_judged(feature) and len(feature.levels) == 2


def evidence_for(feature: Feature, phrases: Mapping[str, Phrase], *, with_wordnet: bool = True) -> Evidence:
    """That it has its first level rather than the likeliest other."""
    phrase = _phrase(feature, phrases)
    reading = reading_of(phrase.parse, phrase.span)
    quality = QUALITIES[feature.measure]
    first, *others = (_scores(quality, phrase) if with_wordnet else reading.scores(quality, phrase.span)).values()
    return Evidence(first - max(others), lambda: reading.vector(phrase.span), _grounds(phrase))


def two_way_value(feature: Feature, evidence: Evidence, log_odds: float) -> Value:
    """`log_odds` differ from the evidence's where a study has refitted them."""
    whose = "the model" if log_odds == evidence.log_odds else "the model, as refitted for this study,"
    return Value(
        feature.levels[log_odds < 0], f"{evidence.grounds}, and {whose} {_sure(probability_of(abs(log_odds)))}"
    )


def likeliest(chances: Mapping[str, float], grounds: str) -> Value:
    level = max(chances, key=chances.__getitem__)
    return Value(level, f"{grounds}, and the model {_sure(chances[level])}")


def many_way_value(feature: Feature, phrases: Mapping[str, Phrase]) -> Value:
    phrase = _phrase(feature, phrases)
    odds = {level: math.exp(score) for level, score in _scores(QUALITIES[feature.measure], phrase).items()}
    total = sum(odds.values())
    return likeliest({level: odds[level] / total for level in odds}, _grounds(phrase))


def vector_of(instance: Instance) -> np.ndarray:
    """What a top layer sees of a candidate: its anchor and each of its phrases."""
    spans = [instance.anchor_span, *(phrase.span for phrase in instance.phrases.values())]
    reading = reading_of(instance.parse, extent(spans))
    return np.concatenate([reading.vector(span) for span in spans])


@lru_cache(maxsize=8)  # two features of a phrase turn on its animacy
def _scores(quality: str, phrase: Phrase) -> Mapping[str, float]:
    """The encoder's, with a vote for WordNet, which knows more nouns and names."""
    scores = reading_of(phrase.parse, phrase.span).scores(quality, phrase.span)
    if quality == "agency" or is_pronoun(phrase):
        return scores
    if quality == "animacy":
        scores[str(animacy_class(phrase).value)] += _WORDNETS_VOTE
    else:
        for kind, share in kinds(phrase)[0].items():
            if kind not in _NEITHER:
                scores["concrete" if kind in _PHYSICAL else "abstract"] += _WORDNETS_VOTE * share
    return scores


def _phrase(feature: Feature, phrases: Mapping[str, Phrase]) -> Phrase:
    return as_measured(phrases, feature.roles[0], feature.framing)


def _grounds(phrase: Phrase) -> str:
    return f"its head is “{phrase.head.text}”"


def _sure(chance: float) -> str:
    return f"is {min(chance, _SUREST):.0%} sure"
