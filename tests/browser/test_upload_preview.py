from playwright.sync_api import expect

from tests.corpus.samples import SAMPLES
from tests.fixtures import assert_accessible


def test_an_ambiguous_table_is_asked_about_before_the_import(page, server):
    study = server.owner.post("/api/studies", json={"name": "Pairs", "alternation": "dative"}).json()["id"]
    page.goto(f"{server.url}/studies/{study}")
    files = {
        "pairs.csv": "id,question,answer\n1,What did you give him then?,I gave my nephew a kite.\n",
        "talk.txt": SAMPLES["ice"],
        "texts.csv": "document,variety\ntalk,Irish\n",
        "scan.pdf": "%PDF-1.7",
    }
    chosen = [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()]
    page.locator("#files").set_input_files(chosen)
    expect(page.get_by_text("Several columns could hold the text: question, answer")).to_be_visible()
    expect(page.get_by_role("button", name="Start the import")).to_be_disabled()
    assert_accessible(page)
    page.locator("#text-column").select_option("answer")
    expect(page.get_by_text("I gave my nephew a kite.")).to_be_visible()
    page.get_by_role("button", name="Start the import").click()
    page.wait_for_url(f"**/studies/{study}")
    server.wait(study)
    found = {row["recipient"]: row for row in server.rows(study)}
    assert (found["my nephew"]["theme"], found["my aunt"]["variety"]) == ("a kite", "Irish")
