"""Animacy, from what kind of thing the head names."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from alternant.features.feature import IN_THE_SENTENCE, Procedure, Value, declared
from alternant.features.form import is_name, is_pronoun
from alternant.language import lexicon, pronouns
from alternant.language.retagging import ANONYMISED

if TYPE_CHECKING:
    from alternant.language.phrase import Phrase

INDIVIDUALS = frozenset({"person", "people", "animal"})
_PROCEDURE = Procedure(IN_THE_SENTENCE, "WordNet decides.")
_CLASSES = {"animate": INDIVIDUALS, "collective": {"organisation"}, "place": {"location", "place"}, "time": {"time"}}
_CLASS_OF = {kind: name for name, members in _CLASSES.items() for kind in members}
_ENOUGH = 0.4  # of a noun's uses
_TITLES = frozenset({"mr", "mrs", "ms", "miss", "dr", "sir", "lady", "lord", "sen", "rep", "gov", "gen", "prof"})
# Informal words for people, which WordNet lacks or knows mainly in another sense.
_PEOPLE = frozenset(
    {"bairn", "chap", "exec", "gaffer", "gran", "grandad", "hubby", "mam", "mate", "missus", "mum", "mummy"}
    | {"nan", "nana", "nanna", "nanny", "rep", "sis", "vet"}
)
_COMPANIES = frozenset({"inc", "corp", "co", "ltd", "llc", "plc"})
_THINGS = pronouns.SOMETHING | {"it", "its", "itself", "this", "that", "these", "which", "much", "more", "less"}


@declared(
    "An",
    "Animacy of the {0}",
    "Animate if the {0} is a person, an animal, or a group or institution that acts as people do.",
    ("animate", "inanimate"),
    fallible=True,
    procedure=_PROCEDURE,
)
def animacy(phrase: Phrase) -> Value:
    return _animacy(phrase, INDIVIDUALS | {"organisation"})


@declared(
    "An",
    "Animacy of the {0}",
    "Animate if the {0} is one or more people or animals. Organisations and other collectives are inanimate.",
    ("animate", "inanimate"),
    fallible=True,
    procedure=_PROCEDURE,
)
def individual_animacy(phrase: Phrase) -> Value:
    return _animacy(phrase, INDIVIDUALS)


@declared(
    "AnClass",
    "Animacy class of the {0}",
    "Whether the {0} is people or animals, an organisation or other collective, a place, a time, or anything else.",
    (*_CLASSES, "inanimate"),
    fallible=True,
    procedure=_PROCEDURE,
)
def animacy_class(phrase: Phrase) -> Value:
    shares, why = kinds(phrase)
    of_classes = dict.fromkeys(_CLASSES, 0.0)
    for kind, of_kind in shares.items():
        if kind in _CLASS_OF:
            of_classes[_CLASS_OF[kind]] += of_kind
    likeliest = "animate" if of_classes["animate"] >= _ENOUGH else max(of_classes, key=of_classes.__getitem__)
    return Value(likeliest if of_classes[likeliest] >= _ENOUGH else "inanimate", why)


def _animacy(phrase: Phrase, animate: frozenset[str]) -> Value:
    shares, why = kinds(phrase)
    is_animate = sum(shares.get(kind, 0) for kind in animate) >= _ENOUGH
    return Value("animate" if is_animate else "inanimate", why)


def share(phrase: Phrase, *wanted: str) -> float:
    """How likely the phrase is to name one of these kinds of thing."""
    shares = kinds(phrase)[0]
    return sum(shares.get(kind, 0) for kind in wanted)


@lru_cache(maxsize=8)  # several features ask in turn
def kinds(phrase: Phrase) -> tuple[dict[str, float], str]:
    """The share of each kind of thing that the phrase may name, and the grounds for it."""
    head = phrase.head
    if phrase.counted:
        return kinds(phrase.counted)
    if is_pronoun(phrase):
        if head.lower_ in _THINGS:
            return {}, f"“{head}” is a pronoun for things"
        return {"person": 1}, f"“{head}” is a pronoun that is mostly used of people"
    if head.lower_ in _PEOPLE or (head.tag_ == "NNS" and head.lower_[:-1] in _PEOPLE):
        return {"person": 1}, f"“{head}” is an informal word for a person"
    if withheld := ANONYMISED.fullmatch(head.text):
        return {"location" if withheld["place"] else "person": 1}, f"“{head}” stands for a withheld name"
    if is_name(phrase):
        return _kinds_of_name(phrase)
    lemma = lexicon.noun_lemma(head.lower_) if head.tag_ != "NN" else head.lower_
    compound = f"{phrase.before_head[-1].lower_} {lemma}" if phrase.before_head else lemma
    for noun in (compound, lemma):
        if shares := lexicon.kinds(noun) or lexicon.kinds(noun, proper=True):
            return shares, _in_wordnet(noun, shares)
    if lemma.removesuffix("s").endswith(("er", "ist", "ian", "man", "ee")):
        return {"person": 1}, f"“{head}” has the ending of a word for a person"
    return {}, f"“{head}” is not in WordNet"


def _kinds_of_name(phrase: Phrase) -> tuple[dict[str, float], str]:
    head = phrase.head
    name = [word.lower_.rstrip(".") for word in phrase.before_head if not word.is_lower and word.tag_ != "DT"]
    name.append(head.lower_.rstrip("."))
    has_article = any(word.lower_ in pronouns.ARTICLE for word in phrase.before_head)
    if not _COMPANIES.isdisjoint(name):
        return {"organisation": 1}, "it is a company's name"
    if not _TITLES.isdisjoint(name):
        return {"person": 1}, "it is a name with a title"
    if len(name) > 1 and (shares := lexicon.kinds(whole := " ".join(name), proper=True)):
        return shares, _in_wordnet(whole, shares)
    lemma = lexicon.noun_lemma(name[-1])
    proper, common = lexicon.kinds(name[-1], proper=True) or lexicon.kinds(lemma, proper=True), lexicon.kinds(lemma)
    if not has_article and any(map(lexicon.is_first_name, name[:-1])) and "organisation" not in common:
        return {"person": 1}, "it starts with a first name"
    is_place_or_time = proper.get("location", 0) + proper.get("time", 0) >= 0.4  # Georgia, June
    if not has_article and len(name) == 1 and lexicon.is_first_name(name[0]) and not is_place_or_time:
        return {"person": 1}, "it is a first name"
    for shares in (common, proper) if has_article or len(name) > 1 else (proper,):
        if shares:
            return shares, _in_wordnet(lemma, shares)
    if has_article or head.is_upper:
        return {"organisation": 1}, f"“{head}” is a name of the sort that organisations have"
    return {"person": 1}, f"“{head}” is a name, and not that of a known place"


def _in_wordnet(noun: str, shares: dict[str, float]) -> str:
    return f"WordNet mostly has “{noun}” under “{next(iter(shares))}”"
