"""The training examples: the teacher's drafts, overruled by LCOD's labels, and those by the project's."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from spacy.tokens import Doc

from alternant.alternations.annotation.locating import Located
from alternant.language.parser import tokenizer
from training.detection.corpora import reference
from training.detection.drafts import Draft, silver_draft, words_alone
from training.detection.example import Anchor, Example, Quality, yes
from training.detection.labelled import ROLES, Label, relabelled, with_roles
from training.detection.scheme import FRAME, QUALITIES, TASKS
from training.lcod import Row, located

LCOD_WEIGHT = 0.6  # its guidelines differ a little from ours
PHRASE_WEIGHT = 0.6  # of a model-labelled phrase, of which there are many
UNPARSED_SHARE = 0.4  # LCOD's near misses are many, and much alike
_AROUND_CLAUSE = 8  # words
_PARTICLE = re.compile(r"\b(?:along|away|back|off|on|out|over) to\b")
_IMPLIED = {
    "agency": {"animate": "animate", "collective": "animate", "time": "inanimate", "inanimate": "inanimate"},
    "concreteness": {"collective": "abstract"},
}
_RARE = ("question", "phrasal", "coordinated", "passive")

Clause = tuple[Row, Located]


def examples(parses: Mapping[str, Doc], lcod: Sequence[Row], labels: Mapping[str, list[Label]]) -> Iterator[Example]:
    clauses: dict[str, list[Clause]] = defaultdict(list)
    for row, place in located(lcod):
        clauses[row["sentence"]].append((row, place))
    for sentence, doc in parses.items():
        draft = silver_draft(doc)
        example = draft.example
        for clause in clauses.pop(sentence, ()):
            example = _with_lcod(example, draft, clause)
        own = labels.get(reference(sentence), ())
        for label in own:
            example = _with_label(example, draft, label)
        example = _with_implied(_reattached(example))
        yield replace(example, share=_share(example, own))
    for sentence, unparsed in clauses.items():
        draft = words_alone(tokenizer()(sentence))
        for clause in unparsed:
            yield _clause_alone(_with_lcod(draft.example, draft, clause))


def _with_lcod(example: Example, draft: Draft, clause: Clause) -> Example:
    row, place = clause
    verb, is_relevant = draft.words_in(place.verb)[-1], row["gold_relevant"] == "true"
    spans = {role: draft.words_in(span) for role, span in place.spans.items()}
    given = Anchor("dative", verb, place.variant, spans, {"relevant": yes(is_relevant)}, is_given=True)
    others = [one for one in example.anchors if (one.alternation, one.word, one.is_given) != ("dative", verb, False)]
    anchor = next((one for one in example.anchors if one not in others), Anchor("dative", verb))
    if anchor.variant != place.variant or any(anchor.parts[role][0] not in spans[role] for role in spans):
        anchor = replace(anchor, variant=place.variant, parts=spans)
    # LCOD rejects "gave it back to her", which for us is an instance that a filter excludes.
    if is_relevant or not _PARTICLE.search(row["sentence"], place.verb.end, place.recipient.start):
        anchor = anchor.framed(is_relevant, LCOD_WEIGHT)
    codes = {"agency": (spans["recipient"], row["gold_AnRec"]), "concreteness": (spans["theme"], row["gold_ConTh"])}
    coded = [Quality(words, question, {level: 1}) for question, (words, level) in codes.items() if level]
    return _with_qualities(replace(example, anchors=[*others, anchor, given]), coded)


def _with_label(example: Example, draft: Draft, label: Label) -> Example:
    words = draft.words_in(label.span)
    if label.question in QUALITIES:
        known = [Quality(words, label.question, {label.answer: PHRASE_WEIGHT})] if words else []
        return _with_qualities(example, known)

    def corrected(anchor: Anchor) -> Anchor:
        if anchor.word not in words or anchor.is_given:
            return anchor
        return with_roles(anchor, draft, label) if label.question == ROLES else relabelled(anchor, label)

    return replace(example, anchors=list(map(corrected, example.anchors)))


def _with_qualities(example: Example, better: list[Quality]) -> Example:
    replaced = {(quality.words.start, quality.question) for quality in better}
    kept = [quality for quality in example.qualities if (quality.words.start, quality.question) not in replaced]
    return replace(example, qualities=[*kept, *better])


def _with_implied(example: Example) -> Example:
    """A phrase's animacy settles some other qualities, where those have no label of their own."""
    known = {(quality.words.start, quality.question) for quality in example.qualities}
    implied = [
        Quality(quality.words, question, {by_animacy[level]: weight / 2})
        for question, by_animacy in _IMPLIED.items()
        for quality in example.qualities
        for level, weight in quality.shares.items()
        if quality.question == "animacy" and level in by_animacy and (quality.words.start, question) not in known
    ]
    return replace(example, qualities=[*example.qualities, *implied])


def _reattached(example: Example) -> Example:
    """The "to" of a real dative belongs to the verb, even where the teacher has hung it on the theme."""
    words = list(example.words)
    for anchor in example.anchors:
        if anchor.chance(FRAME, "PP") > 0.4 and len(anchor.parts.get("recipient", ())) == 1:
            to = words[anchor.parts["recipient"].start].head
            if to > anchor.word and words[to].text in ("to", "unto") and anchor.word < words[to].head < to:
                words[to] = words[to]._replace(head=anchor.word)
    return replace(example, words=words)


def _share(example: Example, labels: Sequence[Label]) -> float:
    """What no parse can teach gets the most epochs, and then datives, which are the hardest to learn."""
    if any(label.question in TASKS for label in labels) or any(map(_is_rare, example.anchors)):
        return 1.5
    return 1 if any(anchor.alternation == "dative" and anchor.variant for anchor in example.anchors) else 0.6


def _is_rare(anchor: Anchor) -> bool:
    """A real dative that a filter excludes, or whose phrases are out of their usual order."""
    if anchor.alternation != "dative" or anchor.chance(FRAME, anchor.variant) < 0.9 or not anchor.parts:
        return False
    recipient, theme = anchor.parts["recipient"].start, anchor.parts["theme"].start
    is_usual = anchor.word < recipient < theme if anchor.variant == "DO" else anchor.word < theme < recipient
    return not is_usual or max(map(anchor.chance, _RARE)) > 0.5


def _clause_alone(example: Example) -> Example:
    clause = example.anchors[-1]
    edges = [clause.word, *(edge for words in clause.parts.values() for edge in (words.start, words.stop))]
    kept = range(max(min(edges) - _AROUND_CLAUSE, 0), min(max(edges) + _AROUND_CLAUSE, len(example.words)))
    return replace(example.rearranged(kept), share=UNPARSED_SHARE)
