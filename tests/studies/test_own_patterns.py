from alternant.alternations.declared import EXAMPLE
from tests.fixtures import on_both_databases
from tests.studies.calls import judge, queue

THAT = "I think that it rains. She believes he left. We regret that they lost."


def declare(site, study, toml):
    response = site.owner.put(f"/api/studies/{study}/declaration", json={"toml": toml})
    site.work()
    return response


def test_a_study_detects_with_its_own_declaration_and_keeps_judgements_when_it_changes(site):
    study, other = (site.study({"a.txt": THAT}, "own") for _ in range(2))
    think, _ = site.rows(study)
    assert (think["construction"], think["subject"], think["PrnSubject"]) == ("that", "it", "pronominal")
    judge(site.owner, think["id"], "keep")
    declare(site, study, EXAMPLE.replace('"believe"', '"believe", "regret"')).raise_for_status()
    assert [(row["verb"], row["outcome"]) for row in site.rows(study)] == [
        ("think", "keep"),
        ("believe", "open"),
        ("regret", "open"),
    ]
    assert len(site.rows(other)) == 2


def test_roles_can_be_renamed_only_until_something_is_judged(site):
    study = site.study({"a.txt": THAT}, "own")
    declare(site, study, EXAMPLE.replace("subject", "topic")).raise_for_status()
    assert [row["topic"] for row in site.rows(study)] == ["it", "he"]
    judge(site.owner, queue(site.owner, study)[0], "keep")
    assert "must keep their names" in declare(site, study, EXAMPLE).json()["detail"]
    assert len(site.rows(study, "checked")) == 1


@on_both_databases
def test_an_own_filter_shows_its_effect_applies_to_later_texts_and_can_be_undone(site):
    study = site.study(
        {"a.txt": "She gave him a book. They gave her the book. We gave them a cake. He sent me a book."}
    )
    kept, unjudged, cake, sent = (row["id"] for row in site.rows(study))
    judge(site.owner, kept, "keep")
    before, address = site.rows(study), f"/api/studies/{study}/exclusions"
    conditions = {"lemma": "Give", "heads": {"theme": "book"}}
    would = site.owner.post(f"{address}/effect", json=conditions).json()
    assert (would["outcomes"], would["kept_by_someone"], would["examples"]) == (
        {"keep": 1, "open": 1},
        1,
        [kept, unjudged],
    )
    assert site.rows(study) == before

    name = site.owner.post(address, json=conditions).json()["name"]
    site.upload(study, {"b.txt": "I gave you a book."})
    assert [row["excluded_by"] for row in site.rows(study)] == [name, name, "", "", name]
    assert sorted(queue(site.owner, study)) == [row["id"] for row in site.rows(study, "auto")] == [cake, sent]
    assert [row["id"] for row in site.rows(study, "checked")] == [kept]

    site.owner.delete(address, params={"name": name}).raise_for_status()
    site.work()
    assert site.rows(study)[:4] == before
    assert len(queue(site.owner, study)) == 4


def test_each_line_of_a_concordance_is_a_candidate(site):
    lines = "Left,Node,Right\nthe old man,Robbed,the bank twice\nand nobody ever,robs,a library\n"
    study = site.study({"rob.csv": lines}, "concordance")
    assert [(row["node"], row["sentence"]) for row in site.rows(study)] == [
        ("robbed", "the old man Robbed the bank twice"),
        ("robs", "and nobody ever robs a library"),
    ]
    judge(site.owner, queue(site.owner, study)[0], "keep")
    assert len(site.rows(study, "checked")) == 1
    repeated = site.upload(study, {"more.csv": "ID,Left,Node,Right\n7,so I,robbed,him\n9,so I,robbed,him\n"})
    assert (site.rows(study)[-1]["unit"], "hit 9" in repeated["messages"][0]) == ("hit 7", True)
    assert "Robbed" in site.owner.get(f"/studies/{study}/concordance").text
