"""The Spoken BNC2014, untagged and tagged."""

import re
from collections.abc import Iterator
from typing import Any

from alternant.corpus.markup import Dialect, read_xml, xml_sentences
from alternant.corpus.metadata import facts_of
from alternant.corpus.passages import Heading, Reading
from alternant.corpus.source import Source
from alternant.corpus.words import Word
from alternant.corpus.xml import plain_text, root_name


def recognises(source: Source) -> bool:
    return root_name(source) == "text" and bool(re.search(r"<u\s[^<>]*who=|<rec_length>", source.head))


def read(source: Source) -> Reading:
    return read_xml(source, _dialect())


def sentences(source: Source) -> Iterator[list[Word]]:
    return xml_sentences(source, _dialect())


def _dialect() -> Dialect:
    return Dialect(("text",), "header", _read_header, medium="spoken")


def _read_header(header: Any, heading: Heading) -> None:
    heading.metadata |= _fields(header)
    for speaker in header.iter("speaker"):
        heading.speakers[speaker.get("id", "")] = _fields(speaker)


def _fields(element: Any) -> dict[str, str]:
    return facts_of({child.tag: plain_text(child) for child in element if len(child) == 0})
