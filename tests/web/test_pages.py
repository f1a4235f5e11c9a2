import csv
import io
import re
from html import unescape

import openpyxl
import pandas as pd

from tests.fixtures import on_both_databases

HOSTILE = "<img src=x onerror=alert(1)>"


@on_both_databases
def test_each_count_of_the_funnel_opens_that_many_lines(site):
    study = site.study()
    site.owner.post(
        f"/studies/{study}/concordance",
        data={"action": "restore", "picked": [next(r["id"] for r in site.rows(study) if r["excluded_by"])]},
    )
    picked = [r["id"] for r in site.rows(study) if r["excluded_by"] or r["verb"] == "sell"][1:6]
    site.owner.post(f"/studies/{study}/concordance", data={"action": "keep", "picked": picked})
    links = re.findall(
        r'href="([^"]*concordance\?[^"]*)">[−+]?(\d+)<', site.owner.get(f"/studies/{study}?by=medium").text
    )
    assert len(links) > 15
    for link, count in links:
        assert re.search(rf"<strong>{count} lines?<", site.owner.get(unescape(link)).text), link


@on_both_databases
def test_the_concordance_searches_and_sorts(site):
    study = site.study({"a.txt": "She gave him a zebra. She gave him an apple. She owes him 100% of the cake."})

    def themes(**view):
        return re.findall(
            r'data-label="theme">([^<]*)', site.owner.get(f"/studies/{study}/concordance", params=view).text
        )

    assert themes(sort="-theme")[:2] == ["an apple", "a zebra"]
    assert themes(q="AN  apple") == ["an apple"]
    assert len(themes(q="%")) == 1


def test_text_stays_text_on_every_page(site):
    files = {"a.txt": f"{HOSTILE} came. She gave him a book {HOSTILE}.", "t.csv": f"document,genre\na,{HOSTILE}\n"}
    study = site.study(files)
    site.owner.post(f"/studies/{study}/settings", data={"name": HOSTILE, "guidelines": HOSTILE}).read()
    (row,) = site.rows(study)
    card = site.owner.get(f"/api/studies/{study}/queue").json()[0]["html"]
    site.owner.put(f"/api/candidates/{row['id']}/judgement", json={"verdict": "keep", "note": HOSTILE})
    item = f"/items/{row['id']}"
    paths = [
        "?by=genre",
        "/check",
        "/concordance?column=genre",
        "/corpus",
        "/documents/1",
        "/settings",
        item,
        f"{item}/check",
        f"{item}/context",
    ]
    for html in [card, *(site.owner.get(f"/studies/{study}{path}").raise_for_status().text for path in paths)]:
        assert "onerror" in html and "<img src=x" not in html


def test_exports_hold_the_same_rows_and_no_formula(site):
    study = site.study({"=a.txt": 'She gave him a "book", he said.\n\n- We sent the parcel to Zoë.'})

    def get(format):
        return site.owner.get(f"/api/studies/{study}/export", params={"set": "auto", "format": format}).content

    rows = site.rows(study, "auto")
    frame = pd.read_csv(io.BytesIO(get("csv")))
    assert (list(frame["id"]), frame["accepted"].dtype, frame["LenDif"].dtype) == (
        [row["id"] for row in rows],
        bool,
        float,
    )
    assert (set(frame["document"]), frame["recipient"][1]) == ({"'=a.txt"}, "Zoë")
    data, codebook = openpyxl.load_workbook(io.BytesIO(get("xlsx"))).worksheets
    assert (data["B2"].value, data["B2"].data_type) == ("=a.txt", "s")
    defined = list(csv.DictReader(io.StringIO(site.owner.get(f"/api/studies/{study}/codebook").text)))
    assert [entry["column"] for entry in defined if entry["definition"]] == list(frame.columns) == list(rows[0])
    assert codebook.max_row == len(defined) + 1
