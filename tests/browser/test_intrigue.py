"""An evening of talk: a short menu, private threads, replies, stars, and a book at the end."""

import re

import pytest
from browsing import LAPTOP, PHONE
from playwright.sync_api import expect
from serving import photo

SEATS = ("Mara", "Ann", "Bo", "Cy")


def court(server, game="starflower"):
    table = server.table(game, *SEATS)
    table.move("Mara", "quick_start")
    for seat in SEATS[1:]:
        picking = (
            prompt for prompt in table.get(seat).json()["prompts"] if prompt["move"] == "pick"
        )
        table.move(seat, "pick", name=next(picking)["fields"][0]["options"][0]["value"])
    table.move("Mara", "session", title="The wake", first=False)
    return table


def says(person, text):
    person.type("Say something", text)
    person.tap("Say")
    person.sees(text)
    expect(person.page.locator("#talk textarea")).to_be_focused()
    expect(person.page.locator("#talk textarea")).to_have_value("")


@pytest.mark.parametrize("game", ["starflower", "personae"])
def test_the_menu_is_short_and_finds_any_action(server, person, game):
    table = court(server, game)
    for seat, most in (("Ann", 10), ("Mara", 14)):
        sitter = person(PHONE).sits(table, seat)
        sitter.tap("Menu")
        expect(sitter.page.locator("#menu")).to_be_visible()
        assert (
            5 < sitter.page.locator("#menu .inside :is(button, a, input):visible").count() <= most
        )
        inside = sitter.page.locator("#menu .inside")
        assert inside.evaluate("inside => inside.scrollHeight <= inside.clientHeight")
        sitter.look(f"menu-{game}-{seat}")
    sitter.tap("Settings")
    sitter.look(f"settings-{game}")
    sitter.page.keyboard.type("deadl")
    sitter.page.keyboard.press("Enter")
    sitter.sees("An answer may take", "dialog[open]")


def test_what_is_done_to_a_seat_is_on_the_seat(server, person):
    gm = person(LAPTOP).sits(court(server), "Mara")
    gm.tap("Bo", "#everyone")
    gm.tap("Mark a seat away")
    gm.send()
    gm.sees("Mara marks Bo as away.")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_an_evening_of_intrigue(server, person, scheme):
    table = court(server)
    picture = table.upload("Mara", photo((900, 500))).json()["picture"]
    table.move(
        "Mara", "scene", title="The long gallery", text="The candles gutter.", picture=picture
    )
    phone, laptop = (device | {"color_scheme": scheme} for device in (PHONE, LAPTOP))
    ann, bo, gm = (
        person(on).sits(table, seat)
        for on, seat in ((phone, "Ann"), (phone, "Bo"), (laptop, "Mara"))
    )
    ann.type("Say something", "Who holds the seal?")
    gm.sees("Ann is typing", "#typing")
    says(ann, "Who holds the seal? Over to Bo.")
    expect(bo.page).to_have_title("● Your move · Test")
    bo.on_post("Who holds", "Reply")
    bo.look(f"replying-{scheme}")
    says(bo, "Not I, cousin.")
    expect(bo.page).to_have_title("Test")
    expect(gm.page.locator(".answers")).to_contain_text("Who holds the seal?")
    gm.on_post("Not I", "Star it for the recap")
    expect(ann.page.get_by_label("Starred")).to_have_count(1)

    table.move("Cy", "say", text="We crown the bastard at dawn.", to=["Ann", "Bo"])
    expect(ann.page.locator("#threads .unread")).to_have_text("Only Bo and Cy")
    ann.look(f"unread-{scheme}")
    ann.tap("Only Bo and Cy")
    expect(ann.page.locator("#story .line:visible")).to_have_count(1)
    says(ann, "Agreed.")
    ann.look(f"thread-{scheme}")
    bo.sees("Ann, privately to Bo and Cy")
    assert (gm.page.locator("#typing").text_content(), gm.page.locator("#threads *").count()) == (
        "",
        0,
    )
    ann.tap("Everyone")
    says(ann, "A toast!")
    gm.sees("A toast!")
    gm.look(f"intrigue-{scheme}")

    gm.menu("Next game session")
    expect(gm.page.locator("[name=previously]")).to_have_value(re.compile("Not I, cousin"))
    gm.look(f"previously-{scheme}")
    gm.send()
    bo.sees("Bo: “Not I, cousin.”")
    gm.menu("End the story")
    gm.tap("Nobody")
    gm.send()
    bo.type("Your epilogue", "He keeps bees.")
    bo.look(f"epilogue-{scheme}")
    bo.tap("Tell it")
    gm.sees("Bo’s epilogue")
    book = table.get("Mara", "/transcript?format=html&secrets=false").text
    assert [
        words in book for words in ("keeps bees", "data:image/webp", "played by Ann", "bastard at")
    ] == [True, True, True, False]
    reader = person(laptop)
    reader.page.set_content(book)
    reader.look(f"book-{scheme}")


def test_a_draft_stays_in_its_thread_and_its_tab(server, person):
    table = court(server)
    for other in ("Bo", "Cy"):
        table.move(other, "say", text=f"Psst, from {other}", to="Ann")
    ann = person(PHONE).sits(table, "Ann")
    box = ann.page.locator("#talk textarea")
    ann.tap("Only Bo")
    expect(ann.page.locator("#play")).to_be_hidden()
    box.fill("We betray Cy.")
    table.move("Mara", "say", text="A bell tolls.")
    expect(ann.page.locator("#threads .unread").first).to_have_text("Everyone")
    for thread in ("Only Cy", "Everyone"):
        ann.tap(thread)
        expect(box).to_have_value("")
    ann.tap("Only Bo ✎")
    other_tab = ann.page.context.new_page()
    other_tab.goto(ann.page.url)
    other_tab.get_by_role("button", name="Everyone").click()
    ann.page.reload()
    expect(box).to_have_value("We betray Cy.")
    expect(ann.page.get_by_text("A bell tolls.")).to_be_hidden()
    ann.look("thread-after-a-reload")
    ann.tap("Say")
    ann.sees("Ann, privately to Bo")
    ann.tap("Everyone")
    expect(ann.page.locator("#threads")).not_to_contain_text("✎")


def test_a_letter_is_read_and_a_post_that_is_taken_down_leaves_the_recap(server, person):
    table = court(server)
    table.move("Bo", "say", text="A slip of the tongue")
    table.move("Bo", "star", position=(slip := table.get("Bo").json()["position"]))
    table.move("Mara", "session", title="The morning after")
    table.move("Mara", "page", title="A letter", text="Burn this.", readers=["Ann"])
    ann = person(PHONE).sits(table, "Ann")
    ann.sees("Burn this.")
    ann.page.locator("#story [data-page-id]").last.click()
    ann.sees("Burn this.", "#sheet")
    ann.page.keyboard.press("Escape")
    ann.tap("Act")
    ann.sees("What do they do?", "#sheet")
    expect(ann.page.locator(".recap").last).to_contain_text("A slip")
    table.move("Bo", "take_down", position=slip)
    expect(ann.page.locator("body")).not_to_contain_text("A slip")


def test_threads_hold_still_and_a_whisper_that_was_held_up_is_sent_once(server, person):
    table = court(server)
    for other in ("Bo", "Cy"):
        table.move(other, "say", text=f"Psst, from {other}", to="Ann")
    ann = person(PHONE).sits(table, "Ann")
    table.move("Bo", "say", text="Still there?", to="Ann")
    ann.on_post("Still there?", "Reply")
    expect(ann.page.locator("#threads button")).to_have_text(["Everyone", "Only Cy", "Only Bo"])
    expect(ann.page.locator("#play")).to_be_hidden()
    held = []
    ann.page.route("**/moves?*", lambda route: held.append(route))
    ann.type("Say something", "At dawn.")
    with ann.page.expect_request("**/moves?*"):
        ann.tap("Say")
    ann.tap("Only Cy")
    ann.type("Say something", "Nothing is planned.")
    held[0].continue_()
    ann.sees("At dawn.", "body")
    expect(ann.page.locator("#threads")).not_to_contain_text("✎")
    expect(ann.page.locator("#talk .error")).to_be_empty()
    expect(ann.page.locator("#talk textarea")).to_have_value("Nothing is planned.")
