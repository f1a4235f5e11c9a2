"""Particle verbs with an object: the filters, and a small regression that tells particles from adverbs."""

import math
from collections.abc import Iterator

from spacy.tokens import Token

from alternant.alternations.declaration import DetectionSettings
from alternant.alternations.detector import ParsingDetector, Test
from alternant.alternations.instance import Instance
from alternant.alternations.particle import ALTERNATION
from alternant.alternations.particle.frames import find_frame, is_surely_preposition
from alternant.corpus.document import Document, Span, extent
from alternant.features.animacy import share
from alternant.features.feature import Value
from alternant.features.occurrence import Occurrence
from alternant.language import lexicon, pronouns, syntax
from alternant.language.parse import Parse
from alternant.language.typography import spelled
from alternant.language.verbs import find_words, lemma_of_verb, whole_words
from alternant.word_data import word_data

WEIGHTS = "particle"
_UNSTRESSED = pronouns.PERSONAL_OBJECT | pronouns.REFLEXIVE | {"it", "ye"}


class ParticleDetector(ParsingDetector):
    def __init__(self, settings: DetectionSettings) -> None:
        tests: dict[str, Test] = {
            "passive": is_passive,
            "fronted": lambda instance: is_fronted(instance) and not is_passive(instance),
            "clausal": lambda instance: syntax.is_clause(instance["object"]),
            "prepositional": self._is_prepositional,
            "pronoun": has_personal_pronoun,
        }
        super().__init__(ALTERNATION, settings, tests)
        self._particles = ALTERNATION.words("particles", settings)
        self._prepositional = frozenset(ALTERNATION.words("prepositional_verbs", settings))
        self._pattern = whole_words(self._particles)

    def scan(self, document: Document) -> Iterator[Span]:
        words = find_words(self._pattern, document.text)
        return (word for word in words if not is_surely_preposition(document.text, word))

    def lemma(self, parse: Parse, anchor: Span) -> str:
        return lemma_of_verb(spelled(parse.document.text, anchor).lower())

    def find(self, parse: Parse, word: Span) -> Instance | None:
        particle = parse.token_at(word.start)
        if not (frame := find_frame(parse, particle)):
            return None
        verb = parse.span_of(frame.verb)
        instance = Instance.at(parse, verb, frame.variant, {"object": frame.object}, self.lemma(parse, verb))
        return instance if self.particle(instance) == particle else None

    def particle(self, instance: Instance) -> Token | None:
        """The first listed word after the verb that is not part of the object."""
        verb, inside = instance.anchor, instance["object"].tokens
        return next(
            (found for found in verb.doc[verb.i + 1 :] if found.lower_ in self._particles and found not in inside), None
        )

    def features(self, instance: Instance) -> dict[str, Value]:
        particle = self.particle(instance)
        word, why = (
            (particle.lower_, "it follows the verb") if particle else ("", "no listed particle follows the verb")
        )
        pair = Value(f"{instance.lemma} {word}".strip(), why)
        return {"particle": Value(word, why), "verb_particle": pair} | super().features(instance)

    def occurrence(self, instance: Instance) -> Occurrence:
        without, particle = super().occurrence(instance), self.particle(instance)
        if particle is None:
            return without
        return without._replace(particle=particle, extent=extent([without.extent, instance.parse.span_of(particle)]))

    def probability(self, instance: Instance, *, doubted: bool) -> float:
        weights = word_data(WEIGHTS)
        return 1 / (1 + math.exp(-sum(float(weights.get(cue, 0)) for cue in self.cues(instance))))

    def cues(self, instance: Instance) -> set[str]:
        particle, head, variant = self.particle(instance), instance["object"].head, instance.variant
        assert particle is not None
        word = particle.lower_
        following = particle.nbor().tag_[:2] if syntax.word_at(particle, 1) else "."
        in_wordnet = lexicon.is_phrasal(instance.lemma, word)
        role = instance.anchor.dep_ if instance.anchor.dep_ in ("amod", "compound", "acl") else "clause"
        return {
            "any",
            f"particle {word}",
            f"particle {word} {variant}",
            f"pair {instance.lemma} {word}",
            f"verb {instance.lemma}",
            f"WordNet has it: {in_wordnet}",
            f"WordNet has it: {in_wordnet} {variant}",
            f"parsed as {particle.dep_}",
            f"parsed as {particle.dep_} {variant}",
            f"tagged {particle.tag_}",
            f"on the verb: {particle.head == instance.anchor}",
            f"verb tagged {instance.anchor.tag_[:2]}",
            f"object parsed as {'dobj' if is_fronted(instance) else head.dep_}",
            f"object on the verb: {head.head == instance.anchor} {variant}",
            f"object is a pronoun: {head.tag_ == 'PRP'} {variant}",
            f"verb parsed as {role}",
            f"particle {word} parsed as {particle.dep_}",
            f"particle has dependants: {particle.n_lefts + particle.n_rights > 0} {variant}",
            f"object is a time or amount: {share(instance['object'], 'time', 'quantity') > 0.5 or head.tag_ == 'CD'}",
            f"object is a place: {share(instance['object'], 'location', 'place') > 0.5}",
            f"{variant} before {following}",
            f"{variant} before {syntax.word_at(particle, 1) if following in ('IN', 'TO', 'RB') else 'other'}",
        }

    def _is_prepositional(self, instance: Instance) -> bool:
        particle = self.particle(instance)
        if particle is None or instance.variant != "joined":
            return False
        # An unstressed pronoun can follow a preposition, but never a particle.
        is_pronoun = instance["object"].text.lower() in pronouns.PERSONAL_OBJECT | {"it"}
        is_unknown = particle.dep_ == "prep" and not lexicon.is_phrasal(instance.lemma, particle.lower_)
        return is_pronoun or is_unknown or f"{instance.lemma} {particle.lower_}" in self._prepositional


def is_fronted(instance: Instance) -> bool:
    return instance["object"].span.start < instance.anchor_span.start


def is_passive(instance: Instance) -> bool:
    return is_fronted(instance) and syntax.is_passive(instance.anchor)


def has_personal_pronoun(instance: Instance) -> bool:
    """Also a reflexive, and "them all". But "you and me" and "mine" can follow a particle."""
    words = [word.lower_ for word in instance["object"].words]
    return bool(words) and words[0] in _UNSTRESSED and words[1:] in ([], ["all"], ["both"])
