"""A game is written in the browser, played from a phone, and changed in the middle."""

import re

from browsing import LAPTOP, PHONE
from playwright.sync_api import expect

from stakes.rulebook.house_rules import example

SIXTH = '''title = "Goats <img src=x onerror=alert(1)>"
rules = "Climb. <script>alert(1)</script> ![a](http://127.0.0.1:9/a.png) [b](javascript:alert(1))"

[house_rules]
Summit = 8

[ratings.Virtues]
names = ["Hooves", "Horns"]
max = 3
budget = 3

[resources.Wind]
max = 3
start = 3

[moves."Climb <b>on"]
ask.Virtue = { from = "Virtues" }
ask.Slope = { who = "gm", max = 3, usual = 1 }
ask.Scramble = { after = true, cost = "wind -= 1", about = "+2" }
roll = """
height = 2d6 + virtue - slope + 2 * scramble
Up <i>high: height >= summit
Down: otherwise
"""
outcome."Up <i>high" = { result = "win", text = "You reach {height}. <u>Baa</u>" }
'''


def test_a_sixth_game_from_the_editor_to_a_phone(own_server, person, tmp_path):
    designer, player = person(LAPTOP), person(PHONE)
    page = designer.page
    page.goto(own_server.url)
    page.get_by_text("Write a rulebook").click()
    designer.sees("With Right gear", "#exhibits")
    designer.look("editor")
    page.get_by_role("textbox", name="The rulebook").fill(SIXTH.replace("- slope", "- slop"))
    designer.sees("Line 21: ", "#faults")
    expect(page.locator("#marks .fault")).to_have_text(
        "height = 2d6 + virtue - slop + 2 * scramble"
    )
    designer.look("editor-fault")
    page.reload()
    designer.sees("Did you mean “slope”?", "#faults")
    page.get_by_role("textbox", name="The rulebook").fill(SIXTH)
    designer.sees("Hooves 0 and Slope 127.8%", "#exhibits")
    designer.type("Horns", 2)
    designer.sees("Horns 2 and Slope 158.3%", "#exhibits")
    designer.tap("Playtest")
    designer.sees("of the time, and loses", "#findings")
    designer.look("lab-rulebook")
    own_server.restart()
    link = designer.opens(
        own_server, "Goats <img src=x onerror=alert(1)>", "Mara", "We throw real dice"
    )

    player.joins(link, "Ann")
    player.tap("Make a character")
    player.type("Name", "Nanny")
    player.type("Hooves", 3)
    player.look("rulebook-making")
    player.send()
    player.tap("Climb <b>on")
    player.sees("Up <i>high 72% · Down 28%", "dialog[open]")
    player.send()
    designer.tap("Roll")
    player.tap("2")
    player.tap("3")
    player.tap("These are my dice")
    player.sees("So far: Down")
    player.tap("Scramble")
    player.sees("You reach 9. <u>Baa</u>")
    player.sees("Wind 3 → 2")

    (tmp_path / "goats.toml").write_text(SIXTH.replace("Horns", "Beard"))
    designer.menu("Bring in a changed rulebook")
    page.get_by_label("The rulebook’s file").set_input_files(tmp_path / "goats.toml")
    designer.sees("You will be asked what became of Horns.", "dialog[open]")
    designer.send()
    designer.tap("It is gone")
    designer.sees("Nanny: gains Beard 0 and loses Horns 0.", "#now")
    designer.tap("Bring it in")
    player.sees("A changed rulebook comes in")
    for address in (player.page.url, link, player.page.url.replace("?", "/rules?")):
        player.page.goto(address)
        assert (
            player.page.locator("main img[src$=x], main img[src$=png], u, [href^=java]").count()
            == 0
        )
    player.sees("<script>alert(1)</script>", "main")


def test_the_editor_offers_keys_and_examples_and_keeps_each_tabs_draft(own_server, person):
    designer = person(PHONE)
    page, text = designer.page, designer.page.get_by_role("textbox", name="The rulebook")
    page.goto(f"{own_server.url}/rulebooks")
    text.fill('title = "Mine"\n[resources.Luck]\n')
    text.press_sequentially("sta")
    designer.sees("What it starts at", "#offers")
    designer.look("editor-offers")
    text.press("Tab")
    text.press_sequentially(" = 2")
    page.get_by_label("Add", exact=True).select_option("A move with a roll")
    designer.sees("No move reads or changes “Luck”", "#faults")
    designer.look("editor-warning")
    designer.tap("Save")
    designer.sees("Saved as version", "#status")
    first = text.input_value()
    text.fill(f"# Older\n{first}")
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator("#text")).to_have_value(first.strip())
    other.locator("#text").fill(f"# Newer\n{first}")
    other.get_by_role("button", name="Save").click()
    expect(other.locator("#status")).to_contain_text("Saved as version")
    page.reload()
    designer.sees("older than the saved version", "#status")
    with page.expect_event(
        "dialog", lambda asked: asked.dismiss() or "next version?" in asked.message
    ):
        designer.tap("Save")


def test_back_to_the_editor_shows_what_was_last_saved(own_server, person):
    first = example("close-calls")
    own_server.http.post("/rulebooks/save", json={"text": first, "overwrite": True})
    designer = person(LAPTOP)
    designer.page.goto(f"{own_server.url}/rulebooks?title=Close+Calls")
    designer.type("The rulebook", first.replace("Patch up", "Lie low"))
    designer.tap("Save")
    designer.sees("Saved as version 2", "#status")
    designer.page.goto(own_server.url)
    designer.page.go_back()
    expect(designer.page.locator("#text")).to_have_value(re.compile("Lie low"))


def test_the_gm_brings_in_the_saved_version(own_server, person):
    gm = person(LAPTOP)
    gm.opens(own_server, "Close Calls", "Mara")
    changed = example("close-calls").replace("Patch up", "Lie low")
    own_server.http.post("/rulebooks/save", json={"text": changed, "overwrite": True})
    gm.menu("Bring in a changed rulebook")
    gm.tap("Use the saved version")
    gm.sees("No sheet changes.", "dialog[open]")
    gm.send()
    gm.sees("A changed rulebook comes in")


def test_saving_never_replaces_a_version_that_its_writer_has_not_seen(own_server):
    def save(text, **more):
        return own_server.http.post("/rulebooks/save", json={"text": text, **more}).status_code

    second, third = (SIXTH.replace("Summit = 8", f"Summit = {n}") for n in (9, 10))
    assert [save(SIXTH), save(second, was=SIXTH), save(third, was=SIXTH)] == [200, 200, 409]
    assert [save(third, overwrite=True), save("title = 1\nmoves = 2")] == [200, 422]
