"""Finding the forms of listed verbs in raw text."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from os.path import commonprefix

from alternant.corpus.document import Document, Span, Tag
from alternant.language import lexicon
from alternant.language.corpus_tags import corrected_tags
from alternant.language.hyphens import BREAK, around
from alternant.language.typography import odd_words, spelled
from alternant.language.words import APOSTROPHES
from alternant.word_data import word_data

_OLDER_FORMS = {
    "bring": "broughtest",
    "do": "doth dost didst",
    "give": "gavest",
    "send": "sentest",
    "show": "shew shews shewed shewn shewing sheweth shewest shewedst",
    "tell": "toldest",
}


def inflections(lemmas: Iterable[str]) -> dict[str, str]:
    """Each form of these verbs, with its lemma. Some are forms that nobody writes, which does no harm."""
    wanted = dict.fromkeys(lemmas)
    forms = {form: lemma for lemma in wanted for form in (*_older(lemma), *_regular(lemma))}
    irregular = word_data("irregular_verbs").items()
    forms |= {form: lemma for form, lemmas in irregular for lemma in lemmas.split() if lemma in wanted}
    return forms | {lemma: lemma for lemma in wanted}


def _regular(lemma: str) -> list[str]:
    if lemma.endswith("e"):
        return [lemma + "s", lemma + "d", lemma[:-1] + "ing", lemma + "ing"]
    if re.search("[^aeiou]y$", lemma):
        return [lemma[:-1] + "ies", lemma[:-1] + "ied", lemma + "ing"]
    stems = [lemma, lemma + lemma[-1]] if re.search("[^aeiou][aeiou][^aeiouwxy]$", lemma) else [lemma]
    present = lemma + ("es" if re.search("(?:[osxz]|[cs]h)$", lemma) else "s")
    return [present, *(stem + ending for stem in stems for ending in ("ed", "ing"))]


def _older(lemma: str) -> list[str]:
    """As in "giveth", "thou givest" and "shew"."""
    stems = [form.removesuffix("ed") for form in _regular(lemma) if form.endswith("ed")]
    return [*(stem + ending for stem in stems for ending in ("eth", "est")), *_OLDER_FORMS.get(lemma, "").split()]


@lru_cache(maxsize=10_000)
def lemma_of_verb(word: str) -> str:
    """Also of an older form. The word must be known to be a verb, since "finest" would be one of "fine"."""
    if listed := [lemma for lemma, forms in _OLDER_FORMS.items() if word in forms.split()]:
        return listed[0]
    if lexicon.may_be_verb(word) or not word.endswith(("eth", "est")):
        return lexicon.verb_lemma(word)
    stem = word[:-3]
    respelled = f"{stem[:-1]}y" if stem.endswith("i") else stem[:-1] if stem.endswith(2 * stem[-1:]) else f"{stem}e"
    return max(map(lexicon.verb_lemma, filter(lexicon.may_be_verb, (stem, respelled))), key=lexicon.zipf, default=word)


def whole_words(words: Iterable[str]) -> re.Pattern[str]:
    """A pattern for `find_words`: these words, when they are not part of a longer word or a contraction."""
    tree = _prefix_tree(sorted(map(_lower, words)))
    return re.compile(rf"(?<![^\W_])(?<![^\W_][-_{APOSTROPHES}]){tree}(?![-_]?[^\W_]|[{APOSTROPHES}]t\b)")


def find_words(pattern: re.Pattern[str], text: str) -> list[Span]:
    """Where a pattern matches whole words in any case, also those broken or oddly set, but not their halves."""
    matches = [Span(*match.span()) for match in pattern.finditer(_lower(text))]  # IGNORECASE takes twice as long
    disguised = {*(around(text, line_break) for line_break in BREAK.finditer(text)), *odd_words(text)}
    if not disguised:
        return matches
    inside = {offset for word in disguised for offset in range(*word)}
    whole = [span for span in matches if span.start not in inside]
    return sorted(whole + [span for span in disguised if pattern.fullmatch(_lower(spelled(text, span)))])


def _lower(text: str) -> str:
    return text.replace("İ", "I").lower()  # the one letter that would become two, and shift all offsets


def _prefix_tree(words: list[str]) -> str:
    """Alternatives nested by their first letters, which `re` searches many times faster than a flat list."""
    if shared := commonprefix(words):  # noqa: RUF071 (letters are meant)
        return re.escape(shared) + _prefix_tree([word[len(shared) :] for word in words])
    rests: dict[str, list[str]] = {}
    for word in filter(None, words):
        rests.setdefault(word[0], []).append(word[1:])
    if not rests:
        return "" if words else "(?!)"
    branches = "|".join(re.escape(letter) + _prefix_tree(rest) for letter, rest in rests.items())
    return f"(?:{branches}){'?' if '' in words else ''}"


class VerbScanner:
    def __init__(self, lemmas: Iterable[str]) -> None:
        self.forms = inflections(lemmas)
        self._pattern = whole_words(self.forms)

    def scan(self, document: Document) -> Iterator[tuple[Span, str]]:
        """Each form with its lemma, unless the corpus has tagged it as something other than a verb."""
        for span in find_words(self._pattern, document.text):
            lemma = self.forms.get(spelled(document.text, span).lower())
            if lemma and may_be_verb(document, span):
                yield span, lemma


def may_be_verb(document: Document, span: Span) -> bool:
    return not document.tags or corrected_tags(document, [Tag(*span, "VB")])[0].startswith("VB")
