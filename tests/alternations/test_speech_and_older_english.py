"""Pause marks, older forms and closing quotes, under both methods."""

import pytest

from alternant.alternations import alternation_named
from alternant.alternations.declaration import DetectionSettings
from alternant.language.sentences import sentence_around
from alternant.language.verbs import lemma_of_verb
from tests.marked import candidates, document, read, span_of


def accepted(alternation, method, text):
    detector = alternation_named(alternation).detector(DetectionSettings(method))
    return [read(candidate, text) for candidate in candidates(detector, text) if candidate.accepted]


@pytest.mark.parametrize("method", ["rules", "learned"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("then the farmer lent my dad . a tractor .", ("DO", "my dad", "a tractor")),
        ("so we gave them - a box of . apples -", ("DO", "them", "a box of . apples")),
        ("he sold the . van to . his cousin .", ("PP", "his cousin", "the . van")),
        ("and I . I handed the . letter to . Maria . you see .", ("PP", "Maria", "the . letter")),
        ("i gave her the book . she liked it . then we left", ("DO", "her", "the book")),
        ("i gave her the book - she liked it - then we left", ("DO", "her", "the book")),
        ("The king took the keys, and gave them unto his steward.", ("PP", "his steward", "them")),
        ("He giveth his servants a reward.", ("DO", "his servants", "a reward")),
        ("I will shew thee a mystery.", ("DO", "thee", "a mystery")),
    ],
)
def test_datives_are_found_whole(method, text, expected):
    [(variant, *phrases)] = accepted("dative", method, text)
    assert (variant, sorted(phrases)) == (expected[0], sorted(expected[1:]))


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("It rained . She gave him a coat . He left .", "She gave him a coat ."),
        ("well , it rained . she gave him a coat . he left .", "she gave him a coat ."),
        ("it rained . so mum gave him .. a coat .", "it rained . so mum gave him .. a coat ."),
        ("mum gave him . i think . a coat . he left", "mum gave him . i think . a coat ."),
    ],
)
def test_a_loose_stop_ends_a_sentence_only_in_tokenised_prose_or_before_a_subject(text, sentence):
    assert sentence_around(document(text), span_of("gave", text)).of(text) == sentence


@pytest.mark.parametrize("method", alternation_named("genitive").methods)
@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("They called us 'guests' all week.", 0),
        ("The ‘old hands’ meeting was short.", 0),
        ("'The teachers' room is locked,' she said.", 1),
        ("In the '90s the miners' union split.", 1),
        ("He said 'no' to the nurses' demands.", 1),
    ],
)
def test_a_closing_quote_is_no_genitive(method, text, count):
    detector = alternation_named("genitive").detector(DetectionSettings(method))
    assert len(candidates(detector, text)) == count


@pytest.mark.parametrize("method", ["rules", "learned"])
def test_the_theme_of_gave_it_her_is_it(method):
    text = "He gave it her."
    [candidate] = candidates(alternation_named("dative").detector(DetectionSettings(method)), text)
    assert (read(candidate, text), candidate.excluded_by) == (("DO", "her", "it"), "reversed")
    assert candidate.features["AnRec"].value == "animate"


def test_older_forms_have_their_verbs_lemma():
    forms = "taketh puttest carrieth singeth telleth tookest shewed doth rest suggest"
    lemmas = "take put carry sing tell take show do rest suggest"
    assert list(map(lemma_of_verb, forms.split())) == lemmas.split()


def test_an_older_particle_verb_is_the_same_verb():
    text = "He taketh away the sin of the world."
    [candidate] = candidates(alternation_named("particle").detector(DetectionSettings()), text)
    assert (candidate.lemma, candidate.features["VerbForm"].value) == ("take", "present")
