"""The British National Corpus of 1994, XML edition."""

from typing import Any

from alternant.corpus.markup import XML_ID, Dialect, plain_text, read_xml, root_name
from alternant.corpus.metadata import facts_of
from alternant.corpus.passages import Heading, Reading
from alternant.corpus.source import Source

_PERSONAL = {"ageGroup": "age group", "sex": "sex", "soc": "social class", "dialect": "dialect", "role": "role"}


def recognises(source: Source) -> bool:
    return root_name(source) == "bncDoc"


def read(source: Source) -> Reading:
    """The tag is CLAWS5's, in `c5`; `pos` here is only the word class."""
    return read_xml(
        source,
        Dialect(("bncDoc",), "teiHeader", _read_header, lambda word: word.get("c5", ""), spaces_are_written=True),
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
