"""Parsing XML and HTML as a stream, safely, and with errors that name their line."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from html.entities import html5
from typing import Any, Protocol, TypeVar

from alternant.corpus.source import Source, damaged

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"

_PROLOG = re.compile(r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^\[>]|\[.*?\])*+>)*+<(?:\w+:)?([\w.]+)", re.S | re.I)
_ENTITY = re.compile(r"&(\w+;)")

Item = TypeVar("Item")


class Target(Protocol[Item]):
    """A target for lxml's parser, which hands over what it has read so far."""

    def take(self) -> list[Item]: ...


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


def parsed(source: Source, target: Target[Item], *, is_html: bool = False) -> Iterator[Item]:
    from lxml import etree

    if is_html:
        parser = etree.HTMLParser(target=target, encoding="utf-8")
    else:
        parser = etree.XMLParser(target=target, encoding="utf-8", resolve_entities="internal", no_network=True)
    text = source.text()
    with xml_errors():
        while block := text.read(1 << 16):
            if "&" in block[-12:]:
                block += text.readline(1000)
            parser.feed(_ENTITY.sub(_character_reference, block).encode())
            yield from target.take()
        parser.close()
    yield from target.take()


def _character_reference(entity: re.Match[str]) -> str:
    """Older corpora take `&eacute;` from a DTD, which is never fetched."""
    return "".join(f"&#{ord(character)};" for character in html5.get(entity[1], "")) or entity[0]
