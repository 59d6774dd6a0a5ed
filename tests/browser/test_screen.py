"""What the table page does for every game: answers in reach, results that are seen, and a TV."""

import pytest
from browsing import LAPTOP, ON_ITS_SIDE, PHONE, phone
from playwright.sync_api import expect
from serving import BLOCK, GUARDS, court, fight

QUALITIES = [f"Has a way with {each}" for each in ("horses", "locks", "children", "the truth")] + [
    "Never forgets a face, or a slight",
    "Owed a favour by the Regent",
]


@pytest.mark.parametrize("device", [phone(375, 553), phone(320, 568), ON_ITS_SIDE], ids=str)
def test_every_quality_and_price_is_in_reach(server, person, device):
    table = court(server)
    table.move("Blue", "edit", name="Spy", qualities=QUALITIES)
    table.move("Red", "challenge", **BLOCK)
    blue = person(device).sits(table, "Blue")
    blue.look("qualities")
    assert blue.can_reach(blue.page.locator("#now :is(.chip, .answers button)"))
    blue.tap(QUALITIES[-1])
    blue.sees("It happens. You pay 2.", "#now")
    blue.tap("Reject")
    blue.sees("Blue pays Red 2 points.", ".good .gist")
    blue.tap("Challenge Duelist")
    blue.look("bid")
    assert blue.can_reach(blue.front.locator(".foot button"))
    blue.send()
    blue.sees("What was just said aloud.")


def test_with_a_keyboard_up_no_button_covers_a_field(server, person):
    red = person(phone(360, 330)).sits(fight(server), "Red")
    red.tap("Challenge Bridge guard")
    red.sees("Pick a skill", "#sheet")
    assert red.can_reach(red.front.locator("textarea"))
    red.look("keyboard")


def test_back_closes_a_form_and_the_cast_and_only_then_leaves(server, person):
    table, red = court(server), person(PHONE)
    red.page.goto(f"{server.url}/rules/sealed")
    red.sits(table, "Red")
    red.page.locator("#glance").click()
    red.card("Duelist", "Edit")
    expect(red.page.locator("#sheet")).to_be_visible()
    for closing in ("#sheet", "#cast", "#everyone"):
        red.page.evaluate("history.back()")
        expect(red.page.locator(closing)).to_be_hidden()
    red.tap("Menu")
    red.tap("Close", "#menu")
    red.page.evaluate("history.back()")
    red.page.wait_for_url("**/rules/sealed")


def test_a_result_stays_in_view_until_it_has_been_seen(server, person):
    table, red = court(server), person(PHONE)
    red.page.clock.install(time=0)
    red.sits(table, "Red")
    red.page.clock.pause_at(10)
    table.move("Red", "challenge", **BLOCK)
    table.move("Blue", "accept")
    for number in range(15):
        table.move("GM", "say", text=f"Rumour {number}.")
    red.sees("Rumour 14.")
    expect(red.page.locator(".good .gist")).to_be_in_viewport(ratio=1)
    expect(red.page.locator("#news")).to_be_visible()
    red.look("held")
    red.page.clock.run_for(6000)
    expect(red.page.get_by_text("Rumour 14.").first).to_be_in_viewport()
    expect(red.page.locator("#news")).to_be_hidden()


@pytest.mark.parametrize("to_the_end", [True, False])
def test_a_line_that_comes_during_a_scroll_heeds_it(server, person, to_the_end):
    table = court(server)
    for number in range(30):
        table.move("GM", "say", text=f"Rumour {number}.")
    red = person(PHONE).sits(table, "Red")
    scroller = red.page.locator("#scroller")
    scroll = "(it, end) => it.scrollTo(0, end ? it.scrollHeight : 0)"
    scroller.evaluate(scroll, not to_the_end)
    scroller.evaluate("() => new Promise((drawn) => requestAnimationFrame(drawn))")
    # A browser tells of a scroll a frame late. Here that frame never comes.
    red.page.evaluate("addEventListener('scroll', (event) => event.stopPropagation(), true)")
    scroller.evaluate(scroll, to_the_end)
    table.move("GM", "say", text="The gates open. " * 10)
    line = red.page.locator("#story .line", has_text="The gates open.")
    expect(line).to_be_attached()
    assert scroller.evaluate("(it) => it.scrollTop > 0") == to_the_end
    expect(red.page.locator("#news")).to_be_visible(visible=not to_the_end)


def test_a_player_sees_their_characters_death_above_the_dock(server, person):
    table = fight(server)
    table.move("Mara", "correct", identity="Pike", hits=6, shock=4)
    red = person(phone(375, 553)).sits(table, "Red")
    red.sees("dying", "#glance")
    red.tap("Cast")
    red.tap("Cast")
    red.page.locator("#scroller").evaluate("(it) => it.scrollTo(0, it.scrollHeight)")
    table.move("Mara", "scene", title="The far bank", text="The road climbs on. " * 40)
    red.sees("Who will you play?", "#now")
    red.look("death")
    expect(red.page.locator(".bad", has_text="Nobody stabilised Pike")).to_be_in_viewport(ratio=1)
    red.sees("negated", "#glance")


def test_faults_and_rule_changes_go_by_the_forms_labels(server, person):
    table = court(server)
    gm = person(PHONE).sits(table, "GM")
    gm.menu("Change house rules")
    gm.type("Least strength", 500)
    gm.tap("Change house rules")
    gm.sees("“Least strength” must be at most 100", "#sheet .error")
    gm.type("Least strength", 1)
    gm.tap("Insisting")
    gm.send()
    told = gm.page.locator(".business :is(dt, dd)")
    expect(told).to_have_text(["Least strength", "1", "Insisting", "on"])


def test_a_large_purse_is_a_larger_stack(server, person):
    table, stacks = court(server), []
    red = person(PHONE).sits(table, "Red")
    for points in (12, 13, 10_000):
        table.move("GM", "purse", seat="Red", points=points)
        expect(red.page.locator("#glance .coins b")).to_have_text(str(points))
        stacks.append(red.page.locator("#glance .coins i").count())
    red.look("rich")
    assert stacks == [12, 13, 30]


def test_a_tv_shows_the_scene_the_order_the_latest_dice_and_the_invitation(server, person):
    table = fight(server, dice="typed")
    table.move("Mara", "spectators", open=True)
    gm, tv = (
        person(LAPTOP).sits(table, "Mara"),
        person({"viewport": {"width": 1920, "height": 1080}}),
    )
    tv.page.goto(gm.invitation("spectators"))
    tv.page.get_by_text("Show it on this TV").click()
    tv.sees("The TV joins the table")
    declared = {"kind": "attack", "what": "Lunges.", "skill": "Knives", "against": GUARDS[0]}
    table.move("Red", "challenge", actor="Pike", **declared)
    table.move("Mara", "answer")
    table.move("Red", "faces", faces=[9, 4, 1])
    table.move("Mara", "faces", faces=[6, 2])
    for number in range(8):
        table.move("Blue", "say", text=f"Rumour {number}.")
    shown = f"{server.url}/t/{table.id}/shown-invitation"
    assert tv.page.request.get(shown).status == 403
    gm.menu("Show the invitation on the TV")
    tv.page.reload()
    expect(tv.page.locator("#latest-dice .die")).to_contain_text(["9", "4", "1", "6", "2"])
    expect(tv.page.locator(".scene")).to_have_text("On the bridge")
    expect(tv.page.get_by_alt_text("The invitation, as a QR code")).to_be_in_viewport(ratio=1)
    tv.look("tv")
    large = tv.page.locator(".scene, .figures bdi, #latest-dice .die")
    assert large.count() == 16
    for each in large.all():
        expect(each).to_be_in_viewport(ratio=1)
        assert each.evaluate("(it) => parseFloat(getComputedStyle(it).fontSize)") >= 32
    table.move("Mara", "invitations", open=False)
    expect(tv.page.locator("#joining")).to_be_hidden()
    assert tv.page.request.get(shown).status == 403
