"""A game whose GM keeps a clock that the players cannot see."""

import pytest

from stakes.rulebook import Rulebook
from stakes.rulebook.house_rules import Rules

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
    [(HOUSE, "Lost (3)", "Still Lost (4). (Grit 2 → 1)"), (READS_IT, "Lost", "(Grit 2 → 1)")],
    ids=["changed", "read"],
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
