"""A tap does what the screen said, and nothing is missed on coming back."""

import re

from browsing import LAPTOP, PHONE
from playwright.sync_api import expect
from serving import BLOCK, court


def test_the_gm_seats_only_whoever_has_the_code_that_they_type(server, person):
    table = court(server)
    gm, stranger, blue = person(PHONE).sits(table, "GM"), person(PHONE), person(PHONE)
    link = f"{server.url}/join/{table.id}/{table.invite}"
    code = blue.asks_for(link, "Blue")
    gm.lets_in("Blue", "0000")
    gm.sees("Nobody is waiting for Blue’s seat with that code", "#now")
    gm.type("Their code", code)
    codes = code, stranger.asks_for(link, "Blue")
    gm.look("two-at-the-door")
    assert not any(each in gm.page.locator("body").inner_text() for each in codes)
    gm.tap("Let Blue in")
    blue.sees("Blue", ".seat.me")
    stranger.sees("has not let you into that seat", "main")

    gm.tap("That was not Blue")
    gm.look("shut-out")
    gm.send()
    blue.sees("signed out", "main")
    assert table.get("Blue").is_success


def test_someone_who_gives_their_characters_name_is_asked_whether_they_mean_its_seat(
    server, person
):
    table = court(server)
    table.move("Red", "edit", name="Duelist", rename="Marshal Oriel")
    red, newcomer = person(PHONE), person(PHONE)
    for each in (red, newcomer):
        each.page.goto(f"{server.url}/join/{table.id}/{table.invite}")
        each.type("What should the others call you?", "oriel")
        each.tap("Take a seat")
        each.sees("Marshal Oriel is a character at this table, played by Red.", "dialog")
    red.look("are-you")
    red.tap("Yes, ask for Red’s seat")
    red.sees("Red has a seat at Test already", "main")
    newcomer.tap("No, I am new. Call me oriel")
    newcomer.sees("oriel joins the table")


def test_the_gm_signs_out_the_lost_device_on_returning(server, person):
    table = court(server)
    lost, new = person(PHONE).sits(table, "GM"), person(PHONE)
    new.page.goto(f"{server.url}/operator#{server.key}")
    new.page.get_by_text("The operator’s page", exact=True).click()
    new.page.wait_for_load_state("networkidle")
    new.page.locator(f"[data-post$='{table.id}/seat']").click()
    new.sees("Sign out your other devices?", "dialog[open]")
    new.look("sign-out")
    new.tap("Sign them out")
    new.sees("Only this device has your seat now.", "dialog[open]")
    lost.sees("signed out", "main")


def test_the_docks_challenge_takes_up_the_posted_action_or_describes_another(server, person):
    table = court(server)
    table.move("GM", "npc", name="Guard")
    table.move("Blue", "act", character="Spy", text="climbs the wall")
    red = person(PHONE).sits(table, "Red")
    red.tap("Challenge Spy")
    expect(red.front.get_by_label("climbs the wall")).to_be_checked()
    red.look("posted-action")
    red.tap("“climbs the wall”")
    expect(red.front.get_by_label("What are they doing")).to_be_visible()
    red.tap("“climbs the wall”")
    red.send()
    state = table.get("Red").json()["state"]
    assert ([each["action"] for each in state["offers"]], len(state["actions"])) == ([1], 1)


def test_a_cancelled_setting_is_forgotten_and_an_open_one_follows_the_table(server, person):
    table = court(server)
    gm = person(PHONE).sits(table, "GM")
    for form, label in (
        ("Set standing answers", "Reject up to strength"),
        ("Change house rules", "Discount"),
    ):
        gm.menu(form)
        was = gm.front.get_by_label(label, exact=True).input_value()
        gm.type(label, 5)
        gm.tap("Close")
        for _ in ("on the open page", "after a reload"):
            gm.menu(form)
            expect(gm.front.get_by_label(label, exact=True)).to_have_value(was)
            gm.page.reload()
    gm.menu("Change house rules")
    gm.tap("Insisting")
    table.move("GM", "rules", rules={"discount": 3})
    expect(gm.front.get_by_label("Discount", exact=True)).to_have_value("3")
    gm.send()
    rules = table.get("GM").json()["rules"]
    assert (rules["discount"], rules["insist"]) == (3, True)


def test_a_typed_strength_stays_and_enter_ticks_a_quality(server, person):
    table = server.table("starflower", "GM", "Red", "Blue")
    table.move("GM", "purse", seat="Blue", points=9)
    table.move("Red", "character", name="Duelist", qualities=["Bold", "Quick"])
    table.move("Blue", "character", name="Spy", qualities=["Sly"])
    red, blue = (person(LAPTOP).sits(table, seat) for seat in ("Red", "Blue"))
    red.tap("Challenge Spy")
    red.type("What are they doing, that you would stop?", "runs")
    red.type("Strength", 9)
    red.tap("Bold")
    red.sees("you can bid at most 8", "#sheet")
    red.tap("Quick")
    red.sees("they pay you up to 9", "#sheet")
    red.send()
    blue.page.get_by_label("Sly").press("Enter")
    blue.sees("You pay 8", "#now")
    assert len(table.get("Red").json()["state"]["offers"]) == 1


def test_a_double_tap_makes_one_table(own_server, person):
    def tables():
        key = {"Authorization": f"Bearer {own_server.key}"}
        return own_server.http.get("/operator", headers=key).text.count("last played")

    def double_tap(name):
        button = designer.page.get_by_role("button", name=name).first
        button.evaluate("(it) => { it.click(); it.click(); }")
        designer.sees("opens the table")

    designer = person(LAPTOP)
    designer.page.goto(own_server.url)
    double_tap("Try it alone")
    assert tables() == 1
    designer.page.goto(f"{own_server.url}/lab#{{}}")
    designer.tap("Personae")
    designer.tap("What are the odds?")
    designer.page.locator("#rule-sets summary").first.click()
    double_tap("Start a table with these")
    assert tables() == 2


def test_one_tap_on_help_reveals_no_hidden_foe(server, person):
    table = server.table("personae", "GM", "Red")
    table.move("GM", "identity", name="Lurker", hidden=True)
    table.move("Red", "pick", name="Isaude")
    table.move("Red", "challenge", actor="Isaude", kind="power", what="glares", skill="Impose")
    gm = person(PHONE).sits(table, "GM")
    gm.tap("Help Isaude")
    gm.sees("This reveals Lurker to everyone.", "dialog[open]")
    gm.look("caution")
    assert "Lurker" not in table.get("Red").text
    gm.send()
    gm.sees("Lurker helps Isaude")


def test_choosing_preternae_chooses_their_skill(server, person):
    table = server.table("personae", "GM", "Red")
    table.move("Red", "pick", name="Isaude")
    red = person(PHONE).sits(table, "Red")
    red.tap("Challenge")
    red.tap("Argue")
    red.tap("Lantern ward")
    expect(red.front.get_by_role("checkbox", name=re.compile("^Kindle"))).to_be_checked()
    red.tap("Argue")
    red.sees("You have changed Lantern ward’s own roll, Kindle, to Argue.", "#sheet")
    red.look("other-skill")


def test_since_you_left_is_shown_after_a_notices_link(server, person):
    table = court(server)
    blue = person(PHONE).sits(table, "Blue")
    blue.page.goto("about:blank")
    for number in range(20):
        table.move("GM", "say", text=f"Rumour {number}.")
    table.move("Red", "challenge", **BLOCK)
    link = table.get("Blue", "/log").json()["entries"][-1]["link"]
    blue.page.goto(f"{server.url}/t/{table.id}/entry/{link}")
    expect(blue.page.locator("#since")).to_be_in_viewport()
    blue.sees("Rumour 0.", "#since + .line")


def test_and_on_a_tab_that_slept(server, person):
    def hide(hidden):
        blue.page.evaluate(
            "(value) => { Object.defineProperty(document, 'hidden', { value, configurable: true });"
            " document.dispatchEvent(new Event('visibilitychange')); }",
            hidden,
        )

    table, blue, asleep, held = court(server), person(PHONE), [], []

    def relay(page):
        def from_server(message):
            held.append(lambda: page.send(message))
            while held and not asleep:
                held.pop(0)()

        page.connect_to_server().on_message(from_server)

    blue.page.route_web_socket("**/live*", relay)
    blue.sits(table, "Blue")
    table.move("GM", "say", text="Good night.")
    blue.sees("Good night.")
    hide(True)
    asleep.append(True)
    for number in range(20):
        table.move("GM", "say", text=f"Rumour {number}.")
    hide(False)
    asleep.clear()
    table.move("GM", "say", text="Good morning.")
    blue.sees("Rumour 0.", "#since + .line")
    expect(blue.page.locator("#since")).to_be_in_viewport()


def test_a_button_that_has_just_taken_anothers_place_ignores_the_tap_meant_for_that(server, person):
    table = server.table("personae", "GM", "Red", "Blue")
    for seat, name in (("Red", "Pike"), ("Blue", "Tam")):
        table.move(seat, "pick", name=name)
    table.move("GM", "escalate")
    table.move("GM", "reorder", order=["Pike", "Tam"])
    gm = person(PHONE, hasty=False).sits(table, "GM")
    steady = "(ms) => document.documentElement.style.setProperty('--steady-ms', ms)"
    gm.page.evaluate(steady, 60_000)  # however slow this machine is
    box = gm.page.get_by_role("button", name="End turn").bounding_box()
    table.move("Red", "end_turn")
    gm.sees("Tam is next")
    gm.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    gm.sees("has only just changed", ".steady")
    gm.look("steady")
    assert table.get("GM").json()["state"]["turn"] == "Tam"
    gm.page.get_by_role("button", name="End turn").press("Enter")
    gm.sees("Pike is next")
