"""The learned method, with the shipped weights, on sentences written for these tests."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alternant.alternations import alternation_named
from alternant.alternations.declaration import DetectionSettings
from alternant.corpus.document import Document, Segment, Span
from alternant.resources import PACKAGE
from tests.marked import read

ALTERNATIONS = DATIVE, GENITIVE, PARTICLE = [alternation_named(name) for name in ("dative", "genitive", "particle")]


def document(text):
    return Document("text", text, [Segment(0, len(text))])


@pytest.fixture(scope="module")
def detector():
    return DATIVE.detector(DetectionSettings("learned"))


@pytest.fixture(scope="module")
def detectors():
    return [alternation.detector(DetectionSettings("learned")) for alternation in ALTERNATIONS]


def found(detector, text):
    return detector.detect([document(text)])[0]


def accepted(detector, text):
    return [
        (c.lemma, c.variant, c.spans["recipient"].of(text), c.spans["theme"].of(text))
        for c in found(detector, text)
        if c.accepted
    ]


def test_it_is_the_default():
    assert {alternation.method(DetectionSettings()) for alternation in ALTERNATIONS} == {"learned"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann gave her brother the spare key.", ("give", "DO", "her brother", "the spare key")),
        ("We offered the older tenants new leases last May.", ("offer", "DO", "the older tenants", "new leases")),
        ("He sent a copy of the report to the council.", ("send", "PP", "the council", "a copy of the report")),
        ("I e-mailed it to Priya yesterday.", ("e-mail", "PP", "Priya", "it")),
        ("🎁 She’s lent us her “lucky” pen.", ("lend", "DO", "us", "her “lucky” pen")),
        ("- We sent the parcel to Zoë.", ("send", "PP", "Zoë", "the parcel")),
        ("I'll sign it and then send it to Sara.", ("send", "PP", "Sara", "it")),
        ("We sent the file to Ft. Worth police.", ("send", "PP", "Ft. Worth police", "the file")),
        ("She sent me a note to say sorry.", ("send", "DO", "me", "a note")),
        ("She gave me a chance to say sorry.", ("give", "DO", "me", "a chance to say sorry")),
        ("I gave you guys the keys", ("give", "DO", "you guys", "the keys")),
        ("They of-\nfered my nan a seat.", ("offer", "DO", "my nan", "a seat")),
        ("so um i gave uh him the the old map and then we left", ("give", "DO", "him", "the old map")),
        ("yeah and they sold the farm to a neighbour i think", ("sell", "PP", "a neighbour", "the farm")),
    ],
)
def test_finds_both_constructions_with_their_phrases(detector, text, expected):
    assert accepted(detector, text) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "She took the children to school.",
        "They extended the deadline to Friday.",
        "Nobody gave the answer to the second question.",
        "The show ran late, and the offer lapsed.",
        "The council made him treasurer.",
        "They offered a solution to the problem.",
        "We sent a plumber to mend the boiler.",
        "To my surprise she gave a talk.",
    ],
)
def test_near_misses_are_not_accepted(detector, text):
    assert accepted(detector, text) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Please send me the invoice.", "imperative"),
        ("Could you show her the garden?", "question"),
        ("so did they give you the job", "question"),
        ("He handed over the keys to the porter.", "phrasal"),
        ("We paid little attention to the forecast.", "fixed"),
        ("I sold the pups to Ann and to her sister.", "coordinated"),
        ("I offered the pups to Ann but not to her sister.", "coordinated"),
        ("She gave a book to Tom and a pen to Mary.", "coordinated"),
        ("She gave Tom a book and Mary a pen.", "coordinated"),
        ("I gave it to Ann or else to Bo.", "coordinated"),
        ("The council has granted to every tenant the right of appeal.", "reversed"),
        ("I lost the scarf that my aunt gave me.", "fronted"),
        ("The charity to which he gave the money closed.", "fronted"),
        ("To his son he gave the farm.", "fronted"),
        ("The man to whom she sold the car has vanished.", "fronted"),
    ],
)
def test_excluded_instances_are_kept_with_their_filter_until_it_is_switched_off(detector, text, cause):
    [candidate] = found(detector, text)
    assert (candidate.excluded_by, candidate.likely) == (cause, True)
    lenient = DATIVE.detector(DetectionSettings("learned", disabled_filters=frozenset({cause})))
    assert found(lenient, text)[0].accepted


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The medal was awarded to a nurse.", ("PP", "a nurse", "The medal")),
        ("The nurse was offered a new post.", ("DO", "The nurse", "a new post")),
    ],
)
def test_passives_are_proposed_and_have_their_own_switch(detector, text, expected):
    [candidate] = found(detector, text)
    assert (read(candidate, text), candidate.excluded_by, candidate.likely) == (expected, "passive", True)
    lenient = DATIVE.detector(DetectionSettings("learned", disabled_filters=frozenset({"passive"})))
    assert found(lenient, text)[0].accepted


def test_an_idiom_that_a_study_strikes_off_the_list_is_accepted(detector):
    text = "We paid little attention to the forecast."
    shorter = [entry for entry in DATIVE.words("fixed_expressions", DetectionSettings()) if "attention" not in entry]
    assert not accepted(detector, text)
    assert accepted(DATIVE.detector(DetectionSettings("learned", {"fixed_expressions": shorter})), text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He put on his coat.", ("joined", "his coat")),
        ("She bit off one corner.", ("joined", "one corner")),
        ("We reeled the fish in.", ("split", "the fish")),
        ("She put the book back.", ("split", "the book")),
        ("They walked up the hill.", None),
        ("I came across a letter.", None),
        ("She sat on the bench.", None),
    ],
)
def test_particles_are_told_from_prepositions(detectors, text, expected):
    readings = [read(candidate, text) for candidate in found(detectors[2], text) if candidate.accepted]
    assert readings == [expected] * bool(expected)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("She is chairman of the board.", 1),
        ("The roof of the barn fell in.", 1),
        ("He ate the rest of the cake.", 0),
        ("He broke a leg of the chair.", 0),
        ("They discussed the problem of crime.", 0),
        ("She wore a ring of gold.", 0),
        ("He works at the Bank of England.", 0),
        ("I bought it at the baker's.", 0),
    ],
)
def test_only_genitives_that_could_alternate_are_accepted(detectors, text, count):
    assert sum(candidate.accepted for candidate in found(detectors[1], text)) == count


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("particle", "He took off his hat.", {"ConObj": "concrete", "Idiomaticity": "literal"}),
        ("particle", "She took the trash out.", {"ConObj": "concrete", "AnObj": "inanimate"}),
        ("particle", "They gave up the idea.", {"ConObj": "abstract", "Idiomaticity": "idiomatic"}),
        ("genitive", "We met the farmer's wife.", {"AnClassPor": "animate", "Relation": "prototypical"}),
        ("genitive", "We read the company's report.", {"AnClassPor": "collective", "Relation": "other"}),
        ("genitive", "They crossed Japan's mountains.", {"AnClassPor": "place", "AnPor": "inanimate"}),
        ("genitive", "We lost yesterday's game.", {"AnClassPor": "time"}),
        ("dative", "They sold the island to Japan.", {"AnRec": "animate"}),
        ("dative", "We sent the parcel to Japan.", {"AnRec": "inanimate", "AnClassRec": "place"}),
        ("dative", "We sent Japan the parcel.", {"AnRec": "inanimate"}),
        ("dative", "They sent the parcel to me.", {"AnRec": "animate"}),
        ("dative", "They sent the parcel to us.", {"AnRec": "animate"}),
        ("dative", "They sent the parcel to Victoria.", {"AnRec": "animate"}),
        ("dative", "She handed me the butter.", {"VerbClass": "transfer"}),
        ("dative", "She gave me her answer.", {"VerbClass": "communication"}),
        ("dative", "They denied him a visa.", {"VerbClass": "prevention"}),
    ],
)
def test_meaning_is_judged_in_every_alternation(name, text, expected):
    [candidate] = found(alternation_named(name).detector(DetectionSettings()), text)
    assert {column: candidate.features[column].value for column in expected} == expected


def test_a_verb_that_a_user_adds_works_without_retraining(detector):
    text = "She whispered the password to the guard. He donated his library to the college. I bought her a scarf."
    assert accepted(detector, text) == []
    wider = DATIVE.detector(DetectionSettings("learned", {"verbs": ["whisper", "donate", "buy"]}))
    assert [(c.lemma, c.variant) for c in found(wider, text)] == [("whisper", "PP"), ("donate", "PP"), ("buy", "DO")]


def test_features_have_values_and_reasons(detector):
    text = "The nurse came in late. I handed the nurse a cup. The music gives the film its charm."
    cup, charm = (candidate.features for candidate in found(detector, text))
    assert list(cup) == [feature.name for feature in DATIVE.features]
    assert [cup[name].value for name in ("AnRec", "ConTh", "GivRec", "GivTh")] == [
        "animate",
        "concrete",
        "given",
        "new",
    ]
    assert [charm[name].value for name in ("AnRec", "ConTh", "GivRec")] == ["inanimate", "abstract", "new"]
    assert "“cup”" in cup["ConTh"].why and "% sure" in cup["ConTh"].why


def test_a_corrected_span_gets_its_own_features(detector):
    text = "She gave the boy a pencil sketch."
    [candidate] = found(detector, text)
    shorter = {"recipient": candidate.spans["recipient"], "theme": Span(17, 25)}
    described = detector.describe(document(text), replace(candidate, spans=shorter))
    assert (described.heads["theme"], described.features["LenDif"].value) == ("pencil", 0)


def test_a_result_does_not_depend_on_the_other_documents(detectors):
    texts = ["He owes Ann's bank a fortune.", "They sold off the roof of the club.", "", "We told them a story."]
    texts += (PACKAGE / "sample" / "letter.txt").read_text(encoding="utf-8").split(". ")
    for detector in detectors:
        together = detector.detect([document(text) for text in texts])
        assert any(together) and together == [found(detector, text) for text in texts]


def test_a_candidate_is_described_as_it_was_detected(detectors):
    text = "When the storm broke, the owner of the farm took off his wet coat and handed Ann's brother a lamp."
    for detector in detectors:
        candidates = found(detector, text)
        assert candidates and [detector.describe(document(text), one) for one in candidates] == candidates


WORDS = f"gave gave sent her it to of up the book uh Ann's , . \n “ 😀 \0 {'x' * 120}".split(" ")


@settings(max_examples=80)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=25), st.sampled_from([" ", " ", ""]))
def test_spans_lie_apart_inside_the_sentence_whatever_the_text(detectors, words, space):
    text = "I gave " + space.join(words)
    for candidate in (candidate for detector in detectors for candidate in found(detector, text)):
        edges = [edge for span in sorted([candidate.anchor, *candidate.spans.values()]) for edge in span]
        assert [candidate.sentence.start, *edges, candidate.sentence.end] == sorted([*candidate.sentence, *edges])
        assert 0 <= candidate.probability <= 1
