import re
from html import unescape

import pytest
from sqlalchemy import select

from alternant.studies import stretches
from alternant.studies.concordance import find_lines
from alternant.studies.funnel import funnel
from alternant.studies.selection import Selection
from alternant.studies.tables import Item, Study
from alternant.web.pages import concordance
from tests.fixtures import on_both_databases

THEMES = ("an apple", "a zebra", "an éclair", "a book", "100% of the cake", "a book")
FRAMES = ("She gave him {}.", "We sent {} to the twins.", "They offered her {}.")
TEXTS = {
    f"{text}.txt": f"This is text {text}. "
    + " ".join(FRAMES[(text + n) % 3].format(THEMES[(text * n + text) % 6]) for n in range(text % 4))
    for text in range(24)
} | {"texts.csv": "document,genre\n" + "\n".join(f"{text},{'ab'[text % 3 == 0]}" for text in range(20))}
SORTS = {"text": "document_id", "theme": "second_phrase", "verb": "lemma", "probability": "probability"}


@on_both_databases
@pytest.mark.parametrize("many_items", [stretches.MANY_ITEMS, 5])
def test_turning_the_pages_either_way_gives_every_line_once_and_in_order(site, monkeypatch, many_items):
    study_id = site.study(TEXTS)
    monkeypatch.setattr(stretches, "MANY_ITEMS", many_items)
    with site.database.read() as db:
        study, items = db.get_one(Study, study_id), db.scalars(select(Item)).all()
        for words in ("", "a book"):
            for sort in (*SORTS, *(f"-{name}" for name in SORTS)):
                expected = sorted(
                    (item for item in items if words in item.payload["sentence"]),
                    key=lambda item: (getattr(item, SORTS[sort.strip("-")]), item.document_id, item.anchor),
                    reverse=sort.startswith("-"),
                )
                assert len(expected) > 8
                for start in range(0, len(expected), 4):
                    marks = [{"after": expected[start - 1].id if start else None}]
                    marks += [{"before": item.id} for item in expected[start + 4 : start + 5]]
                    for mark in marks:
                        lines = find_lines(db, study, Selection(q=words), sort, 4, **mark)
                        assert lines.items == expected[start : start + 4]
                        assert (lines.earlier, lines.total) == (start, len(expected))


@on_both_databases
def test_the_funnel_of_many_items_counts_as_that_of_few(site, monkeypatch):
    study_id = site.study(TEXTS)
    with site.database.read() as db:
        few = funnel(db, db.get_one(Study, study_id), "genre")
        monkeypatch.setattr(stretches, "MANY_ITEMS", 5)
        assert funnel(db, db.get_one(Study, study_id), "genre") == few
    assert few[0].counts.keys() == {"a", "b", ""}


def test_deciding_lines_out_of_a_selection_skips_none_on_the_next_page(site, monkeypatch):
    monkeypatch.setattr(concordance, "LINES", 10)
    study = site.study(TEXTS)
    here, query, seen = f"/studies/{study}/concordance", "?outcome=open&sort=theme", []
    while query:
        html = site.owner.get(here + unescape(query)).raise_for_status().text
        seen += (picked := re.findall(r'name="picked" value="(\d+)"', html))
        site.owner.post(here, data={"action": "keep", "picked": picked}).raise_for_status()
        last, query = query, "".join(re.findall(r'href="([^"]*)">Next', html))
    assert sorted(map(int, seen)) == sorted(row["id"] for row in site.rows(study))
    assert "<strong>0 lines" in site.owner.get(here + unescape(last)).text


def test_a_mark_from_another_study_gives_the_first_page(site):
    other, study = site.study(), site.study(TEXTS)
    with site.database.read() as db:
        found = db.get_one(Study, study)
        first = find_lines(db, found, Selection(), "theme", 4)
        assert find_lines(db, found, Selection(), "theme", 4, before=site.rows(other)[0]["id"]) == first
