"""The British National Corpus of 1994, XML edition."""

import re
from collections.abc import Iterator
from typing import Any

from alternant.corpus.markup import Dialect, read_xml, xml_sentences
from alternant.corpus.metadata import facts_of
from alternant.corpus.passages import Heading, Reading
from alternant.corpus.source import Source
from alternant.corpus.words import Word
from alternant.corpus.xml import XML_ID, plain_text, root_name
from alternant.errors import InputError

_PERSONAL = {"ageGroup": "age group", "sex": "sex", "soc": "social class", "dialect": "dialect", "role": "role"}


def recognises(source: Source) -> bool:
    return root_name(source) == "bncDoc"


def read(source: Source) -> Reading:
    if re.search(r"<bncDoc id=\w|<w [A-Z]{2}[A-Z0-9]>", source.head):
        raise InputError("This is the BNC's SGML edition, which cannot be read. Use the XML edition.")
    return read_xml(source, _dialect())


def sentences(source: Source) -> Iterator[list[Word]]:
    return xml_sentences(source, _dialect())


def _dialect() -> Dialect:
    """The tag is CLAWS5's, in `c5`; `pos` here is only the word class."""
    return Dialect(
        ("bncDoc",),
        "teiHeader",
        _read_header,
        lambda word: word.get("c5", ""),
        spaces_are_written=True,
        tokens_only=True,
    )


def _read_header(header: Any, heading: Heading) -> None:
    genre = plain_text(header.find(".//classCode"))  # David Lee's: “S conv”, “W fict prose”
    categories = " ".join(header.xpath(".//catRef/@targets")).split()
    year = "".join(header.xpath("(.//creation/@date)[1]"))
    heading.tagset = "claws5"
    heading.metadata |= facts_of(
        {
            "medium": "spoken" if "SPO" in categories or genre.startswith("S") else "written",
            "genre": genre,
            "year": year if year.strip("0") else "",
            "title": plain_text(header.find(".//title")),
        }
    )
    for person in header.iter("person"):
        facts = {name: person.get(attribute, "") for attribute, name in _PERSONAL.items()}
        facts |= {name: plain_text(person.find(name)) for name in ("age", "occupation")}
        heading.speakers[person.get(XML_ID, "")] = facts_of(facts)
