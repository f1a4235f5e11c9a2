"""Slips of the tagger that would make a noun phrase seem to have no noun."""

import re

from spacy.tokens import Doc

from alternant.language import lexicon, pronouns

ANONYMISED = re.compile(r"Anon(?P<place>ville)?[A-Z]*")  # what the readers write for a withheld name
_OPEN_CLASSES = ("NN", "JJ", "VB", "CD")


def correct_tags(doc: Doc) -> None:
    for token in doc[1:]:
        tag = token.tag_
        if ANONYMISED.fullmatch(token.text):
            token.tag_ = "NNP"
        elif token.is_title and not tag.startswith(_OPEN_CLASSES):
            # Within a sentence, a capital that no function word has is a name's: "gave Zoë a book".
            if token.nbor(-1).is_lower and not token.is_stop and token.lower_ not in pronouns.ANY:
                token.tag_ = "NNP"
        elif tag == "JJ" and token.i + 1 == len(doc) and token.nbor(-1).lower_ in ("a", "an"):
            token.tag_ = "NN" if lexicon.senses(token.lower_) else tag  # "a present", with no full stop
