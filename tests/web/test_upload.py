import random

from alternant.studies import held_imports
from tests.corpus.reading import zipped
from tests.corpus.samples import SAMPLES
from tests.fixtures import on_both_databases


def new_study(site):
    return site.owner.post("/api/studies", json={"name": "A study", "alternation": "dative"}).json()["id"]


def upload(site, study, name, content, **fields):
    return site.owner.post(f"/studies/{study}/corpus", files={"files": (name, content)}, data=fields).headers[
        "location"
    ]


@on_both_databases
def test_a_long_import_waits_behind_its_preview(site, monkeypatch):
    monkeypatch.setattr(held_imports, "LONG_IMPORT", 1_000_000)
    study = new_study(site)
    archive = zipped({"photo.jpg": random.Random(0).randbytes(2_500_000), "talk.txt": SAMPLES["ice"]})
    address = upload(site, study, "corpus.zip", archive)
    site.work()
    assert site.rows(study) == []
    assert address in site.owner.get(f"/studies/{study}").text
    shown = site.owner.get(address).text
    assert all(part in shown for part in ("ICE", "S1B-039 #64", "lent my aunt a ladder", "&lt;unclear&gt;", "binary"))
    assert site.join(study, "Kim").post(address).status_code == 403

    site.owner.post(address, data={"medium": "written"})
    site.work()
    assert ("S1B-039 #64", "my aunt", "written") in [(r["unit"], r["recipient"], r["medium"]) for r in site.rows(study)]
    assert site.owner.get(address).headers["location"] == f"/studies/{study}"


def test_a_short_import_starts_at_once_unless_a_preview_is_asked_for(site):
    study = new_study(site)
    assert upload(site, study, "a.txt", "She gave him a book.") == f"/studies/{study}"
    address = upload(site, study, "b.txt", SAMPLES["ice"], preview="true")
    assert "&lt;$A&gt;" not in site.owner.get(address).text
    assert "&lt;$A&gt;" in site.owner.get(address, params={"format": "plain"}).text
    assert "There is no format" in site.owner.post(address, data={"format": "rtf"}).text
