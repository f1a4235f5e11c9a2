"""Changes that keep an example's labels true: the other construction, and a transcript's lack of punctuation."""

import random
import re
from dataclasses import replace

from alternant.corpus.document import Span
from training.dative.example import Example

PUNCTUATION = re.compile(r"(?<!\w)[^\w\s$£%]|[^\w\s$£%](?!\w)")


def varied(example: Example, other_sentence: str, chance: random.Random) -> Example:
    if chance.random() < (0.3 if example.variant == "PP" else 0.1):
        example = _alternated(example)
    if chance.random() < 0.15:
        words = other_sentence.split()
        before, after = (" ".join(part) * (chance.random() < 0.5) for part in (words[-6:], words[:10]))
        example = _as_transcript(example, before, after)
    return example


def _alternated(example: Example) -> Example:
    """Corpora have few double objects whose recipient is a full noun phrase, and those are the hard ones."""
    if not example.spans or (example.relevant or 0) < 0.9:
        return example
    text, (first, second) = example.sentence, example.phrases
    one, other = first.of(text), second.of(text)
    is_plain = text[example.verb.end : first.start] == " " and text[first.end : second.start] in (" ", " to ")
    is_light = len(other.split()) <= 5 and len(one.split()) <= 8 and "," not in one + other
    is_natural = len(one.split()) > 1 if example.variant == "PP" else not re.search(r"\b(?:to|of|wh\w+)\b", other)
    if not (is_plain and is_light and is_natural):
        return example
    variant, link = ("DO", " ") if example.variant == "PP" else ("PP", " to ")
    moved = len(other + link)
    places = {second: Span(first.start, first.start + len(other)), first: Span(first.start + moved, first.end + moved)}
    return replace(
        example,
        sentence=text[: first.start] + other + link + one + text[second.end :],
        variant=variant,
        spans={role: places[span] for role, span in example.spans.items()},
    )


def _as_transcript(example: Example, before: str, after: str) -> Example:
    def moved(span: Span) -> Span:
        words = span.of(example.sentence)
        start = len(before) + 1 + span.start
        kept = [n for n, letter in enumerate(text[start : start + len(words)]) if letter != " "] or [0]
        return Span(start + kept[0], start + kept[-1] + 1)

    text = "".join(letter.lower()[0] for letter in PUNCTUATION.sub(" ", f"{before} {example.sentence} {after}"))
    spans = {role: moved(span) for role, span in example.spans.items()}
    return replace(example, sentence=text, verb=moved(example.verb), spans=spans)
