import pytest
from hypothesis import given
from hypothesis import strategies as st

from alternant.corpus.document import Span
from alternant.language.words import count_words, fluent


def said(text):
    return " ".join(span.of(text) for span in fluent(text, Span(0, len(text))))


@pytest.mark.parametrize(
    ("spoken", "meant"),
    [
        ("i uh gave um him the the book", "i gave him the book"),
        ("I gave, uh, him a book, um.", "I gave him a book ."),
        ("she gave him gave him a b- book", "she gave him a book"),
        ("I, I sent her, you know, a card.", "I sent her a card."),
        ("we sold them you know the old one", "we sold them the old one"),
    ],
)
def test_fillers_fragments_and_repetitions_are_dropped(spoken, meant):
    assert said(spoken) == meant


@pytest.mark.parametrize(
    "text",
    [
        "I gave her her coat.",
        "They took him to the ER today.",
        "a 35 mm film",
        "pre- and post-war songs by Duran Duran",
        "I gave it to you, you said.",
        "do you know him well",
    ],
)
def test_words_that_only_look_like_hesitation_stay(text):
    assert said(text) == text


def test_loose_punctuation_and_clitics_are_not_words():
    text = "John 's old , uh , well-known\ndog"
    assert count_words(text, Span(0, len(text))) == 4


@given(st.lists(st.sampled_from(["uh", "uh,", "um.", "the", "the,", "you", "know,", "a-", ",", "I"])).map(" ".join))
def test_what_is_kept_is_in_order_and_never_empty_handed(text):
    edges = [edge for span in fluent(text, Span(0, len(text))) for edge in span]
    assert edges == sorted(set(edges))
