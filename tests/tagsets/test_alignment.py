import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alternant.tagsets import Annotation, align, correspondences, read_annotation
from tests.tagsets.samples import annotation, parallel


def aligned(source, target):
    return align(*(Annotation(words, ["x"] * len(words)) for words in (source, target)))


def pairs(source, target):
    rows = aligned(source.split(), target.split()).rows()
    return [tuple(" ".join(word for word, _ in side) for side in (row.source, row.target)) for row in rows]


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("who's", "who ’s"),
        ("can't", "ca n't"),
        ("won't", "will n't"),
        ("New York", "New_York"),
        ("Jerry Adair's", "Jerry_Adair 's"),
        ("term-end", "term end"),
        ("term-end", "term - end"),
        ("$4,500", "$ 4500"),
        ("Mr.", "Mr ."),
        ("More", "more"),
        (";", "&semi;"),
        (";", "&scolon;"),
        ("AT&T", "AT&amp;T"),
        ("(", "-LRB-"),
        ("``", "“"),
        ("café", "cafe"),
        ("two", "2"),
    ],
)
def test_an_item_is_matched_however_it_is_cut_or_spelled(source, target):
    for one, other in ((source, target), (target, source)):
        assert pairs(f"see {one} now", f"see {other} now") == [("see", "see"), (one, other), ("now", "now")]


def test_a_header_and_markers_on_one_side_stay_unaligned():
    assert pairs("( good news ) good morning . more news", "good morning . ----- more news") == [
        *[(word, "") for word in ("(", "good", "news", ")")],
        ("good", "good"),
        ("morning", "morning"),
        (".", "."),
        ("", "-----"),
        ("more", "more"),
        ("news", "news"),
    ]


def test_a_marker_is_not_taken_for_a_respelled_word():
    assert pairs("see uh now", "see <s> now") == [("see", "see"), ("uh", ""), ("", "<s>"), ("now", "now")]


def edited(words, chance):
    """Two versions of a text, and the rows of their true alignment."""
    rows, at = [], 0
    while at < len(words):
        word, edit = words[at], chance.randrange(30)
        if edit == 0:
            cut = chance.randrange(1, len(word))
            row = [word], [word[:cut], word[cut:]]
        elif edit == 1:
            parts = words[at : at + chance.randrange(2, 5)]
            row = parts, ["_".join(parts)]
        elif edit == 2:
            row = [word], [word.upper()]
        else:
            row = [word], [word]
        at += len(row[0])
        flip = chance.choice([1, -1])
        rows.append(row[::flip])
        if edit == 3:
            rows += [([f"<{at}.{k}>"], [])[::flip] for k in range(chance.choice([1, 1, 3, 40]))]
    return rows


@given(st.integers(0, 10**6), st.integers(1, 600), st.sampled_from([30, 3000]))
def test_the_true_alignment_is_recovered_after_random_splits_joins_and_insertions(seed, length, vocabulary):
    chance = random.Random(seed)
    known = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=chance.randrange(3, 9))) for _ in range(vocabulary)]
    words = chance.choices(known, k=length)
    if vocabulary < 100:  # two like words around an insertion would allow two alignments
        words = [word for word, before in zip(words, ["", *words], strict=False) if word != before]
    rows = edited(words, chance)
    source, target = ([word for row in rows for word in row[side]] for side in (0, 1))
    found = [
        ([word for word, _ in row.source], [word for word, _ in row.target]) for row in aligned(source, target).rows()
    ]
    assert found == rows


@given(*[st.lists(st.text("ab_-'.& ", max_size=3), max_size=60)] * 2)
def test_every_token_of_any_two_texts_is_shown_once_and_in_order(source, target):
    rows = list(aligned(source, target).rows())
    assert [word for row in rows for word, _ in row.source] == source
    assert [word for row in rows for word, _ in row.target] == target


def test_a_text_that_repeats_itself_is_aligned_without_unique_tokens():
    result = aligned(["we", "don't", "know", "."] * 500, ["<text>", *["we", "do", "n't", "know", ".", "<s>"] * 500])
    assert result.counts == {"same": 1500, "split": 500, "target only": 501}


def test_unrelated_passages_are_not_aligned_by_their_common_words():
    one, other = ([word for k in range(200) for word in ("the", f"{stem}{k}")] for stem in ("cat", "dog"))
    shared = [f"word{k}" for k in range(30)]
    assert aligned([*shared, "A", *one], [*shared, "<p>", *other]).counts["same"] == 30


def test_correspondences_tell_notation_from_substance():
    found = {entry.tag: entry for entry in correspondences(align(*parallel()))}
    assert (found["d"].difference, found["d"].partners) == ("notational", [("D", 300, 1.0, ["The"])])
    assert found["n$"].partners == [("N+POS", 300, 1.0, ["Kim's"])]
    assert found["p"].difference == "substantive"
    assert [partner.tag for partner in found["p"].partners] == ["P", "INF", "S"]
    assert found["p"].tokens == 900


def test_ditto_tags_count_as_the_tag_that_they_number():
    claws = annotation("in/II31 spite/II32 of/II33 tax/NN1 evasion/NN1 now/X21")
    ice = Annotation(claws.words, ["PREP:1/3", "PREP:2/3", "PREP:3/3", "N(com):1/2", "N(com):2/2", "ADV"])
    found = [(entry.tag, entry.partners[0][:2]) for entry in correspondences(align(claws, ice))]
    assert found == [("II", ("PREP", 3)), ("NN1", ("N(com)", 2)), ("X21", ("ADV", 1))]


def test_brown_is_aligned_with_semcor(shared):
    brown, semcor, gold = (
        read_annotation(shared / "tagsets" / name) for name in ("brown.txt", "semcor.tsv", "brown.gold.tsv")
    )
    result = align(brown, semcor)
    assert result.word_coverage >= 0.995
    paired = [
        found == tag
        for found, tag, word in zip(result.partner_tags, gold.tags, brown.words, strict=True)
        if tag != "_" and word.isalpha()
    ]
    assert sum(paired) / len(paired) > 0.999
