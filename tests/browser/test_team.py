import csv
import hashlib

import openpyxl
from playwright.sync_api import expect

from tests.fixtures import assert_accessible

PASSWORD = "green ideas sleep"
THINGS = ("book", "letter", "ticket", "parcel")


def invitation(page, role):
    page.get_by_label("Invite as").select_option(role)
    page.get_by_role("button", name="Make a link").click()
    expect(page.get_by_text(f"can join as {role}")).to_be_visible()
    return page.get_by_label("Invitation link").input_value()


def join(page, name):
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Choose a password").fill(PASSWORD)
    page.get_by_role("button", name="Join the study").click()
    expect(page.locator("#notice")).to_contain_text(f"Welcome, {name}")


def answer(page, keys, note=""):
    """Presses, for each item that comes, the key for the thing in its sentence."""
    for _ in keys:
        sentence = page.locator("[data-candidate] .sentence").inner_text()
        key = next(key for thing, key in keys.items() if thing in sentence)
        if note and key == "n":
            page.keyboard.press("t")
            page.keyboard.type(note)
            page.keyboard.press("Escape")
        page.keyboard.press(key)
    expect(page.get_by_text("All done")).to_be_visible()
    expect(page.locator("#saved")).to_have_text("saved ✓")


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path()


def test_three_people_from_invitation_to_adjudicated_export(page, new_page, server):
    study = server.study({f"{thing[0]}.txt": f"She gave him a {thing}." for thing in THINGS})
    here = f"{server.url}/studies/{study}"
    page.goto(f"{here}/people")
    for_class, for_adjudicator = invitation(page, "checker"), invitation(page, "adjudicator")
    ada, ben, cy = new_page(), new_page(), new_page()
    for person, link in ((ada, for_class), (ben, for_class), (cy, for_adjudicator)):
        person.goto(link)
    assert_accessible(ada)
    for person, name in ((ada, "Ada"), (ben, "Ben"), (cy, "Cy")):
        join(person, name)

    page.goto(f"{here}/rounds")
    overlap = page.locator("article", has=page.get_by_role("heading", name="Overlap"))
    overlap.get_by_label("How many").fill("4")
    overlap.get_by_label("Each judged by").select_option("2")
    overlap.get_by_role("button").click()
    expect(page.locator("#notice")).to_contain_text("4")

    ada.get_by_role("link", name="Check", exact=True).click()
    answer(ada, dict(zip(THINGS, "ynnn", strict=True)), note="Too idiomatic")
    received = []
    ben.on("requestfinished", lambda request: "/api/" in request.url and received.append(request.response().text()))
    ben.get_by_role("link", name="Check", exact=True).click()
    answer(ben, dict(zip(THINGS, "yyyn", strict=True)))
    assert received and not any("Too idiomatic" in text or "Ada" in text for text in received)
    assert ben.goto(f"{here}/adjudicate").status == 403

    # Signing in from a page that needs a person leads to that page.
    cy.get_by_role("button", name="Sign out").click()
    cy.wait_for_url("**/sign-in")
    cy.goto(f"{here}/adjudicate")
    cy.get_by_label("Name").fill("cy")
    cy.get_by_label("Password").fill("not the password")
    cy.keyboard.press("Enter")
    expect(cy.locator("#notice")).to_contain_text("wrong")
    assert_accessible(cy)
    cy.get_by_label("Password").fill(PASSWORD)
    cy.keyboard.press("Enter")
    expect(cy.locator("[data-candidate] .answers")).to_contain_text("Too idiomatic")
    answer(cy, {"letter": "y", "ticket": "n"})

    page.goto(f"{here}/people")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove Ada").click()
    expect(page.locator("#notice")).to_contain_text("Removed")
    assert ada.goto(here).status == 404
    page.get_by_role("button", name="Reset password of Ben").click()
    invitation(page, "checker")
    assert_accessible(page)
    ben.goto(page.get_by_label("Reset link for Ben").input_value())
    ben.get_by_label("New password").fill("furiously colourless")
    ben.keyboard.press("Enter")
    ben.get_by_text("Your new password is set").wait_for()
    ben.get_by_role("link", name="Account").click()
    ben.get_by_label("What is it for?").fill("My R script")
    ben.get_by_role("button", name="Make a token").click()
    expect(ben.get_by_label("Your new token")).to_be_visible()
    assert_accessible(ben)

    cy.goto(f"{here}/export")
    with downloaded(cy, "checked as CSV").open(encoding="utf-8", newline="") as file:
        kept = {row["theme"]: row["decided_by"] for row in csv.DictReader(file)}
    assert kept == {"a book": "Ada; Ben", "a letter": "Cy"}


def test_a_snapshot_a_round_trip_and_the_difference(page, server, tmp_path):
    study = server.study({"a.txt": " ".join(f"She gave him a {thing}." for thing in THINGS)})
    here, ids = f"{server.url}/studies/{study}", [row["id"] for row in server.rows(study)]
    for id in ids:
        server.owner.put(f"/api/candidates/{id}/judgement", json={"verdict": "keep"})

    def freeze(name):
        page.goto(f"{here}/snapshots")
        page.get_by_label("Name").fill(name)
        page.get_by_role("button", name="Freeze").click()
        page.get_by_role("link", name=name).wait_for()

    freeze("As submitted")
    page.get_by_role("link", name="Round trip").click()
    edited = tmp_path / "edited.xlsx"
    with downloaded(page, "Download").open("rb") as file:
        workbook = openpyxl.load_workbook(file)
    data = workbook["data"]
    columns = {cell.value: cell.column for cell in data[1]} | {"Verb class": data.max_column + 1}
    for line, column, value in (
        (1, "Verb class", "Verb class"),
        (2, "Verb class", "transfer"),
        (3, "outcome", "reject"),
        (4, "AnRec", "alive"),
        (5, "ConTh", "abstract"),
    ):
        data.cell(line, columns[column], value)
    workbook.save(edited)
    server.owner.put(f"/api/candidates/{ids[1]}/judgement", json={"verdict": "unsure"})
    assert_accessible(page)
    page.get_by_label("The edited file").set_input_files(edited)
    page.get_by_role("button", name="Preview the changes").click()
    expect(page.get_by_text("2 changes and 1 conflict")).to_be_visible()
    assert_accessible(page)
    page.get_by_label("Take outcome from line 3").check()
    page.get_by_role("button", name="Merge").click()
    expect(page.get_by_text("3 values merged")).to_be_visible()

    freeze("As revised")
    assert_accessible(page)
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_text("0 rows added, 1 removed")).to_be_visible()
    expect(page.get_by_role("row", name="book")).to_contain_text("Verb_class: empty → transfer")
    assert_accessible(page)
    page.get_by_role("link", name="Snapshots").click()
    page.get_by_role("link", name="As submitted").click()
    digest = hashlib.sha256(downloaded(page, "As submitted as CSV").read_bytes()).hexdigest()
    expect(page.locator(".callout")).to_contain_text(digest)
    assert_accessible(page)
