"""The method of Theijssen et al.: parse each sentence that has a listed verb, then filter what the parser finds."""

from collections.abc import Iterator

from alternant.alternations.dative import ALTERNATION
from alternant.alternations.dative.finder import find_frame
from alternant.alternations.dative.first_filters import first_filters
from alternant.alternations.dative.second_filters import SECOND_FILTERS
from alternant.alternations.declaration import Settings
from alternant.alternations.detector import ParsingDetector
from alternant.alternations.instance import Instance
from alternant.corpus.document import Document, Span
from alternant.language import lexicon
from alternant.language.parse import Parse
from alternant.language.verbs import VerbScanner


class RulesDetector(ParsingDetector):
    def __init__(self, settings: Settings) -> None:
        tests = first_filters(ALTERNATION.words("fixed_expressions", settings)) | SECOND_FILTERS
        super().__init__(ALTERNATION, settings, tests)
        self.scanner = VerbScanner(ALTERNATION.words("verbs", settings))

    def scan(self, document: Document) -> Iterator[Span]:
        return (span for span, _ in self.scanner.scan(document))

    def lemma(self, parse: Parse, anchor: Span) -> str:
        form = anchor.of(parse.document.text).lower()
        return self.scanner.forms.get(form) or lexicon.verb_lemma(form)

    def find(self, parse: Parse, word: Span) -> Instance | None:
        lemma = self.lemma(parse, word)
        frame = find_frame(parse, parse.token_at(word.end - 1), lemma)
        if frame is None:
            return None
        return Instance.at(parse, word, frame.variant, {"recipient": frame.recipient, "theme": frame.theme}, lemma)

    def probability(self, instance: Instance, *, doubted: bool) -> float:
        return 0.3 if doubted else 0.8
