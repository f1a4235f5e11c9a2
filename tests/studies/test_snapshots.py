import csv
import hashlib
import io

import openpyxl
import pytest

from alternant.studies import exports
from alternant.studies.snapshots import freezing, snapshot_of, snapshot_rows, stored
from tests.fixtures import on_both_databases
from tests.studies.calls import judge

FORMATS = ("csv", "xlsx", "jsonl")


def freeze(site, study, name, set="checked"):
    made = site.owner.post(f"/api/studies/{study}/snapshots", json={"name": name, "set": set}).raise_for_status().json()
    site.work()
    return site.owner.get(f"/api/studies/{study}/snapshots/{made['id']}").json()


def exported(site, study, snapshot, format):
    return site.owner.get(f"/api/studies/{study}/snapshots/{snapshot['id']}/export", params={"format": format})


@on_both_databases
def test_files_stay_the_same_whatever_changes_later(site, study, monkeypatch):
    monkeypatch.setattr(stored, "PIECE", 5_000)  # so that rows and characters are cut between pieces
    rows = site.rows(study, "auto")
    judge(site.owner, rows[0]["id"], "keep", note="=naïve\n“note”")
    live = {
        format: site.owner.get(f"/api/studies/{study}/export", params={"set": "assisted", "format": format}).content
        for format in ("csv", "jsonl")
    }
    assisted, snapshot = site.rows(study, "assisted"), freeze(site, study, "As submitted", "assisted")
    first = {format: exported(site, study, snapshot, format).content for format in FORMATS}
    assert first.items() >= live.items()
    assert openpyxl.load_workbook(io.BytesIO(first["xlsx"]))["data"].max_row - 1 == snapshot["rows"] == 12

    judge(site.owner, rows[1]["id"], "reject")
    site.owner.put("/api/account", json={"name": "Someone else"})
    site.upload(study, {"more.txt": "They sent us a card.", "texts.csv": "document,medium\nwritten,spoken\n"})
    monkeypatch.setattr(exports, "csv_chunks", None)
    for format in FORMATS:
        later = exported(site, study, snapshot, format).content
        assert later == first[format]
        assert snapshot["files"][format] == {"sha256": hashlib.sha256(later).hexdigest(), "bytes": len(later)}
    with site.database.read() as db:
        assert list(snapshot_rows(site.database, snapshot_of(db, study, snapshot["id"]))) == assisted


def test_it_names_the_versions_that_detected_and_not_only_those_that_froze(site, study, monkeypatch):
    monkeypatch.setattr(freezing, "installed_versions", lambda: {"alternant": "99"})
    made = freeze(site, study, "One", "auto")["provenance"]
    (run,) = made["detected_with"]
    assert made["frozen_with"] == {"alternant": "99"}
    assert run["words"] == site.owner.get(f"/api/studies/{study}").json()["words"]
    assert run["versions"]["alternant"] != "99"
    assert run["versions"].keys() >= {"spacy", "en_core_web_sm", "language/data"}


def test_a_name_is_never_given_to_other_data(site, study):
    address = f"/api/studies/{study}/snapshots"
    assert "no rows" in site.owner.post(address, json={"name": "One"}).json()["detail"]
    cancelled = site.owner.post(address, json={"name": "One", "set": "auto"}).json()
    assert exported(site, study, cancelled, "csv").status_code == 404
    job = site.owner.get(f"/api/studies/{study}").json()["jobs"][0]["id"]
    site.owner.delete(f"/api/studies/{study}/jobs/{job}")
    assert freeze(site, study, "One", "auto")["state"] == "done"
    assert site.owner.post(address, json={"name": " One ", "set": "everything"}).status_code == 422
    assert [snapshot["set"] for snapshot in site.owner.get(address).json()] == ["auto"]


def test_freezing_starts_afresh_after_a_crash(site, study, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(exports, "xlsx_chunks", lambda *_: pytest.fail("the worker dies"))
        with pytest.raises(pytest.fail.Exception):
            freeze(site, study, "One", "auto")
    site.work()
    (snapshot,) = site.owner.get(f"/api/studies/{study}/snapshots").json()
    assert len(exported(site, study, snapshot, "jsonl").text.splitlines()) == snapshot["rows"] == 12


def test_a_set_beyond_excels_limits_is_frozen_without_xlsx(site, study, monkeypatch):
    monkeypatch.setattr("alternant.tables.writing.EXCEL_ROWS", 5)
    snapshot = freeze(site, study, "One", "auto")
    assert snapshot["files"].keys() == {"csv", "jsonl"}
    assert "too large" in exported(site, study, snapshot, "xlsx").json()["detail"]


def test_two_snapshots_are_compared_row_by_row(site, study):
    ids = [row["id"] for row in site.rows(study, "auto")]
    for id in (ids[1], ids[2], ids[4], ids[6]):
        judge(site.owner, id, "keep")
    first = freeze(site, study, "Before")
    for id in (ids[0], ids[3], ids[11]):
        judge(site.owner, id, "keep")
    judge(site.owner, ids[2], "reject")
    judge(site.owner, ids[4], "keep", corrections={"features": {"AnRec": "inanimate"}})
    address = f"/api/studies/{study}/snapshots/{first['id']}/compare/{freeze(site, study, 'After')['id']}"

    found = site.owner.get(address).json()
    assert [found[count] for count in ("added", "removed", "changed", "same")] == [3, 1, 1, 2]
    changes = {row["id"]: row["change"] for row in found["differences"]}
    assert changes == {ids[0]: "added", ids[2]: "removed", ids[3]: "added", ids[4]: "changed", ids[11]: "added"}
    assert site.owner.get(address, params={"skip": 3, "limit": 1}).json()["differences"] == found["differences"][3:4]
    table = csv.DictReader(io.StringIO(site.owner.get(f"{address}/export").text))
    assert [(row["column"], row["before"], row["after"]) for row in table if row["change"] == "changed"] == [
        ("AnRec", "animate", "inanimate"),
        ("set_by_people", "", "AnRec"),
    ]


def test_a_snapshot_survives_a_move_that_changes_the_ids(site, study):
    before = freeze(site, study, "Before", "auto")
    archive = site.owner.get(f"/api/studies/{study}/archive").content
    moved = site.owner.post("/api/archives", files={"file": ("study", archive)}).json()["id"]
    site.work()
    (kept,) = site.owner.get(f"/api/studies/{moved}/snapshots").json()
    assert exported(site, moved, kept, "xlsx").content == exported(site, study, before, "xlsx").content
    assert site.rows(moved)[0]["id"] != site.rows(study)[0]["id"]
    after = freeze(site, moved, "After", "auto")
    found = site.owner.get(f"/api/studies/{moved}/snapshots/{kept['id']}/compare/{after['id']}").json()
    assert (found["same"], found["differences"]) == (12, [])
