from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from alternant.studies.checking.answers import independent_answers
from alternant.studies.checking.draws import allocate
from alternant.studies.checking.rounds import main_round
from tests.fixtures import on_both_databases
from tests.studies.calls import judge, queue, row, start


def independent(site, study):
    with site.database.read() as db:
        return [(given.item_id, given.verdict) for given in independent_answers(db, main_round(db, study))]


@given(st.integers(1, 200), st.dictionaries(st.text(max_size=2), st.integers(1, 50), min_size=1))
def test_each_stratum_gets_its_share_to_within_one_item(size, strata):
    sizes, total = allocate(size, strata), sum(strata.values())
    assert sum(sizes.values()) == min(size, total)
    assert all(abs(sizes[name] - min(size, total) * count / total) < 1 for name, count in strata.items())


@on_both_databases
def test_an_overlap_for_everyone_waits_for_every_checker_and_a_dispute_for_the_adjudicator(site, study):
    checkers = [site.join(study, name) for name in ("A", "B", "C")]
    adjudicator = site.join(study, "J", "adjudicator")
    start(site, study, "overlap", size=4, stratify_by="medium")
    shared = set(queue(checkers[0], study)) & set(queue(checkers[1], study))
    assert Counter(row(site, study, item)["medium"] for item in shared) == {"spoken": 2, "written": 2}
    agreed, disputed, *_ = shared
    for checker in checkers:
        assert row(site, study, agreed)["outcome"] == "open"
        judge(checker, agreed, "keep")
        judge(checker, disputed, "keep" if checker is checkers[0] else "unsure", note="hard to say")
    assert row(site, study, agreed)["decided_by"] == "A; B; C"
    assert row(site, study, disputed, "assisted") is None
    (card,) = adjudicator.get(f"/api/studies/{study}/disputes").json()
    assert card["id"] == disputed and "hard to say" in card["html"]
    assert (
        checkers[0]
        .put(f"/api/candidates/{disputed}/judgement", json={"verdict": "keep", "adjudicates": True})
        .status_code
        == 403
    )
    judge(adjudicator, disputed, "keep", adjudicates=True)
    assert row(site, study, disputed, "checked")["decided_by"] == "J"
    assert adjudicator.get(f"/api/studies/{study}/disputes").json() == []


def test_an_answer_changed_after_seeing_the_others_is_not_independent(site, study):
    checker = site.join(study, "A")
    start(site, study, "overlap", size=100, percent=True, people=2)
    seen, unseen = queue(checker, study, 2)
    judge(checker, seen, "keep")
    judge(site.owner, seen, "reject")
    site.owner.get(f"/studies/{study}/concordance").raise_for_status()
    judge(checker, unseen, "keep")
    judge(site.owner, seen, "keep")
    judge(site.owner, unseen, "unsure")
    assert sorted(independent(site, study)) == sorted(
        [(seen, "keep"), (seen, "reject"), (unseen, "keep"), (unseen, "unsure")]
    )
    assert row(site, study, seen)["outcome"] == "keep"


@on_both_databases
def test_training_gives_feedback_and_is_neither_data_nor_agreement(site, study):
    assert "check 2 more" in site.owner.post(f"/api/studies/{study}/rounds/training", json={"size": 2}).json()["detail"]
    for item in queue(site.owner, study, 2):
        judge(site.owner, item, "keep", note="She receives it.")
    round = start(site, study, "training", size=2)["id"]
    trainee = site.join(study, "T")
    assert "receives" not in trainee.get(f"/api/studies/{study}/queue", params={"round": round}).text
    wrong, right = queue(trainee, study, round=round)
    assert judge(trainee, wrong, "reject", round=round)["guide"] == {"value": "keep", "explanation": "She receives it."}
    judge(trainee, right, "keep", round=round)
    assert row(site, study, wrong)["outcome"] == "keep"
    judge(trainee, wrong, "keep", round=round)
    assert "1 of 2" in trainee.get(f"/studies/{study}/rounds/{round}/score").text
    assert independent(site, study) == []


@on_both_databases
def test_coded_features_replace_the_machines_once_people_agree(site, study):
    site.owner.post(
        f"/api/studies/{study}/features", json={"name": "Sense", "levels": ["transfer", "other"]}
    ).raise_for_status()
    rounds = start(site, study, "coding", features=["AnRec", "Sense"], size=3, people=2, among="accepted")
    first, second = site.join(study, "A"), site.join(study, "B")
    item, disputed, _ = queue(first, study, round=rounds["AnRec"])
    assert "animate" not in first.get(f"/api/studies/{study}/queue", params={"round": rounds["AnRec"]}).text
    assert "AnRec" not in first.post(f"/studies/{study}/items/{item}/features", json={}).text
    for coder in (first, second):
        assert row(site, study, item)["AnRec"] == "animate"
        judge(coder, item, "inanimate", round=rounds["AnRec"])
        judge(coder, item, "transfer", round=rounds["Sense"])
        judge(coder, disputed, "transfer" if coder is first else "other", round=rounds["Sense"])
    coded = row(site, study, item)
    assert (coded["AnRec"], coded["Sense"], coded["set_by_people"]) == ("inanimate", "transfer", "AnRec; Sense")
    assert row(site, study, item, "auto")["AnRec"] == "animate"
    assert [(card["id"], card["feature"]) for card in site.owner.get(f"/api/studies/{study}/disputes").json()] == [
        (disputed, "Sense")
    ]


@on_both_databases
def test_reopening_asks_again_and_keeps_the_earlier_answers(site, study):
    careless, careful = site.join(study, "Careless"), site.join(study, "Careful")
    items = queue(careless, study, 3)
    for item in items:
        judge(careless, item, "keep", note="first try")
    other = judge(careful, queue(careful, study, 1)[0], "keep")["id"]
    people = {person["name"]: person for person in site.owner.get(f"/api/studies/{study}/progress").json()}
    assert (people["Careless"]["checking"]["done"], people["Careless"]["checking"]["left"]) == (3, 8)
    start(site, study, "reopen", name="Again", selection={"person": people["Careless"]["id"]})
    assert [found["id"] for found in site.rows(study, "checked")] == [other]
    assert queue(careful, study, 3) == items
    judge(careful, items[0], "reject")
    assert row(site, study, items[0])["outcome"] == "reject"
    assert "first try" in site.owner.get(f"/studies/{study}/items/{items[0]}").text


def test_a_latecomer_does_not_reopen_what_every_checker_had_decided(site, study):
    checkers = [site.join(study, name) for name in ("A", "B")]
    start(site, study, "overlap", size=100, percent=True)
    item = queue(checkers[0], study, 1)[0]
    for checker in checkers:
        judge(checker, item, "keep")
    late, _ = site.join(study, "Late"), site.join(study, "Later")
    judge(late, item, "keep")
    assert row(site, study, item, "checked")["decided_by"] == "A; B; Late"


def test_an_overlap_can_be_taken_back_where_it_has_not_begun(site, study):
    first, second = site.join(study, "A"), site.join(study, "B")
    start(site, study, "overlap", size=100, percent=True, people=3)
    once, twice = queue(first, study, 2)
    for checker, item in ((first, once), (first, twice), (second, twice)):
        judge(checker, item, "keep")
    assert site.owner.delete(f"/api/studies/{study}/rounds/overlap").json() == {"items": 11}
    assert [row(site, study, item)["outcome"] for item in (once, twice)] == ["keep", "open"]


def test_a_checker_cannot_answer_excluded_or_training_items_and_a_sample_leaves_those_out(site, study):
    trained = judge(site.owner, queue(site.owner, study, 1)[0], "keep")["id"]
    start(site, study, "training", size=1)
    checker, excluded = site.join(study, "A"), next(found["id"] for found in site.rows(study) if found["excluded_by"])
    for item in (trained, excluded):
        assert checker.put(f"/api/candidates/{item}/judgement", json={"verdict": "reject"}).status_code == 403
    site.owner.put(f"/api/studies/{study}/plan", json={"kind": "sample", "size": 5})
    site.work()
    assert start(site, study, "overlap", size=100, percent=True) == {"items": 5, "open_again": 0}


def test_an_overlap_says_how_many_checked_items_wait_again(site):
    study = site.study()
    for item in queue(site.owner, study, 3):
        judge(site.owner, item, "keep")
    assert start(site, study, "overlap", size=100, percent=True, people=2)["open_again"] == 3
    assert site.owner.get(f"/studies/{study}/concordance?person=1").text.count(">waiting<") == 3
