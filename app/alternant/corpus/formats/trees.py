"""Penn Treebank brackets. Only the leaves and their tags are read."""

import re
from collections.abc import Iterator

from alternant.corpus.passages import Heading, Reading
from alternant.corpus.source import Source, damaged
from alternant.corpus.speech import HESITATION, spoken_passage
from alternant.corpus.words import Word, passage_of, unescaped

_NODE = re.compile(r"\([A-Z][^\s()]*\s")
_OPENING = re.compile(r"\s*\((?:[A-Z][^\s()]*)?\s*\(")
_TOKEN = re.compile(r"[()]|[^\s()]+")
_NOT_WORDS = ("-NONE-", "-DFL-")  # traces; Switchboard's disfluency marks
_NOTES = ("CODE", "ID", "META", "METADATA")
_TRACE = re.compile(r"0|\*.*\*(?:-\d+)?|\*(?:-\d+)?")  # in the historical corpora, under any label
_TURN = re.compile(r"Speaker([AB])\d+")


def recognises(source: Source) -> bool:
    lines = [line for line in source.head_lines[:60] if not line.startswith(("*x*", "#"))]
    start = " ".join(lines)
    return bool(_OPENING.match(start)) and 8 * len(_NODE.findall(start)) > len(start.split())


def read(source: Source) -> Reading:
    speaker, count = "", 0
    if _TURN.search(source.head) or "(-DFL- " in source.head:
        yield Heading(metadata={"medium": "spoken"})
    for leaves in _trees(source):
        words, unit = [], ""
        is_tagged = not any(word.tag in ("VP", "S", "PP-LOC", "NP-SBJ") for word, _ in leaves)  # or only bracketed
        for word, within in leaves:
            if within in _NOTES or word.tag in _NOTES:
                if turn := _TURN.fullmatch(word.text):
                    speaker = f"{source.stem}:{turn[1]}"
                unit = word.text if word.tag == "ID" else unit
            elif word.tag not in _NOT_WORDS and not (
                _TRACE.fullmatch(word.text) and word.tag not in ("CD", "SYM", "NFP")
            ):
                words.append((Word(unescaped(word.text), word.tag if is_tagged else ""), within == "EDITED"))
        if words:
            count += 1
            unit = unit or f"{source.short_name} #{count}"
            whole = passage_of([word for word, _ in words], speaker, unit)
            if speaker or any(repaired for _, repaired in words):
                fluent = [HESITATION if repaired else word for word, repaired in words]
                yield spoken_passage(fluent, speaker, unit, whole.text)
            else:
                yield whole


def sentences(source: Source) -> Iterator[list[Word]]:
    return ([word for word, _ in leaves if word.tag not in _NOT_WORDS] for leaves in _trees(source))


def _trees(source: Source) -> Iterator[list[tuple[Word, str]]]:
    """Each tree's leaves, and for each the label of the note or self-repair that holds it, if one does."""
    labels: list[str] = []
    leaves: list[tuple[Word, str]] = []
    within, within_depth, start, previous = "", 0, 0, ""
    for number, line in source.lines():
        if not labels and line.startswith(("*x*", "#")):
            continue
        if labels and leaves and line.startswith(("( (", "(ROOT", "(TOP")):
            break
        for token in _TOKEN.findall(line):
            if token == "(":
                start = start if labels else number
                labels.append("")
            elif not labels:
                raise damaged(number, f"“{token[:40]}” stands outside any tree. Check the brackets above it.")
            elif token == ")":
                labels.pop()
                within = within if len(labels) >= within_depth else ""
                if not labels:
                    yield leaves
                    leaves = []
            elif previous == "(":
                labels[-1] = token
                if not within and (token == "EDITED" or token in _NOTES):
                    within, within_depth = token, len(labels)
            else:
                leaves.append((Word(token, labels[-1]), within))
            previous = token
    if labels:
        raise damaged(start, "the tree that starts here is not closed.")
