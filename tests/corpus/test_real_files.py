"""The facts that are known of real files of each format."""

from collections import Counter

import pytest

from alternant.corpus import Document, read_corpus, read_tokens
from alternant.corpus.formats import concordance, ice, santa_barbara, switchboard, webanno
from alternant.corpus.words import passage_of
from alternant.tables import read_table
from tests.corpus.reading import documents, lines, opened, passages, tagged


@pytest.fixture
def formats(shared):
    return shared / "formats"


def read_as(format, path):
    return documents(path.read_bytes(), path.name, recognised_as=format)


def by_unit(path):
    """Each unit's speaker code and clean text."""
    units = {}
    for passage in passages(path):
        earlier = units.get(passage.unit, ("", ""))[1]
        units[passage.unit] = passage.speaker.rpartition(":")[2], f"{earlier} {passage.text}".strip()
    return list(units.values())


@pytest.mark.parametrize(
    ("name", "speakers", "silent", "number", "utterance"),
    [
        (
            "cabnc_KB6RE005.cha",
            {"PS029": 53, "PS02B": 51, "PS02F": 6},
            2,
            6,
            ("PS029", "Well get her a box of chocolates ."),
        ),
        ("talkbank_gem.cha", {"MOT": 96, "CHI": 74}, 27, 57, ("MOT", "here the dog's gon ta go up the ladder .")),
        ("talkbank_scopedsymbol.cha", {"CHI": 22, "MOT": 1}, 0, 1, ("CHI", "when will you go ?")),
    ],
)
def test_chat(formats, name, speakers, silent, number, utterance):
    [text] = read_as("chat", formats / name)
    utterances = by_unit(formats / name)
    assert Counter(speaker for speaker, _ in utterances) == speakers
    assert [passage.text for passage in passages(formats / name) if passage.original == "0 ."] == [""] * silent
    assert utterances[number - 1] == utterance
    assert not set(text.text) & set("\x15%@<>()_+")
    assert "holds object" not in text.text


def test_cabnc_speakers_and_clitics(formats):
    [text] = read_as("chat", formats / "cabnc_KB6RE005.cha")
    assert [(facts["age"], facts["sex"]) for facts in text.speakers.values()] == [
        ("29;1.1", "female"),
        ("3;1.1", "male"),
        ("32;1.1", "female"),
    ]
    assert all(joined in text.text for joined in ("I'll get her", "I can't just", "gonna do"))


def test_switchboard(formats):
    first, second = formats / "swda_sw_0001_4325.utt.csv", formats / "swda_sw_0002_4330.utt.csv"
    with opened(first) as source:
        rows = list(switchboard.rows(source))
    assert Counter(row.caller for row in rows) == {"A": 87, "B": 72}
    assert sum(row.text.count("[") != row.text.count("]") for row in rows) == 6
    assert lines(*read_as("switchboard", first))[1:3] == [
        "What kind of experience do you have, then with child care?",
        "I wonder if that worked.",
    ]
    with opened(second) as source:
        rows = list(switchboard.rows(source))
    assert Counter(row.caller for row in rows) == {"B": 67, "A": 43}
    assert (sum(row.act == "+" for row in rows), len(passages(second))) == (6, 110 - 6)
    clean = "and then if you get injured on the job, if you trip and fall or something, they give you a drug test"
    assert ("B", f"{clean} right away.") in by_unit(second)
    assert not set("".join(lines(*read_as("switchboard", first), *read_as("switchboard", second)))) & set("{}[]+<>/")


def test_santa_barbara(formats):
    with opened(formats / "sbc_SBC018_start.trn") as source:
        units = list(santa_barbara.units(source))
    assert Counter(unit.speaker for unit in units) == {"LINDSEY": 89, "MARCIA": 19, "KRISTEN": 1, ">ENV": 1}
    assert passage_of(santa_barbara.clean_words(units[20].text)).text == "giving him some antibiotics,"
    [text] = read_as("santa-barbara", formats / "sbc_SBC018_start.trn")
    assert "what we ended up doing was, giving him some antibiotics, and sending him home" in text.text
    assert all(words in text.text for words in ("not too bad", "generally", "some X-rays"))
    assert not set(text.text.replace("[…]", "")) & set("[]()<>=~%")


def test_vertical(formats):
    [news] = read_as("vertical", formats / "GUM_news_homeopathic.vrt")
    assert (len(news.segments), len(news.tags)) == (23, 649)
    assert "the only thing that gave her solace" in lines(news)[10]
    [interview] = read_as("vertical", formats / "GUM_interview_hill.vrt")
    assert (len(interview.segments), len(interview.tags)) == (58, 807)
    assert lines(interview)[2] == (
        "What qualifications do you have that will assist you in executing the duties of president ?"
    )
    speakers = [segment.speaker.rpartition(":")[2] for segment in interview.segments]
    turns = Counter(now for before, now in zip(["", *speakers], speakers, strict=False) if now and now != before)
    assert (speakers[0], turns) == ("", {"WilliamSSaturn": 10, "ChristopherHill": 10})


def test_trees(formats):
    [text] = read_as("trees", formats / "GUM_news_homeopathic.ptb")
    assert (len(text.segments), len(text.tags), text.tagset) == (23, 649, "penn")


def test_webanno(formats):
    def parsed(name):
        assert read_as("webanno", formats / name)
        return list(webanno.parse((formats / name).read_text(encoding="utf-8").splitlines()))

    news = parsed("GUM_news_homeopathic.webanno.tsv")
    assert (len(news), sum(len(s.tokens) for s in news), sum(len(s.annotations) for s in news)) == (23, 649, 193)
    assert max(sum(a.start <= t.start < a.end for a in s.annotations) for s in news for t in s.tokens) == 5
    [stacked] = parsed("inception_stacked_subtoken.tsv")
    assert (len(stacked.tokens), len(stacked.annotations)) == (3, 24)
    spans = {note.features["value"]: (note.start, note.end) for note in stacked.annotations}
    assert (spans["9a"], spans["11b"]) == ((3, 17), (7, 7))
    [emoji] = parsed("inception_emoji.tsv")
    assert (len(emoji.tokens), emoji.annotations[0][1:]) == (5, ({"value": ""}, 10, 11))
    [broken] = parsed("inception_linebreak.tsv")
    assert [token.of(broken.text) for token in broken.tokens] == ["This", "is", "a", "test", "."]


def test_tei(formats):
    [alice] = read_as("tei", formats / "tei_eltec_alice_ch1.xml")
    assert (len(alice.segments), len(alice.tags)) == (90, 2147 + 362)
    assert alice.segment_at(alice.text.index("tell me the truth")).unit == "ENG18652_d31e3079"
    [debate] = read_as("tei", formats / "tei_parla-clarin_exemplar.xml")
    assert (sum(bool(segment.speaker) for segment in debate.segments), len(debate.speakers)) == (10, 4)
    assert debate.segment_at(debate.text.index("I propose a no-deal Brexit.")).unit == "GB001.8.3"
    assert not any(aside in debate.text for aside in ("Applause", "meeting opened", "shouting"))
    [croatian] = read_as("tei", formats / "tei_ParlaMint-HR_S11.ana.xml")
    assert (sum(bool(segment.speaker) for segment in croatian.segments), len(croatian.speakers)) == (10, 4)
    assert (len(croatian.tags), croatian.tagset) == (185 + 28, "upos")
    assert "zastupnici, počinjemo" in croatian.text


@pytest.mark.parametrize(
    ("name", "rows", "texts", "first_text", "first_hit", "first_words"),
    [
        ("cqpweb_eebo_first60.txt", 60, 50, "A00448", "be stood", "else to be stood on by us"),
        ("antconc4_plos_kwic.txt", 346, 89, "_10_1371_journal_pone_0062712.txt", "seen", "were seen at a drug"),
        ("antconc3_chapbooks_kwic.txt", 418, None, "104184115.txt", "and", "; and a fatal calm"),
        ("rob_coded_concordance.xlsx", 135, 1, "", "robs", "Because everybody else robs banks."),
        ("lookalike/sketchengine_concordance.csv", 6, 3, "doc#0", "gave", "to be fair, gave us a week"),
    ],
)
def test_concordances(formats, name, rows, texts, first_text, first_hit, first_words):
    with opened(formats / name) as source:
        sources = [row.source for row in concordance.rows(source)]
    assert (len(sources), sources[0]) == (rows, first_text)
    assert texts in (None, len(set(sources)))
    found = read_as("concordance", formats / name)
    assert found[0].hits[0].of(found[0].text) == first_hit
    assert first_words in found[0].text
    assert 0.8 * rows <= sum(len(one.hits) for one in found) <= rows


def test_a_repeated_line_counts_once(formats):
    found = read_as("concordance", formats / "lookalike/sketchengine_concordance.csv")
    assert lines(found[1]) == ["The clerk's sister has given the museum two maps, a globe and"]


def test_coded_tables(shared):
    rob = read_table(shared / "formats/rob_coded_concordance.xlsx")
    assert (len(rob.rows), len(rob.columns), rob.values("cxn_eng").count("TARGET-OBJ")) == (135, 42, 91)
    assert len(read_table(shared / "formats/cqpweb_eebo_first60.txt").columns) == 35
    genitives = read_table(shared / "alternations/brown_gens_simple.txt")
    assert (len(genitives.columns), Counter(genitives.values("type"))) == (26, {"of": 3103, "s": 1995})
    sentences = lines(*read_as("table", shared / "alternations/brown_gens_simple.txt"))
    assert (len(sentences), sentences[0]) == (2601, "Nothing is gained by going behind people's backs . \"")


def test_ice(formats):
    irish, standard = formats / "lookalike/ice_ireland_style.txt", formats / "lookalike/ice_standard_style.txt"
    with opened(irish) as source:
        units = list(ice.units(source))
    assert (len(units), sum(unit.is_extra for unit in units)) == (14, 1)
    assert {unit.speaker for unit in units} == {"A", "B", "C", "?"}
    assert by_unit(irish)[2] == ("B", "I I gave it to her on Friday so I did")
    [text] = read_as("ice", irish)
    assert "Well she sent my brother a card from the café in Sligo" in lines(text)
    assert "the bill" not in text.text
    with opened(standard) as source:
        assert Counter((unit.speaker, unit.is_extra) for unit in ice.units(source)) == {
            ("A", False): 2,
            ("B", False): 3,
            ("Z", True): 1,
        }
    assert lines(*read_as("ice", standard))[2] == "I sent them two letters you know"


def test_bnc(formats):
    [written] = read_as("bnc", formats / "lookalike/bnc1994_written.xml")
    assert (len(written.segments), len(written.tags)) == (4, 32 + 8)
    assert lines(written)[1] == "The council gave the club £500 in spite of the cuts."
    sentences = by_unit(formats / "lookalike/bnc1994_spoken.xml")
    assert (len(sentences), len({speaker for speaker, _ in sentences})) == (5, 3)
    assert sentences[:2] == [
        ("PS9A1", "Erm I gave him the spare key."),
        ("PS9A1", "I'm gonna send it to Anon as well."),
    ]


def test_spoken_bnc2014(formats):
    untagged = by_unit(formats / "lookalike/bnc2014_spoken_untagged.xml")
    assert Counter(speaker for speaker, _ in untagged) == {"S9001": 2, "S9002": 2, "UNKMALE": 1}
    assert [text for _, text in untagged[:3]] == [
        "so I gave AnonF the voucher she didn't want it",
        "did you send it to her mum?",
        "",
    ]
    path = formats / "lookalike/bnc2014_spoken_tagged.xml"
    assert (len(by_unit(path)), by_unit(path)[1][1]) == (4, "did you send it to her mum ?")
    [text] = read_as("bnc2014", path)
    assert (text.tagset, len(text.tags), tagged(text)[3]) == ("claws7", 30 - 2, ("AnonF", "NP1"))  # no ga-, unclear


def test_coca(formats):
    texts = read_as("coca", formats / "lookalike/coca_text.txt")
    assert (len(texts), sum(len(text.gaps) for text in texts)) == (3, 2)
    assert (texts[0].metadata["text_id"], lines(texts[0])[0]) == ("9000001", "The mayor gave the library a new roof .")
    texts = read_as("coca", formats / "lookalike/coca_wlp.txt")
    assert (len(texts), sum(len(text.tags) for text in texts), len(texts[0].gaps)) == (2, 45 - 2 - 10 - 1, 1)


def test_claws(formats):
    [horizontal] = read_as("tagged", formats / "lookalike/claws_horizontal.txt")
    [vertical] = read_as("claws", formats / "lookalike/claws_vertical.txt")
    assert (len(horizontal.segments), len(horizontal.tags)) == (3, 37)
    assert lines(horizontal)[0] == "The porter handed the guest a key in front of the lift ."
    assert (vertical.text, vertical.tags, vertical.tagset) == (horizontal.text, horizontal.tags, "claws7")


def test_tokens_are_those_of_the_file(shared):
    for name in ("semcor.tsv", "ewt.penn.tsv"):
        rows = [tuple(line.split("\t")) for line in (shared / "tagsets" / name).read_text("utf-8").split("\n") if line]
        assert [token for sentence in read_tokens(shared / "tagsets" / name) for token in sentence] == rows


def test_texts_and_their_treebank_have_the_same_offsets(shared):
    treebank = shared / "datives/treebank"
    for folder, step in (("texts", 1), ("conllu", 10)):
        for text in list(read_corpus(sorted((treebank / folder).iterdir())[::step]))[1:]:
            assert isinstance(text, Document)
            assert text.text == (treebank / "texts" / text.name).with_suffix(".txt").read_text(encoding="utf-8")
