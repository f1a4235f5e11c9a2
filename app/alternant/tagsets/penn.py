"""A corpus's own tags as Penn tags, which is how they reach detection and the features."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from alternant.corpus.document import Document, Tag
from alternant.tagsets.annotation import Annotation
from alternant.tagsets.mapping import UNKNOWN
from alternant.tagsets.shipped import shipped

CLITIC = re.compile(r"(?<=\w)(n['’]t|['’](s|ll|d|ve|re|m)|(?<=s)['’])$", re.IGNORECASE)


def penn_tags(document: Document) -> list[Tag]:
    """The document's tags in Penn's terms: the likeliest where there is a choice, none where the tag is unknown."""
    return [Tag(start, end, choices.split("|")[0]) for start, end, choices in _choices(document, document.tags)]


def corrected_tags(document: Document, parsed: Sequence[Tag]) -> list[str]:
    """The Penn tag for each token of a stretch that our tagger has tagged, the corpus's word counting for more.

    The tagger's tag stands where the corpus has no such token, or allows it among others (Brown's `vb` is VB or VBP).
    """
    if not parsed:
        return []
    first, last = (bisect_left(document.tags, (edge,)) for edge in (parsed[0].start, parsed[-1].end))
    allowed = {
        (start, end): choices.split("|") for start, end, choices in _choices(document, document.tags[first:last])
    }
    options = (allowed.get((start, end), [tag]) for start, end, tag in parsed)
    return [token.tag if token.tag in tags else tags[0] for token, tags in zip(parsed, options, strict=True)]


def _choices(document: Document, tags: Sequence[Tag]) -> list[Tag]:
    if document.tagset == "penn":
        return list(tags)
    mapping = shipped(document.tagset)
    if mapping is None or not tags:
        return []
    words = [document.text[start:end] for start, end, _ in tags]
    mapped = mapping.apply(Annotation(words, [token.tag for token in tags])).tags
    return [
        Tag(token.start, token.start + _host_length(word), tag)
        for token, word, tag in zip(tags, words, mapped, strict=True)
        if tag != UNKNOWN
    ]


def _host_length(word: str) -> int:
    """Penn tags a clitic apart, so the tag of a word that has one is its host's."""
    clitic = ("'" in word or "’" in word) and CLITIC.search(word)
    return clitic.start() if clitic else len(word)
