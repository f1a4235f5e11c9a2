import pytest

from tests.corpus.reading import document, documents, lines, notices

FIRST = ("last May our aunt", "lent", "the twins a tent and then sold a")
SECOND = ("lent the twins a tent and then", "sold", "a boat to her vet .")
WHOLE = "last May our aunt lent the twins a tent and then sold a boat to her vet ."


def export(header, row):
    return header + "".join(row.format(*line, n=number) + "\n" for number, line in enumerate((SECOND, FIRST), 1))


@pytest.mark.parametrize(
    ("format", "content"),
    [
        ("concordance", export("Left,Node,Right\n", "{},{},{}")),
        ("concordance", export("Quelle,Left,Node,Right\n", "x,{},{},{}")),
        ("concordance", export("Textname\tLeft context\tQuery item\tRight context\n", "A00\t{}\t{}\t{}")),
        ("concordance", export("File\tLeft\tNode\tRight\n", "A00 1{n}\t{}\t{}\t{}")),
        ("concordance", export("", "{n}\tA00\t12\t{}\t<<< {} >>>\t{}")),
        ("concordance", export("Reference,Left,KWIC,Right\n", '"doc#4,#10{n}",{},{},{}')),
        ("english-corpora", export("", "{n}\t2012\tNEWS\tGazette\tA\tB\tC\t{} {} {}")),
        ("english-corpora", export("", "{n}\t2012\tFIC\tBk:Tents\t\t\t\t{}\t{}\t{}")),
        ("concordance", export("N\tConcordance\tSet\tFile\n", "{n}\t{} {} {}\t\ta.txt")),
        ("english-corpora", export("", "{n}\tGB G\texample.org\tA\tB\tC\t{} {} {}")),
        ("sketch-engine", export("corpus: toy\nsize: 2\n\n", "doc#4 | {} <coll> {} </coll> {}")),
        (
            "sketch-engine",
            export(
                '<?xml version="1.0"?>\n<export><header><corpus>toy</corpus></header><concordance>\n',
                '<line refs="doc#4" num="{n}"><left>{}</left><kwic>{}</kwic><right>{}</right></line>',
            )
            + "</concordance></export>",
        ),
        (
            "sketch-engine",
            export(
                "<concordance><heading><hits>2</hits></heading><lines>\n",
                "<line><ref>#5{n}</ref><left_context>{}</left_context><kwic>{}</kwic>"
                "<right_context>{}</right_context></line>",
            )
            + "</lines></concordance>",
        ),
    ],
)
def test_overlapping_lines_are_read_once_whatever_names_their_source(format, content):
    assert lines(document(content, recognised_as=format)) == [WHOLE]


@pytest.mark.parametrize(
    "rows",
    [
        "they,gave,up at the beginning of the\nat the beginning of the war we,sent,aid\n",
        "and I,gave,it to the children\nso and I,gave,it to the children again\n",
    ],
)
def test_lines_with_no_source_that_share_only_a_phrase_stay_apart(rows):
    assert len(documents(f"Left,Node,Right\n{rows}", "lines.csv")) == 2


@pytest.mark.parametrize("marked", [str, "<coll>{}</coll>".format])
def test_a_sentence_with_two_hits_is_read_once(marked):
    rows = f"doc#1,<s> We {marked('lent')} it and sold it . </s>\ndoc#1,<s> We lent it and {marked('sold')} it . </s>\n"
    text = document(f"corpus,toy\nReference,Sentence\n{rows}", "hits.csv", recognised_as="sketch-engine")
    assert lines(text) == ["We lent it and sold it ."]


def test_bncweb_gives_the_citation_the_speaker_the_medium_and_the_tags():
    columns = "Number of hit\tTextname\tS-unit number\tLeft context\tQuery item\tRight context\t"
    columns += "Tagged left context\tTagged query item\tTagged right context\tSpoken or Written\tSpeaker ID\n"
    row = "1\tKB0\t77\twe <pause>\tlent\tit <unclear> out\t"
    row += "we_PNP <pause>\tlent_VVD\tit_PNP <unclear> out_AVP\tSpoken\tPS002\n"
    text = document(columns + row)
    assert (lines(text), text.gaps, text.metadata["medium"]) == (["we lent it […] out"], [11], "spoken")
    assert text.segments[0][2:4] == ("PS002", "KB0 77")
    assert [tag for _, _, tag in text.tags] == ["PNP", "VVD", "PNP", "AVP"]


def test_coca_lines_keep_their_year_and_genre_and_lose_their_marks():
    talk, paper = documents(
        "1\t2012\tSPOK\tRadio\tA\tB\tC\tyes . @!KIM : I wo n't lend him @ @ @ @ a pen\n"
        "2\t1999\tNEWS\tGazette\tA\tB\tC\tit ended . # They paid us well\n"
    )
    assert lines(talk, paper) == ["yes .", "I won't lend him […] a pen", "it ended .", "They paid us well"]
    assert [talk.metadata[name] for name in ("year", "medium")] == ["2012", "spoken"]
    assert [paper.metadata[name] for name in ("genre", "source", "medium")] == ["newspaper", "Gazette", "written"]


def test_a_line_that_is_no_concordance_line_is_reported():
    content = "doc#1 | we <coll> lent </coll> it\nand this was wrapped\n"
    assert notices({"a.txt": content}) == [
        "a.txt, line 2: this line has no hit between <coll> and </coll>, so it is left out."
    ]
