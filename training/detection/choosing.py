"""Which sentences the teacher parses. A random sample would hold too few of the rarer constructions."""

import random
import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from alternant.alternations.dative.words import VERBS
from alternant.language import lexicon
from alternant.language.verbs import inflections

LONGEST = 36  # words
_USUAL_VERBS = (
    "award bring deny e-mail email give grant hand lend mail offer owe pay promise sell send show teach tell write"
)
_USUAL = "|".join(inflections(_USUAL_VERBS.split()))
_LISTED = "|".join(inflections(set(VERBS) - {"do", "make"}))
_BEFORE_PREPOSITION = re.compile(r"(\w+)(?: it| them| him)? (in|on|over|around|round|through|along|across|about)\b")


class Quota(NamedTuple):
    size: int
    wants: Callable[[str], object]
    corpora: tuple[str, ...] = ("lcod", "masc_tagged", "state_union", "movie_reviews", "framenet_v17")


def _has(pattern: str) -> Callable[[str], object]:
    return re.compile(rf"\b(?:{pattern})", re.IGNORECASE).search


def _may_be_phrasal(sentence: str) -> bool:
    pairs = _BEFORE_PREPOSITION.findall(sentence.lower())
    return any(lexicon.is_phrasal(lexicon.verb_lemma(verb), word) for verb, word in pairs)


QUOTAS = (
    Quota(9000, _has(r"of\b|\w+s?'s? "), ("masc_tagged", "state_union", "framenet_v17")),
    Quota(26_000, _has(rf"(?:{_USUAL})\b")),
    Quota(2500, _has(rf"(?:{_USUAL}|tells?|told) (?:me|you|us|him|her|them)\b"), ("masc_tagged", "framenet_v17")),
    Quota(1200, _has(rf"(?:{_USUAL})\b.*\?")),
    Quota(1500, _has(rf"(?:{_LISTED}) to (?:the|an?|me|you|us|him|her|them|his|their|our|all)\b")),
    Quota(6000, _has(rf"(?:{_LISTED}|do|does|did|makes?|made)\b")),
    Quota(1200, _has(rf"(?:{_USUAL}|shew\w*|giveth) (?:\w+ ){{0,4}}(?:unto|to|thee|me|him|them)\b"), ("gutenberg",)),
    Quota(11_000, _has(r"(?:up|out|off|down|away|back|aside|apart|together|forth)\b(?! of)")),
    Quota(1200, _has(r"(?:up|out|off|down|away|back)\b(?! of)"), ("gutenberg",)),
    Quota(5000, _may_be_phrasal),
    Quota(12_000, _has(r"\w"), ("masc_tagged",)),
    Quota(1000, _has(rf"(?:and|or|then|please) (?:just |also )?(?:{_USUAL_VERBS.replace(' ', '|')})\b")),
    Quota(9000, _has(rf"(?:{_LISTED})\b.* to "), ("lcod", "masc_tagged")),
    Quota(2500, _has(rf"(?:{_LISTED}) (?:me|you|us|him|her|them|it) (?:an?|the|some|any|my|your|his|our|more|no)\b")),
    Quota(1500, _has(r"(?:i|you|we)\b.*\?"), ("lcod", "masc_tagged")),
)


def chosen(sentences: Mapping[str, str]) -> Iterator[str]:
    """`sentences` gives each one's corpus."""
    for seed, quota in enumerate(QUOTAS):
        pool = [text for text, corpus in sentences.items() if corpus in quota.corpora and text.count(" ") < LONGEST]
        random.Random(seed).shuffle(pool)
        wanted = filter(quota.wants, pool)
        yield from (sentence for _, sentence in zip(range(quota.size), wanted, strict=False))
