"""Examples from the teacher's parses, from the labels in labels.tsv, and from LCOD."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from spacy.tokens import Doc, Token

from alternant.alternations.dative.first_filters import first_filters
from alternant.alternations.dative.learned.channels import EXCLUSIONS
from alternant.alternations.dative.words import VERBS
from alternant.alternations.instance import Instance
from alternant.corpus.document import Document, Span
from alternant.language.parse import Parse
from alternant.language.syntax import child, phrase_span
from alternant.language.verbs import VerbScanner
from alternant.tables import read_table
from training.dative.corpora import reference
from training.dative.example import LABELS, POSITIVE, Example
from training.lcod import located

LABELS_FILE = Path(__file__).with_name("labels.tsv")
SCANNER = VerbScanner([*VERBS, "ask", "bet", "charge", "cost"])
LABELLED_TRUST = 1.5
FILTERS = first_filters([])
PARTICLE = re.compile(r"\b(?:along|away|back|off|on|out|over) to\b")
RELEVANCE = {"DO": 1.0, "PP": 1.0, "unclear": 0.45, "no": 0.0}


def verbs_in(sentence: str) -> list[tuple[Span, str]]:
    return list(SCANNER.scan(Document("", sentence, ())))


def model_labels() -> dict[tuple[str, int], str]:
    """By sentence reference and verb offset."""
    return {(row["sentence"], int(row["verb"])): row["label"] for row in read_table(LABELS_FILE).rows}


def running_examples(parses: Mapping[str, Doc]) -> Iterator[Example]:
    labels = model_labels()
    for sentence, doc in parses.items():
        parse = _as_parse(doc)
        for verb, lemma in verbs_in(sentence):
            example = _silver(parse, verb, lemma)
            label = labels.get((reference(sentence), verb.start))
            if label in ("DO", "PP") and label != example.variant:
                example = Example(sentence, verb, None, label)  # the teacher's phrases are wrong, or missing
            if label in RELEVANCE:
                is_known = example.variant or label == "no"  # an unclear one needs the teacher's variant
                example = replace(example, relevant=RELEVANCE[label] if is_known else None, trust=LABELLED_TRUST)
            yield example


def lcod_examples(table: Path, parses: Mapping[str, Doc]) -> Iterator[Example]:
    for row, found in located(read_table(table).rows):
        sentence, verb, variant, spans = row["sentence"], found.verb, found.variant, found.spans
        labels = {name: row[f"gold_{name}"] in POSITIVE for name in LABELS if row.get(f"gold_{name}")}
        is_relevant = labels["relevant"]
        # LCOD rejects "gave it back to her", which for us is an instance that a filter excludes.
        is_phrasal = not is_relevant and PARTICLE.search(sentence, verb.end, found.recipient.start)
        if is_relevant and sentence in parses:
            parse = _as_parse(parses[sentence])
            labels |= _exclusions(parse, verb, variant, spans)
            # LCOD's spans are a lesser parser's, so the teacher's are used where they start alike.
            silver = _silver(parse, verb, row["verb"]).spans
            if all(role in silver and silver[role].start == span.start for role, span in spans.items()):
                spans = dict(silver)
        # Its guidelines differ a little from ours, and most of its near misses are much alike.
        relevant = None if is_phrasal else float(is_relevant)
        yield Example(sentence, verb, relevant, variant, spans, labels, trust=0.6, teaches_edges=is_relevant)


def _as_parse(doc: Doc) -> Parse:
    text = doc.text
    return Parse(Document("", text, ()), Span(0, len(text)), doc, [token.idx for token in doc])


def _silver(parse: Parse, span: Span, lemma: str) -> Example:
    """The teacher is nearly always right about double objects and its own `dative` label, but not about other "to"."""
    sentence, verb = parse.document.text, parse.token_at(span.end - 1)
    objects = [found for found in verb.rights if found.dep_ in ("dative", "dobj") and found.lower_ not in ("to", "for")]
    relevant: float | None
    if len(objects) == 2 and objects[0].dep_ == "dative":
        variant, relevant = "DO", 0.45 if lemma in ("make", "take", "charge", "cost") else 1.0
        spans = {"recipient": phrase_span(parse, objects[0]), "theme": phrase_span(parse, objects[1])}
    elif len(objects) == 1 and (to := _to(verb, objects[0])) and (recipient := child(to, "pobj")):
        variant, relevant = "PP", 0.95 if to.dep_ == "dative" else 0.0 if lemma == "make" else None
        theme = phrase_span(parse, objects[0], range(verb.i + 1, to.i))
        spans = {"recipient": phrase_span(parse, recipient), "theme": theme}
    else:
        return Example(sentence, span, None if len(objects) > 1 else 0.0)
    return Example(sentence, span, relevant, variant, spans, _exclusions(parse, span, variant, spans))


def _to(verb: Token, theme: Token) -> Token | None:
    below_theme = [token for token in theme.subtree if token.head.pos_ != "VERB"]
    phrases = (to for to in [*verb.rights, *below_theme] if to.lower_ == "to" and to.dep_ in ("dative", "prep"))
    return next((to for to in phrases if to.i > theme.i and child(to, "pobj")), None)


def _exclusions(parse: Parse, verb: Span, variant: str, spans: Mapping[str, Span]) -> dict[str, bool]:
    instance = Instance.at(parse, Span(parse.token_at(verb.end - 1).idx, verb.end), variant, spans)
    return {name: FILTERS[name](instance) for name in EXCLUSIONS}
