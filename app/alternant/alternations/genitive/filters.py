"""The genitives that studies of the alternation leave out, because they have no counterpart in the other form."""

import re
from collections.abc import Callable, Collection

from alternant.alternations.detector import Test
from alternant.alternations.instance import Instance
from alternant.features.animacy import share
from alternant.features.form import definiteness, is_name, is_pronoun, number
from alternant.language import lexicon, pronouns
from alternant.language.phrase import Phrase
from alternant.language.syntax import word_at

# "The city of Leeds" is Leeds.
_RENAMED = frozenset({"age", "city", "county", "island", "isle", "month", "province", "state", "town", "village"})


def no_possessum(instance: Instance) -> bool:
    possessum = instance["possessum"]
    return not possessum.words or possessum.head.lower_ in pronouns.DEMONSTRATIVE


def pronoun_possessor(instance: Instance) -> bool:
    return is_pronoun(instance["possessor"]) and not instance["possessor"].counted


def partitive(instance: Instance, measure_nouns: Collection[str]) -> bool:
    possessor, possessum = instance["possessor"], instance["possessum"]
    if instance.variant == "of":
        return possessum.lemma in measure_nouns or possessum.head.like_num or is_pronoun(possessum)
    is_counted = any(word.tag_ == "CD" or word.lower_ in ("a", "an", "few") for word in possessor.before_head)
    return possessum.lemma == "worth" or (is_counted and share(possessor, "time", "quantity") > 0.5)


def indefinite_possessum(instance: Instance) -> bool:
    """A bare noun may take its definiteness from the possessor, as in "chairman of the board". It is only doubted."""
    possessum = instance["possessum"]
    if instance.variant == "s" or has_article(possessum, "the"):
        return False
    has_other = any(word.tag_ in ("DT", "PRP$", "CD") or word.lower_ in pronouns.QUANTIFIER for word in possessum.words)
    possessor = instance["possessor"]
    return has_other or (definiteness(possessor).value == "indefinite" and not has_article(possessor, "a", "an"))


def bare_possessum(instance: Instance) -> bool:
    return instance.variant == "of" and not has_article(instance["possessum"], "the")


def classifying(instance: Instance) -> bool:
    possessor, possessum = instance["possessor"], instance["possessum"]
    if instance.variant == "of":
        is_label = is_name(possessor) or possessor.head.tag_ == "CD"
        is_renaming = possessum.lemma in _RENAMED and number(possessum).value == "singular" and is_label
        is_material = len(possessor.words) == 1 and share(possessor, "substance") > 0.5
        return is_renaming or (is_material and share(possessum, "artifact") > 0.5)
    # The article of "a children's book" can only be the book's.
    article_is_not_its_own = has_article(possessor, "a", "an") and number(possessor).value == "plural"
    is_compound = not possessum.before_head and bool(
        lexicon.senses(f"{possessor.head.lower_}{instance.anchor} {possessum.lemma}")
    )
    return article_is_not_its_own or is_compound


def name(instance: Instance) -> bool:
    if not all(phrase.head.is_title and phrase.head.tag_.startswith("NNP") for phrase in instance.phrases.values()):
        return False
    # "Brazil's President" and "Anna's Mercedes" are ordinary genitives between two names.
    is_common_noun = bool(lexicon.kinds(instance["possessum"].lemma)) and share(instance["possessum"], "person") < 0.5
    return instance.variant == "of" or (is_common_noun and share(instance["possessor"], "location") < 0.5)


def has_article(phrase: Phrase, *articles: str) -> bool:
    return any(word.lower_ in articles for word in phrase.before_head)


class FixedPhrases:
    """Matches entries such as "for the sake of" against the words around the marker."""

    def __init__(self, entries: Collection[str]) -> None:
        self._places: dict[str, list[dict[int, str]]] = {}
        for entry in entries:
            words = re.findall(r"'s?\b|'|[^\s']+", entry.replace("’", "'"))
            for at in (at for at, word in enumerate(words) if at and word in ("of", "'s", "'")):
                around = {index - at: word for index, word in enumerate(words)}
                self._places.setdefault(words[at - 1], []).append(around)

    def __call__(self, instance: Instance) -> bool:
        marker = instance.anchor
        entries = self._places.get(word_at(marker, -1), ())
        return any(all(word_at(marker, distance) == word for distance, word in entry.items()) for entry in entries)


def filters(words: Callable[[str], Collection[str]]) -> dict[str, Test]:
    """`words` gives a word list by its name."""
    measure_nouns, is_listed_kind = words("measure_nouns"), FixedPhrases(words("classifying_genitives"))
    plain = (no_possessum, pronoun_possessor, indefinite_possessum, name, bare_possessum)
    with_lists: dict[str, Test] = {
        "partitive": lambda instance: partitive(instance, measure_nouns),
        "classifying": lambda instance: is_listed_kind(instance) or classifying(instance),
        "fixed": FixedPhrases(words("fixed_expressions")),
    }
    return with_lists | {test.__name__: test for test in plain}
