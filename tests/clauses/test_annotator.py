import io
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from alternant.clauses.annotator import Annotator
from alternant.clauses.decode import best_nesting
from alternant.clauses.hints import hints
from alternant.clauses.retrain import fit
from alternant.clauses.scheme import Scheme, placements
from alternant.clauses.scores import scores
from alternant.clauses.spans import LABELS, Clause, Sentence, checked, words
from alternant.errors import InputError
from tests.clauses.marked import OF_FIRST_RELEASE, RIGHT, marked, texts

annotate = Annotator.shipped()


@pytest.mark.parametrize(
    "expected",
    [
        RIGHT,
        "[M Despite the heavy traffic, we arrived on time].",
        "[M Many students cannot sleep because of their phones].",
        "[M In spite of his injury, he finished the race].",
        "[M Due to the strike, the shop stayed shut].",
        "[M We must save money in order to the future of our children].",
        "[M She passed by working hard].",
        "[M Many students cannot sleep] [S because their phones keep them awake].",
        "[M We must save money] [S in order to buy a house].",
        "[S Although the traffic was heavy], [M we arrived on time].",
        "[M I cooked], [M and she ate].",
        "[M The woman [E who lives next door] keeps bees and sells honey].",
        "“[M [E We are leaving tomorrow],” she said].",
        "[F Notes on the second chapter]",
        "😊 [M I like the cafe\u0301] [S because it is quiet]. 👍",
    ],
)
def test_marks_as_the_guide_says(expected):
    text = marked(expected).text
    assert Sentence(text, annotate(text).clauses).bracketed() == expected


@pytest.mark.parametrize("text", ["", "   ", "?!", "😊"])
def test_a_line_without_a_word_has_no_span(text):
    assert annotate(text).clauses == []


def test_a_line_longer_than_the_encoder_reads_is_cut_between_sentences():
    one = "[S When the bell rang], [M the children ran into the yard]. "
    found = annotate(marked(one * 30).text).clauses
    assert found == marked(one * 30).clauses


@pytest.mark.parametrize(
    "text", ["a" * 5000, "we left " + "!" * 600 + " she came", "字" * 400, "it \u00ad\u200d\u0301 is"]
)
def test_odd_lines_get_valid_spans(text):
    clauses = annotate(text).clauses
    assert clauses and checked(text, clauses) == clauses


@given(texts)
def test_spans_nest_and_start_and_end_on_words(text):
    clauses, found = annotate(text).clauses, words(text)
    assert checked(text, clauses) == clauses and set(placements(clauses)) <= Scheme().allowed
    assert {c.start for c in clauses} <= {w.start for w in found} and {c.end for c in clauses} <= {w.end for w in found}


spans = st.builds(
    lambda start, length, label: Clause(start, start + length, label),
    st.integers(0, 9),
    st.integers(1, 10),
    st.sampled_from(LABELS),
)


@given(st.dictionaries(spans, st.floats(0, 1), max_size=12), st.booleans())
def test_decoding_never_crosses_whatever_the_scores(probabilities, covering):
    chosen = best_nesting(probabilities, Scheme(main_or_fragment=covering))
    assert checked("x" * 20, chosen) == chosen


def test_decoding_prefers_two_likely_spans_to_a_likelier_one_that_crosses_both():
    left, right, across = Clause(0, 4, "MAIN"), Clause(5, 9, "MAIN"), Clause(2, 7, "MAIN")
    assert best_nesting({left: 0.7, right: 0.7, across: 0.9}, Scheme(main_or_fragment=False)) == [left, right]


def test_a_teams_habit_widens_the_scheme_and_a_slip_does_not():
    usual, unusual = marked("[S If so], [M go].").clauses, marked("[M [S If so], go].").clauses
    assert Scheme.followed_in([usual] * 99 + [unusual]) == Scheme()
    habit = Scheme.followed_in([usual] * 90 + [unusual] * 10)
    assert (
        best_nesting(dict.fromkeys(unusual, 0.9), habit)
        == unusual
        != best_nesting(dict.fromkeys(unusual, 0.9), Scheme())
    )
    assert Annotator.from_bytes(Annotator(annotate.weights, habit).to_bytes()).scheme == habit


def test_a_convention_about_one_opening_word_is_learned_and_saved_and_spares_the_others():
    labels = {"if": "E", "when": "S", "because": "S"}
    mains, reasons = ("We stay in", "She calls me", "They complain"), ("it rains", "the bus is late", "he forgets it")
    adverbials = [f"[{labels[word]} {word} {reason}]" for word in labels for reason in reasons]
    taught = [marked(text) for m in mains for one in adverbials for text in (f"[M {m}] {one}.", f"{one}, [M {m}].")]
    retrained = Annotator.from_bytes(fit(taught).to_bytes())
    for word, label in (labels | {"although": "S"}).items():
        new = marked(f"[{label} {word.title()} the shop is shut], [M my brother cooks].")
        assert retrained(new.text).clauses == new.clauses


def test_hints_point_at_doubts_and_at_known_patterns():
    sentence = marked("[M Despite that I said [E we would go]] [S if it was dry].")
    main, embedded, subordinate = sentence.clauses
    found = hints(sentence.text, sentence.clauses, {main: 0.99, embedded: 0.6, subordinate: 0.99})
    assert [sentence.text[start:end] for start, end, _ in found] == ["Despite", "we would go", "if it was dry"]
    assert annotate("We left.").hints == []


@pytest.mark.parametrize("saved", [b"", b"not a model", b"PK\x03\x04 cut short"])
def test_a_file_that_is_no_model_is_refused(saved):
    with pytest.raises(InputError, match="not a clause model"):
        Annotator.from_bytes(saved)


def test_a_model_of_the_first_release_marks_as_it_did_also_when_saved_again():
    earlier = Annotator.from_bytes(Annotator.from_bytes(OF_FIRST_RELEASE).to_bytes())
    sentence = marked("[S When it rained], [M we decided [E to stay at home]].")
    assert earlier.network is not annotate.network
    assert earlier(sentence.text).clauses == sentence.clauses != annotate(sentence.text).clauses


def test_a_model_of_an_unknown_encoder_is_refused():
    arrays = dict(np.load(io.BytesIO(annotate.to_bytes())))
    np.savez(later := io.BytesIO(), **arrays | {"base": arrays["base"] + 1})
    with pytest.raises(InputError, match="a later version"):
        Annotator.from_bytes(later.getvalue())


def test_accuracy_on_the_model_labelled_sentences(shared):
    gold = [json.loads(line) for line in (shared / "clauses" / "gold.jsonl").read_text("utf-8").splitlines()]
    found = scores((annotate(line["text"]).clauses, [Clause(**span) for span in line["spans"]]) for line in gold)
    floors = {"overall": 0.88, "MAIN": 0.891, "SUBORDINATE": 0.8, "EMBEDDED": 0.854, "FRAGMENT": 0.5}
    assert {label: found[label].f1.value > floor for label, floor in floors.items()} == dict.fromkeys(floors, True)
