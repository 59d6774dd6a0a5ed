"""The shipped games, from the shelf to a roll."""

import pytest
from browsing import LAPTOP, PHONE
from playwright.sync_api import expect

from stakes.rulebook.house_rules import example

DEVICES = pytest.mark.parametrize("device", [PHONE, LAPTOP], ids=["phone", "laptop"])


def full_table(server, name, *picks):
    """A table in its second game session."""
    seats = ("Red", "Blue", "Green", "Violet")[: len(picks)]
    table = server.table("rulebook", "Mara", *seats, rulebook=example(name))
    table.move("Mara", "quick_start")
    table.move("Mara", "session", first=False)
    for seat, pick in zip(seats, picks, strict=True):
        table.move(seat, "pick", name=pick)
    return table


@DEVICES
def test_a_roll_of_blades_takes_four_taps_and_one_of_the_gm(server, person, device):
    table = full_table(server, "blades-in-the-dark", "The bruiser", "The medium", "The burglar")
    table.move("Mara", "attempt", name="Start a clock", choices={"called": "The watch wakes"})
    red, blue, gm = (person(device).sits(table, seat) for seat in ("Red", "Blue", "Mara"))
    red.look("blades-idle")
    if device is PHONE:
        red.tap("Cast")
    red.look("blades-sheet")
    red.tap("Action roll: Skirmish 2")
    red.sees("Critical 3%", "dialog[open]")
    red.look("blades-action")
    red.send()
    blue.tap("Assist")
    gm.sees("Blue", "#top")
    blue.sees("Stress 0 → 1")
    blue.look("blades-friend")
    gm.look("blades-gm")
    gm.tap("Go on")
    red.sees("Critical 7%", "#now")
    red.look("blades-bonus")
    red.tap("Roll")
    expect(red.page.locator("#story .die")).to_have_count(3)
    assert (red.taps <= 4, gm.taps) == (True, 1)
    table.send("Mara", "cancel")  # a consequence may be waiting
    table.move("Mara", "attempt", name="Deal a consequence", choices={"against": "The bruiser"})
    gm.type("What goes wrong?", "A broken hand")
    gm.tap("Harm")
    gm.look("blades-consequence")
    gm.tap("Go on")
    red.sees("faces Harm of level 2: A broken hand")
    red.look("blades-resist")
    red.tap("Resist")
    red.sees("“A broken hand” (1) is added to Harm")
    red.look("blades-settled")


def test_a_character_is_made_step_by_step_with_the_budget_in_sight(server, person):
    red = person(PHONE).sits(full_table(server, "blades-in-the-dark", "The medium"), "Red")
    red.menu("Make a character")
    red.tap("Burglar")
    red.sees("Dots: 4 left.", "dialog[open] .foot")
    red.look("making-1")
    red.tap("Next")
    expect(red.page.get_by_label("Prowl", exact=True)).to_have_value("2")
    red.tap("Raise Hunt")
    red.sees("Dots: 3 left.", "dialog[open] .foot")
    red.look("making-2")
    red.tap("Next")
    red.tap("Iron will")
    red.look("making-3")
    red.tap("Next")
    red.type("Name", "Moth")
    red.send()
    red.sees("Red plays Moth")


@DEVICES
def test_a_fate_spend_says_what_the_result_would_become(server, person, device):
    table = full_table(server, "fate-condensed", "The boxer", "The detective", "The sky pilot")
    table.move("Mara", "scene", title="On deck")
    table.move("Mara", "attempt", name="Name an aspect", choices={"called": "A pitching deck"})
    table.move("Mara", "attempt", name="Start a conflict", choices={"first": "The boxer"})
    for seat in ("Red", "Mara"):
        table.move(seat, "dice", dice="typed")
    red, gm = (person(device).sits(table, seat) for seat in ("Red", "Mara"))
    red.look("fate-idle")
    red.tap("Attack")
    red.tap("The false purser")
    red.look("fate-attack")
    red.send()
    gm.sees("The boxer: Attack", "#dock")
    gm.tap("Athletics")
    gm.look("fate-defence")
    gm.tap("Roll")
    expect(red.page.locator("#dock .pad")).to_be_visible()
    table.move("Red", "faces", faces=[1, 1, 1, 2])
    table.move("Mara", "faces", faces=[2, 2, 2, 2])
    red.sees("So far: Fail (1 against 2, a margin of −1)", "#dock")
    red.sees("+2. Makes it Success (3 against 2, a margin of 1).", "#dock")
    red.look("fate-spend")
    red.tap("Invoke")
    red.tap("A pitching deck")
    red.look("fate-invoke")
    red.send()
    red.tap("Let it stand")
    gm.tap("Let it stand")
    gm.look("fate-hit")
    gm.tap("Stress")
    red.tap("The detective", "#dock")
    red.sees("It is The detective’s turn")
    red.card("The boxer", "Adjust")
    red.type("Mental stress", 2)
    red.send()
    gm.sees("Red adjusts The boxer: Mental stress 0 → 2.")
    red.look("fate-sheet")


@DEVICES
def test_ironsworn_alone_from_the_shelf(own_server, person, device):
    ana = person(device)
    ana.page.goto(own_server.url)
    titles = ana.page.locator(".box h3").all_text_contents()
    assert titles[:3] == ["The Starflower Throne", "Personae", "Blades in the Dark"]
    ana.look("shelf")
    ana.opens(own_server, "Ironsworn", "Ana", "With a GM")
    ana.tap("Pick a ready-made")
    ana.tap("The warden")
    ana.send()
    ana.menu("Rename the table")
    ana.type("The table’s name", "The salt road")
    ana.send()
    ana.sees("The salt road", "h1")
    ana.look("ironsworn-start")
    ana.tap("Swear an Iron Vow")
    ana.type("What do you swear?", "Find the salt boats")
    ana.send()
    ana.sees("Find the salt boats", "#table > header")
    ana.look("ironsworn-vow")
    assert "The salt road" in ana.operates(own_server).content()


def test_a_rulebook_can_be_tried_alone(server, person):
    ana = person(PHONE)
    ana.page.goto(server.url)
    ana.tap("Try it alone: Lasers & Feelings")
    ana.sees("The captain has touched something")
    ana.tap("Pick a ready-made")
    ana.page.locator("dialog[open] .chip").first.click()
    ana.send()
    ana.tap("Take a risk")
    ana.send()
    ana.tap("Roll")
    expect(ana.page.locator("#story .die").first).to_be_attached(timeout=15_000)


HUNT = """title = "The Hunt"
[resources.Wounds]
max = 4
[lists.Pack]
most = 4
size = "slots"
values.Slots = { start = 1 }
options = { Net = { Slots = 2 } }
[traits.Vows]
values.Kept = {}
[kinds.Beast]
ratings.Body = { names = ["Bite"], max = 12, seen_by = "gm" }
resources.HP = { start = "2d6" }
[kinds.Guide]
resources.HP = { start = 3 }
[foes]
Wolf = { kind = "Beast", Bite = 8 }
Tracker = { kind = "Guide" }
Bear = { kind = "Beast", Bite = 10, hidden = true }
[characters]
Ash = { Vows = ["Spare the young"] }
Elm = {}
[moves.Snare]
by = "players"
against = "Beast"
roll = "1d6"
outcome."1+" = { text = "It thrashes.", do = 'gain pack "Net"; vows.kept += 1', then = "Hit back" }
[moves."Hit back"]
by = "gm"
ask.Attacker = { from = "foes" }
ask.Victim = { from = "players" }
do = "victim.wounds += 1d(max(2, attacker.bite)) > 0"
"""


@DEVICES
def test_a_move_against_a_kind_leads_on_to_one_of_the_gms(server, person, device):
    table = server.table("rulebook", "Mara", "Red", "Blue", rulebook=HUNT)
    table.move("Mara", "quick_start")
    table.move("Mara", "session", first=False)
    table.move("Red", "pick", name="Ash")
    table.move("Blue", "pick", name="Elm")
    red, gm = (person(device).sits(table, seat) for seat in ("Red", "Mara"))
    red.tap("Snare")
    expect(red.front.get_by_role("radio")).to_have_count(1)
    red.tap("Wolf")
    red.look("hunt-against")
    red.send()
    gm.tap("Ash", "#now")
    gm.look("hunt-then")
    gm.tap("Go on")
    red.sees("Wounds 0 → 1")
    red.look("hunt-told")
    red.card("Ash", "Edit")
    red.front.locator("input[type=text]:visible").last.fill("Feed the old")
    red.sees("Is “Feed the old” the same thing as “Spare the young”?", "dialog[open]")
    red.look("hunt-renaming")
    red.tap("It is the same thing")
    red.send()
    red.sees("Pack (2 of 4)", "#cast")
    expect(red.page.locator("#cast li", has_text="Feed the old")).to_contain_text("kept 1")
    red.look("hunt-sheet")

    if device is PHONE:
        gm.tap("Cast")
    gm.tap("Make an NPC: Beast", "#cast")
    gm.type("Name", "Lynx")
    gm.send()
    gm.sees("Lynx", "#cast")
    gm.look("hunt-cast")

    changed = HUNT.replace('resources.HP = { start = "2d6" }', "resources.Life = { start = 9 }")
    table.move("Mara", "rulebook", rulebook=changed)
    gm.sees("What became of HP (Beast)?", "#now")
    gm.look("hunt-became")
    gm.tap("Keep the old rulebook")
    expect(gm.page.locator("#now")).not_to_contain_text("What became")
    gm.look("hunt-kept")
