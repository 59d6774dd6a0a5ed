"""People who are rarely there at the same time."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from browsing import LAPTOP, PHONE
from playwright.sync_api import expect
from serving import BLOCK, court, until


def test_a_conflict_between_two_who_are_never_connected_together(server, person):
    table = court(server)
    table.move("GM", "deadline", seconds=172_800)
    red, blue = person(LAPTOP), person(PHONE, timezone_id="Asia/Tokyo", locale="en-GB")
    blue.sits(table, "Blue").page.goto("about:blank")

    red.sits(table, "Red")
    expect(red.page.locator(".seat.offline")).to_have_count(2)
    red.type("Say something", "She draws her blade, *very* **slowly**. <b>")
    red.tap("Say")
    red.tap("Challenge Spy")
    red.type("What are they doing, that you would stop?", "Slips past the door")
    red.send()
    red.sees("Default for Blue: accept in 1 d 23 h", "#top")
    red.page.goto("about:blank")
    for number in range(90):
        table.move("GM", "say", text=f"Rumour {number}", ooc=True)

    blue.page.goto(server.url)
    expect(blue.page).to_have_title("● Your move · Stakes")
    blue.sees("92 new", ".tables")
    blue.look("home-your-move")
    blue.page.get_by_text("Your move").click()
    expect(blue.page).to_have_title("● Your move · Test")
    expect(blue.page.locator("#since")).to_be_in_viewport()
    expect(blue.page.locator("#since + .line em")).to_have_text("very")
    expect(blue.page.locator(".seat.offline")).to_have_count(2)
    due = datetime.fromtimestamp(
        table.get("Blue").json()["clocks"][0]["due"], ZoneInfo("Asia/Tokyo")
    )
    blue.sees(f"{due.hour}:{due:%M})", "#top")
    blue.look("coming-back")
    blue.tap("Reject")
    expect(blue.page).to_have_title("Test")
    blue.page.goto("about:blank")

    red.page.goto(f"{server.url}/t/{table.id}")
    expect(red.page.locator(".fresh", has_text="Blue rejects")).to_be_in_viewport()
    red.look("coming-back")
    red.menu("Read in character only")
    expect(red.page.get_by_text("Rumour 89")).to_be_hidden()


def test_drafts_edits_links_and_search(server, person):
    table = court(server)
    red = person(PHONE, permissions=["clipboard-read", "clipboard-write"]).sits(table, "Red")
    blue = person(LAPTOP).sits(table, "Blue")
    table.move("GM", "say", text="Désirée knows.", to="Red")
    red.tap("Whisper, or speak as someone or out of character")
    red.tap("Blue", "#talk")
    red.type("Say something", "Half a thought")
    red.tap("Act")
    red.type("What do they do?", "Half a deed")
    red.page.reload()
    red.tap("Say")
    blue.sees("Red, privately to Blue")
    red.tap("Everyone")
    red.tap("Act")
    red.send()
    blue.sees("Half a deed")
    red.page.reload()
    expect(red.page.get_by_label("Say something")).to_have_value("")

    red.on_post("Half a thought", "Edit your post")
    red.type("Your post", "A whole thought about Desiree")
    red.send()
    blue.sees(re.compile(r"\(edited\)\s+A whole thought"))
    blue.page.locator(".line", has_text="A whole thought").get_by_label("Reply, star").click()
    expect(blue.page.locator("#sheet .choices")).to_have_text(
        "ReplyStar it for the recapCopy a link"
    )
    red.look("edited")
    red.page.locator(".opening .when").click()
    link = red.page.evaluate("navigator.clipboard.readText()")
    blue.page.goto(link)
    blue.sees("Half a deed", ":target")
    for number in range(85):
        table.move("GM", "say", text=f"Rumour {number}")
    blue.page.goto(link)
    blue.sees("Half a deed", ".reading :target")

    for who, found in ((red, 2), (blue, 1)):
        who.page.goto(f"{server.url}/t/{table.id}")
        who.menu("Read and keep")
        who.type("Search the story", "DESIREE")
        who.tap("Search")
        expect(who.page.locator(".found .line")).to_have_count(found)
        who.look("search")


def test_notices_and_standing_answers_are_set_up_in_the_browser(serve, webhook, person):
    table = court(serve("--notices", f"discord,{webhook.url}"))
    blue = person(PHONE, permissions=["notifications"]).sits(table, "Blue")
    blue.menu("Notices")
    blue.tap("Tell me when it is my move")
    blue.type("Address", "https://example.org/hook")
    blue.tap("Save")
    blue.sees("only to a Discord", "#sheet")
    blue.type("Address", f"{webhook.url}/blue")
    blue.tap("Save")
    blue.tap("Send a trial")
    blue.sees("The trial was sent", "#sheet")
    blue.look("notices")
    assert "trial" in webhook.next()["message"]
    blue.tap("Close")

    webhook.answers = [(410, {})]
    blue.page.evaluate("document.hasFocus = () => false")
    table.move("Red", "challenge", **BLOCK)
    blue.sees("Your move", "#announcer")
    shown = (
        "navigator.serviceWorker.getRegistration('/static/').then((it) => it.getNotifications())"
    )
    assert (
        until(lambda: blue.page.evaluate(f"{shown}.then((all) => all[0]?.title)"))
        == "Your move: Test"
    )
    expect(blue.page.get_by_text("Notices have stopped")).to_be_visible(timeout=30_000)

    blue.menu("Set standing answers")
    blue.type("Reject up to strength", 3)
    blue.look("standing")
    blue.send()
    blue.sees("Blue’s standing answer applies")


def test_on_plain_http_the_page_says_that_it_cannot_notify(serve, person):
    server = serve("--public-url", "http://table.test")
    table, red = court(server), person(PHONE)
    red.page.context.add_cookies(
        [{"name": f"seat-{table.id}", "value": table.tokens["Red"], "url": "http://table.test"}]
    )
    red.page.goto(f"http://table.test:{server.port}/t/{table.id}")
    red.menu("Notices")
    red.sees("no HTTPS address", "#sheet")


def test_a_whisper_to_someone_who_has_gone_is_not_said_aloud(server, person):
    table = court(server)
    red = person(PHONE).sits(table, "Red")
    red.tap("Whisper, or speak as someone or out of character")
    red.tap("Blue", "#talk")
    red.type("Say something", "I did it.")
    table.move("GM", "remove", seat="Blue")
    for _ in ("on the open page", "from the draft"):
        red.sees("GM removes Blue")
        red.tap("Say")
        red.sees("“Blue” is not a seat", "#talk")
        red.page.reload()
    assert "I did it" not in table.get("GM", "/log").text
