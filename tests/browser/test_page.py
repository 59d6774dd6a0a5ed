"""The table page under mishap."""

from browsing import LAPTOP, PHONE
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>{{7*7}}\"'"


def court(server):
    table = server.table("starflower", "GM", "Red", "Blue")
    table.move("Red", "character", name="Duelist", qualities=["Bold"])
    table.move("Blue", "character", name="Spy", qualities=["Vain"])
    return table


def test_what_users_type_is_shown_as_text(server, person):
    table = server.table("starflower", MARKUP, "Red", name=MARKUP)
    table.move(MARKUP, "npc", name=MARKUP, profession=MARKUP)
    red = person(PHONE).sits(table, "Red")
    table.move("Red", "character", name="W" * 200, qualities=["W" * 200])
    table.move(MARKUP, "challenge", character=MARKUP, against="W" * 200, text=MARKUP, strength=1)
    for part in ("header h1", "#top", "#story", "#now", "#cards"):
        red.sees(MARKUP, part)
    assert red.page.locator("img").count() == 1
    red.look("long-names")
    for address in ("/", f"/join/{table.id}/{table.invite}"):
        reader = red if address == "/" else person(PHONE)
        reader.page.goto(server.url + address)
        reader.sees(MARKUP, "body")
        assert reader.page.locator("img").count() == 1


def test_a_refused_move_says_why_and_keeps_what_was_typed(server, person):
    red = person(PHONE).sits(court(server), "Red")
    red.tap("Challenge Spy")
    red.type("What are they doing, that you would stop?", "slips past")
    red.type("Strength", 30)
    red.page.keyboard.press("Enter")
    red.sees(
        "You have 7 free points and 0 helping Qualities, so you can bid at most 7.", "#sheet .error"
    )
    red.tap("Close")
    red.tap("Challenge Spy")
    expect(red.front.get_by_label("What are they doing")).to_have_value("slips past")


def test_a_double_click_and_a_lost_answer_each_take_effect_once(server, person):
    table = court(server)
    for _ in range(3):
        table.move("Red", "challenge", character="Duelist", against="Spy", text="runs", strength=1)
    blue = person(LAPTOP).sits(table, "Blue")
    blue.page.get_by_role("button", name="Accept").first.dblclick(delay=120)
    blue.sees("1 of 2", "#now")

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    blue.page.route("**/moves", lose_the_answer, times=1)
    blue.type("Say something", "Only once")
    blue.tap("Say")
    expect(blue.page.get_by_label("Say something")).to_have_value("")
    assert str(table.get("Blue", "/log").json()).count("'text': 'Only once'") == 1
    assert table.get("Blue").json()["state"]["points"]["Blue"] == 8


def test_a_push_keeps_the_focus_and_the_words(server, person):
    table = court(server)
    table.move("GM", "setup")
    red = person(LAPTOP).sits(table, "Red")
    red.type("What is the realm known for, beyond its borders?", "Glass and")
    table.join("Green")
    table.move("Blue", "compel", against="Duelist", quality="Bold", text="leaps", strength=1)
    red.sees("Dispute", "#now")
    red.page.keyboard.type(" grudges")
    table.move("Blue", "realm", answer="Wine")
    red.sees("Play moved on before you sent this", "#now")
    expect(red.page.get_by_label("What is the realm known for")).to_have_value("Glass and grudges")


def test_a_push_does_not_change_a_half_written_challenge(server, person):
    table = server.table("personae", "GM", "Red")
    table.move("GM", "quick_start")
    table.move("Red", "pick", name="Pike")
    red = person(PHONE).sits(table, "Red")
    red.tap("Challenge Bridge guard")
    for move in ("escalate", "escalate"):
        table.move("GM", move)
    table.move("GM", "retire", name="Bridge guard")
    red.sees("No longer on offer: Bridge guard", "#sheet")
    expect(red.front.get_by_label("Interaction")).to_be_checked()


def test_the_gm_undoes_and_answers_for_an_away_seat(server, person):
    table = court(server)
    gm, red = person(PHONE).sits(table, "GM"), person(LAPTOP).sits(table, "Red")
    table.move("Blue", "act", character="Spy", text="climbs the wall")
    red.tap("Challenge", ".thread")
    red.send()
    gm.menu("Mark a seat away")
    gm.tap("Blue")
    gm.send()
    gm.tap("Accept")
    red.sees("GM answers for Blue, who is away.")
    red.menu("Ask to undo")
    gm.sees("Red asks to take back a move", "#now")
    gm.look("undo-asked")
    gm.tap("Undo")
    expect(red.page.locator(".undone").last).to_contain_text("Blue accepts")
    gm.tap("Cancel Red’s offer")
    gm.menu("Change house rules")
    gm.tap("Insisting")
    gm.look("house-rules")
    gm.send()
    red.sees("Insist", "#play")


def test_a_page_without_its_socket_catches_up_and_reads_back(server, person):
    table = court(server)
    for number in range(100):
        table.move("GM", "say", text=f"Line {number}.")
    table.move("Red", "say", text="I have read all that.")
    red = person(PHONE)
    red.page.route_web_socket("**/live*", lambda socket: socket.close())
    red.sits(table, "Red", sign="Line 99.")
    table.move("GM", "say", text="Still there?")
    red.sees("Still there?")
    red.tap("Show earlier")
    red.sees("GM opens the table.")
    expect(red.page.locator(".talk")).to_have_count(102)


def test_the_other_pages_fit(server, person):
    table = court(server)
    for device in (PHONE, LAPTOP):
        visitor = person(device)
        for name, address, text in (
            ("home", "/", "Start a table"),
            ("join", f"/join/{table.id}/{table.invite}", "You are invited"),
            ("refused", f"/t/{table.id}", "You have no seat at this table"),
            ("rules-sealed", "/rules/sealed", "payout=losers"),
            ("rules-starflower", "/rules/starflower", "Our rulings"),
            ("rules-personae", "/rules/personae", "Our rulings"),
        ):
            visitor.page.goto(server.url + address)
            visitor.sees(text, "body")
            visitor.look(name)


def test_any_dice_can_be_rolled_and_undo_passes_over_them(server, person):
    table = court(server)
    red = person(PHONE).sits(table, "Red")
    red.menu("Roll any dice")
    red.type("Dice", "4d6kh3 )")
    red.tap("Roll any dice")
    red.sees("“)” cannot come here", "#sheet .error")
    red.type("Dice", "4d6kh3+100")
    red.send()
    table.move("GM", "undo")
    red.sees("GM takes back")
    kept = red.page.locator(".roll:not(.undone) .die:not(.dropped)").all_inner_texts()
    assert len(kept) == 3
    red.sees(f"Red rolls 4d6kh3+100: {100 + sum(map(int, kept))}")
    red.look("free-roll")


def test_a_form_waits_for_its_choices_and_says_when_it_is_not_getting_through(server, person):
    table = court(server)
    table.move("GM", "quick_start")
    red = person(PHONE).sits(table, "Red")
    with red.page.expect_response("**/preview*"):
        red.tap("Compel")
    red.tap("The Regent")
    red.tap("Loath to let go")
    red.type("What does it drive them to do?", "Clings to the seal")
    red.sees("If they accept", "#sheet")
    red.page.context.set_offline(True)
    expect(red.page.locator("#offline")).to_be_visible()
    red.tap("Compel")
    red.sees("Still trying", "#sheet")
    red.page.context.set_offline(False)
    red.sees("Red compels The Regent")


def test_two_questions_are_numbered_and_a_reason_is_not_covered(server, person):
    table = court(server)
    table.move("Blue", "edit", name="Spy", qualities=["Quick", "Quiet", "Quaint"])
    table.move("GM", "purse", seat="Blue", points=0)
    for text in ("runs", "hides"):
        table.move("Red", "challenge", character="Duelist", against="Spy", text=text, strength=2)
    blue = person(PHONE).sits(table, "Blue")
    blue.sees("1 of 2", "#now")
    expect(blue.page.get_by_text("Name more Qualities").first).to_be_in_viewport(ratio=1)
    blue.look("two-questions")


def test_a_form_stops_warning_of_a_pause_that_has_ended(server, person):
    table = court(server)
    red = person(PHONE).sits(table, "Red")
    red.tap("Challenge")
    table.move("Blue", "pause")
    red.sees("or is paused", "dialog[open]")
    table.move("Blue", "resume")
    expect(red.front).not_to_contain_text("or is paused")


def test_the_menu_does_not_wait_for_a_server_that_is_down(own_server, person):
    red = person(PHONE)
    red.page.clock.install(time=0)
    red.sits(court(own_server), "Red")
    own_server.kill()
    expect(red.page.locator("#offline")).to_be_visible()
    red.page.clock.pause_at(3600)  # so that no wait can run out
    red.tap("Menu")
    expect(red.page.locator("#menu")).to_be_visible()
