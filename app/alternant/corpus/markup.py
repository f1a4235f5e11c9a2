"""Streaming XML into passages. The TEI family shares its elements, so its formats differ only in a `Dialect`."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from html.entities import html5
from typing import Any, NamedTuple

from alternant.corpus.passages import Heading, Passage, Reading
from alternant.corpus.source import Source, damaged
from alternant.corpus.speech import PAUSE
from alternant.corpus.wording import Wording, stand_in

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"

_BLOCKS = frozenset(
    {"s", "u", "p", "ab", "sp", "lg", "div", "head", "item", "label", "cell", "body", "text", "opener", "closer"}
    | {"h1", "h2", "h3", "h4", "h5", "h6", "li", "td", "th", "dd", "dt", "blockquote", "turn", "para", "sentence"}
)
_NOT_TEXT = frozenset(
    {"note", "desc", "figDesc", "front", "back", "fw", "speaker", "stage", "castList", "listEvent", "linkGrp", "fs"}
    | {"spanGrp", "standOff", "facsimile", "sourceDoc", "timeline", "rdg", "del"}
)
_SOUNDS = frozenset({"pause", "vocal", "kinesic", "incident", "event"})
_UNCORRECTED = frozenset({"sic", "orig", "abbr"})  # inside <choice>
_TOKENS = frozenset({"w", "c", "pc"})
_SPACES = frozenset({"l", "lb", "br", "pb", "cb"})
_PROLOG = re.compile(r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^\[>]|\[.*?\])*+>)*+<(?:\w+:)?([\w.]+)", re.S | re.I)
_LOCAL_SPEAKER = re.compile(r"[A-Za-z]{1,2}\d{0,2}|(?i:sp(?:k|eaker)?_?\d+|UNK\w*)")  # someone else in the next file
_ENTITY = re.compile(r"&(\w+;)")


@dataclass(frozen=True)
class Dialect:
    texts: tuple[str, ...] = ()  # the elements that start a text
    header: str | None = None
    read_header: Callable[[Any, Heading], None] = lambda header, heading: None
    tag_of: Callable[[Mapping[str, str]], str] = lambda attributes: attributes.get("pos", "")
    medium: str = ""
    spaces_are_written: bool = False  # rather than understood between any two words
    not_text: tuple[str, ...] = ()  # beside the elements that are never text
    is_html: bool = False


def root_name(source: Source) -> str:
    return match[1] if (match := _PROLOG.match(source.head)) else ""


def local_name(tag: str) -> str:
    return tag.rpartition("}")[2]


def plain_text(element: Any) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


@contextmanager
def xml_errors() -> Iterator[None]:
    from lxml import etree

    try:
        yield
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? line \d+, column \d+.*", "", error.msg or "", flags=re.DOTALL).strip()
        if "amplification" in cause or "entity reference loop" in cause:
            cause = "its entities expand to far more than the file holds"
        raise damaged(max(error.lineno or 1, 1), f"the XML cannot be read: {cause}.") from error


def read_xml(source: Source, dialect: Dialect) -> Reading:
    from lxml import etree

    walker = _Walker(source, dialect, etree.TreeBuilder)
    if dialect.is_html:
        parser = etree.HTMLParser(target=walker, encoding="utf-8")
    else:
        parser = etree.XMLParser(target=walker, encoding="utf-8", resolve_entities="internal", no_network=True)
    text = source.text()
    with xml_errors():
        while block := text.read(1 << 16):
            if "&" in block[-12:]:
                block += text.readline(1000)
            parser.feed(_ENTITY.sub(_character_reference, block).encode())
            yield from walker.take()
        parser.close()
    yield from walker.take()


def _character_reference(entity: re.Match[str]) -> str:
    """Older corpora take `&eacute;` from a DTD, which is never fetched."""
    return "".join(f"&#{ord(character)};" for character in html5.get(entity[1], "")) or entity[0]


class _Block(NamedTuple):
    speaker: str = ""
    unit: str = ""
    is_spoken: bool = False


class _Walker:
    """A target for lxml's parser, which builds no tree but the header's."""

    def __init__(self, source: Source, dialect: Dialect, tree_builder: Any) -> None:
        self._source, self._dialect, self._tree_builder = source, dialect, tree_builder
        self._read: list[Heading | Passage] = []
        self._heading = Heading()
        self._wording = Wording(dialect.spaces_are_written)
        self._blocks = [_Block()]
        self._open: list[tuple[str, Callable[[], None] | None]] = [("", None)]  # with what to do at its end
        self._header: Any = None
        self._is_hidden = self._in_token = False

    def take(self) -> list[Heading | Passage]:
        read, self._read = self._read, []
        return read

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        name = local_name(tag)
        at_end = None if self._is_hidden or self._in_token else self._begin(name, self._open[-1][0], attributes)
        self._open.append((name, at_end))
        if self._header is not None:
            self._header.start(name, dict(attributes))

    def end(self, tag: str) -> None:
        name, at_end = self._open.pop()
        if self._header is not None:
            self._header.end(name)
        if at_end:
            at_end()

    def data(self, text: str) -> None:
        if self._header is not None:
            self._header.data(text)
        elif not self._is_hidden:
            if not self._in_token and self._wording.is_full() and " " in text:
                before, stop, text = text.partition(". " if ". " in text else " ")
                self._wording.add_characters(before + stop)
                self.close()
            self._wording.add_characters(text)

    def close(self) -> None:
        self._read += self._wording.passages(*self._blocks[-1])

    def _begin(self, name: str, parent: str, attributes: Mapping[str, str]) -> Callable[[], None] | None:
        wording = self._wording
        if name in _TOKENS:
            self._in_token = True
            wording.settle()
            return lambda: self._end_token(attributes)
        if name in self._dialect.texts:
            return self._begin_text(attributes)
        if name == self._dialect.header:
            self._header, self._is_hidden = self._tree_builder(), True
            return self._end_header
        if (name in _BLOCKS and name not in self._dialect.not_text) or (name == "seg" and parent == "u"):
            return self._begin_block(name, attributes)
        if name in ("trunc", "unclear"):
            start = wording.settle()
            return lambda: wording.cut_off(start) if name == "trunc" else wording.doubt(start)
        if name in _SPACES:
            wording.break_line(within_word=attributes.get("break") == "no")
        elif name in ("gap", "anon"):
            kind = attributes.get("desc") or attributes.get("type") or ("name" if name == "anon" else name)
            wording.mark(kind, stand_in(kind))
            self._is_hidden = True
        elif name in _SOUNDS:
            wording.mark(attributes.get("desc", name), PAUSE if name == "pause" else None)
            self._is_hidden = True
        else:
            is_uncorrected = name in _UNCORRECTED and parent == "choice"
            self._is_hidden = is_uncorrected or name in _NOT_TEXT or name in self._dialect.not_text
        return self._reveal if self._is_hidden else None

    def _reveal(self) -> None:
        self._is_hidden = False

    def _end_token(self, attributes: Mapping[str, str]) -> None:
        self._in_token = False
        self._wording.end_token(self._dialect.tag_of(attributes), attributes.get("join", ""))
        if self._wording.is_full():
            self.close()

    def _begin_text(self, attributes: Mapping[str, str]) -> Callable[[], None]:
        """The people in a corpus's own header speak in all its texts."""
        self.close()
        medium = {"medium": self._dialect.medium} if self._dialect.medium else {}
        self._heading = Heading(attributes.get(XML_ID) or attributes.get("id", ""), medium, self._heading.speakers)
        self._read.append(self._heading)
        return self.close

    def _end_header(self) -> None:
        self._dialect.read_header(self._header.close(), self._heading)
        self._header, self._is_hidden = None, False

    def _begin_block(self, name: str, attributes: Mapping[str, str]) -> Callable[[], None]:
        self.close()
        speaker, unit, is_spoken = self._blocks[-1]
        heading = self._heading
        if who := attributes.get("who", "").strip().partition(" ")[0].lstrip("#"):
            speaker = f"{heading.id or self._source.stem}:{who}" if _LOCAL_SPEAKER.fullmatch(who) else who
            heading.speakers[speaker] = heading.speakers.get(who, {})
        if XML_ID in attributes and name not in ("text", "body", "div") and not (name == "seg" and unit):
            unit = attributes[XML_ID]
        elif name in ("s", "u") and "n" in attributes:
            unit = f"{heading.id or self._source.short_name} {attributes['n']}"
        if name == "u":
            heading.metadata["medium"] = "spoken"
        self._blocks.append(_Block(speaker, unit, is_spoken or name == "u"))
        return self._end_block

    def _end_block(self) -> None:
        self.close()
        self._blocks.pop()
