"""Words into a line of clean text: what all the readers of tokenised or marked-up corpora share."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from alternant.corpus.document import Tag
from alternant.corpus.passages import Passage

LONGEST_PASSAGE = 5_000  # words; only a corpus with no sentence marks at all gets there
STOPS = frozenset(".!?")


class Word(NamedTuple):
    text: str
    tag: str = ""
    glued: bool = False  # no space stands before it


GAP = Word("[…]")  # words that were withheld or not heard

_TOKEN = re.compile(r"(\s*)([^\s,.?!;]+|\S)")
_CLITICS = frozenset(
    spelling.replace("'", apostrophe)
    for spelling in ("n't", "'s", "'m", "'re", "'ve", "'ll", "'d")
    for apostrophe in "'’"
)
_FUSED = {"na": ("gon", "wan"), "ta": ("got", "ough", "lot"), "n": ("in", "du"), "it": ("n",), "no": ("n",)}
_GENITIVE_TAGS = ("POS", "GE", "GENM")
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}", "``": '"', "''": '"'}
_ENTITY = re.compile(r"&#?[\w-]{1,30};")
# The BNC's and ICE's own entities.
_CORPUS_ENTITIES = {
    **dict.fromkeys(("&bquo;", "&equo;"), '"'),
    **{"&ampersand;": "&", "&pound-sign;": "£", "&degree;": "°", "&dotted-line;": "…", "&rehy;": "-"},
}


def split_words(text: str) -> list[Word]:
    """Running text as words and punctuation, which remember where the spaces were."""
    return [Word(word, "", not space) for space, word in _TOKEN.findall(f" {text}".rstrip())]


def unescaped(text: str) -> str:
    """A token without the treebank's or SGML's escapes."""
    if "&" in text:
        return _ENTITY.sub(lambda match: _CORPUS_ENTITIES.get(match[0]) or html.unescape(match[0]), text)
    return _ESCAPES.get(text) or text.replace("\\/", "/")


def is_word(text: str) -> bool:
    return text.isalnum() or any(map(str.isalnum, text))


def sentences_of(words: Iterable[Word]) -> Iterator[list[Word]]:
    """For a stream of tokens with no sentence marks: a sentence ends after its run of stops."""
    sentence: list[Word] = []
    stopped = False
    for word in words:
        if (stopped and word.text not in STOPS and word.text not in ("''", ")", "”")) or len(
            sentence
        ) > LONGEST_PASSAGE:
            yield sentence
            sentence, stopped = [], False
        sentence.append(word)
        stopped = stopped or word.text in STOPS
    if sentence:
        yield sentence


def passage_of(words: Sequence[Word], speaker: str = "", unit: str = "", original: str = "") -> Passage:
    """The words joined by spaces, but for the halves of `did n't` and `gon na`."""
    pieces: list[str] = []
    gaps: list[int] = []
    tags: list[Tag] = []
    size, previous = 0, ""
    for text, tag, glued in words:
        if not text or text == previous == GAP.text:
            continue
        lowered = text.lower()
        if size and not glued and not _leans_on(previous, lowered, tag):
            pieces.append(" ")
            size += 1
        if text == GAP.text:
            gaps.append(size)
        elif tag:
            tags.append(Tag(size, size + len(text), tag))
        pieces.append(text)
        size += len(text)
        previous = lowered
    clean = "".join(pieces)
    return Passage(clean if not gaps or is_word(clean) else "", speaker, unit, original, gaps, tags)


def _leans_on(previous: str, word: str, tag: str) -> bool:
    if word in _CLITICS:
        return previous[-1].isalnum() or previous[-1] == "."
    if word in _FUSED:
        return previous in _FUSED[word]
    return word in ("'", "’") and tag in _GENITIVE_TAGS
