"""An evening is prepared and played. The table moves house, and a latecomer reads the recap."""

from browsing import LAPTOP, PHONE
from playwright.sync_api import expect
from serving import court, photo


def add_picture(person, colour):
    file = {"name": "it.jpg", "mimeType": "image/jpeg", "buffer": photo((500, 900), colour)}
    person.front.locator(".picture input").set_input_files(file)
    person.sees("Remove the picture", "#sheet")
    expect(person.front.get_by_alt_text("The picture")).to_be_visible()


def test_an_evening_from_its_preparation_to_next_weeks_recap(server, serve, person, tmp_path):
    table = court(server)
    gm, red = person(LAPTOP).sits(table, "GM"), person(PHONE).sits(table, "Red")
    table.move("GM", "npc", name="Chancellor", hidden=True, secret_qualities=["Poisoned the queen"])
    gm.card("Chancellor", "Portrait")
    add_picture(gm, "purple")
    gm.send()

    (vault := tmp_path / "vault" / ".trash").mkdir(parents=True)
    (vault / "Old.md").write_text("Binned")
    (vault.parent / "Saltworks.md").write_text("---\ntags: x\n---\n# Pans\nRun by [[Chancellor]].")
    gm.tap("Notebook")
    gm.tap("Import notes")
    gm.front.get_by_label("A whole folder").set_input_files(vault.parent)
    gm.sees("1 of 1 notes", "#imported")
    gm.tap("Close")
    gm.tap("New page")
    gm.sees("Markdown works", "#sheet")
    gm.type("Title", "The letter")
    gm.type("Text", "Meet me at the [[Saltworks]], **alone**.")
    add_picture(gm, "tan")
    gm.look("page-form")
    gm.send()
    table.move("GM", "page", title="The tide", segments=6, filled=2, shared=True, pinned=True)
    gm.tap("New scene")
    gm.sees("Who is in it?", "#sheet")
    gm.type("Title", "The crypt")
    gm.tap("Chancellor")
    add_picture(gm, "navy")
    gm.send()
    gm.menu("Title this first session")
    gm.type("Title", "The will")
    gm.send()
    gm.sees("The crypt", "#pages")
    gm.look("notebook")

    gm.tap("Start The crypt")
    red.sees("Scene 1: The crypt")
    gm.tap("The letter", "#pages")
    gm.tap("Show everyone", "#sheet")
    gm.sees("goes in the story", "#sheet")
    gm.send()
    red.sees("Meet me at the Saltworks, alone.")
    table.move("GM", "say", text="You are late.", **{"as": "Chancellor"})
    expect(red.page.locator(".talk .portrait")).to_have_js_property("naturalWidth", 900)
    red.look("handout")
    red.page.get_by_role("link", name="Saltworks").click()
    red.sees("no page or character", "#sheet")
    red.tap("Close")
    red.tap("Cast")
    red.tap("Notebook")
    red.tap("The tide", "#pages")
    red.tap("Fill a segment", "#sheet")
    gm.sees("Red sets the clock “The tide” to 3 of 6.")
    red.look("clock")
    red.tap("Edit", "#sheet")
    red.sees("Markdown works", "#sheet")
    red.type("Text", "Red’s line")
    table.move("Blue", "page", title="The tide", text="Blue’s line")
    red.send()
    assert table.get("Blue", "/notebook").json()["pages"][0]["text"] == "Blue’s line\nRed’s line"

    gm.menu("Roll any dice")
    gm.type("Dice", "1d20")
    gm.tap("Only me")
    gm.send()
    gm.sees("GM rolls 1d20")
    table.move(
        "Red",
        "challenge",
        character="Duelist",
        against="Chancellor",
        text="Burns the will.",
        strength=2,
    )
    table.move("GM", "accept")
    red.sees("The action is stopped.")
    expect(red.page.locator("body")).not_to_contain_text("1d20")

    other, new_gm, late = serve(), person(LAPTOP), person(PHONE)
    (file := tmp_path / "table.json").write_bytes(table.get("GM", "/export").content)
    new_gm.page.goto(f"{other.url}/operator#{other.key}")
    new_gm.page.get_by_text("The operator’s page").click()
    new_gm.page.wait_for_load_state("networkidle")
    new_gm.page.get_by_label("A table’s file").set_input_files(file)
    new_gm.sees("restored")
    new_gm.menu("Next game session")
    new_gm.type("Your own words", "A week has passed.")
    new_gm.send()
    new_gm.sees("Scene 1: The crypt", ".recap")
    expect(new_gm.page.locator(".handout img")).to_have_js_property("naturalWidth", 900)
    new_gm.look("recap")
    new_gm.menu("Invite")
    invitation = new_gm.page.get_by_role("link", name="Seat someone else on this device")
    late.joins(other.url + invitation.get_attribute("href"), "Green")
    new_gm.page.keyboard.press("Escape")
    recap = late.page.locator("#story > .recap").first
    for told in ("Enter Duelist and Spy.", "GM shows “The letter”.", "“Burns the will.”"):
        expect(recap).to_contain_text(told)
    expect(recap).to_be_in_viewport()
    expect(late.page.locator("body")).not_to_contain_text("Poisoned")
    late.look("latecomer")
    late.menu("The notebook")
    late.sees("The letter", "#pages")
    late.look("notebook")
    expect(late.page.get_by_text("Previously")).to_have_count(1)


def test_a_page_scrolls_by_space_has_a_draft_to_discard_and_yields_to_a_sheet(server, person):
    table = court(server)
    table.move("GM", "npc", name="Mill", secret_notes="Haunted")
    table.move("GM", "page", title="Mill", text="Wheels\n\n" * 80)
    gm = person(LAPTOP).sits(table, "GM")
    gm.tap("Notebook")
    gm.tap("Mill", "#pages")
    gm.sees("Wheels", "#sheet")
    gm.page.keyboard.press("Space")
    gm.page.wait_for_function("() => document.querySelector('#sheet .inside').scrollTop > 0")
    for _ in range(2):
        gm.tap("Edit", "#sheet")
        gm.type("Text", "oops")
        gm.page.keyboard.press("Escape")
        gm.tap("Mill", "#pages")
    gm.tap("Edit", "#sheet")
    gm.tap("Discard it", "#sheet")
    expect(gm.front.get_by_label("Text")).to_have_value(("Wheels\n\n" * 80).strip())
    gm.look("discarded")
    gm.page.goto(f"{server.url}/t/{table.id}/search?q=haunted")
    gm.page.get_by_role("link", name="Mill").click()
    gm.sees("Haunted", "#sheet")
