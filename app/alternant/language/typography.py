"""Words as they read, whatever a printer, a word processor or an e-book did to them. Offsets stay the file's own."""

import re
from collections.abc import Sequence

from alternant.corpus.document import Span
from alternant.language.hyphens import unbroken

_LETTERS = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st", "ſ": "s"}
_INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"  # the soft hyphen, and spaces and joiners with no width
_RESPELLED = {**_LETTERS, **dict.fromkeys(_INVISIBLE, "")}
_RESPELLING = str.maketrans(_RESPELLED)
_ODD = "".join(_RESPELLED)
# _Italics_ and *bold* in plain text.
_EMPHASIS = re.compile(r"(?<![\w*])[_*]{1,3}(?=[^\W_])|(?:(?<=[^\W_])|(?<=[^\W_][.,;:!?]))[_*]{1,3}(?![\w*])")
_ODD_CHARACTER = re.compile(f"[{_ODD}]")
_ANY_MARK = re.compile(f"[\n_*{_ODD}]")
_WORD = re.compile(rf"(?:[^\W_]|[{_INVISIBLE}])+")


def cleaned(text: str) -> str:
    """For text whose offsets do not matter."""
    return _EMPHASIS.sub("", text.translate(_RESPELLING)) if _ANY_MARK.search(text) else text


def is_plainly_set(words: str) -> bool:
    """`joined` would give these words back as they are."""
    return not _ANY_MARK.search(words) and " ".join(words.split()) == words


def spelled(text: str, word: Span) -> str:
    written = word.of(text)
    return "".join(letter for letter, _ in _letters(text, word)) if _ANY_MARK.search(written) else written


def joined(text: str, words: Sequence[Span]) -> tuple[str, list[int]]:
    """The words as they read, with spaces between, and each character's offset in the text."""
    spellings: list[str] = []
    offsets: list[int] = []
    may_have_marks = _ANY_MARK.search(text, words[0].start, words[-1].end)
    for start, end in words:
        if may_have_marks and _ANY_MARK.search(text, start, end):
            letters = _letters(text, Span(start, end))
            if not letters:
                continue
            spellings.append("".join(letter for letter, _ in letters))
            offsets += [*(offset for _, offset in letters), end]
        else:
            spellings.append(text[start:end])
            offsets += range(start, end + 1)
    return " ".join(spellings), offsets


def odd_words(text: str) -> list[Span]:
    """The words with a ligature or an invisible character, which no search for their spelling finds."""
    if text.isascii() or not _ODD_CHARACTER.search(text):
        return []
    words = []
    for word in _WORD.finditer(text):
        if not word[0].isascii() and _ODD_CHARACTER.search(word[0]):
            start = word.end() - len(word[0].lstrip(_INVISIBLE))
            words.append(Span(start, start + len(word[0].strip(_INVISIBLE))))
    return words


def _letters(text: str, word: Span) -> list[tuple[str, int]]:
    marks = _EMPHASIS.finditer(word.of(text))
    emphasis = {word.start + place for mark in marks for place in range(*mark.span())}
    offsets = (offset for offset in unbroken(text, word) if offset not in emphasis)
    return [(letter, offset) for offset in offsets for letter in _RESPELLED.get(text[offset], text[offset])]
