"""The model-labelled words and phrases in `labels/`, and what each label teaches. A guide stands beside each file."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from alternant.corpus.document import Span
from alternant.tables import read_table
from training.detection.corpora import reference
from training.detection.drafts import Draft
from training.detection.example import Anchor, at, yes
from training.detection.scheme import FRAME, TASKS
from training.detection.silver.genitives import flagged

FOLDER = Path(__file__).with_name("labels")
WRITTEN = FOLDER / "written" / "datives.tsv"
ROLES = "roles"
WEIGHT = 1.5  # against a silver label
DATIVE_FILTERS = ("clausal", "passive", "imperative", "phrasal", "question", "coordinated", "fixed")
_MARGINAL, _UNCLEAR, _DIRECTION = 0.55, 0.45, 0.35  # the chance that such a case is an instance


class Label(NamedTuple):
    question: str  # the file's name: an alternation, its roles, a question at its anchors, or a quality of phrases
    span: Span
    answer: str


def labels() -> dict[str, list[Label]]:
    """By the sentence's reference. Where two disagree, the later one holds."""
    by_sentence = defaultdict(list)
    for path in sorted(FOLDER.glob("*.tsv")):
        for row in read_table(path).rows:
            by_sentence[row["sentence"]].append(
                Label(path.stem, Span(int(row["start"]), int(row["end"])), row["label"])
            )
    return by_sentence | {reference(sentence): known for sentence, known in written().items()}


def written() -> dict[str, list[Label]]:
    """The sentences that were written for training, without their marks."""
    by_sentence = {}
    for row in read_table(WRITTEN).rows:
        marks = list(re.finditer(r"[*\[\]{}]", row["sentence"]))
        starts = {mark[0]: mark.start() - count for count, mark in reversed(list(enumerate(marks)))}
        ends = {mark[0]: mark.start() - count for count, mark in enumerate(marks)}
        verb = Span(starts["*"], ends["*"])
        known = [Label("dative", verb, row["label"])]
        if "[" in starts:
            known.append(Label(ROLES, verb, f"{starts['[']}-{ends[']']} {starts['{']}-{ends['}']}"))
        by_sentence[re.sub(r"[*\[\]{}]", "", row["sentence"])] = known
    return by_sentence


def with_roles(anchor: Anchor, draft: Draft, label: Label) -> Anchor:
    spans = (Span(*map(int, edges.split("-"))) for edges in label.answer.split())
    phrases = dict(zip(TASKS[anchor.alternation].parts, map(draft.words_in, spans), strict=True))
    if not all(phrases.values()):
        return anchor
    heads = {part: _head(draft, words, anchor.parts.get(part)) for part, words in phrases.items()}
    # The network ends a fronted phrase after its relative clause, as a parser does.
    edges = {part: words for part, words in phrases.items() if words.start > anchor.word}
    return replace(anchor, parts={part: at(head) for part, head in heads.items()}, phrases=edges)


def _head(draft: Draft, phrase: range, guess: range | None) -> int:
    """The draft's own, if it fits. Otherwise the first word that hangs outside the phrase, and a noun for choice."""
    if guess and len(guess) == 1 and guess.start in phrase:
        return guess.start
    words = draft.example.words
    return min(phrase, key=lambda index: (words[index].head in phrase, not words[index].tag.startswith(("NN", "PRP"))))


def relabelled(anchor: Anchor, label: Label) -> Anchor:
    """The anchor as the label has it, if the label is one for its alternation."""
    if label.question == anchor.alternation:
        return _READERS[label.question](anchor, label.answer)
    if label.question in TASKS[anchor.alternation].questions:
        return anchor.answered({label.question: {label.answer.replace("_", " "): WEIGHT}})
    return anchor


def _dative(anchor: Anchor, answer: str) -> Anchor:
    verdict, *filters = answer.split()
    if verdict == "no":
        return anchor.framed(0, WEIGHT)
    if verdict == "unclear":
        is_settled = FRAME in anchor.answers and anchor.variant == "DO" and anchor.chance(FRAME, "DO") < _UNCLEAR
        return anchor.framed(_UNCLEAR, WEIGHT) if anchor.variant and not is_settled else anchor
    if verdict != anchor.variant:  # the teacher's phrases are wrong, or missing
        anchor = replace(anchor, variant=verdict, parts={})
    if filters:
        anchor = anchor.answered({name: yes(name in filters, WEIGHT) for name in DATIVE_FILTERS})
    return anchor.framed(1, WEIGHT)


def _genitive(anchor: Anchor, answer: str) -> Anchor:
    if not anchor.variant:
        return anchor
    chance = {"keep": 1, "marginal": _MARGINAL, "no": 0}.get(answer, 1)
    return flagged(anchor, answer, WEIGHT).framed(chance, WEIGHT)


def _particle(anchor: Anchor, answer: str) -> Anchor:
    chance = {"particle": 1, "direction": _DIRECTION, "no": 0}[answer]
    return anchor.framed(chance, WEIGHT) if anchor.variant else anchor


_READERS: dict[str, Callable[[Anchor, str], Anchor]] = {"dative": _dative, "genitive": _genitive, "particle": _particle}
