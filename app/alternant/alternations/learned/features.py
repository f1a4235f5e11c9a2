"""An instance's features where the encoder judges those that turn on meaning, and a study may have refitted them."""

from collections.abc import Callable, Mapping

from alternant.alternations.instance import Instance
from alternant.alternations.learned.meaning import evidence_for, is_judged, is_refittable, many_way_value, two_way_value
from alternant.alternations.top_layer import Evidence, TopLayer, corrected
from alternant.features.feature import Feature, Value

Adjustment = Callable[[Instance, Evidence], Evidence]


class JudgedFeatures:
    """`adjustments` refine the encoder's evidence in place of WordNet's vote, by the feature's name."""

    def __init__(self, features: tuple[Feature, ...], adjustments: Mapping[str, Adjustment] | None = None) -> None:
        self.features = tuple(filter(is_judged, features))
        self._adjustments = adjustments or {}

    def evidence(self, instance: Instance) -> dict[str, Evidence]:
        return {feature.name: self._evidence(feature, instance) for feature in filter(is_refittable, self.features)}

    def values(self, instance: Instance, top_layer: TopLayer) -> dict[str, Value]:
        values = {}
        for feature in self.features:
            if is_refittable(feature):
                evidence = self._evidence(feature, instance)
                log_odds = corrected(top_layer, feature.name, instance, evidence)
                values[feature.name] = two_way_value(feature, evidence, log_odds)
            else:
                values[feature.name] = many_way_value(feature, instance.phrases)
        return values

    def _evidence(self, feature: Feature, instance: Instance) -> Evidence:
        if adjust := self._adjustments.get(feature.name):
            return adjust(instance, evidence_for(feature, instance.phrases, with_wordnet=False))
        return evidence_for(feature, instance.phrases)
