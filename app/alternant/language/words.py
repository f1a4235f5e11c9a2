"""Words as a speaker meant them: without fillers, pause marks, fragments and repetitions."""

import re
from operator import eq

from alternant.corpus.document import Span
from alternant.language.hyphens import BREAK
from alternant.language.pauses import DASHES, DOTS, NEVER_LAST, starts_clause

FILLERS = frozenset({"ah", "eh", "er", "erm", "hm", "hmm", "mhm", "mm", "mmm", "uh", "uhh", "uhm", "um", "umm"})
_PARENTHETICALS = {("you", "know"), ("i", "mean")}
# After one of these, "you know" and "I mean" are a clause like any other.
_BEFORE_CLAUSE = frozenset({"as", "did", "didn't", "do", "don't", "how", "if", "let", "that", "what", "who", "whom"})
# "Gave her her coat" says the word twice on purpose.
_MEANT_TWICE = frozenset({"had", "her", "that"})
_LONGEST_REPEAT = 3
_MAY_HESITATE = re.compile(
    rf"(?<!\S)(?:(?:{'|'.join(sorted(FILLERS))}|you,*\s+know|i,*\s+mean)\b|[.…–]+\s|\(\.)|-,*(?!\S)|like,"
)
_CHUNK = re.compile(rf"(?:{BREAK.pattern}|\S)+")
_UNBROKEN_CHUNK = re.compile(r"\S+")  # the same where there is no line break, and faster
APOSTROPHES = "'’‘ʼ´′`"  # as keyboards and word processors have typed them
_WORD = re.compile(rf"(?![{APOSTROPHES}](?:s|ll|re|ve|d|m)\b)\S*\w")
_PLAIN = str.maketrans({**dict.fromkeys(APOSTROPHES.replace("`", ""), "'"), "“": '"', "”": '"'})
_GRAVE_AS_APOSTROPHE = re.compile(r"(?<=\w)`")  # elsewhere it opens a quotation


def plain(text: str) -> str:
    """The text with straight quotes. Every character keeps its place."""
    text = _GRAVE_AS_APOSTROPHE.sub("'", text) if "`" in text else text
    return text if text.isascii() else text.translate(_PLAIN)


def is_fluent(words: str) -> bool:
    """Plainly so, as most writing is: `fluent` would give all the stretches between its spaces."""
    if "\n" in words and BREAK.search(words):
        return False
    lowered = plain(words).lower()
    return not _MAY_HESITATE.search(lowered) and not _may_repeat(lowered)


def fluent(text: str, span: Span) -> list[Span]:
    """The stretches between spaces in `span`, less fillers, pauses, fragments and all but a repetition's last."""
    if is_fluent(span.of(text)):
        return [Span(*match.span()) for match in _UNBROKEN_CHUNK.finditer(text, *span)]
    chunks, keys = list(_CHUNK.finditer(text, *span)), _keys(plain(BREAK.sub("", span.of(text))).lower())
    written = [match[0] for match in chunks]
    punctuated = any(chunk[-1] in ",.?!" and chunk not in DOTS for chunk in written)
    kept: list[Span] = []
    said: list[str] = []
    index = 0
    while index < len(chunks):
        if size := _hesitation(written, keys, index, punctuated):
            last = chunks[index + size - 1]
            if last[0] in DOTS | DASHES:
                index += 1
                continue
            if kept and text[kept[-1].end - 1] == "," and kept[-1].end - kept[-1].start > 1:
                kept[-1] = Span(kept[-1].start, kept[-1].end - 1)
            if last[0][-1] in ".?!":
                kept.append(Span(last.end() - 1, last.end()))
                said.append(last[0][-1])
            index += size
            continue
        kept.append(Span(*chunks[index].span()))
        said.append(keys[index])
        if said[-1] in said[-_LONGEST_REPEAT - 1 : -1] and (size := _repeated(text, kept, said)):
            del kept[-2 * size : -size], said[-2 * size : -size]
        index += 1
    return kept


def counted_words(text: str, span: Span) -> list[str]:
    """Punctuation and clitics that stand apart, as in tokenised text, are not words."""
    words = span.of(text)
    chunks = words.split() if is_fluent(words) else (chunk.of(text) for chunk in fluent(text, span))
    return list(filter(_WORD.match, chunks))


def count_words(text: str, span: Span) -> int:
    return len(counted_words(text, span))


def _hesitation(written: list[str], keys: list[str], index: int, punctuated: bool) -> int:
    """How many chunks from `index` on are a filler, a pause mark or a broken-off word."""
    chunk, key = written[index], keys[index]
    if chunk in DOTS:  # within a sentence, it cannot be a full stop
        return int(index + 1 < len(written) and not keys[index + 1].startswith(("'", '"', ")")))
    if chunk in DASHES:
        may_end_clause = punctuated or starts_clause(" ".join(keys[index + 1 : index + 4]))
        return int(not may_end_clause or (index > 0 and keys[index - 1] in NEVER_LAST))
    after_comma = index > 0 and written[index - 1].endswith(",")
    if key.rstrip(".?!") in FILLERS:
        is_measure = key.startswith("mm") and index > 0 and keys[index - 1][-1:].isdigit()
        return int(chunk[1].islower() and not is_measure)  # the ER is a place
    if key.endswith("-") and key.rstrip("-").isalpha():
        following = keys[index + 1] if index + 1 < len(keys) else ""
        is_fragment = len(key) <= 3 or following.startswith(key.rstrip("-"))
        return int(is_fragment and following not in ("and", "or"))  # but "pre- and post-war"
    if key == "like":
        return int(after_comma and chunk.endswith(","))
    if key in ("you", "i") and tuple(keys[index : index + 2]) in _PARENTHETICALS:
        if punctuated:
            return 2 * (after_comma and written[index + 1].endswith(","))
        return 2 * (0 < index < len(keys) - 2 and keys[index - 1] not in _BEFORE_CLAUSE)
    return 0


def _keys(lowered: str) -> list[str]:
    return [chunk.rstrip(",") for chunk in lowered.split()] if "," in lowered else lowered.split()


def _may_repeat(lowered: str) -> bool:
    keys = _keys(lowered)
    if len(set(keys)) == len(keys):
        return False
    return any(any(map(eq, keys, keys[size:])) for size in range(1, _LONGEST_REPEAT + 1))


def _repeated(text: str, kept: list[Span], said: list[str]) -> int:
    """How many of the last words say again what came just before them."""
    for size in range(1, _LONGEST_REPEAT + 1):
        if said[-size:] != said[-2 * size : -size]:
            continue
        word, again = said[-1], kept[-1].of(text)
        is_name = again[0].isupper() and word.partition("'")[0] != "i"
        # In "gave it to you, you know" one clause ends in the word that starts the next.
        is_seam = word in ("you", "it") and (said[-3:-2] == ["to"] or kept[-2].of(text).endswith(","))
        if word[:1].isalpha() and not is_name and not (size == 1 and (word in _MEANT_TWICE or is_seam)):
            return size
    return 0
