"""Sentences written as the guide writes them."""

import re
from pathlib import Path

from hypothesis import strategies as st

from alternant.clauses.spans import LABELS, Clause, Sentence, outermost_first, words

BY_INITIAL = {label[0]: label for label in LABELS}
# Retrained under Alternant 0.1.0, to mark infinitive complements as EMBEDDED.
OF_FIRST_RELEASE = Path(__file__).with_name("retrained_under_0.1.npz").read_bytes()
# The first and the last version of the example in Eguchi's notes on automatic clause annotation.
WRONG = "[M But I am wondering [E [E why it said we could visit the restaurant] [S if you know it would be closed]]]."
RIGHT = (
    "[M But I am wondering [E why it said [E we could visit the restaurant] [S if you know [E it would be closed]]]]."
)


def marked(bracketed, document=""):
    text, opened, clauses = "", [], []
    for piece in re.split(r"(\[[MSEF] |\])", bracketed):
        if piece == "]":
            start, label = opened.pop()
            clauses.append(Clause(start, len(text), label))
        elif re.fullmatch(r"\[[MSEF] ", piece):
            opened.append((len(text), BY_INITIAL[piece[1]]))
        else:
            text += piece
    return Sentence(text, outermost_first(clauses), document)


TOKENS = [
    "we",
    "left",
    "don't",
    "cafe\u0301",
    "𝒳y",
    "👩‍👩‍👧",
    "a_b|c",
    "[x]",
    "->",
    "*",
    "\\n",
    "#1",
    "“so”,",
    "1,000",
    ";",
]
texts = st.lists(
    st.tuples(st.sampled_from(TOKENS), st.sampled_from([" ", " ", "  ", "\t", "\n", "\u2028"])), max_size=14
).map(lambda parts: "Oh " + "".join(token + space for token, space in parts) + "end.")


@st.composite
def sentences(draw):
    """Awkward text, with spans that nest."""
    text, clauses = draw(texts), set()
    found = st.sampled_from(words(text))
    for one, other, label in draw(st.lists(st.tuples(found, found, st.sampled_from(LABELS)), max_size=8)):
        new = Clause(min(one.start, other.start), max(one.end, other.end), label)
        if all(new.holds(old) or old.holds(new) or new.end <= old.start or old.end <= new.start for old in clauses):
            clauses.add(new)
    return Sentence(text, outermost_first(clauses))
