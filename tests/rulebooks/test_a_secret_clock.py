"""A game whose GM keeps a clock that the players cannot see."""

import pytest

from stakes.files import table_files
from stakes.lab import real_play
from stakes.rulebook import Rulebook
from stakes.rulebook.house_rules import Rules
from stakes.rulebook.lab.checking import problems_of

HOUSE = """title = "The House"
[house_rules]
Target = 10
[resources.Grit]
start = 2
at_zero = { out = true }
[gm.resources.Doom]
start = 1
max = 9
seen_by = "gm"
at_max = "It wakes."
[characters]
Meg = {}
[moves.Look]
ask.Push = { after = true, cost = "grit –= 1", only_if = 'outcome is "Lost"' }
roll = "total = 1d4 + push; Found: total >= target; Lost: otherwise"
outcome.Lost.do = 'doom += 1; whisper "You hear your name."'
"""
READS_IT = HOUSE.replace("doom += 1;", "doom += 1 + (doom > 5);")


def looking(server, text):
    table = server.table("rulebook", "GM", "Ann", "Bo", rulebook=text, dice="typed")
    table.move("Ann", "pick", name="Meg")
    table.move("Ann", "attempt", name="Look")
    return table, table.move("Ann", "faces", faces=[3])["prompts"]


@pytest.mark.parametrize(
    ("text", "so_far", "note"),
    [
        (HOUSE, "Lost (3)", "Still Lost (4). (Grit 2 → 1)"),
        (READS_IT, "Lost (3)", "Still Lost (4). (Grit 2 → 1)"),
        (HOUSE.replace(">= target", ">= target + doom"), "Lost (3)", "(Grit 2 → 1)"),
    ],
    ids=["changed", "read afterwards", "read by the roll"],
)
def test_a_spend_is_offered_on_the_true_result_and_a_whisper_arrives(server, text, so_far, note):
    table, (_, push, *_) = looking(server, text)
    assert (push["about"], push["note"]) == (f"Meg: Look. So far: {so_far}", note)
    table.move("Ann", "spend", name="Push")
    heard = ["your name" in table.get(seat, "/transcript").text for seat in ("GM", "Ann", "Bo")]
    assert heard == [True, True, False]
    assert "Lost (4)" in table.get("Bo", "/transcript").text


def test_the_clock_keeps_its_value_when_it_moves_to_the_table(server):
    table, _ = looking(server, HOUSE)
    table.move("Ann", "spend")
    moved = HOUSE.replace("[gm.resources", "[table.resources")
    assert table.move("GM", "rulebook", rulebook=moved)["state"]["table"]["resources"]["Doom"] == 2
    gone = {"move": "rulebook", "rulebook": HOUSE.replace("[gm.resources", "[resources")}
    assert "loses Doom 2" in table.post("GM", gone, "/preview").text


def test_a_playtest_follows_the_clock_and_no_foe_strikes_one_who_is_out():
    foe = """[foes]
Wisp = {}
[moves.Haunt]
by = "foes"
roll = "Hit: 1d6 > 0"
outcome.Hit.do = "their_grit -= 2"
"""
    game, rules = Rulebook(), Rules(HOUSE + foe)
    playtest = game.playtest(players=4, scenes=4, bots="habits:spends=never")
    tally = playtest.tally(game, rules, range(10))
    figures = {one.label: tally[one.key] / 10 for one in playtest.measures(game, rules)}
    assert (tally["out"], figures["Haunt"], figures["Sessions in which Doom fills"]) == (40, 4, 1)


def test_the_clocks_news_is_in_no_players_copy():
    assert "wakes" not in Rules(HOUSE).public_text()


@pytest.mark.parametrize("section", ["texts", "lists"])
def test_a_secret_row_cannot_be_drawn_into_what_everyone_sees(section):
    text = f"""{HOUSE}[tables.Twist]
seen_by = "gm"
rows = ["The butler did it"]
[moves.Plan]
by = "gm"
do = 'draw "Twist" into plot'
[gm.{section}.Plot]
"""
    assert "Everyone would read this secret draw in Plot" in str(problems_of(text))
    assert problems_of(f'{text}seen_by = "gm"') == []


OGRE = """title = "Range"
[kinds.Monster.resources.Hide]
start = 12
[foes]
Ogre = { kind = "Monster" }
[characters]
Meg = {}
[moves.Fight]
by = "players"
against = "foes"
roll = "Hit: 2d6 >= opponent.hide; Miss: otherwise"
"""


def test_real_play_is_set_beside_bots_who_fight_the_real_foes(server):
    table = server.table("rulebook", "GM", "Ann", rulebook=OGRE)
    table.move("GM", "quick_start")
    table.move("Ann", "pick", name="Meg")
    for _ in range(10):
        table.move("Ann", "attempt", name="Fight", choices={"against": "Ogre"})
    gms, players = (
        real_play.report(table_files.read(table.get(seat, "/export").content)).data()["figures"]
        for seat in ("GM", "Ann")
    )
    assert (gms["fight_hit"]["low"], gms["fight_hit"]["high"] <= 0.2) == (0, True)
    assert "low" not in players["fight_hit"]


def test_a_value_that_becomes_secret_is_not_told_as_lost(server):
    table = server.table("rulebook", "GM", "Ann", rulebook=OGRE)
    table.move("GM", "quick_start")
    table.move("GM", "rulebook", rulebook=OGRE.replace("start = 12", 'start = 12\nseen_by = "gm"'))
    assert "loses" not in table.get("Ann", "/log").text
