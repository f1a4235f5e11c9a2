"""The ways in which annotators respell a token, undone so that two annotations can be compared."""

import html.entities
import re
import unicodedata

ESCAPES = {
    "-lrb-": "(",
    "-rrb-": ")",
    "-lsb-": "[",
    "-rsb-": "]",
    "-lcb-": "{",
    "-rcb-": "}",
    "``": '"',
    "''": '"',
    "\\/": "/",
    "\\*": "*",
    "--": "—",
    "–": "—",
    "`": "'",
    "‘": "'",
    "’": "'",
    "“": '"',
    "”": '"',
    "&bquo;": '"',
    "&equo;": '"',
}
ESCAPE = re.compile("|".join(map(re.escape, ESCAPES)))
ENTITY = re.compile(r"&#?[\w-]+;")
MARKER = re.compile(r"<.+>|\[.+\]|\{.+\}|\*(\w+\*)?-\d+|\*\w+\*|[-—=#@]{3,}")


def strict(word: str) -> str:
    """Without case, escapes, and the spaces or underscores that join a compound. Never empty."""
    if word.isascii() and word.isalnum():
        return word.lower()
    word = ESCAPE.sub(lambda match: ESCAPES[match[0]], ENTITY.sub(_character, word).casefold())
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", word)) or "_"


def loose(spelling: str) -> str:
    """A strict spelling without the accents and punctuation that some schemes drop."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", spelling)))


def could_be_respelled(one: str, other: str) -> bool:
    """Whether two unlike tokens with the same neighbours may be one item, and not an insertion on each side."""
    if ENTITY.search(one) or ENTITY.search(other):
        return True
    return any(map(str.isalnum, one)) == any(map(str.isalnum, other))


def _character(entity: re.Match[str]) -> str:
    # html.unescape alone would read the start of an unknown name: "&notation;" as "¬ation;".
    known = entity[0][1] == "#" or entity[0][1:] in html.entities.html5
    return html.unescape(entity[0]) if known else entity[0]
