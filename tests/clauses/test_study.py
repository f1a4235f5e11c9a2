import csv
import io
import json
from itertools import product
from zipfile import ZipFile

import pytest

from alternant.clauses.annotator import Annotator
from alternant.clauses.exchange import WRITERS, jsonl
from alternant.clauses.network import SHIPPED
from alternant.clauses.spans import Clause, Sentence, as_json
from alternant.store.assets import save_asset
from alternant.store.schema import Study
from alternant.studies.browsing.funnel import funnel
from alternant.studies.checking.overlap import draw_overlap
from alternant.studies.checking.sampling import Draw
from alternant.studies.clauses.models import ADOPTED
from tests.clauses.marked import OF_FIRST_RELEASE, RIGHT, WRONG, marked
from tests.fixtures import on_both_databases

ESSAY = "We stayed at home. Because it rained. I think that it was wise."


def bracketed(site, study, set="checked"):
    return [
        Sentence(row["text"], [Clause(**span) for span in row["spans"]]).bracketed() for row in site.rows(study, set)
    ]


def answer(client, item, spans=None, verdict="keep", **corrections):
    corrections |= {"spans": as_json(marked(spans).clauses)} if spans else {}
    return client.put(f"/api/candidates/{item}/judgement", json={"verdict": verdict, "corrections": corrections})


def merge(client, item, start, spans):
    return answer(client, item, spans, sentence=marked(spans).text, sentence_start=start)


def queue(client, study):
    return client.get(f"/api/studies/{study}/queue", params={"limit": 500}).raise_for_status().json()


def ids(site, study):
    return [row["id"] for row in site.rows(study, "auto")]


def share_all(site, study):
    with site.database.write() as db:
        draw_overlap(db, db.get_one(Study, study), Draw(size=100, percent=True, people=2))


def import_spans(site, study, files):
    job = site.owner.post(
        f"/api/studies/{study}/clauses/import", files=[("files", file) for file in files.items()]
    ).json()
    site.work()
    return site.owner.get(f"/api/studies/{study}/jobs/{job['id']}").json()


def empty_study(site):
    return site.owner.post("/api/studies", json={"name": "Another", "alternation": "clauses"}).json()["id"]


@on_both_databases
def test_a_merge_takes_its_neighbour_out_of_the_queue_until_it_is_taken_back(site):
    study = site.study({"essay.txt": ESSAY}, "clauses")
    first, second, third = ids(site, study)
    merged = "[M We stayed at home]. [S Because it rained]."
    merge(site.owner, second, 0, merged).raise_for_status()
    site.owner.post(f"/api/studies/{study}/detection")
    site.work()
    assert [card["id"] for card in queue(site.owner, study)] == [third]
    assert bracketed(site, study, "assisted") == [merged, "[M I think [E that it was wise]]."]
    assert len(site.rows(study, "auto")) == 3

    near = site.owner.get(
        f"/api/studies/{study}/clauses/neighbour/{third}", params={"side": "before", "start": 38, "end": 63}
    ).json()
    assert (near["sentence"], len(near["spans"]), near["between"]) == (marked(merged).text, 2, " ")

    answer(site.owner, second, "[F Because it rained].")
    assert {card["id"] for card in queue(site.owner, study)} == {first, third}


def test_two_merges_that_claim_one_sentence_leave_each_word_in_the_data_once(site):
    study = site.study({"essay.txt": ESSAY}, "clauses")
    first, _, third = ids(site, study)
    merge(site.owner, first, 0, "[M We stayed at home]. [S Because it rained].")
    merge(site.owner, third, 19, "[S Because it rained]. [M I think [E that it was wise]].")
    assert bracketed(site, study) == [
        "[M We stayed at home].",
        "[S Because it rained]. [M I think [E that it was wise]].",
    ]


@pytest.mark.parametrize(
    ("corrections", "reason"),
    [
        ({"spans": [{"start": 0, "end": 9, "label": "MAIN"}, {"start": 3, "end": 17, "label": "EMBEDDED"}]}, "crosses"),
        ({"spans": "MAIN"}, "must be a list"),
        ({"cuts": [4]}, "only before one of its words"),
        ({"cuts": [0]}, "not before the first"),
        ({"sentence": "We stayed at home. And more.", "spans": []}, "as the document has them"),
        ({"sentence": "We stayed at home. Because", "spans": []}, "whole sentences"),
        ({"sentence_start": True}, "its place in the document"),
        ({"theme": [0, 2]}, "cannot be corrected"),
    ],
)
def test_an_answer_that_does_not_fit_is_refused_with_the_reason(site, corrections, reason):
    study = site.study({"essay.txt": ESSAY}, "clauses")
    response = site.owner.put(
        f"/api/candidates/{ids(site, study)[0]}/judgement", json={"verdict": "keep", "corrections": corrections}
    )
    assert response.is_client_error and reason in response.json()["detail"]
    assert site.rows(study, "checked") == []


@on_both_databases
def test_an_overlap_starts_blank_and_only_unprompted_answers_count_as_agreement(site):
    study = site.study({"essay.txt": f"{marked(RIGHT).text} We left. It rained."}, "clauses")
    ann, ben = site.join(study, "Ann"), site.join(study, "Ben")
    hard, easy, prompted = ids(site, study)
    answer(ann, prompted, "[M It rained].")
    share_all(site, study)
    assert [(card["reading"]["spans"], '"hints": []' in card["html"]) for card in queue(ben, study)] == [([], True)] * 3
    near = ben.get(
        f"/api/studies/{study}/clauses/neighbour/{hard}", params={"side": "after", "start": 0, "end": 92}
    ).json()
    assert (near["sentence"], near["spans"]) == ("We left.", [])
    for client, spans in ((ann, RIGHT), (ben, WRONG)):
        answer(client, hard, spans, unaided=True)
        answer(client, easy, "[M We left].", unaided=True)
        answer(client, prompted, "[M It rained].", unaided=True)

    report = site.owner.get(f"/api/studies/{study}/reports/agreement").json()["results"]
    assert (report["sentences"], report["left_out"], report["labels"]["overall"]["f1"]["value"]) == (2, 1, 8 / 11)
    behind = site.owner.get(f"/api/studies/{study}/reports/agreement", params={"pick": '{"label": "MAIN"}'}).json()
    assert [line["id"] for line in behind["items"]] == [hard, easy]
    (disputed,) = site.owner.get(f"/api/studies/{study}/disputes").json()
    assert disputed["id"] == hard and "Ben" in disputed["html"]
    assert ann.get(f"/api/studies/{study}/reports/agreement").status_code == 403


def test_reports_count_the_errors_and_the_t_units(site):
    study = site.study(
        {"essay.txt": "We left because it rained. I was tired I slept.", "b.txt": "It is late."}, "clauses"
    )
    _, left, tired = ids(site, study)
    answer(site.owner, left, "[M We left] [E because it rained].")
    answer(site.owner, tired, "[M I was tired I slept].", cuts=[12])
    errors = site.owner.get(f"/api/studies/{study}/reports/clause-errors").json()["results"]["errors"]
    assert {error["kind"]: error["items"] for error in errors} == {
        "EMBEDDED labelled SUBORDINATE": [left],
        "Sentence had to be split": [tired],
    }
    rows = csv.DictReader(io.StringIO(site.owner.get(f"/api/studies/{study}/clauses/counts").text))
    assert [(row["document"], row["sentences"], row["checked"], row["t_units"]) for row in rows] == [
        ("b.txt", "1", "0", "1"),
        ("essay.txt", "3", "3", "3"),
    ]
    table = list(csv.DictReader(io.StringIO(site.owner.get(f"/api/studies/{study}/export").text)))
    assert json.loads(table[-1]["spans"]) == [{"start": 0, "end": 7, "label": "MAIN"}]
    for path in (
        "",
        "/clause-counts",
        "/clause-errors",
        "/clause-counts/result",
        "/agreement",
        '/clause-errors?pick={"group": "Sentence had to be split"}',
        "/clause-model",
        "/clause-import",
        "/concordance",
        f"/items/{left}",
        "/export",
    ):
        assert site.owner.get(f"/studies/{study}{path}").status_code == 200, path


@on_both_databases
def test_imported_spans_come_out_as_they_went_in_through_either_format(site):
    given = [
        marked(RIGHT, "one"),
        marked("😊 [M Go]. [M Stop\nnow]!", "one"),
        marked("[F Hi]", "../two"),
        marked("[F Hi]", "../two"),
    ]
    first, second, content = empty_study(site), empty_study(site), b"".join(jsonl(given))
    assert import_spans(site, first, {"old.jsonl": content})["messages"] == [
        "4 of 4 sentences imported with their spans."
    ]
    assert site.owner.get(f"/api/studies/{first}/clauses/export").content == content
    packed = site.owner.get(f"/api/studies/{first}/clauses/export", params={"format": "zip"}).content
    assert ZipFile(io.BytesIO(packed)).namelist() == ["one.tsv", "two.tsv"]
    import_spans(site, second, {"export.zip": packed})
    site.owner.post(f"/api/studies/{second}/detection")
    site.work()
    assert bracketed(site, second, "everything") == [sentence.bracketed() for sentence in given]


def test_an_import_joins_the_document_of_its_name_and_changes_no_answer(site):
    study = site.study({"essay.txt": ESSAY}, "clauses")
    answer(site.owner, ids(site, study)[0], "[F We stayed at home].")
    given = [marked(spans, "essay.txt") for spans in ("[M We stayed at home].", "[S Because it rained].", "[M New].")]
    assert len(import_spans(site, study, {"a.jsonl": b"".join(jsonl(given))})["messages"]) == 3
    assert bracketed(site, study) == ["[F We stayed at home].", "[S Because it rained]."]
    failed = import_spans(site, study, {"good.jsonl": b"".join(jsonl([marked("[F Hi]")])), "worse.jsonl": b"{"})
    assert (failed["state"], len(ids(site, study))) == ("failed", 3)


def test_a_convention_is_learned_adopted_and_overwrites_no_answer(site):
    people, verbs = ("We", "My sister", "The teachers", "Nobody"), ("wanted", "tried", "refused", "hoped")
    deeds = ("to leave early", "to sell the old car", "to learn French", "to win")
    taught = [marked(f"[M {who} {verb} [E {deed}]].", "taught") for who, verb, deed in product(people, verbs, deeds)]
    study = site.study({"essay.txt": "She promised to write soon. He decided to stay there."}, "clauses")
    api = f"/api/studies/{study}/clauses"
    job = site.owner.post(f"{api}/retraining").json()
    site.work()
    assert "at least 50" in site.owner.get(f"/api/studies/{study}/jobs/{job['id']}").json()["messages"][0]

    answer(site.owner, ids(site, study)[0])
    import_spans(site, study, {"a.jsonl": b"".join(jsonl(taught))})
    site.owner.post(f"{api}/retraining")
    site.work()
    trial = site.owner.get(f"{api}/models").json()["proposed"]
    assert (trial["old"]["EMBEDDED"]["f1"]["value"], trial["new"]["EMBEDDED"]["f1"]["value"]) == (0, 1)
    assert "Adopt the new model" in site.owner.get(f"/studies/{study}/clause-model").text
    assert bracketed(site, study, "assisted")[1] == "[M He decided to stay there]."

    assert site.owner.post(f"{api}/adoption", params={"made": 1}).is_client_error
    site.owner.post(f"{api}/adoption", params={"made": trial["made"]}).raise_for_status()
    site.work()
    assert bracketed(site, study, "assisted")[:2] == [
        "[M She promised to write soon].",
        "[M He decided [E to stay there]].",
    ]
    assert len(Annotator.from_bytes(site.owner.get(f"{api}/model").content)("They agreed to pay.").clauses) == 2

    # A model of an earlier encoder goes on working, and is retrained when the owner detects again.
    with site.database.write() as db:
        save_asset(db, study, ADOPTED, OF_FIRST_RELEASE)
    site.upload(study, {"later.txt": "They agreed to pay."})
    assert "[M They agreed [E to pay]]." in bracketed(site, study, "assisted")
    assert "an earlier version" in site.owner.get(f"/studies/{study}/clause-model").text
    assert site.owner.get(f"{api}/model").content == OF_FIRST_RELEASE
    site.owner.post(f"/api/studies/{study}/detection").raise_for_status()
    site.work()
    assert Annotator.from_bytes(site.owner.get(f"{api}/model").content).network is SHIPPED
    assert "an earlier version" not in site.owner.get(f"/studies/{study}/clause-model").text
    assert "[M They agreed [E to pay]]." in bracketed(site, study, "assisted")


def test_another_kind_of_study_has_none_of_this(site):
    study = site.owner.post("/api/studies", json={"name": "Datives"}).json()["id"]
    assert site.owner.post(f"/api/studies/{study}/clauses/retraining").status_code == 404


@pytest.mark.parametrize("format", ["jsonl", "tsv"])
def test_annotated_files_in_an_ordinary_upload_keep_their_spans(site, format):
    study = site.study({f"old.{format}": b"".join(WRITERS[format]([marked(WRONG)]))}, "clauses")
    assert bracketed(site, study) == [WRONG]


def test_one_tsv_file_names_its_documents_so_that_importing_it_adds_nothing(site):
    study = site.study({"my essay #1.txt": ESSAY, "é.txt": "It is late."}, "clauses")
    exported = site.owner.get(f"/api/studies/{study}/clauses/export?format=tsv&set=auto").content
    before, other = [(row["document"], row["text"]) for row in site.rows(study, "auto")], empty_study(site)
    for into in (study, other):
        import_spans(site, into, {"all.tsv": exported})
        assert [(row["document"], row["text"]) for row in site.rows(into, "auto")] == before


def test_reports_follow_a_split_sentence_into_a_merge(site):
    study = site.study({"essay.txt": "I was tired I slept. Because it rained. We left."}, "clauses")
    run_on, stranded, _ = ids(site, study)
    answer(site.owner, run_on, "[M I was tired] [M I slept].", cuts=[12])
    whole = "[M I was tired] [M I slept]. [S Because it rained]."
    answer(site.owner, stranded, whole, sentence=marked(whole).text, sentence_start=0, cuts=[12]).raise_for_status()
    errors = site.owner.get(f"/api/studies/{study}/reports/clause-errors").json()["results"]["errors"]
    assert {error["kind"]: (error["suggested"], error["corrected"]) for error in errors} == {
        "Sentence had to be split": ("I was tired I slept.", "I was tired ¶ I slept."),
        "Sentence had to be merged": ("Because it rained.", "I was tired ¶ I slept. Because it rained."),
        "SUBORDINATE labelled FRAGMENT": ("I slept. [F Because it rained].", "I slept. [S Because it rained]."),
    }
    with site.database.read() as db:
        steps = {step.label: step.counts.total() for step in funnel(db, db.get_one(Study, study)) if step.counts}
    assert steps == {
        "Found": 3,
        "merged": 1,
        "In the queue": 2,
        "Accepted by the machine": 2,
        "Kept": 1,
        "Still open": 1,
    }
    counts = site.owner.get(f"/studies/{study}/clause-counts/result").text
    assert "T-unit words ÷ T-units" in counts and "t_unit_words" not in counts
