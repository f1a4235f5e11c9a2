"""The second filters: signs that the parser saw a dative where there is none."""

from itertools import takewhile

from alternant.alternations.detector import Test
from alternant.alternations.instance import Instance
from alternant.features.animacy import share
from alternant.language import gravity, lexicon, pronouns
from alternant.language.phrase import is_noun
from alternant.language.syntax import is_clause

# Above this, two nouns are taken for one phrase. `python -m benchmarks.gravity` checks it on the shipped counts.
GRAVITY_THRESHOLD = -2.0
_USUALLY_WITH_TO = 0.25  # of its occurrences: "access" has 0.67, "threat" 0.22, "letter" 0.04


def no_noun(instance: Instance) -> bool:
    return not all(
        is_clause(phrase)
        or any(is_noun(word) or word.lower_ in pronouns.ANY or word.is_currency for word in phrase.tokens)
        for phrase in instance.phrases.values()
    )


def two_names(instance: Instance) -> bool:
    return [tag[:3] for tag in _tags_at_seam(instance)] == ["NNP", "NNP"]


def possessive(instance: Instance) -> bool:
    words = instance["recipient"].tokens
    is_possessive = bool(words) and (words[-1].tag_ == "POS" or words[-1].lower_ in pronouns.POSSESSIVE - {"her"})
    return instance.variant == "DO" and is_possessive


def reflexive(instance: Instance) -> bool:
    words = instance["theme"].words
    return instance.variant == "DO" and bool(words) and words[-1].lower_ in pronouns.REFLEXIVE


def make_person(instance: Instance) -> bool:
    is_make = (instance.variant, instance.lemma) == ("DO", "make")
    return is_make and all(share(phrase, "person", "people") > 0 for phrase in instance.phrases.values())


def take_time(instance: Instance) -> bool:
    return (instance.variant, instance.lemma) == ("DO", "take") and share(instance["theme"], "time") > 0


def compound(instance: Instance) -> bool:
    before, after = nouns_at_seam(instance)
    runs = ([*before[-left:], *after[:right]] for left in (1, 2) for right in (1, 2) if before and after)
    return any(lexicon.senses(" ".join([*run[:-1], lexicon.noun_lemma(run[-1])])) for run in runs)


def collocation(instance: Instance) -> bool:
    return seam_gravity(instance) > GRAVITY_THRESHOLD


def location(instance: Instance) -> bool:
    return instance.variant == "PP" and share(instance["recipient"], "location", "place") >= 0.4


def attachment(instance: Instance) -> bool:
    """Where the recipient is drawn to neither word, what counts is whether the theme often has a "to" of its own."""
    theme, recipient = instance["theme"], instance["recipient"]
    if instance.variant != "PP" or not is_noun(theme.head) or theme.span.start < instance.anchor_span.start:
        return False
    verb, noun = gravity.governor(instance.lemma, is_verb=True), gravity.governor(theme.lemma, is_verb=False)
    to_verb, to_noun = (gravity.attachment_gravity(governor, recipient.lemma) for governor in (verb, noun))
    if max(to_verb, to_noun) <= GRAVITY_THRESHOLD:
        return gravity.attachment_rate(noun) > max(gravity.attachment_rate(verb), _USUALLY_WITH_TO)
    return to_noun > to_verb


def nouns_at_seam(instance: Instance) -> tuple[list[str], list[str]]:
    """The nouns that end the recipient of a double object, and those that start its theme."""
    if not _tags_at_seam(instance):
        return [], []
    before = [token.lower_ for token in takewhile(is_noun, reversed(instance["recipient"].tokens))]
    return before[::-1], [token.lower_ for token in takewhile(is_noun, instance["theme"].tokens)]


def seam_gravity(instance: Instance) -> float:
    before, after = nouns_at_seam(instance)
    if not before or not after:
        return gravity.UNSEEN
    return gravity.sequence_gravity([*before[-2:], after[0]] if len(before) > 1 else [before[-1], *after[:2]])


def _tags_at_seam(instance: Instance) -> list[str]:
    recipient, theme = instance["recipient"].tokens, instance["theme"].tokens
    touch = instance.variant == "DO" and recipient and theme and recipient[-1].i + 1 == theme[0].i
    return [recipient[-1].tag_, theme[0].tag_] if touch else []


SECOND_FILTERS: dict[str, Test] = {
    test.__name__: test
    for test in (
        no_noun,
        two_names,
        possessive,
        reflexive,
        make_person,
        take_time,
        compound,
        collocation,
        location,
        attachment,
    )
}
