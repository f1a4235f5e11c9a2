"""Features of a whole instance, whatever the alternation."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from alternant.features.feature import Value, declared
from alternant.language import lexicon
from alternant.language.discourse import discourse_of

if TYPE_CHECKING:
    from spacy.tokens import Token

    from alternant.corpus.document import Span
    from alternant.language.parse import Parse

WINDOW = 100  # words
_FORMS = {"VB": "base", "VBP": "present", "VBZ": "present", "VBD": "past", "VBN": "past participle", "VBG": "ing-form"}


class Occurrence(NamedTuple):
    """A measure of an instance takes this, and then the phrases of its roles."""

    parse: Parse
    anchor: Token
    lemma: str
    extent: Span  # from its first word to its last
    particle: Token | None = None


@declared(
    "TTR",
    "Type-token ratio",
    f"The percentage of different words among the {WINDOW} around the instance: half before it and half after, where "
    "the text has that many. The instance's own words, which differ between the variants, do not count.",
)
def type_token_ratio(occurrence: Occurrence) -> Value:
    discourse = discourse_of(occurrence.parse.document)
    start, end = map(discourse.place, occurrence.extent)
    before = discourse.in_lower_case[max(start - WINDOW, 0) : start]
    after = discourse.in_lower_case[end : end + max(WINDOW - len(before), WINDOW // 2)]
    words = before[len(after) - WINDOW :] + after if len(after) < WINDOW else after
    types = len(set(words))
    return Value(round(100 * types / len(words), 1) if words else 100.0, f"{types} of {len(words)} words differ")


@declared(
    "VerbForm",
    "Form of the verb",
    "By the verb's tag. The base form is that of infinitives and imperatives.",
    tuple(dict.fromkeys(_FORMS.values())),
)
def verb_form(occurrence: Occurrence) -> Value:
    verb = occurrence.anchor
    if verb.lower_.endswith("eth"):
        return Value("present", f"“{verb.text}” is an older form of the present")
    if verb.tag_ in _FORMS:
        return Value(_FORMS[verb.tag_], f"“{verb.text}” is tagged {verb.tag_}")
    word = verb.lower_
    if word == lexicon.verb_lemma(word):
        form = "base"
    else:
        form = "ing-form" if word.endswith("ing") else "present" if word.endswith("s") else "past"
    return Value(form, f"“{verb.text}” is not tagged as a verb, so its ending decides")
