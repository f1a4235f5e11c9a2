from playwright.sync_api import expect

from tests.browser.typist import made_up_corpus
from tests.fixtures import assert_accessible


def test_training_coding_plan_and_reopening_from_the_pages(page, server):
    study = server.study(made_up_corpus(20))
    here = f"{server.url}/studies/{study}"
    for card in server.owner.get(f"/api/studies/{study}/queue?limit=4").json():
        server.owner.put(f"/api/candidates/{card['id']}/judgement", json={"verdict": "keep"})

    page.goto(f"{here}/rounds")
    assert_accessible(page)
    page.get_by_role("spinbutton", name="Items").fill("2")
    page.get_by_role("button", name="Draw the training items").click()
    page.get_by_label("Explanation").first.fill("Someone receives it.")
    assert_accessible(page)
    page.get_by_role("button", name="Save the answers").click()
    coding = page.locator("article", has_text="Feature coding")
    coding.get_by_label("Animacy of the recipient").check()
    coding.get_by_label("How many").fill("2")
    coding.get_by_label("Each judged by").select_option("1")
    coding.get_by_role("button").click()
    expect(page.get_by_role("rowheader", name="Coding: Animacy")).to_be_visible()

    page.goto(here)
    page.locator("article", has_text="with feedback").get_by_role("button").click()
    page.wait_for_selector("[data-candidate]")
    page.keyboard.press("n")
    expect(page.locator("#feedback")).to_contain_text("The answer is keep; you said reject. Someone receives it.")
    assert_accessible(page)
    for key in ("Enter", "y"):
        page.keyboard.press(key)
    expect(page.locator("#feedback")).to_contain_text("Right")
    page.keyboard.press("Enter")
    expect(page.locator("#score")).to_contain_text("1 of 2")

    page.goto(here)
    page.locator("article", has_text="Coding").get_by_role("button").click()
    page.wait_for_selector("[data-candidate]")
    for key in "y22":
        page.keyboard.press(key)
    expect(page.get_by_text("All done")).to_be_visible()
    assert sorted(row["AnRec"] for row in server.rows(study, "checked")) == ["animate"] * 2 + ["inanimate"] * 2

    page.goto(f"{here}/progress")
    expect(page.get_by_role("row", name="Owner")).to_contain_text("1 right of 2")
    assert_accessible(page)
    page.goto(f"{here}/plan")
    page.get_by_role("button", name="Check the least certain").click()
    expect(page.get_by_text("Audit of the sure ends")).to_be_visible()
    assert_accessible(page)
    page.goto(f"{here}/rounds/reopen")
    assert_accessible(page)
    page.get_by_label("Name of the new round").fill("Again")
    page.get_by_role("button", name="Reopen 4 items").click()
    expect(page.get_by_role("rowheader", name="Again")).to_be_visible()
    assert server.rows(study, "checked") == []
