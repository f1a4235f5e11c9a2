"""The loose full stops and dashes with which transcripts mark a pause: "gave the boys . a day off"."""

import re

from alternant.language.pronouns import SUBJECT

DOTS = frozenset({".", "..", "...", "…", "(.)", "(..)", "(...)"})
DASHES = frozenset({"-", "--", "---", "–"})
# No sentence or clause ends in these, so a mark after one is a pause in any text.
NEVER_LAST = frozenset({"a", "an", "and", "my", "of", "our", "the", "their", "your"})

_NEARBY = 300  # characters
_LOOSE_STOP = re.compile(r"(?<!\S)\.+\s+(?!I\b)([^\W\d_])")
_WORD_BEFORE = re.compile(r"(\w+)[\s.]*$")
_ASIDE = r"i (?:mean|think|guess|suppose|don.t know)\b"
_NEW_CLAUSE = re.compile(rf"[\s.]{{0,9}}(?!{_ASIDE})(?:{'|'.join(sorted(SUBJECT))})\b", re.IGNORECASE)


def starts_clause(text: str, offset: int = 0) -> bool:
    """What follows a mark is a subject pronoun, and not that of an aside."""
    return bool(_NEW_CLAUSE.match(text, offset))


def is_pause(text: str, stop: int) -> bool:
    """Whether the full stop at this offset is one. Tokenised prose has loose stops too, but they end its sentences."""
    if not text[max(stop - 3, 0) : stop].rstrip(".")[-1:].isspace():
        return False
    before = _WORD_BEFORE.search(text, max(stop - 20, 0), stop)
    if before and before[1] in NEVER_LAST:
        return True
    start, end = max(stop - _NEARBY, 0), stop + _NEARBY
    if " , " in text[start:end] or starts_clause(text, stop):
        return False
    letters = _LOOSE_STOP.findall(text, start, end)
    return bool(letters) and 2 * sum(map(str.islower, letters)) >= len(letters)
