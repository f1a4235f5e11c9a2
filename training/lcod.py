"""The datives of LCOD (Goodwin, Levin & Morgan 2025) as parsed instances."""

import re
from collections.abc import Iterable, Iterator, Mapping

from alternant.alternations.instance import Instance
from alternant.corpus.document import Document, Span
from alternant.language.parse import parse_lazily
from alternant.language.verbs import VerbScanner

Row = Mapping[str, str]


def instances(rows: Iterable[Row]) -> Iterator[tuple[Row, Instance]]:
    """Rows whose phrases cannot be found after their verb are left out."""
    rows = list(rows)
    scanner = VerbScanner({row["verb"] for row in rows})
    placed = [(row, *place) for row in rows if (place := _place(row, scanner))]
    parses = parse_lazily((document, Span(0, len(document.text))) for _, document, _, _ in placed)
    for (row, _, verb, spans), parse in zip(placed, parses, strict=True):
        yield row, Instance.at(parse, verb, row["construction"], spans, row["verb"])


def _place(row: Row, scanner: VerbScanner) -> tuple[Document, Span, dict[str, Span]] | None:
    document = Document("", row["sentence"], (), preceding=row["context"] + " ")
    order = ("recipient", "theme") if row["construction"] == "DO" else ("theme", "recipient")
    phrases = (r"\s*".join(map(re.escape, row[role].split())) for role in order)
    pattern = re.compile(r"(?<!\w)({}).{{0,80}}?(?<!\w)({})".format(*phrases))
    verbs = [span for span, lemma in scanner.scan(document) if lemma == row["verb"]]
    matches = [(verb, match) for verb in verbs if (match := pattern.search(document.text, verb.end))]
    if not matches:
        return None
    verb, match = min(matches, key=lambda found: found[1].start() - found[0].end)
    return document, verb, {role: Span(*match.span(group)) for group, role in enumerate(order, start=1)}
