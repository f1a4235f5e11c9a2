"""A token's dictionary form, from the lexicon."""

from __future__ import annotations

from typing import TYPE_CHECKING

from alternant.language import lexicon
from alternant.language.verbs import lemma_of_verb

if TYPE_CHECKING:
    from spacy.tokens import Token


def lemma_of(token: Token) -> str:
    if token.tag_ in ("NNS", "NNPS"):
        return lexicon.noun_lemma(token.lower_)
    return lemma_of_verb(token.lower_) if token.tag_.startswith("VB") else token.lower_
