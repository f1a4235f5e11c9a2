"""The cascade: each stage costs more than the one before, and sees only what that one lets through."""

import math
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import ClassVar, NamedTuple

from alternant.alternations.candidate import LIKELY, Candidate
from alternant.alternations.declaration import DetectionSettings
from alternant.alternations.detector import ParsingDetector, keep_likeliest
from alternant.alternations.instance import Instance
from alternant.alternations.learned.features import Adjustment, JudgedFeatures
from alternant.alternations.learned.layers import FRAME, NONE, Sighting, Sought, TaskLayers
from alternant.alternations.learned.meaning import likeliest, vector_of
from alternant.alternations.learned.screen import Screen, View
from alternant.alternations.learned.thresholds import Thresholds
from alternant.alternations.top_layer import RELEVANCE, Evidence, Refittable, corrected, log_odds_of, probability_of
from alternant.corpus.document import Document, Span, extent
from alternant.features.feature import Value
from alternant.language.reading import Passage, Reading, read
from alternant.language.sentences import Reach, sentence_around, stretch_around, with_sentences

READ_TOGETHER = 64  # stretches


class Located(NamedTuple):
    anchor: Span
    variant: str
    spans: Mapping[str, Span]  # by role


class _Place(NamedTuple):
    document: int  # its index
    passage: Passage
    words: list[Span]  # those in it that passed the screen


class _Verdict(NamedTuple):
    probability: float
    excluded_by: str
    doubted_by: str = ""


class Cascade(Refittable):
    """An alternation says what to read and where its roles are. Its rules give the scan, and the features of form.

    A filter that the layers have learned excludes where they are sure and doubts elsewhere, so that a checker can save
    a real instance. Any other filter that excludes is the rules' own, on the encoder's tags and dependencies.
    """

    weights: ClassVar[Path]
    view: ClassVar[View]
    reach: ClassVar[Reach]
    also_by_rule: ClassVar[frozenset[str]] = frozenset()  # learned filters that their rule or word list adds to
    only_with_rule: ClassVar[frozenset[str]] = frozenset()  # those that only doubt, unless their rule agrees
    adjustments: ClassVar[Mapping[str, Adjustment]] = {}

    def __init__(self, rules_for: Callable[[DetectionSettings], ParsingDetector], settings: DetectionSettings) -> None:
        rules = rules_for(settings)
        self.alternation, self.rules = rules.alternation, rules
        self._shipped_tests = rules_for(DetectionSettings()).excluding if settings.word_lists else {}
        self.layers, self.thresholds = TaskLayers(self.weights), Thresholds.beside(self.weights)
        self._learned = [one for one in rules.filters if one.name in self.layers.questions]
        self._judged = JudgedFeatures(self.alternation.features, self.adjustments)
        self._answered = [one for one in self.alternation.features if one.measure in self.layers.questions]
        rules.leave_out([*self._judged.features, *self._answered])
        # The screen stops what is no instance, so it must go when a study wants such cases.
        wants_more = any(not one.instance and one not in rules.filters for one in self.alternation.filters)
        self._is_screened = not wants_more

    @abstractmethod
    def locate(self, sighting: Sighting) -> Located | None:
        """The best reading of a word that `scan` gave, if it has one."""

    def scanned_word(self, document: Document, located: Located) -> Span:
        """The word of an instance that `scan` gives."""
        return located.anchor

    def offset(self, instance: Instance) -> float:
        """What is added to its log odds."""
        return self.thresholds.offsets.get(instance.variant, 0)

    def scan(self, document: Document) -> Iterable[Span]:
        return self.rules.scan(document)

    def screened(self, document: Document, words: Sequence[Span]) -> list[Span]:
        """Those of the words that may belong to an instance."""
        if not self._is_screened:
            return list(words)
        log_odds = self._screen.log_odds(document.text, words)
        return [word for word, odds in zip(words, log_odds, strict=True) if odds > self.thresholds.screen]

    def detect(self, documents: Sequence[Document]) -> list[list[Candidate]]:
        by_document: list[dict[Span, Candidate]] = [{} for _ in documents]
        places = self._places(documents)
        while batch := list(islice(places, READ_TOGETHER)):
            for index, candidate in self._candidates(batch):
                keep_likeliest(by_document[index], candidate)
        return [[by_anchor[anchor] for anchor in sorted(by_anchor)] for by_anchor in by_document]

    def describe(self, document: Document, candidate: Candidate) -> Candidate:
        instance, sighting = self._given(document, Located(candidate.anchor, candidate.variant, candidate.spans))
        if moved := {role: span for role, span in candidate.spans.items() if not sighting.points_into(role, span)}:
            sighting = self.layers.look(sighting.reading, sighting.span, given=moved)
        features = self.features(instance, sighting)
        return instance.candidate(candidate.probability, candidate.excluded_by, candidate.doubted_by, features)

    def evidence(self, candidates: Sequence[tuple[Document, Candidate]]) -> list[dict[str, Evidence]]:
        given = (self._given(document, Located(one.anchor, one.variant, one.spans)) for document, one in candidates)
        return [
            {RELEVANCE: self._relevance(instance, sighting)} | self._judged.evidence(instance)
            for instance, sighting in given
        ]

    def features(self, instance: Instance, sighting: Sighting) -> dict[str, Value]:
        values = self.rules.features(instance) | self._judged.values(instance, self.top_layer)
        for feature in self._answered:
            values[feature.name] = likeliest(sighting.answers[feature.measure], "it is judged in its sentence")
        return {feature.name: values[feature.name] for feature in self.alternation.features if feature.name in values}

    def chance(self, sighting: Sighting, variant: str = "") -> float:
        """That it is an instance of this variant or of any, before calibration."""
        frames = sighting.answers[FRAME]
        escapes = math.prod(sighting.answers[one.name]["no"] for one in self._learned if not one.instance)
        return (frames[variant] if variant else 1 - frames[NONE]) * escapes

    @cached_property
    def _screen(self) -> Screen:
        return Screen(self.weights / "screen.npz", self.view)

    def _places(self, documents: Sequence[Document]) -> Iterator[_Place]:
        """The words of a short sentence share one reading."""
        for index, document in enumerate(documents):
            words_by_stretch = defaultdict(list)
            for sentence, word in with_sentences(document, self.screened(document, list(self.scan(document)))):
                words_by_stretch[sentence, stretch_around(document.text, sentence, word, self.reach)].append(word)
            for (sentence, stretch), words in words_by_stretch.items():
                yield _Place(index, Passage(document, sentence, stretch), words)

    def _candidates(self, places: Sequence[_Place]) -> Iterator[tuple[int, Candidate]]:
        """Each after its document's index. As in `read`, a step is done for all before the next."""
        sought = [
            (place.document, Sought(reading, word))
            for place, reading in zip(places, read(place.passage for place in places), strict=True)
            for word in place.words
            if reading.parse.shows(word)  # and it is not in a false start
        ]
        instances = [
            (index, self._instance(sighting.reading, located), sighting)
            for (index, _), sighting in zip(sought, self.layers.look_at_all([one for _, one in sought]), strict=True)
            if 1 - sighting.answers[FRAME][NONE] >= self.thresholds.least_chance and (located := self.locate(sighting))
        ]
        verdicts = [self._verdict(instance, sighting) for _, instance, sighting in instances]
        for (index, instance, sighting), verdict in zip(instances, verdicts, strict=True):
            yield index, instance.candidate(*verdict, self.features(instance, sighting))

    def _verdict(self, instance: Instance, sighting: Sighting) -> _Verdict:
        log_odds = corrected(self.top_layer, RELEVANCE, instance, self._relevance(instance, sighting))
        chances = {
            one.name: sighting.answers[one.name]["yes"]
            for one in self._learned
            if not (one.instance and self._is_struck_off(one.name, instance))
        }
        for name, least in self.thresholds.chance_by_rule.items():
            if chances.get(name, 1) < least and self.rules.excluding[name](instance):
                chances[name] = least
        if excluded_by := self._excluded_by(instance, chances):
            return _Verdict(probability_of(log_odds), excluded_by)
        escapes = math.prod(1 - chances.get(one.name, 0) for one in self._learned if one.instance)
        doubted_by = next((name for name, chance in chances.items() if chance > LIKELY), "")
        return _Verdict(probability_of(log_odds) * escapes, self.rules.own_filter(instance), doubted_by)

    def _is_struck_off(self, name: str, instance: Instance) -> bool:
        """The study has taken it off this filter's word list, which outranks what the layers have learned."""
        as_shipped = self._shipped_tests.get(name)
        return as_shipped is not None and as_shipped(instance) and not self.rules.excluding[name](instance)

    def _excluded_by(self, instance: Instance, chances: Mapping[str, float]) -> str:
        for name, test in self.rules.excluding.items():
            is_sure = chances.get(name, 0) > self.thresholds.excludes_from.get(name, 1)
            if name in self.only_with_rule:
                excludes = is_sure and test(instance)
            elif name in self.also_by_rule or name not in self.layers.questions:
                excludes = is_sure or test(instance)
            else:
                excludes = is_sure
            if excludes:
                return name
        return ""

    def _relevance(self, instance: Instance, sighting: Sighting) -> Evidence:
        log_odds = self.thresholds.scale * log_odds_of(self.chance(sighting, instance.variant))
        return Evidence(log_odds + self.offset(instance), lambda: vector_of(instance))

    def _instance(self, reading: Reading, located: Located) -> Instance:
        parse = reading.tagged()
        return Instance.at(parse, *located, self.rules.lemma(parse, located.anchor))

    def _given(self, document: Document, located: Located) -> tuple[Instance, Sighting]:
        """As `detect` reads it, unless a person has put a phrase further off."""
        word = self.scanned_word(document, located)
        whole = extent([word, located.anchor, *located.spans.values()])
        sentence = sentence_around(document, whole)
        stretch = extent([stretch_around(document.text, sentence, word, self.reach), whole])
        [reading] = read([Passage(document, sentence, stretch)])
        return self._instance(reading, located), self.layers.look(reading, word)
