"""TEI P5: written texts and transcripts, tokenised or not. Front and back matter and notes are left out."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from alternant.corpus.markup import Dialect, read_xml, xml_sentences
from alternant.corpus.metadata import facts_of
from alternant.corpus.passages import Heading, Reading
from alternant.corpus.source import Source
from alternant.corpus.words import Word
from alternant.corpus.xml import XML_ID, plain_text, root_name

_PERSONAL = ("sex", "gender", "age", "birth", "occupation", "education", "role")


def recognises(source: Source) -> bool:
    return root_name(source) in ("TEI", "TEI.2", "teiCorpus")


def read(source: Source) -> Reading:
    return read_xml(source, _dialect())


def sentences(source: Source) -> Iterator[list[Word]]:
    return xml_sentences(source, _dialect())


def _dialect() -> Dialect:
    return Dialect(("TEI", "TEI.2"), "teiHeader", _read_header, _tag, medium="written")


def _tag(word: Mapping[str, str]) -> str:
    universal = re.search(r"UPosTag=(\w+)", word.get("msd", ""))
    return word.get("pos") or (universal[1] if universal else word.get("type", ""))


def _read_header(header: Any, heading: Heading) -> None:
    dates = header.xpath(".//settingDesc//date | .//creation/date") or header.xpath(".//sourceDesc//date")
    heading.metadata |= facts_of(
        {
            "title": plain_text(header.find(".//titleStmt/title")),
            "author": plain_text(header.find(".//titleStmt/author")),
            "date": _value(dates[0]) if dates else "",
        }
    )
    for person in header.iter("person"):
        facts = {name: person.get(name) or _value(person.find(name)) for name in _PERSONAL}
        heading.speakers[person.get(XML_ID) or person.get("id", "")] = facts_of(facts)


def _value(element: Any) -> str:
    return "" if element is None else element.get("when") or element.get("value") or plain_text(element)
