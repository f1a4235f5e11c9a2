import pytest
from hypothesis import given
from hypothesis import strategies as st

from alternant.clauses.counts import counts, rows
from alternant.clauses.sentences import sentence_spans, split
from alternant.clauses.spans import Clause, checked, words
from alternant.corpus.document import Document, Segment
from alternant.errors import InputError
from tests.clauses.marked import RIGHT, marked, sentences


def test_words():
    text = "What I want's $5.50—or 10%, isn't it? Cafe\u0301-goers 😊"
    assert [word.of(text) for word in words(text)] == [
        "What",
        "I",
        "want",
        "s",
        "$5.50",
        "or",
        "10%",
        "isn't",
        "it",
        "Cafe\u0301",
        "goers",
    ]


@pytest.mark.parametrize(
    ("clauses", "reason"),
    [
        ([(0, 7, "MAIN"), (3, 13, "EMBEDDED")], "EMBEDDED “left early” crosses MAIN “We left”"),
        ([(0, 7, "MAIN"), (0, 8, "MAIN")], "marked twice"),
        ([(0, 7, "CLAUSE")], "not a clause label"),
        ([(0, 99, "MAIN")], "does not fit"),
        ([(4, 4, "MAIN")], "does not fit"),
        ([(2, 3, "MAIN")], "only white space"),
    ],
)
def test_bad_spans_are_refused_with_the_reason(clauses, reason):
    with pytest.raises(InputError, match=reason):
        checked("We left early.", [Clause(*clause) for clause in clauses])


def test_a_split_gives_each_side_its_part_of_a_span():
    sentence = marked("[M I think [E it rained, “we left]].”")
    first, second = split(sentence, sentence.text.index("we"))
    assert (first.bracketed(), second.bracketed()) == ("[M I think [E it rained]],", "“[M [E we left]].”")


@given(sentences(), st.data())
def test_after_a_split_every_word_has_the_labels_that_it_had(sentence, data):
    def labels(part):
        return [{c.label for c in part.clauses if c.start <= word.start < c.end} for word in words(part.text)]

    parts = split(sentence, data.draw(st.sampled_from(words(sentence.text)[1:])).start)
    assert labels(parts[0]) + labels(parts[1]) == labels(sentence)
    assert all(checked(part.text, part.clauses) == part.clauses for part in parts)


def test_sentences_keep_their_quotation_marks_and_stop_at_segments():
    text = 'A heading\n\nDr. Lee left. "Why?" she asked.\nIt was late\n\n* * *'
    document = Document("a", text, [Segment(0, 9), Segment(11, 54), Segment(56, 61)])
    assert [span.of(text) for span in sentence_spans(document)] == [
        "A heading",
        "Dr. Lee left.",
        '"Why?" she asked.',
        "It was late",
    ]


def test_text_without_punctuation_is_cut_with_every_word_kept_once():
    text = " ".join(f"word{number}" for number in range(2000))
    found = [span.of(text) for span in sentence_spans(Document("a", text, [Segment(0, len(text))]))]
    assert " ".join(found) == text and max(map(len, found)) < 1000


def test_counts_and_ratios_by_hand():
    lines = [RIGHT, "[M I cooked], [M and she didn't eat].", "[F A well-known heading]"]
    totals = {
        "essay": sum((counts(marked(line)) for line in lines[1:]), counts(marked(lines[0]))),
        "empty": counts(marked("[F Hi]")),
    }
    essay, empty = rows(totals)
    assert [essay[name] for name in ("sentences", "words", "t_units", "clauses", "dependent", "FRAGMENT")] == [
        3,
        28,
        3,
        7,
        4,
        1,
    ]
    assert (essay["words_per_t_unit"], essay["dependent_per_clause"], essay["embedded_per_t_unit"]) == (
        25 / 3,
        4 / 7,
        1,
    )
    assert empty["words_per_t_unit"] is None
