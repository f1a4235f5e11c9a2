"""The rules that make the training spans, on small trees written as word/TAG/head/relation."""

import pytest

from alternant.clauses.spans import Sentence
from training.clauses.rules import clauses
from training.clauses.trees import Token, Tree


def tree(written):
    rows, tokens, start = [token.split("/") for token in written.split()], [], 0
    for index, (form, tag, _, relation) in enumerate(rows):
        tokens.append(
            Token(index, start, start + len(form), form, form, "VERB" if tag[0] == "V" else "X", tag, {}, relation)
        )
        start += len(form) + 1
    for token, (_, _, head, _) in zip(tokens, rows, strict=True):
        if int(head):
            token.head = tokens[int(head) - 1]
            token.head.children.append(token)
    return Tree("", " ".join(token.form for token in tokens), tokens)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (
            "but/CC/6/cc if/IN/4/mark it/PRP/4/nsubj rains/VBZ/6/advcl we/PRP/6/nsubj stay/VBP/0/root",
            "but [S if it rains] [M we stay]",
        ),
        (
            "we/PRP/2/nsubj sang/VBD/0/root and/CC/4/cc danced/VBD/2/conj but/CC/7/cc he/PRP/7/nsubj left/VBD/2/conj",
            "[M we sang and danced] [M but he left]",
        ),
        ("we/PRP/2/nsubj won/VBD/0/root by/IN/4/mark trying/VBG/2/advcl", "[M we won by trying]"),
        ("we/PRP/2/nsubj ran/VBD/0/root to/TO/4/mark win/VB/2/advcl", "[M we ran] [S to win]"),
        ("eat/VB/0/root what/WP/1/obj you/PRP/4/nsubj like/VBP/2/acl:relcl", "[M eat [E what you like]]"),
        ("books/NNS/0/root we/PRP/3/nsubj like/VBP/1/acl:relcl", "[F books we like]"),
    ],
)
def test_a_tree_becomes_the_guides_spans(written, expected):
    parsed = tree(written)
    assert Sentence(parsed.text, clauses(parsed)).bracketed() == expected
