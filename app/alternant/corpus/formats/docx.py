"""Word documents: the body's paragraphs, with tracked changes accepted. Notes, comments and headers are left out."""

import re
from zipfile import ZipFile

from alternant.corpus.passages import Passage, Reading
from alternant.corpus.source import Source
from alternant.corpus.xml import xml_errors
from alternant.errors import InputError
from alternant.tables.archives import Allowance

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_LEFT_OUT = frozenset({"del", "moveFrom", "Fallback", "pPr"})  # Fallback holds a second copy of each text box


def recognises(source: Source) -> bool:
    return bool(_body_name(source))


def _body_name(source: Source) -> str:
    if not source.signature.startswith(b"PK\x03\x04"):
        return ""
    Allowance().take(package := ZipFile(source.binary()))
    return next((name for name in package.namelist() if re.fullmatch(r"word/document\d*\.xml", name)), "")


def read(source: Source) -> Reading:
    # python-docx would hold the whole document, and its paragraphs lack the text of tracked insertions.
    from lxml import etree

    if not (name := _body_name(source)):
        raise InputError("This is not a Word document (.docx).")
    paragraphs: list[list[str]] = [[]]  # a text box's paragraph lies inside another
    hidden = 0
    with ZipFile(source.binary()) as package, package.open(name) as body, xml_errors():
        for event, element in etree.iterparse(body, ("start", "end"), resolve_entities=False):
            tag = element.tag.rpartition("}")[2]
            if tag in _LEFT_OUT:
                hidden += 1 if event == "start" else -1
            elif tag == "p" and event == "start":
                paragraphs.append([])
            elif tag == "p":
                yield Passage("".join(paragraphs.pop()).strip(), after="\n\n")
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]
            elif event == "end" and not hidden:
                paragraphs[-1].append((element.text or "") if tag == "t" else _CHARACTERS.get(tag, ""))
