"""The International Corpus of English, in the common markup and in ICE-Ireland's. It looks like XML, but is not."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from alternant.corpus.formats.tagged import tag_separator, tagged_word
from alternant.corpus.passages import Heading, Passage, Reading
from alternant.corpus.source import Source
from alternant.corpus.speech import HESITATION, spoken_passage
from alternant.corpus.words import GAP, LONGEST_PASSAGE, PERSON, Word, passage_of, split_words, unescaped

_CODE = r"(?P<code>[SW]\d[A-F]-?\d{3}[A-Za-z]?)"
_MARKUP = re.compile(r"(<[^<>]*>)")
_UNIT = re.compile(
    rf"<(?:(?:(?P<corpus>ICE-\w+)[:\s]+)?{_CODE}\s*)?#\s*(?P<number>X?\d+)?"
    r"(?::(?P<subtext>\d+))?(?::(?P<speaker>[\w?]+))?[^<>]{0,20}>",
    re.IGNORECASE,
)
_TURN = re.compile(rf"<(?:{_CODE}[^<>$]*)?\$(?P<speaker>[\w?]+)\s*>", re.IGNORECASE)
_TITLE = re.compile(rf"<{_CODE}(?:\s+(?P<title>[^<>]*))?>")

_NOT_SAID = frozenset({"&", "o", "del", "fnr", "unclear"})  # comments, untranscribed sounds, crossed-out words
_REPAIRED = frozenset({".", "-"})  # a cut-off word; what the speaker or writer then said better
_GENRES = {
    **{"S1A": "private dialogue", "S1B": "public dialogue", "S2A": "unscripted monologue"},
    **{"S2B": "scripted monologue", "W1A": "student writing", "W1B": "letters", "W2A": "academic writing"},
    **{"W2B": "popular writing", "W2C": "reportage", "W2D": "instructional writing"},
    **{"W2E": "persuasive writing", "W2F": "creative writing"},
}


@dataclass
class Unit:
    corpus: str = ""
    code: str = ""
    number: str = ""
    subtext: str = ""
    speaker: str = ""
    is_extra: bool = False  # speech from outside the corpus
    words: list[Word] = field(default_factory=list)
    markup: list[str] = field(default_factory=list)


def recognises(source: Source) -> bool:
    if not any(line.lstrip().startswith("<") for line in source.head_lines[:10]):
        return False
    marks = _MARKUP.findall(source.head)
    return any(_UNIT.fullmatch(mark) and (mark == "<#>" or ":" in mark) for mark in marks) and (
        "<I>" in marks or any(re.search(_CODE, mark) or _TURN.fullmatch(mark) for mark in marks)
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


def units(source: Source) -> Iterator[Unit]:
    """Every text unit that holds anything. Markup that a transcriber left open ends with its unit."""
    named = re.search(_CODE, source.name, re.IGNORECASE)
    unit = Unit(code=named["code"].upper() if named else "")
    separator = tag_separator(_MARKUP.sub(" ", source.head))
    count, in_extra, numbers_extra, is_numbered, glued = 0, False, False, False, False
    hidden: list[str] = []
    for piece in _pieces(source):
        mark = _UNIT.fullmatch(piece) or _TURN.fullmatch(piece) or _TITLE.fullmatch(piece) if piece[0] == "<" else None
        if piece == "<#>" and is_numbered and not unit.words:  # ICE-Canada has both marks
            continue
        if mark or len(unit.words) > LONGEST_PASSAGE:
            if unit.words:
                yield unit
            given = {name: value.upper() for name, value in mark.groupdict().items() if value} if mark else {}
            given.pop("title", None)
            count += bool(mark and mark.re is _UNIT)
            is_numbered = "number" in given
            if number := given.get("number"):  # where extra units are numbered so, that outweighs an unclosed <X>
                numbers_extra = numbers_extra or number[0] == "X"
                in_extra = number[0] == "X" or (in_extra and not numbers_extra)
            unit = Unit(unit.corpus, unit.code, str(count), unit.subtext, unit.speaker)
            vars(unit).update(given)
            hidden = []
            if mark:
                continue
        if piece in ("<X>", "</X>", "<I>", "</I>"):
            in_extra = piece == "<X>"
            continue
        unit.markup.append(piece)
        if piece[0] == "<" and piece[-1] == ">":
            _follow(piece[1:-1].strip().lower(), unit, hidden)
            glued = glued and piece[1] != ","
        elif not hidden and piece.strip():
            if in_extra and unit.words and not unit.is_extra:  # a quotation inside a unit of the corpus
                unit.words.append(GAP)
                continue
            unit.is_extra = in_extra if not unit.words else unit.is_extra
            words = _words(piece, separator)
            if words and glued and not piece[0].isspace():
                words[0] = words[0]._replace(glued=True)
            unit.words += words
            glued = not piece[-1].isspace() and not separator
        else:
            glued = False
    if unit.words:
        yield unit


def _pieces(source: Source) -> Iterator[str]:
    for _, line in source.lines():
        yield from filter(None, _MARKUP.split(f"{line} "))


def _words(text: str, separator: str) -> list[Word]:
    return [tagged_word(token, separator) for token in text.split()] if separator else split_words(unescaped(text))


def _follow(tag: str, unit: Unit, hidden: list[str]) -> None:
    name = tag.strip("/")
    if tag.startswith("/"):
        if name in hidden:
            del hidden[hidden.index(name) :]
        elif name == "}":
            hidden.clear()
        elif name == "@" and [piece.strip() for piece in unit.markup[-3:-1] if piece.strip()][-1:] == ["<@>"]:
            unit.words.append(PERSON)
    elif name in _NOT_SAID or name in _REPAIRED:
        if not hidden and (name == "unclear" or name in _REPAIRED):
            unit.words.append(GAP if name == "unclear" else HESITATION)
        if not tag.endswith("/") and name not in hidden:
            hidden.append(name)
