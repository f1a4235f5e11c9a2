"""CHAT, the format of CHILDES and the rest of TalkBank."""

import re
from collections.abc import Iterator

from alternant.corpus.metadata import facts_of
from alternant.corpus.passages import Heading, Reading
from alternant.corpus.source import Source, damaged
from alternant.corpus.speech import HESITATION, Floor
from alternant.corpus.words import GAP, Word

_MAIN_TIER = re.compile(r"\*([^\s:]+):\s*(.*)", re.DOTALL)
_INDENTED_TIER = re.compile(r"\s+\*\w+:\s")  # or it would vanish with the dependent tier above it
_TIME_STAMP = re.compile(r"\x15(?:%[^\x15]*\x15|[^\x15\s]*\x15?)|•[\d_]+•")
_TOKEN = re.compile(r"\[[^\[\]]*\]|\+[^\w\s]+|\([\d:.]+\)|[<>,?!]|(?:[^\s<>\[\],?!.]|\.(?=[\w_]))+|\.")
_RETRACING = ("[/]", "[//]", "[///]", "[/-]", "[/?]", "[e]")
_UNHEARD = ("xxx", "yyy", "www", "xx", "yy")
# A form marker, a repeated segment, and the marks for omitted sounds, length, stress, pitch, voice and overlap.
_IN_WORD = re.compile(r"[@$].*|↫[^↫]*↫|[⌈⌉⌊⌋]\d?|[():^ˈˌ↑↓⇗↗→↘⇘∞≈≋≡∙°◉∆∇▔▁☺♋⁇⁎∬∮§↻Ἡ∾ʔʕ‹›〔〕≠⤇⤆]")
_ID_FIELDS = ("language", "corpus", "code", "age", "sex", "group", "ses", "role", "education", "note")
_TEXT_HEADERS = ("date", "location", "situation", "activities", "types")
_BNC_SPEAKER = re.compile(r"PS[0-9A-Z]{3}")  # the same person in every file


def recognises(source: Source) -> bool:
    return bool(re.search(r"^@(?:Begin|Participants:|UTF8)", source.head, re.MULTILINE)) or (
        source.suffix == ".cha" and bool(re.search(r"^\*\w+:\t", source.head, re.MULTILINE))
    )


def read(source: Source) -> Reading:
    heading = Heading(metadata={"medium": "spoken"})
    yield heading
    floor, count = Floor(), 0
    for number, tier in _tiers(source):
        if tier.startswith("@"):
            _note_header(tier, heading, source)
        elif tier.startswith("*"):
            if not (match := _MAIN_TIER.fullmatch(tier)):
                raise damaged(number, "a speaker's line must start like “*MOT:”.")
            count += 1
            line = " ".join(_TIME_STAMP.sub(" ", match[2]).split())
            speaker, resumes = _speaker_id(match[1], source), line.startswith("+,")
            utterance = floor.utterance(speaker, f"{source.short_name} #{count}", continues=resumes)
            if utterance.words[-1:] == [Word(".")]:
                utterance.words.pop()
            utterance.words += _words(line)
            utterance.lines.append(line)
            yield from floor.finished()
    yield from floor.finished(everything=True)


def _tiers(source: Source) -> Iterator[tuple[int, str]]:
    """A line that starts with no @, * or % continues the one above."""
    start, lines = 0, [""]
    for number, line in source.lines():
        if line.startswith(("@", "*", "%")) or _INDENTED_TIER.match(line):
            yield start, " ".join(lines)
            start, lines = number, []
        lines.append(line.strip())
    yield start, " ".join(lines)


def _speaker_id(code: str, source: Source) -> str:
    return code if _BNC_SPEAKER.fullmatch(code) else f"{source.stem}:{code}"


def _note_header(tier: str, heading: Heading, source: Source) -> None:
    name, _, value = (part.strip() for part in tier[1:].partition(":"))
    if name == "ID":
        fields = dict(zip(_ID_FIELDS, value.split("|"), strict=False))
        heading.metadata |= facts_of({"corpus": fields.pop("corpus", "")})
        speaker = _speaker_id(fields.pop("code", ""), source)
        heading.speakers[speaker] = facts_of(fields)
    elif name.lower() in _TEXT_HEADERS and value:
        heading.metadata.setdefault(name.lower(), " ".join(value.split()))


def _words(line: str) -> list[Word]:
    words: list[Word] = []
    opened: list[int] = []
    scope = 0  # where the word or <group> that a [code] refers to starts
    for token in _TOKEN.findall(line):
        if token == "<":
            opened.append(len(words))
        elif token == ">":
            scope = opened.pop() if opened else scope
        elif token in _RETRACING:
            words[scope:] = [HESITATION]
        elif token.startswith(("[: ", "[:: ")):
            words[scope:] = [word for spelling in token[:-1].split()[1:] for word in _spoken(spelling)]
        elif not token.startswith("["):
            scope = len(words)
            words += _spoken(token)
    return words if any(word.text not in ("", ".", "?", "!", ",") for word in words) else []


def _spoken(token: str) -> list[Word]:
    if token.startswith("+"):  # a special terminator, or a link to the previous utterance
        return [Word(token[-1])] if token[-1] in ".?!" else []
    if token.startswith("&"):
        return [HESITATION]
    if token.startswith("0") or re.fullmatch(r"\([\d:.]+\)|#+", token):  # not said; a pause
        return []
    if token in ("„", "‡"):
        return [Word(",")]
    word = _IN_WORD.sub("", token).replace("+", "-")
    return [GAP] if word in _UNHEARD else [Word(part) for part in word.split("_") if part]
