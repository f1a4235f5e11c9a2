"""The International Corpus of English, in the common markup and in ICE-Ireland's."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from alternant.corpus.formats.ice_units import CODE, MARKUP, TURN, UNIT, Unit, units
from alternant.corpus.formats.tagged import raw_word, tag_separator
from alternant.corpus.passages import Heading, Passage, Reading
from alternant.corpus.source import Source
from alternant.corpus.speech import spoken_passage
from alternant.corpus.words import Word, passage_of

_GENRES = {
    **{"S1A": "private dialogue", "S1B": "public dialogue", "S2A": "unscripted monologue"},
    **{"S2B": "scripted monologue", "W1A": "student writing", "W1B": "letters", "W2A": "academic writing"},
    **{"W2B": "popular writing", "W2C": "reportage", "W2D": "instructional writing"},
    **{"W2E": "persuasive writing", "W2F": "creative writing"},
}


def recognises(source: Source) -> bool:
    if not any(line.lstrip().startswith("<") for line in source.head_lines[:10]):
        return False
    marks = MARKUP.findall(source.head)
    return any(UNIT.fullmatch(mark) and (mark in ("<#>", "<#/>") or ":" in mark) for mark in marks) and (
        "<I>" in marks or any(re.search(CODE, mark) or TURN.fullmatch(mark) for mark in marks)
    )


def read(source: Source) -> Reading:
    code = None
    for unit in units(source):
        if unit.code != code:
            code = unit.code
            medium = {"S": "spoken", "W": "written"}.get(code[:1], "spoken" if unit.speaker else "")
            facts = {"medium": medium, "genre": _GENRES.get(code[:3], ""), "corpus": unit.corpus}
            yield Heading(code, {name: value for name, value in facts.items() if value})
        if not unit.is_extra and unit.speaker != "Z":  # the letter is kept for people outside the corpus
            yield _passage(unit, source)


def _passage(unit: Unit, source: Source) -> Passage:
    citation = f"{unit.code or source.short_name} #{unit.number}"
    original = " ".join("".join(unit.markup).split())
    if not unit.speaker or unit.code.startswith("W"):
        return passage_of(unit.words, "", citation, original)
    # Every component of ICE has an S1A-001, and each of a text's subtexts has its own A.
    text = PurePosixPath(unit.corpus or PurePosixPath(source.name).parent, unit.code) if unit.code else source.stem
    subtext = f".{unit.subtext}" if unit.subtext not in ("", "1") else ""
    return spoken_passage(unit.words, f"{text}{subtext}:{unit.speaker}", citation, original)


def sentences(source: Source) -> Iterator[list[Word]]:
    """Every tagged word as the file spells it, fillers, repairs and extra-corpus speech too."""
    separator = tag_separator(MARKUP.sub(" ", source.head))
    sentence: list[Word] = []
    for _, line in source.lines() if separator else ():
        for piece in MARKUP.split(line):
            if UNIT.fullmatch(piece):
                yield from filter(None, [sentence])
                sentence = []
            elif not MARKUP.fullmatch(piece):
                sentence += [raw_word(token, separator) for token in piece.split()]
    yield from filter(None, [sentence])
