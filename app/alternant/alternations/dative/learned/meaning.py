"""Where a cue model on words and WordNet classes helps the encoder."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from alternant.alternations.dative.learned import cues
from alternant.alternations.dative.words import SENDING_VERBS
from alternant.alternations.instance import Instance
from alternant.alternations.learned.features import Adjustment
from alternant.alternations.learned.layers import Sighting
from alternant.alternations.top_layer import Evidence, log_odds_of
from alternant.features.form import is_name
from alternant.language import lexicon
from alternant.language.phrase import Phrase

# The encoder's share in each verdict and the offsets were chosen on LCOD's dev.csv.
ENCODER_SHARE = 0.3


@dataclass(frozen=True)
class Blend:
    model: str
    cues_of: Callable[[Instance], cues.Cues]
    offsets: Mapping[str, float]  # by construction

    def __call__(self, instance: Instance, evidence: Evidence) -> Evidence:
        present, grounds = self.cues_of(instance)
        log_odds = ENCODER_SHARE * evidence.log_odds + (1 - ENCODER_SHARE) * cues.log_odds(self.model, present)
        return replace(evidence, log_odds=log_odds + self.offsets[instance.variant], grounds=grounds)


# "To" goes with inanimate recipients and concrete themes. Training on both orders keeps most of that from the encoder,
# and the offsets take out the rest: errors that leant that way would inflate the very effects that a study measures.
_ANIMACY = Blend("AnRec", cues.animacy_cues, {"DO": 0.0, "PP": 0.4})
_CONCRETENESS = Blend("ConTh", cues.concreteness_cues, {"DO": 0.6, "PP": 0.2})
BLENDS = {blend.model: blend for blend in (_ANIMACY, _CONCRETENESS)}
_GOAL = -1.0  # log odds of being animate


def _animacy(instance: Instance, evidence: Evidence) -> Evidence:
    """A country that is sold or promised something acts as people do, but one that a parcel is sent to is a place."""
    blended = _ANIMACY(instance, evidence)
    if instance.lemma in SENDING_VERBS and _names_a_place(instance["recipient"]):
        return replace(blended, log_odds=min(blended.log_odds, _GOAL))
    return blended


def _names_a_place(phrase: Phrase) -> bool:
    name = phrase.text.lower()
    kinds = lexicon.kinds(name, proper=True)
    return is_name(phrase) and "location" in kinds and "person" not in kinds and not lexicon.is_first_name(name)


ADJUSTMENTS: dict[str, Adjustment] = {"AnRec": _animacy, "ConTh": _CONCRETENESS}


def relevance_of_given(instance: Instance, sighting: Sighting) -> float:
    """Log odds that phrases which someone has already picked out are a recipient and a theme."""
    by_encoder = log_odds_of(sighting.answers["relevant"]["yes"])
    by_cues = cues.log_odds("relevant", cues.relevance_cues(instance).present)
    return ENCODER_SHARE * by_encoder + (1 - ENCODER_SHARE) * by_cues
