from playwright.sync_api import expect

from alternant.alternations.declared import EXAMPLE
from tests.fixtures import assert_accessible


def test_edit_a_declaration_then_filter_a_recurring_error(page, server):
    study = server.study({"a.txt": "I think that it rains. She believes he left. We regret that they lost."}, "own")
    page.goto(f"{server.url}/studies/{study}/declaration")
    expect(page.locator("#matches")).to_contain_text("1 that")
    assert_accessible(page)
    editor = page.get_by_label("The declaration")
    editor.fill(EXAMPLE.replace('dep = "ccomp"', 'dep = "ccmp"'))
    expect(page.locator("#matches")).to_contain_text("Did you mean “ccomp”?")
    editor.fill(EXAMPLE.replace('"believe"', '"believe", "regret"'))
    expect(page.locator("#matches")).to_contain_text("2 that")
    page.get_by_role("button", name="Save and detect").click()
    expect(page.get_by_text("3 items to check")).to_be_visible()

    page.goto(f"{server.url}/studies/{study}/concordance")
    page.get_by_role("link", name="regret").click()
    page.get_by_role("button", name="Make a filter from it").click()
    expect(page.get_by_text("Nobody kept any of them")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Apply this filter").click()
    expect(page.get_by_role("link", name="1 item")).to_be_visible()
    assert len(server.rows(study, "auto")) == 2
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#notice")).to_contain_text("Undone")
    server.wait(study)
    assert len(server.rows(study, "auto")) == 3
