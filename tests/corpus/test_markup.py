"""Markup as transcribers and editors really leave it."""

import pytest

from alternant.corpus import read_tokens
from alternant.corpus.anonymity import stand_in
from tests.corpus.reading import document, documents, lines, notices, problem, tagged
from tests.corpus.samples import SAMPLES


def ice(*units, code="S1A-001"):
    """The nth unit is on line n + 1."""
    return "<I>\n" + "".join(f"<ICE-XY:{code}#{n}:1:A> {unit}\n" for n, unit in enumerate(units, 1)) + "</I>\n"


@pytest.mark.parametrize(
    ("units", "clean", "said"),
    [
        (["one <X> aside", "two"], ["one […]", "two"], "line 2: <X> is not closed"),
        (["one <X>", "aside", "three"], ["one", "three"], "line 2: <X> is not closed"),
        (["<x> aside", "two", "<X> aside </X>", "four"], ["two", "four"], "line 2: <X> is not closed"),
        (["one", "two <&> coughs more", "three"], ["one", "two", "three"], "line 3: <&> is not closed"),
        (["one <&> coughs lost <&> sighs </&> two"], ["one two"], "line 2: <&> is not closed"),
        (["one <unclear> word lost", "two"], ["one […]", "two"], "line 2: <unclear> is not closed"),
        (["one <X>", "aside", "aside </X>", "four"], ["one", "four"], ""),
        (["one <&> coughs <&/> two <&> sighs </ &> three <unclear>"], ["one two three […]"], ""),
        (["<}> <-> won <=> one </=> </}> two"], ["one two"], ""),
        (["if a < b and c > d"], ["if a < b and c > d"], ""),
    ],
)
def test_open_ice_markup_ends_with_its_unit_and_is_reported(units, clean, said):
    assert lines(document(ice(*units))) == clean
    assert [message.partition(", so")[0] for message in notices({"a.txt": ice(*units)})] == [f"a.txt, {said}"] * bool(
        said
    )


@pytest.mark.parametrize(
    ("left_open", "name"), [("<!-- oops", "a comment"), ("<NAV>", "<nav>"), ("<script>", "<script>")]
)
def test_what_a_web_page_leaves_open_is_reported(left_open, name):
    page = "<html><!-- <nav> --><body><nav>Home</nav><p>One.\n{}<p>Two.</body></html>"
    assert notices({"a.html": page.format(left_open)})[0].startswith(f"a.html, line 2: {name} is not closed")
    assert notices({"a.html": page.format("")}) == []


def test_many_slips_in_one_file_are_told_briefly():
    told = notices({"a.txt": ice(*["word <&> lost"] * 20)})
    assert len(told) == 4
    assert told[-1].endswith("lines 5, 6, 7, 8, 9, 10, 11, 12 and 9 more.")


@pytest.mark.parametrize(
    ("units", "clean"),
    [
        (["We owe <footnote> <fnr> 1 </fnr> See below </footnote> you", "So"], ["We owe you", "See below", "So"]),
        (["We owe <footnote>", "See below", "Or not </footnote> you"], ["We owe you", "See below", "Or not"]),
        (["We owe you <footnote> See below", "So"], ["We owe you", "See below", "So"]),
    ],
)
def test_an_ice_footnote_follows_its_sentence(units, clean):
    assert lines(document(ice(*units, code="W2A-001"))) == clean


def test_anonymised_names_differ_where_the_corpus_tells_them_apart():
    names = ["name", "", "Name1", "name 2", "Name1", "first name", "place name", "Mavis"]
    text = document(ice(*(f"ask <@> {name} </@>" for name in names)))
    assert " ".join(line[4:] for line in lines(text)) == "Anon Anon AnonA AnonB AnonA Anon Anonville Mavis"
    said = (
        '<text id="S"><u who="S1">ask <anon type="name" nameType="f"/> or <anon type="name" nameType="m"/></u></text>'
    )
    assert lines(document(said)) == ["ask AnonF or AnonM"]
    assert [stand_in(label).text for label in ("--ANONnameM", "--ANONmiscPersonalInfo")] == ["AnonM", "[…]"]
    assert len({stand_in(f"name {number}") for number in range(1, 800)}) == 799


def test_an_aside_between_hesitations_goes():
    assert lines(document(ice("I lent him <,> you know <,> a pen", "as <,> you know it"))) == [
        "I lent him a pen",
        "as you know it",
    ]
    words = ["I", "lent", "him", ",", "uh", ",", "you", "know", ",", "a", "pen"]
    tree = f"( (CODE (SYM SpeakerA1) ))\n( (S {' '.join(f'(NN {word})' for word in words)}))"
    assert (lines(document(tree)), document(tree).metadata) == (["I lent him a pen"], {"medium": "spoken"})


@pytest.mark.parametrize(
    ("content", "clean"),
    [
        ("FILENAME: 1\n====\nsd A.1 utt1: We lent\n   them a tent. /\n", ["We lent them a tent."]),
        ("A.1: {F Uh, } we lent it. / *typo / They kept it. /\n", ["we lent it.", "They kept it."]),
        ("@Begin\n*MOT:\tlook \x151_2 we lent it . \x153_4\x15\n", ["look we lent it ."]),
        ("@Begin\n*MOT:\tlook .\n%act:\tpoints\n *CHI:\tmine .\n", ["look .", "mine ."]),
    ],
)
def test_a_slip_in_other_transcripts_loses_no_words(content, clean):
    assert lines(document(content)) == clean


@pytest.mark.parametrize(
    ("start", "rest"),
    [
        ('xml:id="u1" next="#u3"', 'xml:id="u3"'),
        ('xml:id="u1"', 'prev="#u1"'),
        ('xml:id="u1" part="I"', 'part="F"'),
    ],
)
def test_a_tei_utterance_goes_on_after_an_interruption(start, rest):
    body = f'<u who="#kim" {start}><seg>I lent him</seg></u><u who="#lee">Who?</u>'
    body += f'<u who="#kim" {rest}><seg><w pos="DT">the</w> van.</seg><seg>Once.</seg></u><u who="#kim">so</u>'
    text = document(f"<TEI><text>{body}</text></TEI>")
    assert lines(text) == ["I lent him the van.", "Who?", "Once.", "so"]
    assert (text.segments[0][2:4], tagged(text)) == (("kim", "u1"), [("the", "DT")])


def test_lob_loses_its_references_and_marks():
    first, second = documents(
        "A01   2 ^ *'_*' we_PP1AS paid_VBD \\0Mr_NPT Lee_NP\nA01   3 *+5_NNU **'_**' ._. ^ he_PP3A left_VBD ._.\n"
        "A02   1 ^ so_RB *-_*- yes_UH ._.\n",
        recognised_as="lob",
    )
    assert lines(first, second) == ['" we paid Mr Lee £5 " .', "he left .", "so — yes ."]
    assert [segment.unit for segment in first.segments] == ["A01 2", "A01 3"]
    assert (second.name, tagged(second)[0]) == ("file.txt#A02", ("so", "RB"))


def test_the_bnc_in_sgml_is_refused_by_name():
    assert "SGML edition" in problem("<bncDoc id=A00><s n=1><w PNP>We <w VVD>left</bncDoc>")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (SAMPLES["bnc"], "We 'll pay er the re rent ."),
        ('<bncDoc><s><unclear/><c c5="PUN">?</c></s></bncDoc>', "?"),
        (
            '<text><u who="S1"><w pos="NP1">--ANONnameF</w><trunc><w pos="FU">ga</w></trunc></u></text>',
            "--ANONnameF ga",
        ),
        ('<TEI><teiHeader><w>no</w></teiHeader><text><note><w pos="NN">pen</w></note></text></TEI>', "pen"),
        (ice("uh_UH my_APPGE <,> my_APPGE <.> pe_FU </.> pen_NN1", "<X> tea_NN1 </X>"), "uh my my pe pen tea"),
        ("@@7\t\t\n@!KIM\t\tnp1\nI\ti\tppis1\num\tum\tuh\nthe\tthe\tat\nthe\tthe\tat\n", "@!KIM I um the the"),
        (SAMPLES["webanno"], "Hi . 😊 Give it ."),
    ],
)
def test_every_token_of_a_tagged_file_is_given_for_mapping(content, words):
    assert [word for sentence in read_tokens(("a.txt", content.encode())) for word, _ in sentence] == words.split()
