"""Four players on phones against six foes: the room that the story has, and the taps it takes."""

import pytest
from browsing import ON_ITS_SIDE, PHONE, phone
from playwright.sync_api import expect
from serving import FOES, GUARDS, PARTY, ambush, fight

STORY = "[role=region][aria-label='The story']"
WEAPONS = {"Red": "Knives", "Blue": "Halberd", "Green": "Kindle", "Violet": "Staff"}
STURDY = {"base_vitality": 6}  # so that no throw changes who is still up


def attack(table, seat, actor, target, **more):
    declared = {"what": "Lunges across the planks.", "skill": WEAPONS.get(seat), **more}
    return table.move(seat, "challenge", actor=actor, kind="attack", against=target, **declared)


def state(table):
    return table.get("Mara").json()["state"]


def throw(table, *throws):
    for seat, *faces in throws:
        table.move(seat, "faces", faces=faces)


def test_the_story_keeps_its_room_while_waiting_defending_and_typing(server, person):
    table = fight(server, rules=STURDY | {"creation": "free"})
    sheet = state(table)["identities"]["Pike"]["sheet"]
    sheet["enhancements"].append({"name": "Sidestep", "effect": "dice", "skill": "Defend"})
    table.move("Mara", "edit", name="Pike", sheet=sheet)
    table.move("Mara", "correct", identity="Pike", criticals=1)
    attack(table, "Red", "Pike", GUARDS[1])
    table.move("Mara", "answer")
    red = person(PHONE).sits(table, "Red")
    red.sees("Brannoch’s turn", "#glance")
    assert red.height(STORY) >= 0.6 * 740

    attack(table, "Mara", GUARDS[1], "Pike", skill="Cudgel")
    red.sees("An ordinary foe beats you", "#now")
    red.look("defending")
    assert red.height(STORY) >= 0.45 * 740

    for _ in ("with a question open", "and without"):
        red.page.set_viewport_size({"width": 360, "height": 430})
        red.type("Say something", "Not so fast")
        red.look("typing")
        assert red.height(STORY) >= 150
        assert red.can_reach(red.page.get_by_label("Say something"))
        table.send("Red", "answer")
        red.sees("Brannoch’s turn", "#glance")


def test_a_settled_attack_is_short_opens_to_its_dice_and_is_coloured_for_its_reader(server, person):
    table = fight(server, dice="typed", rules={"base_vitality": 0})
    red, blue, gm = (person(PHONE).sits(table, seat) for seat in ("Red", "Blue", "Mara"))
    attack(table, "Red", "Pike", GUARDS[1], why="He has the key", stakes="The alarm")
    table.move("Mara", "answer")
    throw(table, ("Red", 10, 10, 2), ("Mara", 8, 1))
    card = red.page.locator(".settled")
    earned = "Pike earns 1 point for the negation. +1 critical."
    gist = f"Pike wins, 13 to 9. Bridge guard 2 is negated. {earned}"
    expect(card.locator(".good .gist")).to_have_text(gist)
    expect(card.locator(".die").first).to_be_visible()
    red.look("settled")
    table.move("Blue", "say", text="Well struck!")
    red.sees("Well struck!")
    assert red.height(".settled") <= 110
    assert "Lunges across the planks." in card.inner_text()
    expect(card.locator(".die").first).to_be_hidden()
    card.click()
    assert "10 + 3 Cunning = 13" in card.inner_text()
    assert "throws" not in card.inner_text()
    assert red.can_reach(card.locator(".sum"))

    attack(table, "Mara", GUARDS[0], "Pike", skill="Cudgel")
    table.move("Red", "answer")
    throw(table, ("Mara", 3, 1), ("Red", 7, 2))
    for reader, colour in ((red, "good"), (blue, "good"), (gm, "bad")):
        expect(reader.page.locator(f".settled .{colour}")).to_have_count(2)
    table.move("Mara", "undo")
    expect(red.page.locator(".settled")).to_have_count(1)


def test_a_repeated_attack_takes_one_tap_or_two_with_a_new_target(server, person):
    table = fight(server, rules=STURDY)
    red = person(PHONE).sits(table, "Red")
    for each in ("Challenge Bridge guard 3", "Knives", "Between the ribs"):
        red.tap(each)
    expect(red.front.get_by_label("What do you do?")).to_have_attribute(
        "placeholder", "Uses Knives."
    )
    for invited in ("Why?", "What is at stake?"):
        assert red.can_reach(red.front.get_by_label(invited))
    red.look("first-attack")
    red.send()

    def declared():
        red.sees("Waiting for Mara", "#glance")
        entry = table.get("Mara", "/log").json()["entries"][-1]
        table.move("Mara", "answer")
        red.sees("Brannoch’s turn", "#glance")
        line = entry["lines"][0]["line"]
        return line["text"], line["quote"], line["facts"]

    roll = "Uses Knives.", [["With", "Knives, Between the ribs"]]
    assert declared() == ("Pike attacks Bridge guard 3", *roll)
    expect(red.page.locator(".targets button").first).to_have_text("Bridge guard 3")
    red.tap("Same again")
    red.sees("It is Brannoch’s turn.", "#sheet")
    red.tap("Close")
    for _ in range(9):
        table.move("Mara", "end_turn")
    red.sees("Your turn", "#glance")
    red.taps = 0
    red.tap("Same again")
    assert (declared(), red.taps) == (("Pike attacks Bridge guard 3", *roll), 1)
    red.taps = 0
    red.tap("Challenge Tollkeeper Grue")
    red.send()
    assert (declared(), red.taps) == (("Pike attacks Tollkeeper Grue", *roll), 2)


def test_six_hidden_foes_come_in_with_four_taps_and_a_round_takes_the_chorus_six(server, person):
    table = ambush(server, rules=STURDY)
    gm = person(PHONE).sits(table, "Mara")
    for each in ("Start a fight", "The players", "All hidden"):
        gm.tap(each)
    gm.sees("This reveals Bridge guard,", "#sheet")
    gm.look("start-a-fight")
    gm.send()
    assert gm.taps == 4
    assert (state(table)["order"], state(table)["hidden"]) == ([*PARTY.values(), *FOES], {})

    gm.taps = 0
    for (seat, name), foe in zip(PARTY.items(), FOES, strict=False):
        attack(table, seat, name, foe)
        gm.tap(f"Answer as {foe}")
        expect(gm.page.locator(".panel")).to_have_count(0)
    gm.tap("Attack together")
    gm.sees("On Pike: Bridge guard and Tollkeeper Grue.", "#sheet")
    gm.look("together")
    gm.send()
    assert gm.taps == 6
    assert [each["actor"] for each in state(table)["challenges"]] == FOES
    for seat in reversed(PARTY):
        table.move(seat, "answer", all=True)
    assert (state(table)["turn"], state(table)["round"]) == ("Pike", 2)


@pytest.mark.parametrize("device", [phone(320, 568), phone(390, 844), ON_ITS_SIDE], ids=str)
def test_a_round_fits_other_phones_and_the_top_opens_to_everyone(server, person, device):
    table = fight(server, rules=STURDY)
    violet = person(device).sits(table, "Violet")
    heading = violet.page.locator("h1")
    assert heading.evaluate("(it) => it.scrollHeight <= it.clientHeight + 2")
    expect(violet.page.locator("#glance").get_by_role("img", name="0 hits")).to_be_in_viewport()
    for foe in GUARDS[:2]:
        attack(table, "Mara", foe, "Mother Quill", skill="Cudgel")
    violet.sees("2 challenges wait on you", "#now")
    violet.look("two-attacks")
    violet.tap("Answer both")
    violet.tap("Challenge Bridge guard 2")
    violet.tap("Staff")
    violet.look("attack")
    violet.send()
    table.move("Mara", "answer")
    expect(violet.page.locator(".settled")).to_have_count(3)
    violet.look("round")
    violet.page.locator("#glance").click()
    violet.look("everyone")
    everyone = violet.page.locator("#everyone li bdi")
    assert everyone.all_inner_texts() == ["Mara", *PARTY, *PARTY.values(), *FOES]
    assert violet.can_reach(everyone)


def test_a_lost_target_holds_an_attack_back_and_a_won_fight_says_so(server, person):
    table = fight(server)
    red, gm = (person(PHONE).sits(table, seat) for seat in ("Red", "Mara"))
    red.look("my-turn")
    red.tap("Challenge Bridge guard 2")
    red.tap("Knives")
    for foe in FOES:
        table.move("Mara", "correct", identity=foe, hits=9, shock=3)
    red.sees("No longer on offer: Bridge guard 2", "#sheet")
    red.tap("Challenge")
    red.sees("Choose again", "#sheet .error")
    assert state(table)["challenges"] == []
    gm.sees("No foe can act", "#play")
    gm.look("won")
    gm.tap("End the fight")
    gm.sees("The encounter ends.")


def test_any_difficulty_and_a_standing_answer_are_set_from_the_question(server, person):
    table = fight(server, rules=STURDY)
    gm = person(PHONE).sits(table, "Mara")
    table.move("Red", "challenge", actor="Pike", kind="power", what="Climbs.", skill="Sneak")
    gm.tap("difficult")
    gm.tap("Lower Difficulty")
    gm.look("difficulty")
    gm.tap("Set the difficulty")
    gm.sees("The chorus sets the difficulty at 4.")
    attack(table, "Blue", "Brannoch", GUARDS[0])
    gm.tap("Always…")
    gm.tap("Always Defend against an attack")
    gm.send()
    expect(gm.page.locator(".gist", has_text="Mara’s standing answer applies.")).to_be_visible()
