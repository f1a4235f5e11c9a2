"""Features that a phrase shows in its own form."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from alternant.features.feature import Value, declared
from alternant.language import lexicon, pronouns

if TYPE_CHECKING:
    from spacy.tokens import Token

    from alternant.language.phrase import Phrase

_DEFINITE_DETERMINERS = pronouns.DEMONSTRATIVE | pronouns.POSSESSIVE | pronouns.UNIVERSAL | {"the", "which"}
_DEFINITE_PRONOUNS = pronouns.PERSONAL | pronouns.DEMONSTRATIVE | pronouns.RELATIVE | pronouns.UNIVERSAL
_ADDRESSING = ("you", "You", "we", "We", "us")  # you guys
_KIN_AS_NAMES = frozenset(
    {"auntie", "aunty", "dad", "daddy", "father", "gran", "grandad", "granddad", "grandfather", "grandma", "grandpa"}
    | {"grandmother", "granny", "mam", "mama", "mamma", "mom", "mommy", "mother", "mum", "mummy", "nan", "nana", "papa"}
)
# Plurals without an ending, which a tagger often takes for singulars.
_UNMARKED_PLURALS = frozenset({"cattle", "clergy", "folk", "people", "personnel", "police", "vermin"})
_ONE = frozenset({"a", "an", "each", "every", "one", "this", "that"})
_SIBILANT_LETTERS = "HSX"  # aitch, ess, ex


@declared(
    "Def",
    "Definiteness of the {0}",
    "Definite if the {0} has a definite article, a demonstrative, a possessive or a universal quantifier "
    "(all, both, each, every), or is a name, a word for a relative used as one (mum), or a definite pronoun.",
    ("definite", "indefinite"),
)
def definiteness(phrase: Phrase) -> Value:
    head = phrase.head
    if phrase.determiner == "a":
        return Value("indefinite", "it has an indefinite article")
    if phrase.determiner:
        return Value("definite", "a possessor determines it")
    for word in phrase.before_head:
        if word.lower_ in _DEFINITE_DETERMINERS or word.text in _ADDRESSING:
            return Value("definite", f"it has “{word}”")
        if word.lower_ in pronouns.INDEFINITE_DETERMINER:
            return Value("indefinite", f"it has “{word}”")
        if word.tag_ == "POS" or word.lower_ == "'s":
            return Value("definite", "it has a genitive")
    if phrase.tokens and phrase.tokens[0].i and phrase.tokens[0].nbor(-1).tag_ == "POS":
        return Value("definite", "a genitive stands before it")
    if head.lower_ in _DEFINITE_PRONOUNS or _is_reciprocal(phrase):
        return Value("definite", f"“{head}” is a definite pronoun")
    if is_name(phrase):
        return Value("definite", f"“{head}” is a name")
    if head.lower_ in _KIN_AS_NAMES and all(word.lower_ in (*_KIN_AS_NAMES, "and") for word in phrase.words):
        return Value("definite", f"“{head}” is used as a name")
    return Value("indefinite", "it has no definite determiner, and is neither a name nor a definite pronoun")


@lru_cache(maxsize=8)  # several features ask in turn
def is_name(phrase: Phrase) -> bool:
    """The tagger goes mostly by capitals, so the lexicon has a say too."""
    head, before = phrase.head, phrase.before_head
    if is_pronoun(phrase) or (before and before[0].tag_ == "CD"):
        return False
    if head.tag_ == "CD":
        return bool(before) and before[-1].tag_ == "NNP"  # Apollo 11
    lemma = lexicon.noun_lemma(head.lower_)
    is_common = bool(lexicon.kinds(lemma))
    is_plural = lemma != head.lower_ or head.tag_ in ("NNS", "NNPS")
    if is_plural and not any(word.is_title for word in before):
        is_known = lexicon.kinds(head.lower_, proper=True) or lexicon.is_first_name(head.lower_)
        # Leeds and James, but not Democrats or NGOs
        return bool(head.is_title and is_known) or (
            head.tag_ == "NNP" and not head.text[:-1].isupper() and not is_common
        )
    if head.tag_.startswith("NNP"):
        is_shouted = head.is_upper and len(head) > 4
        return not is_common or not (head.is_lower or is_shouted) or lexicon.is_first_name(lemma)
    if head.is_lower and not head.like_email:
        return False
    return not is_common or (head.is_title and head.i > 0 and not before)


@declared(
    "Nr",
    "Number of the {0}",
    "The grammatical number of the {0}'s head; singular where the head shows none, as with “you”.",
    ("singular", "plural"),
)
def number(phrase: Phrase) -> Value:
    head = phrase.head
    if head.lower_ in pronouns.PLURAL and not (head.text == "US" and head.tag_ == "NNP"):
        return Value("plural", f"“{head}” is a plural pronoun")
    if head.tag_ in ("NNS", "NNPS"):
        return Value("plural", f"“{head}” is tagged as a plural noun")
    if head.lower_ in _UNMARKED_PLURALS and _ONE.isdisjoint(word.lower_ for word in phrase.before_head):
        return Value("plural", f"“{head}” is a plural without an ending")
    return Value("singular", f"“{head}” is not marked as a plural")


@declared(
    "Prs",
    "Person of the {0}",
    "Local if the {0}'s head is a pronoun of the first or second person, or follows one: “you guys”.",
    ("local", "nonlocal"),
)
def person(phrase: Phrase) -> Value:
    if phrase.head.lower_ in pronouns.LOCAL and is_pronoun(phrase):
        return Value("local", f"“{phrase.head}” is of the first or second person")
    if phrase.before_head and phrase.before_head[0].text in _ADDRESSING:
        return Value("local", f"it starts with “{phrase.before_head[0]}”")
    return Value("nonlocal", f"“{phrase.head}” is of the third person")


@declared(
    "Prn",
    "Pronominality of the {0}",
    "Pronominal if the {0}'s head is a pronoun of any kind, including “that”, “some” and “everyone”.",
    ("pronominal", "nonpronominal"),
)
def pronominality(phrase: Phrase) -> Value:
    if is_pronoun(phrase):
        return Value("pronominal", f"its head, “{phrase.head}”, is a pronoun")
    return Value("nonpronominal", f"its head, “{phrase.head}”, is no pronoun")


@lru_cache(maxsize=8)
def is_pronoun(phrase: Phrase) -> bool:
    head = phrase.head
    word, tag = head.lower_, head.tag_
    if word in ("mine", "us", "i", "it", "who", "half") and tag.startswith("NN") and phrase.before_head:
        return False  # a coal mine, the US
    if tag.startswith("NN") and (head.text in ("US", "IT", "WHO") or (tag == "NNP" and head.is_title)):
        return False
    return word in pronouns.ANY or tag in ("PRP", "WP") or _is_reciprocal(phrase)


def _is_reciprocal(phrase: Phrase) -> bool:
    words = phrase.words
    return len(words) == 2 and (words[0].lower_, words[1].lower_) in (("each", "other"), ("one", "another"))


@declared(
    "Sib",
    "Final sibilant of the {0}",
    "Whether the {0}, without any genitive marker, ends in the last sound of “bus”, “buzz”, “bush”, “rouge”, "
    "“church” or “judge”.",
    ("sibilant", "nonsibilant"),
)
def final_sibilant(phrase: Phrase) -> Value:
    words = [word for word in phrase.words if word.tag_ != "POS" and word.lower_ != "'s"]
    last = words[-1] if words else phrase.head
    if _ends_in_sibilant(last):
        return Value("sibilant", f"“{last}” ends in a sibilant")
    return Value("nonsibilant", f"“{last}” ends in another sound")


def _ends_in_sibilant(word: Token) -> bool:
    letters = re.sub(r"\W+$", "", word.text)
    if letters[-1:].isdigit():
        return letters.endswith("6") and not letters.endswith("16")
    if letters.isupper() and len(letters.replace(".", "")) <= 3:
        return letters[-1] in _SIBILANT_LETTERS
    return lexicon.ends_in_sibilant(letters.lower())


@declared(
    "Type",
    "Type of the {0}",
    "What heads the {0}. Reflexives are personal pronouns. A gerund is an -ing form that is tagged as a verb, or that "
    "WordNet mostly has as an act or a process.",
    ("personal pronoun", "other pronoun", "name", "common noun", "gerund"),
)
def phrase_type(phrase: Phrase) -> Value:
    head = phrase.head
    if is_pronoun(phrase):
        kind = "personal pronoun" if head.lower_ in pronouns.PERSONAL else "other pronoun"
    elif gerund := _gerund(phrase):
        kind, head = "gerund", gerund
    else:
        kind = "name" if is_name(phrase) else "common noun"
    return Value(kind, f"its head is “{head.text}”")


def _gerund(phrase: Phrase) -> Token | None:
    head, first = phrase.head, phrase.words[0] if phrase.words else phrase.head
    if first.tag_ == "VBG" and first != head and first.head != head and first.is_ancestor(head):
        return first  # painting the fence
    word = head.lower_
    if not word.endswith("ing") or head.tag_ == "NNP" or lexicon.verb_lemma(word) == word:
        return None
    return head if head.tag_ == "VBG" or next(iter(lexicon.kinds(word)), "act") in ("act", "process") else None
