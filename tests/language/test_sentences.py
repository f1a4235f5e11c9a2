import pytest
from hypothesis import given
from hypothesis import strategies as st

from alternant.corpus.document import Span
from alternant.language.sentences import MARGIN, REACH, sentence_around, with_sentences
from tests.marked import document, span_of


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("It rained. She gave\nhim a coat. He left.", "She gave\nhim a coat."),
        ("No. Dr. Lee gave J. Smith $2.50, e.g. in cash. Yes.", "Dr. Lee gave J. Smith $2.50, e.g. in cash."),
        ("“Go away.” She gave him a look! Fine.", "She gave him a look!"),
        ("it rained. she gave him a coat. he left", "she gave him a coat."),
        ("A heading\n\nShe gave him a coat\n\nAnother", "She gave him a coat"),
        ("We gave the U.S. army boots etc. to them. Then", "We gave the U.S. army boots etc. to them."),
    ],
)
def test_sentence_around_a_word(text, sentence):
    assert sentence_around(document(text), span_of("gave", text)).of(text) == sentence


def test_no_sentence_crosses_a_gap():
    text = "she gave him […] a coat"
    assert sentence_around(document(text, gaps=[13]), Span(4, 8)).of(text) == "she gave him"


def test_text_without_punctuation_is_cut_into_stretches_that_neighbours_share():
    text = "word " * 20_000
    words = [Span(start, start + 4) for start in range(5_000, 95_000, 5)]
    placed = list(with_sentences(document(text), words))
    assert all(found.start + MARGIN - 5 <= word.start and word.end + MARGIN <= found.end for found, word in placed)
    assert sum(end - start for start, end in {found for found, _ in placed}) < 3 * len(text)


@given(st.text(" \n.?!aA”", min_size=1, max_size=60), st.data())
def test_the_sentence_holds_the_span(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    span = Span(start, data.draw(st.integers(start + 1, len(text))))
    found = sentence_around(document(text), span)
    assert 0 <= found.start <= span.start and span.end <= found.end <= min(len(text), span.end + REACH)
