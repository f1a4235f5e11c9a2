"""The features that can be measured of any noun phrase, and of a whole instance. Each is declared where it is computed.

Alternations import this to name their columns, so nothing here may load spaCy.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING

from alternant.features import animacy, concreteness, form, givenness, mentions, particles, weight
from alternant.features.feature import Feature, Framing, Procedure, Value
from alternant.features.givenness_rule import givenness_by_rule
from alternant.features.occurrence import Occurrence, type_token_ratio, verb_form
from alternant.features.relation import relation
from alternant.features.verb_class import verb_class

if TYPE_CHECKING:
    from alternant.language.phrase import Phrase

MEASURES = {
    measure.name: measure
    for measure in (
        animacy.animacy,
        animacy.individual_animacy,
        concreteness.concreteness,
        form.definiteness,
        givenness.givenness,
        form.number,
        form.person,
        form.pronominality,
        form.final_sibilant,
        weight.length,
        weight.length_difference,
        animacy.animacy_class,
        form.phrase_type,
        weight.complexity,
        weight.letters,
        weight.syllables,
        weight.frequency,
        mentions.thematicity,
        mentions.mention_distance,
    )
}
OF_INSTANCES = {
    measure.name: measure
    for measure in (
        type_token_ratio,
        verb_form,
        verb_class,
        relation,
        particles.directional,
        particles.idiomaticity,
        particles.surprisal,
    )
}
# What the published data sets have for each role, besides length in words and two-way animacy.
FOR_EVERY_ROLE = (
    "animacy_class",
    "phrase_type",
    "complexity",
    "letters",
    "syllables",
    "frequency",
    "thematicity",
    "mention_distance",
)
_OF_PHRASES = MEASURES | {givenness_by_rule.name: givenness_by_rule}
_AS_THEY_STAND = Framing()
_BARE = "The {} is taken as it stands after a genitive: without its article, and as definite unless that is “a”."


def measured(measure: str, *roles: str, suffix: str = "", framing: Framing = _AS_THEY_STAND) -> Feature:
    """The feature that `measure` gives for these roles: `measured("animacy", "recipient", suffix="Rec")` is AnRec."""
    general = (MEASURES | OF_INSTANCES)[measure].general
    bare = (_BARE.format(role) for role in roles if role in framing.bare)
    return replace(
        general,
        name=general.name + suffix,
        label=general.label.format(*roles),
        definition=" ".join([general.definition.format(*roles), *bare]),
        procedure=Procedure(*(text.format(*roles) for text in general.procedure)),
        measure=measure,
        roles=roles,
        framing=framing,
    )


def by_the_papers_rules(features: Iterable[Feature]) -> tuple[Feature, ...]:
    return tuple(
        replace(one, measure=givenness_by_rule.name) if one.measure == "givenness" else one for one in features
    )


def measure(
    features: Iterable[Feature], phrases: Mapping[str, Phrase], occurrence: Occurrence | None = None
) -> dict[str, Value]:
    """The value of each feature that has a function here. Those of a whole instance need its `occurrence`."""
    values = {}
    for framing, alike in groupby(features, attrgetter("framing")):
        phrase_of = framed(phrases, framing, occurrence).__getitem__
        for feature in alike:
            if of_phrases := _OF_PHRASES.get(feature.measure):
                values[feature.name] = of_phrases.compute(*map(phrase_of, feature.roles))
            elif occurrence and (of_instance := OF_INSTANCES.get(feature.measure)):
                values[feature.name] = of_instance.compute(occurrence, *map(phrase_of, feature.roles))
    return values


def as_measured(phrases: Mapping[str, Phrase], role: str, framing: Framing) -> Phrase:
    """Without an article that only one variant has."""
    return phrases[role].bare if role in framing.bare else phrases[role]


def framed(phrases: Mapping[str, Phrase], framing: Framing, occurrence: Occurrence | None = None) -> dict[str, Phrase]:
    """Each role's phrase as it would be in any variant."""
    alike = {role: as_measured(phrases, role, framing) for role in phrases}
    for role in framing.swapping:
        alike[role].onset = min(phrases[other].span.start for other in framing.swapping)
    if occurrence:
        for role in framing.after_anchor:
            alike[role].onset = min(phrases[role].span.start, occurrence.parse.span_of(occurrence.anchor).end)
    return alike
