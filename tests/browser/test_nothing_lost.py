"""On a phone: nothing that is typed, tapped or missed is lost, doubled or misplaced."""

import pytest
from browsing import LAPTOP, PHONE
from playwright.sync_api import expect
from serving import BLOCK, court, fight, photo

MILL = "It grinds. %%Bones.%%\n\n## GM Notes\nHe drowned.\n\n## Looks\nAsk [[Corvin|a steward]]."

SLOW_RECAPS = """const quick = fetch, later = () => new Promise((done) => setTimeout(done, 700));
fetch = (url, options) => (url.includes("/recap?") ? later() : Promise.resolve())
    .then(() => quick(url, options))"""


def open_the_notebook(person):
    person.tap("Cast")
    person.tap("Notebook")


def story_of(table, seat="GM"):
    entries = table.get(seat, "/log").json()["entries"]
    return [told["line"] for entry in entries for told in entry["lines"]]


@pytest.mark.parametrize("by", ["mouse", "finger"])
def test_a_double_tap_on_start_begins_one_scene(server, person, by):
    table = court(server)
    table.move("GM", "npc", name="Lurker", hidden=True)
    table.move("GM", "prepare_scene", title="The gate")
    table.move("GM", "prepare_scene", title="The crypt", cast=["Lurker"])
    gm = person(LAPTOP if by == "mouse" else PHONE, hasty=False).sits(table, "GM")
    open_the_notebook(gm) if by == "finger" else gm.tap("Notebook")
    box = gm.page.get_by_label("Start The gate").bounding_box()
    spot = box["x"] + 20, box["y"] + 10
    tap = gm.page.touchscreen.tap if by == "finger" else gm.page.mouse.click
    tap(*spot)
    gm.page.wait_for_timeout(250)
    if by == "mouse":
        gm.page.mouse.down(click_count=2)
        gm.page.mouse.up(click_count=2)
    else:
        tap(*spot)
    gm.sees("The gate")
    gm.page.wait_for_timeout(500)
    assert "Lurker" not in table.get("Red").text


def test_secret_parts_are_marked_revealed_and_taken_back(server, person):
    table = court(server)
    table.move("GM", "page", title="The mill", text=MILL)
    gm, red = person(PHONE).sits(table, "GM"), person(PHONE).sits(table, "Red")
    open_the_notebook(gm)
    gm.tap("The mill")
    expect(gm.page.locator(".secret-part")).to_have_count(2)
    gm.look("secret-parts")
    gm.tap("View as a player")
    expect(gm.page.locator(".leaf .prose")).to_have_text("It grinds. Looks Ask a steward.")
    gm.look("as-a-player")
    gm.tap("Back to my view")
    gm.tap("Show everyone")
    gm.send()
    red.sees("Ask a steward.")
    gm.page.get_by_role("link", name="GM shows “The mill”.").click()
    gm.tap("Reveal")
    red.sees("It grinds. Bones.")
    red.look("handout")
    assert "drowned" not in red.page.content()
    red.page.reload()
    red.page.get_by_role("link", name="GM shows “The mill”.").click()
    red.sees("It grinds.", ".leaf")
    red.page.keyboard.press("Escape")
    gm.tap("Take back")
    gm.send()
    red.sees("GM takes a page back.")
    assert [words for words in ("The mill", "It grinds") if words in red.page.content()] == []


def test_a_refused_command_stays_in_the_box(server, person):
    red = person(PHONE).sits(court(server), "Red")
    red.type("Say something", "/wisper Blue I have the seal")
    red.tap("Say")
    red.sees("The commands are /w NAME", "#talk")
    expect(red.page.get_by_label("Say something")).to_have_value("/wisper Blue I have the seal")
    red.look("unknown-command")
    red.type("Say something", "/w Blue I have the seal")
    red.tap("Say")
    red.sees("Red, privately to Blue")


@pytest.mark.parametrize("reloading", [False, True])
def test_a_post_whose_answer_is_lost_leaves_the_box_and_is_sent_once(server, person, reloading):
    table = court(server)
    red = person(PHONE).sits(table, "Red")
    red.page.route("**/moves?*", lambda route: route.fetch())  # it lands, and is never answered
    if reloading:
        red.page.route("**/landed?*", lambda route: route.abort())
    red.type("Say something", "Only once")
    red.tap("Say")
    red.sees("Only once")
    if reloading:
        red.page.unroute("**/landed?*")
        red.page.reload()
    expect(red.page.get_by_label("Say something")).to_have_value("")
    assert [line.get("quote") for line in story_of(table)].count("Only once") == 1


def test_back_and_a_reload_keep_the_text_of_an_edit(server, person):
    table = court(server)
    table.move("Red", "say", text="A thought")
    red = person(PHONE).sits(table, "Red")
    red.on_post("A thought", "Edit your post")
    red.type("Your post", "A long second thought")
    red.page.go_back()
    red.card("Duelist", "Edit")
    red.tap("More choices")
    red.type("Secret notes", "A long history")
    red.page.go_back()
    red.page.reload()
    table.move("GM", "edit", name="Duelist", qualities=["Bold"])
    red.on_post("A thought", "Edit your post")
    red.sees("This is your unsaved draft", "#sheet")
    red.send()
    red.sees("A long second thought")
    red.card("Duelist", "Edit")
    red.look("sheet-draft")
    red.send()
    duelist = table.get("Red").json()["state"]["characters"]["Duelist"]
    assert (duelist["secret_notes"], duelist["qualities"]) == ("A long history", ["Bold"])


def test_a_draft_follows_its_page_through_a_new_title(server, person):
    table = court(server)
    table.move("GM", "page", title="Mill", text="One", shared=True)
    red = person(PHONE).sits(table, "Red")
    open_the_notebook(red)
    red.tap("Mill")
    red.tap("Edit")
    red.type("Text", "One\nTwo")
    red.page.go_back()
    table.move("GM", "page", title="Old mill", was={"title": "Mill"})
    table.move("GM", "page", title="Mill", text="Another", shared=True)
    red.tap("Old mill")
    red.tap("Edit")
    red.send()
    pages = table.get("GM", "/notebook").json()["pages"]
    assert [(page["title"], page["text"]) for page in pages] == [
        ("Mill", "Another"),
        ("Old mill", "One\nTwo"),
    ]


def test_a_form_does_not_go_unnoticed_without_its_picture(server, person):
    table = court(server)
    red = person(PHONE).sits(table, "Red")
    red.page.route("**/pictures?*", lambda route: route.abort())
    open_the_notebook(red)
    red.tap("New page")
    red.type("Title", "A map")
    file = {"name": "map.jpg", "mimeType": "image/jpeg", "buffer": photo()}
    red.page.locator("dialog[open] [type=file]").set_input_files(file)
    red.tap("Save the page")
    red.sees("Nothing is sent yet. “map.jpg” did not reach the table.", "#sheet .foot")
    assert table.get("Red", "/notebook").json()["pages"] == []


def test_missed_posts_are_read_only_once_they_have_been_on_the_screen(server, person):
    table = court(server)
    for number in range(6):
        table.move("Red", "challenge", **BLOCK | {"strength": 0, "text": f"Slip {number} " * 20})
        table.move("Blue", "accept")
    table.move("GM", "session", title="Next week")
    table.move("Blue", "say", text="Back soon.")
    blue = person(PHONE).sits(table, "Blue", "Back soon")
    page, here = blue.page, blue.page.url
    page.goto("about:blank")
    table.move("GM", "say", text="Missed 0")
    page.add_init_script(SLOW_RECAPS)
    page.goto(here)
    blue.sees("Slip 5", ".recap")
    expect(page.locator("#since")).to_be_in_viewport()
    page.wait_for_timeout(700)
    page.reload()
    blue.sees("Slip 5", ".recap")
    expect(page.locator("#since + .line")).to_contain_text("Missed 0")

    page.goto("about:blank")
    for number in range(1, 40):
        table.move("GM", "say", text=f"Missed {number}")
    page.goto(here)
    blue.sees("Slip 5", ".recap")
    expect(page.locator("#since")).to_be_in_viewport()
    blue.look("since-you-left")
    page.wait_for_timeout(700)
    blue.type("Say something", "I will read the rest later.")
    blue.tap("Say")
    blue.sees("I will read the rest later.")
    page.goto("about:blank")
    page.goto(here)
    first_unread = page.locator("#since + .line blockquote")
    expect(first_unread).to_be_in_viewport()
    assert 5 < int(first_unread.inner_text().split()[1]) < 15


def test_a_search_leads_to_pages_and_prepared_scenes(server, person):
    table = court(server)
    table.move("GM", "page", title="The mill", text="A heron nests here.")
    table.move("GM", "show_page", title="The mill")
    table.move("GM", "prepare_scene", title="Dawn", text="The heron flies.")
    gm = person(PHONE).sits(table, "GM")
    for link, sign, within in (
        ("The mill", "A heron nests here.", "#sheet"),
        ("GM shows “The mill”.", "A heron nests here.", "#sheet"),
        ("Dawn", "Dawn", "#pages"),
    ):
        gm.page.goto(f"{server.url}/t/{table.id}/search?as=1&q=heron")
        gm.page.get_by_role("link", name=link, exact=True).click()
        gm.sees(sign, within)


def test_what_everyone_must_see_is_on_a_phone_and_on_the_tv(server, person):
    table = fight(server)
    table.move("Mara", "page", title="The flood", segments=6, filled=2, shared=True, pinned=True)
    table.move("Red", "keep_out", subject="Spiders")
    table.move("Mara", "spectators", open=True)
    red, tv = person(PHONE).sits(table, "Red"), person(LAPTOP)
    red.page.goto(f"{server.url}/t/{table.id}?as=1")  # as the GM's own address bar has it
    tv.page.goto(
        f"{server.url}/join/{table.id}/{table.get('Mara', '/invitations').json()['spectators']}"
    )
    tv.page.locator("#as-tv").click()
    for each in (red, tv):
        expect(each.page.locator(".dial:visible")).to_be_in_viewport(ratio=1)
        each.look("pinned-clock")
    expect(tv.page.get_by_text("Kept out: Spiders")).to_be_visible()


def test_a_challenge_that_lands_never_shows_a_refusal(server, person):
    table = fight(server)
    red = person(PHONE).sits(table, "Red")
    red.tap("Challenge Bridge guard")
    red.tap("Knives")
    red.sees("of the time", "#sheet")
    red.page.evaluate("""() => new MutationObserver(() => {
        const shown = document.querySelector("[open] :is(.error:not(:empty), .outlook .warning)");
        if (shown) window.flashed = shown.textContent;
    }).observe(sheet, { subtree: true, childList: true })""")

    def slowly(route):
        answer = route.fetch()
        red.page.wait_for_timeout(700)
        route.fulfill(response=answer)

    red.page.route("**/moves?*", slowly)
    red.send()
    assert red.page.evaluate("window.flashed") is None


def test_a_preternaes_targets_cannot_be_cleared(server, person):
    table = fight(server)
    green = person(PHONE).sits(table, "Green")
    green.card("Isaude", "Edit")
    targets = green.page.locator("dialog[open] [name=targets]").first
    targets.locator("xpath=ancestor::details[1]/summary").click()
    targets.fill("")
    green.tap("Save the sheet")
    green.sees("Still to answer: Targets", "#sheet")


def test_the_gm_sees_what_an_undo_would_take_with_it(server, person):
    table = court(server)
    table.move("Red", "act", character="Duelist", text="slips")
    table.move("Red", "undo")
    table.move("Blue", "challenge", character="Spy", action=1, strength=2)
    table.move("Blue", "act", character="Spy", text="hides")
    gm, blue = person(PHONE).sits(table, "GM"), person(PHONE).sits(table, "Blue")
    gm.sees("This also takes back 1 other move. Blue’s move: Spy challenges", "#now")
    gm.look("undo-request")
    gm.tap("Undo")
    blue.sees("Taken back with it: Blue’s move: Spy challenges")
    expect(blue.page.locator(".opening:not(.undone)")).to_contain_text("hides")
    blue.look("undone")
    gm.menu("Undo an earlier move")
    gm.tap("Red’s move: Red plays Duelist.")
    gm.sees("all stay", "#sheet")
    gm.look("undo-earlier")


def test_two_who_add_to_one_list_of_a_sheet_both_keep_their_rows(server, person):
    table = court(server)
    red = person(LAPTOP).sits(table, "Red")
    red.card("Duelist", "Edit")
    rows = red.front.locator(".list[data-name=qualities] input")
    had = [row.input_value() for row in rows.all()]
    red.front.locator(".list[data-name=qualities]").get_by_text("+ Add").click()
    rows.last.fill("Lucky")
    table.move("GM", "edit", name="Duelist", qualities=[*had[1:], "Lame"])
    red.sees("Play has just changed", "#sheet")
    assert [row.input_value() for row in rows.all()] == [*had[1:], "Lucky", "Lame"]


def test_a_form_that_was_sent_is_no_draft_after_a_reload(server, person):
    red = person(PHONE).sits(court(server), "Red")
    red.tap("Act")
    red.front.locator("textarea").fill("I bow")
    red.send()
    red.sees("I bow")
    red.page.reload()
    red.tap("Act")
    expect(red.page.locator("#sheet textarea")).to_have_value("")
