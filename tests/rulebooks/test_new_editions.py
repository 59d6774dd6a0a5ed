"""A changed rulebook, where two sheets or two lists share a name, or something new is rolled."""

import re

import pytest
from rulebook_table import RulebookTable

CAVE = """title = "Cave"
[resources.HP]
start = 10
[lists.Tools]
most = 5
values.Uses = { start = 3 }
options = ["Torch"]
[lists.Loot]
values.Uses = { start = 5 }
options = ["Torch", "Gem"]
[kinds.Monster]
resources.HP = { start = 20 }
[foes]
Ogre = { kind = "Monster" }
[moves.Wear]
by = "gm"
do = '''
characters.hp -= 4
for each one in players:
  gain one.tools "Torch" with uses = 1
  gain one.loot "Torch" with uses = 2
'''
"""
WORN = CAVE[CAVE.index("do = ") :]


@pytest.fixture
def play():
    play = RulebookTable(CAVE, Ana={})
    play("GM", "quick_start")
    play.make("GM", "Wear")
    return play


def bring_in(play, old, new, **became):
    """Return the questions that the GM was asked."""
    play("GM", "rulebook", rulebook=CAVE.replace(WORN, "").replace(old, new))
    asking = next(one for one in play.prompts("GM", "rulebook") if one["label"] == "Bring it in")
    fields = asking["fields"][0]["fields"]
    play("GM", "rulebook", became=became)
    return {field["label"]: [one["label"] for one in field["options"]] for field in fields}


def test_a_foes_value_is_renamed_and_the_players_own_is_not(play):
    asked = bring_in(play, "resources.HP =", "resources.Life =", hp_monster="Life")
    assert asked == {"What became of HP (Monster)?": ["Life", "It is gone"]}
    assert (play.of("Ogre", "life"), play.of("Ana", "hp")) == (16, 6)


def test_the_players_value_is_renamed_and_a_foes_own_is_not(play):
    assert [*bring_in(play, "[resources.HP]", "[resources.Life]", hp="Life")] == [
        "What became of HP?"
    ]
    assert (play.of("Ogre", "hp"), play.of("Ana", "life")) == (16, 6)


def test_a_name_that_changes_on_every_sheet_is_asked_about_once(play):
    assert [*bring_in(play, "HP", "Life", hp="Life")] == ["What became of HP?"]
    assert (play.of("Ogre", "life"), play.of("Ana", "life")) == (16, 6)


def test_a_kind_and_its_value_are_renamed_together(play):
    text = CAVE.replace(WORN, "").replace("Monster", "Beast").replace("s.HP =", "s.Life =")
    play("GM", "rulebook", rulebook=text, became={"Monster": "Beast", "HP (Monster)": "Life"})
    assert play.of("Ogre", "life") == 16


def test_one_lists_value_is_renamed_and_anothers_is_not(play):
    bring_in(play, "Uses = { start = 3 }", "Fuel = { start = 3 }", uses_tools="Fuel")
    assert play.of("Ana", "tools", "loot") == ({"Torch": {"fuel": 1}}, {"Torch": {"uses": 2}})


def test_one_lists_option_is_renamed_and_anothers_is_not(play):
    bring_in(play, '["Torch"]', '["Lamp"]', torch_tools="Lamp")
    assert play.of("Ana", "tools", "loot") == ({"Lamp": {"uses": 1}}, {"Torch": {"uses": 2}})


def test_less_room_in_a_list_is_told(play):
    shown = play.preview("GM", "rulebook", rulebook=CAVE.replace("most = 5", "most = 2"))
    assert shown["lines"] == ["Ana: room in Tools 5 → 2."]


def test_what_is_new_and_rolled_is_rolled_for_those_who_are_in_play():
    text = CAVE.replace("start = 10", 'start = "2d6"')
    play = RulebookTable(text, Ana={})
    play.throw([6, 5])
    play.make("GM", "Wear")
    changed = text + '[resources.Luck]\nstart = "1d8"\n'
    assert play.preview("GM", "rulebook", rulebook=changed)["lines"] == [
        "Ana: gains Luck to be rolled."
    ]
    play("GM", "rulebook", rulebook=changed)
    play.throw(3)
    assert (play.of("Ana", "hp", "luck"), play.is_quiet) == ((7, 3), True)


DECK = """title = "Deck"
table.resources.Left = {}
[tables.Cards]
used_up = true
rows = ["A", "B", "C", "D"]
[moves.Draw]
by = "gm"
do = 'draw "Cards"; left = cards.left'
"""


@pytest.mark.parametrize(
    ("rows", "name", "left"),
    [
        ('"New", "A", "B", "C", "D"', "Cards", ["New", "C", "D"]),
        ('"D", "C", "B"', "Cards", ["D", "C"]),
        ('"A", "Bee", "C", "D"', "Cards", ["C", "D"]),
        ('"A", "A", "B", "C", "D"', "Omens", ["A", "C", "D"]),
    ],
)
def test_the_cards_that_have_been_drawn_stay_out_of_a_changed_deck(rows, name, left):
    play = RulebookTable(DECK)

    def drawn():
        play.make("GM", "Draw")
        if not play.is_quiet:
            play.throw(1)
        return re.findall(rf"(?:Cards|{name}): (\w+)", play.told())[-1]

    assert [drawn(), drawn(), play.of("table", "left")] == ["A", "B", 2]
    changed = DECK.replace('"A", "B", "C", "D"', rows).replace("Cards", name)
    became = {"Cards": name} if name != "Cards" else None
    play("GM", "rulebook", rulebook=changed.replace("cards", name), became=became)
    assert ([drawn() for _ in left], play.of("table", "left")) == (left, 0)


def test_a_thing_that_play_has_moved_to_another_list_follows_its_option():
    text = CAVE.replace(WORN, "do = 'gain players.trophies \"Gem\"'\n[lists.Trophies]")
    play = RulebookTable(text, Ana={})
    play.make("GM", "Wear")
    play("GM", "rulebook", rulebook=text.replace("Gem", "Pearl"), became={"Gem": "Pearl"})
    assert [*play.of("Ana", "trophies")] == ["Pearl"]
