"""Any other XML, and web pages: the text without the markup."""

from alternant.corpus.markup import Dialect, read_xml
from alternant.corpus.passages import Reading
from alternant.corpus.source import Source
from alternant.corpus.xml import root_name


def recognises(source: Source) -> bool:
    declared = source.head.lstrip().startswith("<?xml") or source.suffix == ".xml"
    return _is_html(source) or (declared and bool(root_name(source)))


def _is_html(source: Source) -> bool:
    return source.suffix in (".html", ".htm") or root_name(source).lower() == "html"


def read(source: Source) -> Reading:
    if _is_html(source):
        return read_xml(source, Dialect(not_text=("head", "script", "style", "nav"), is_html=True))
    return read_xml(source, Dialect(not_text=("header", "teiHeader", "metadata")))
