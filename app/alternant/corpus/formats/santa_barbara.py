"""The Santa Barbara Corpus's `.trn` files: a line for each intonation unit."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from alternant.corpus.passages import Heading, Reading
from alternant.corpus.source import Source
from alternant.corpus.speech import HESITATION, Floor
from alternant.corpus.words import GAP, Word, split_words

_LINE = re.compile(r"\s*(\d+\.\d+)\s+\d+\.\d+(?:\s+([#>*~]?[A-Z][\w/#.@ -]{0,25}?):(?=\s|$)|(?=\s|$))(.*)")
_MARKS = re.compile(
    r"""
      \(\([^()]*\)\) | \([A-Z@][A-Za-z_=@%\s]*\) | \([\d.]+\)  # comments; breaths and noises; timed pauses
    | \[\d? | \d?\]                                            # overlaps
    | <+[A-Z@%]*\d? | (?<![a-z])[A-Z@%]{0,9}\d?>+                # voice quality, uncertain hearing
    | _?/[^/\s]+/                                              # pronunciation
    | [=%@~\#*!^`&+\\$]                                        # length, glottal stops, laughter, names, accents
    """,
    re.VERBOSE,
)
_PAUSE = re.compile(r"\.{2,}")
_UNHEARD = re.compile(r"X+")
_PHRASE_GOES_ON = frozenset({"a", "an", "the", "my", "your", "his", "our", "their", "some", "to"})
_OBJECTS = frozenset({"me", "you", "him", "her", "it", "us", "them", "em"})


class IntonationUnit(NamedTuple):
    time: str
    speaker: str
    text: str


def recognises(source: Source) -> bool:
    matches = [_LINE.match(line.replace("\0", "")) for line in source.head_lines[:50]]
    return sum(map(bool, matches)) > 0.7 * len(matches) and any(match and match[2] for match in matches)


def read(source: Source) -> Reading:
    """A speaker's units are joined until one has a final contour, because a clause often spans several."""
    yield Heading(metadata={"medium": "spoken"})
    floor = Floor()
    for unit in units(source):
        if unit.speaker.startswith(">"):  # a door, a dog
            continue
        speaker, words = f"{source.stem}:{unit.speaker}", clean_words(unit.text)
        last = floor.last_of(speaker)
        continues = bool(last and last.words and last.words[-1].text not in (".", "?", "--"))
        utterance = floor.utterance(speaker, f"{source.short_name} {unit.time}", continues=continues)
        if _breaks_a_phrase(utterance.words, words):
            utterance.words.append(HESITATION)
        utterance.words += words
        utterance.lines.append(unit.text)
        yield from floor.finished()
    yield from floor.finished(everything=True)


def units(source: Source) -> Iterator[IntonationUnit]:
    speaker = time = ""
    for _, line in source.lines():
        match = _LINE.match(line)
        if match:
            time, speaker = match[1], (match[2] or speaker).strip("#*~ ")
        if (text := " ".join((match[3] if match else line).split())) and not text.startswith("$"):  # $: a comment
            yield IntonationUnit(time, speaker, text)


def clean_words(text: str) -> list[Word]:
    text = _PAUSE.sub(" ", _MARKS.sub("", text)).replace("_", " ")
    text = re.sub(r" (?=[,.?])", "", " ".join(text.split()))
    words = [GAP if _UNHEARD.fullmatch(word.text) else word for word in split_words(text)]
    return words if any(word.text not in (",", ".", "?", "--") for word in words) else []


def _breaks_a_phrase(before: list[Word], after: list[Word]) -> bool:
    """A comma only marks intonation, and the one in “gave him, a book” would mislead a parser."""
    if len(before) < 2 or before[-1].text != "," or not after:
        return False
    last, first = before[-2].text, after[0].text
    return last in _PHRASE_GOES_ON or first == "to" or (last in _OBJECTS and first in _PHRASE_GOES_ON)
