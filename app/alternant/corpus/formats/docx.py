"""Word documents: the body's paragraphs, with tracked changes accepted. Notes, comments and headers are left out."""

import re
from collections.abc import Mapping
from functools import partial
from io import StringIO

from alternant.corpus.passages import Passage, Reading
from alternant.corpus.source import Source
from alternant.corpus.xml import ELEMENT_SIZE, fed, local_name
from alternant.errors import InputError
from alternant.tables.archives import Allowance

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_LEFT_OUT = frozenset({"del", "moveFrom", "Fallback", "pPr"})  # Fallback holds a second copy of each text box


def recognises(source: Source) -> bool:
    return bool(_body_name(source))


def _body_name(source: Source) -> str:
    if not source.signature.startswith(b"PK\x03\x04"):
        return ""
    package = Allowance().open(source.binary())
    return next((name for name in package.namelist() if re.fullmatch(r"word/document\d*\.xml", name)), "")


def read(source: Source) -> Reading:
    # python-docx would hold the whole document, and its paragraphs lack the text of tracked insertions.
    from lxml import etree

    if not (name := _body_name(source)):
        raise InputError("This is not a Word document (.docx).")
    body = _Body()
    parser = etree.XMLParser(target=body, resolve_entities=False)
    with Allowance().open(source.binary()) as package, package.open(name) as xml:
        yield from fed(parser, body, iter(partial(xml.read, 1 << 16), b""))


class _Body:
    """A target for lxml's parser."""

    def __init__(self) -> None:
        self._read: list[Passage] = []
        self._paragraphs = [StringIO()]  # a text box's paragraph lies inside another
        self._hidden = self._depth = 0
        self._in_text = False

    def take(self) -> list[Passage]:
        read, self._read = self._read, []
        return read

    def holding(self) -> int:
        return sum(map(StringIO.tell, self._paragraphs)) + ELEMENT_SIZE * self._depth

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        name = local_name(tag)
        self._depth += 1
        self._hidden += name in _LEFT_OUT
        self._in_text = name == "t" and not self._hidden
        if name == "p":
            self._paragraphs.append(StringIO())

    def data(self, text: str) -> None:
        if self._in_text:
            self._paragraphs[-1].write(text)

    def end(self, tag: str) -> None:
        name = local_name(tag)
        self._depth -= 1
        self._hidden -= name in _LEFT_OUT
        self._in_text = False
        if name == "p":
            self._read.append(Passage(self._paragraphs.pop().getvalue().strip(), after="\n\n"))
        elif name in _CHARACTERS and not self._hidden:
            self._paragraphs[-1].write(_CHARACTERS[name])

    def close(self) -> None:
        pass
