"""Getting a seat, getting it back, and losing it."""

import re

from browsing import LAPTOP, PHONE
from playwright.sync_api import expect
from serving import BLOCK, court, until


def test_a_group_comes_back_at_a_new_address_with_no_cookies(serve, person):
    server = serve("--public-url", "http://127.0.0.1:1")
    table = court(server)
    table.move("Red", "say", text="The will is forged.", to="Blue")
    table.move("Red", "challenge", **BLOCK)
    server.flags = ("--public-url", f"http://localhost:{server.port}")
    server.restart()

    gm, blue, stranger = person(LAPTOP), person(PHONE), person(PHONE)
    stranger.page.goto(f"http://localhost:{server.port}")
    stranger.sees("needs a host’s link, or the operator’s key", "main")
    stranger.look("home-guarded")
    gm.page.goto(f"{server.url}/operator#{server.key}")
    gm.page.get_by_text("Open the lab").wait_for()
    gm.page.get_by_text("The operator’s page", exact=True).click()
    gm.look("operator")
    gm.tap("Take the GM’s seat")
    gm.sees("Whoever runs the server lets GM back into their seat")
    gm.tap("Keep them")
    link = gm.invitation()
    assert link.startswith("http://localhost")

    stranger.asks_for(link, "Red")
    gm.tap("Turn away")
    stranger.sees("has not let you into that seat", "main")

    code = blue.asks_for(link, " blue ")
    blue.look("door")
    gm.look("let-in")
    assert blue.page.request.get(link.partition("/join")[0] + table.path).status == 401
    gm.lets_in("Blue", code)
    blue.sees("The will is forged.")
    blue.tap("Accept")
    gm.sees("Blue accepts")


def test_a_private_link_moves_a_seat_once(server, person):
    table = court(server)
    laptop, phone, thief = person(LAPTOP).sits(table, "Red"), person(PHONE), person(PHONE)
    laptop.menu("Play on another device")
    link = laptop.page.locator("#private").input_value()
    laptop.look("private-link")
    for each in (phone, thief):
        each.page.goto(link)
        each.tap("Take my seat here")
        phone.sees("Red", ".seat.me")
    thief.sees("used up", "#trouble")


def test_one_phone_holds_two_seats_and_each_tab_keeps_its_own(server, person):
    table, phone = server.table("sealed"), person(PHONE)
    for name in ("Ann", "Bo"):
        phone.joins(f"{server.url}/join/{table.id}/{table.invite}", name)
    table.move("GM", "conflict", text="Who drives?")
    other_tab = phone.page.context.new_page()
    other_tab.goto(phone.page.url)
    phone.page.get_by_role("link", name="Ann").click()
    phone.sees("Ann", ".seat.me")
    phone.look("two-seats")
    other_tab.get_by_role("button", name="Pass").click()
    phone.sees("Bo has answered")
    expect(phone.page.locator("#story")).not_to_contain_text("You pass")
    phone.tap("Bid")
    phone.sees("You bid 0")


def test_the_gm_admits_a_spectator_closes_the_door_removes_a_seat_and_hands_over(server, person):
    table = court(server)
    table.move("GM", "npc", name="Poisoner", hidden=True)
    gm, red, blue = (person(PHONE).sits(table, seat) for seat in ("GM", "Red", "Blue"))
    gm.tap("Menu")
    gm.look("menu")
    gm.find("Admit spectators, or a TV")
    red.sees("GM opens the table to spectators")
    guest = person(PHONE)
    guest.page.goto(gm.invitation("spectators"))
    guest.type("What should the others call you?", "Guest")
    guest.tap("Watch")
    guest.sees("Guest joins the table, to watch")
    expect(guest.page.locator("#dock button:visible")).to_have_count(0)
    guest.look("spectator")

    gm.menu("Close invitations")
    guest.sees("GM closes the table to new players")
    assert table.join("Late").status_code == 403
    gm.menu("Open invitations")
    guest.sees("GM opens the table to new players")
    assert "is old" in table.join("Late").json()["detail"]

    gm.menu("Remove a seat")
    gm.tap("Blue")
    gm.send()
    red.sees("GM removes Blue")
    blue.sees("You have no seat at this table", "main")

    gm.menu("Make someone else GM")
    gm.send()
    red.sees("Poisoner waits in the wings")
    expect(gm.page.get_by_role("button", name="Invite")).to_have_count(0)
    gm.sees("GM hands the running of the table to Red")
    assert "Poisoner" not in gm.page.content() + guest.page.content()


def test_the_pause_is_in_reach_from_inside_a_form_and_the_list_names_nobody(server, person):
    table = court(server)
    red, blue = person(PHONE).sits(table, "Red"), person(PHONE).sits(table, "Blue")
    red.tap("Challenge")
    red.tap("Pause")
    blue.sees("The game is paused", "#now")
    blue.menu("Keep a subject out")
    blue.type("What should stay out?", "Spiders")
    blue.send()
    blue.tap("Resume")
    blue.sees("Play goes on")
    blue.tap("Pause")
    red.sees("Someone asks to keep this out: Spiders")
    blue.look("paused")
    blue.tap("Menu")
    blue.sees("Kept out: Spiders", "#menu")


def test_a_table_is_saved_deleted_and_restored_from_the_operators_page(own_server, person):
    table = court(own_server)
    table.move("Red", "say", text="Unmistakable words")
    gm, red = person(LAPTOP).sits(table, "GM"), person(PHONE).sits(table, "Red")
    gm.menu("Delete the table")
    with gm.page.expect_download() as saving:
        gm.page.get_by_text("Save its file first").click()
    file = saving.value.path()
    gm.tap("Delete it for good")
    red.sees("no such table", "main")
    own_server.restart()
    assert until(lambda: b"Unmistakable" not in own_server.stored(backups=False))

    gm.page.goto(f"{own_server.url}/operator")
    gm.type("The operator’s key", own_server.key)
    gm.tap("Go on")
    gm.sees("There are none yet", "main")
    gm.page.wait_for_load_state()
    cut = {"name": "cut.json", "mimeType": "application/json", "buffer": file.read_bytes()[:-90]}
    gm.page.locator("#file").set_input_files(cut)
    gm.sees("cut short", "#refused")
    gm.page.locator("#file").set_input_files(file)
    gm.sees("Unmistakable words")


def test_the_gm_sets_a_deadline_and_hands_a_seat_to_a_bot_from_the_menu(server, person):
    table = court(server)
    gm, blue = (person(PHONE).sits(table, seat) for seat in ("GM", "Blue"))
    gm.menu("Set a deadline")
    gm.tap("2 days")
    gm.look("deadline")
    gm.send()
    table.move("Red", "challenge", **BLOCK)
    blue.sees("Default for you: accept in 1 d 23 h", "#top")
    gm.menu("Hand a seat to a bot")
    gm.tap("Blue")
    gm.send()
    blue.sees(re.compile("Blue (accepts|rejects)"))
    blue.look("bot")
    blue.tap("Take my seat back")
    gm.sees("A bot no longer plays for Blue")
