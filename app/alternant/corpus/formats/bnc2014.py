"""The Spoken BNC2014, untagged and tagged."""

import re
from typing import Any

from alternant.corpus.markup import Dialect, plain_text, read_xml, root_name
from alternant.corpus.metadata import facts_of
from alternant.corpus.passages import Heading, Reading
from alternant.corpus.source import Source


def recognises(source: Source) -> bool:
    return root_name(source) == "text" and bool(re.search(r"<u\s[^<>]*who=|<rec_length>", source.head))


def read(source: Source) -> Reading:
    return read_xml(source, Dialect(("text",), "header", _read_header, medium="spoken"))


def _read_header(header: Any, heading: Heading) -> None:
    heading.metadata |= _fields(header)
    for speaker in header.iter("speaker"):
        heading.speakers[speaker.get("id", "")] = _fields(speaker)


def _fields(element: Any) -> dict[str, str]:
    return facts_of({child.tag: plain_text(child) for child in element if len(child) == 0})
