"""Copies and renamed things, moves that follow, starting gear, and starts that move."""

from fractions import Fraction

import pytest
from rulebook_table import RulebookTable

from stakes.rulebook.house_rules import Rules
from stakes.rulebook.lab import odds
from stakes.rulebook.lab.checking import findings_of

PACK = """title = "Pack"
[lists.Pack]
options = ["Rations", "Map", "Map 2"]
[moves.Buy]
ask.Goods = { new = "Pack", again = true }
[moves.Eat]
when = 'pack has "Rations"'
do = 'lose pack "Rations"'
[moves.Share]
ask.Meal = { from = "Pack", where = 'this is "Rations"' }
[moves.Look]
when = 'pack has "Map"'
"""


def test_a_copy_counts_as_the_thing_and_another_option_does_not():
    play = RulebookTable(PACK, Ana={})
    for goods in ("Rations", "Rations", "Map 2"):
        play.make("Ana", "Buy", goods=goods)
    play.make("Ana", "Eat")
    assert [*play.of("Ana", "pack")] == ["Rations 2", "Map 2"]
    assert play.buttons("Ana", "attempt") == ["Buy", "Eat", "Share"]
    play.make("Ana", "Eat")
    assert play.buttons("Ana", "attempt") == ["Buy"]


def test_a_copy_is_renamed_with_its_option():
    play = RulebookTable(PACK, Ana={})
    for goods in ("Rations", "Rations", "Map 2"):
        play.make("Ana", "Buy", goods=goods)
    became = {"Rations": "Food"}
    play("GM", "rulebook", rulebook=PACK.replace("Rations", "Food"), became=became)
    assert [*play.of("Ana", "pack")] == ["Food", "Food 2", "Map 2"]


def test_a_misspelt_thing_is_pointed_out():
    assert findings_of(PACK).warnings == []
    (warning,) = findings_of(PACK.replace('lose pack "Rations"', 'gain pack "Ration"')).warnings
    assert (warning.line, warning.cause) == (8, "No list has “Ration”. Did you mean “Rations”?")


SLIP = """title = "Slip"
[table.resources.Doom]
[moves.Slip]
by = "players"
then = "Trouble"
[moves.Trouble]
by = "gm"
do = "doom += 1"
"""


@pytest.mark.parametrize("by", ["gm", "table"])
def test_a_move_of_the_gms_or_the_tables_follows_a_players(by):
    play = RulebookTable(SLIP.replace('"gm"', f'"{by}"'), Ana={})
    play.make("Ana", "Slip")
    assert (play.of("table", "doom"), play.is_quiet) == (1, True)


@pytest.mark.parametrize(("first", "then"), [("gm", "characters"), ("players", "foes")])
def test_a_move_that_could_never_follow_is_a_fault(first, then):
    text = SLIP.replace('"gm"', f'"{then}"').replace('"players"', f'"{first}"')
    (fault,) = findings_of(text).problems
    assert (fault.line, fault.cause[:42]) == (5, "Whoever makes this cannot make “Trouble”. ")


AXE = """title = "Axe"
[lists.Pack]
values.Damage = {}
options.Axe = { Damage = 10 }
[picks.Job]
options.Cutter = { do = 'gain pack "Axe"' }
options.Poet = {}
[moves.Attack]
ask.Weapon = { from = "Pack", where = "damage > 0" }
roll = "hit = 1d(max(4, weapon.damage))"
[characters]
Hazel = { Job = "Cutter" }
Rue = { Job = "Poet" }
"""


def test_the_odds_count_the_gear_that_a_character_comes_in_with():
    rules = Rules(AXE)
    hazel, rue = (
        odds.rows_of(rules, sheet, rules.book.moves["Attack"], 1)[0]
        for sheet in rules.book.characters
    )
    assert hazel.odds == {str(face): Fraction(1, 10) for face in range(1, 11)}
    assert rue.label == "With no Weapon"


def test_a_die_is_not_checked_with_a_thing_that_could_not_be_chosen():
    text = AXE.replace("max(4, weapon.damage)", "weapon.damage")
    assert findings_of(text.replace('Hazel = { Job = "Cutter" }', "")).problems == []


def test_dice_in_a_condition_are_told_as_yes_or_no():
    play = RulebookTable('title = "A"\n[moves.Save]\ndo = "if 1d20 > 8: stop"', Ana={})
    play.make("Ana", "Save")
    play.throw(12)
    assert "Ana rolls to see if 1d20 is over 8: yes." in play.told()


PURSE = """title = "Purse"
[ratings.Abilities]
names = ["Strength"]
max = 20
start = "2d6"
[resources.Coins]
start = "20 - strength"
[resources.STR]
start = "strength"
max = "strength"
[moves.Grow]
do = "strength += 1"
[moves.Rest]
do = "reset str"
"""


def test_a_resource_follows_its_start_through_creation_and_then_stays_put():
    play = RulebookTable(PURSE, Ana={})
    play.throw([5, 5])
    assert play.of("Ana", "coins", "str") == (10, 10)
    for grown in (11, 12):
        play.make("Ana", "Grow")
        assert play.of("Ana", "strength", "coins", "str") == (grown, 10, grown - 1)
        play.make("Ana", "Rest")
    assert play.of("Ana", "str") == 12


@pytest.mark.parametrize(
    ("now", "renamed", "lost"),
    [
        (["Ex-Spy", "Cook"], None, 3),
        (["Agent", "Cook"], "same", 3),
        (["Ex-spy 007"], "same", 3),
        (["Agent", "Cook"], "other", 0),
    ],
)
def test_a_trait_keeps_its_values_under_a_new_name_if_it_is_the_same_thing(now, renamed, lost):
    text = """title = "A"
[traits.Traits]
values.Lost = {}
[moves.Lose]
ask.Mine = { from = "Traits" }
do = "mine.lost += 3"
"""
    play = RulebookTable(text)
    play.join("Ana")
    play("Ana", "character", sheet={"name": "Ana", "traits": {"Traits": ["Ex-spy", "Cook"]}})
    play.make("Ana", "Lose", mine="Ex-spy")
    edit = {"name": "Ana", "sheet": {"name": "Ana", "traits": {"Traits": now}}}
    if renamed:
        play.refuses(f"Is “{now[0]}” the same thing as “Ex-spy”?", "Ana", "edit", **edit)
    play("Ana", "edit", renamed=renamed, **edit)
    assert play.of("Ana", "traits")[now[0]]["lost"] == lost


AMBUSH = """title = "Ambush"
[resources.Health]
start = 20
[kinds.Swarm.resources]
Bodies = { start = "2d6" }
Rage = {}
[kinds.Ghost.resources.Chill]
[foes]
Rats = { kind = "Swarm", hidden = true }
Shade = { kind = "Ghost" }
[moves.Wake]
on = "creation"
by = "Swarm"
do = "rage = bodies"
[moves.Bite]
by = "Swarm"
against = "players"
roll = "damage = 1d2 + rage"
do = "opponent.health -= damage"
[moves.Stamp]
against = "foes"
do = "opponent.bodies -= 1"
[moves.Banish]
against = "Ghost"
do = "opponent.chill = 0"
"""


@pytest.fixture
def ambush():
    play = RulebookTable(AMBUSH, Ana={})
    play("GM", "quick_start")
    return play


def test_a_hidden_foe_is_rolled_up_a_move_at_a_time_before_its_first_attack(ambush):
    ambush.make("GM", "Bite", who="Rats", against="Ana")
    ambush.throw([6, 5], 2)
    assert (ambush.of("Rats", "bodies", "rage"), ambush.of("Ana", "health")) == ((11, 11), 7)


def test_a_move_can_be_against_one_kind_and_says_when_a_change_cannot_land(ambush):
    ambush.make("Ana", "Stamp", against="Shade")
    assert "Shade has no Bodies to change." in ambush.told("Ana")
    ambush.make("Ana", "Banish", against="Shade")
    choices = {"who": "Shade", "against": "Ana"}
    ambush.refuses("needs a foe of the kind Ghost", "GM", "attempt", name="Banish", choices=choices)


@pytest.mark.parametrize("step", ["face = 6", "let face = 1d6", "if 1: face += 1"])
def test_a_spend_cannot_set_a_name_of_the_roll(step):
    flip = f'ask.Flip = {{ after = true, do = "{step}" }}'
    (fault,) = findings_of(f'title = "A"\n[moves.Try]\n{flip}\nroll = "face = 1d6"').problems
    assert (fault.line, fault.cause[:26]) == (3, "“face” is the roll’s own, ")
