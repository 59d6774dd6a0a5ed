"""What a sheet brings to the table: its own starts, and values that only the GM sees."""

import re

import pytest
from rulebook_table import RulebookTable

from stakes.rulebook.house_rules import Rules
from stakes.rulebook.lab.checking import problems_of

CRYPT = """title = "Crypt"
resources.Coins = { max = 50 }
[kinds.Monster]
resources.HP = { start = "1d6", seen_by = "gm", refresh = "scene" }
flags.Undead = "It does not breathe."
[characters]
Heir = { Coins = 40 }
[foes]
Lich = { kind = "Monster", HP = 137, Undead = true }
[moves.Smite]
against = "foes"
do = "opponent.hp -= 1 + 9 * opponent.undead"
"""


@pytest.fixture
def play():
    play = RulebookTable(CRYPT)
    play.join("Ana")
    play("Ana", "pick", name="Heir")
    play("GM", "quick_start")
    play.make("Ana", "Smite", against="Lich")
    return play


def test_it_is_not_rolled_is_kept_secret_and_is_what_a_refresh_goes_back_to(play):
    assert (play.of("Lich", "hp"), play.of("Heir", "coins")) == (127, 40)
    assert "137" not in str(play.state("Ana"))
    play("GM", "scene")
    assert play.of("Lich", "hp") == 137


def test_it_outlasts_an_edit_a_copy_and_a_new_name(play):
    play("GM", "edit", name="Lich", sheet={"name": "Lich", "notes": "Old."})
    play("Ana", "edit", name="Heir", sheet={"name": "Heir", "notes": "Young."})
    changed = CRYPT.replace("HP", "Life").replace(".hp", ".life")
    play("GM", "rulebook", rulebook=changed, became={"HP": "Life"})
    play("GM", "copy", name="Lich")
    assert [play.of(name, "life", "flags") for name in ("Lich", "Lich 2")] == [
        (127, ["Undead"]),
        (137, ["Undead"]),
    ]
    assert play.of("Heir", "coins") == 40


def test_a_player_cannot_give_themselves_one(play):
    play.refuses("set by play", "Ana", "character", sheet={"name": "Bo", "ratings": {"Coins": 50}})
    rich = {"name": "Heir", "ratings": {"Coins": 50}}
    play.refuses("set by play", "Ana", "edit", name="Heir", sheet=rich)


def test_one_past_its_max_is_a_fault():
    ((line, cause),) = problems_of(CRYPT.replace("Coins = 40", "Coins = 60"))
    assert (line, cause) == (7, "“coins” must be from 0 to 50, not 60.")


PLOT = """title = "Plot"
texts.Plot = { seen_by = "gm" }
texts.Wish = { seen_by = "owner" }
traits.Marks = { seen_by = "gm" }
resources.Curse = { seen_by = "gm" }
characters.Heir = { Plot = "TRAITOR", Wish = "A crown", Marks = ["HUNTED"], Curse = 666 }
moves.Wait = {}
"""


def known_to_ana(play):
    state = play._table.log.knowledge.of(2)
    return f"{state.characters} {play.log('Ana')} {play.view('Ana')}"


def test_a_ready_mades_secrets_are_kept_and_the_gms_own_stay_from_its_player():
    play = RulebookTable(PLOT)
    play.join("Ana")
    play("Ana", "pick", name="Heir")
    play("Ana", "edit", name="Heir", sheet={"name": "Heir", "words": {"Wish": "A throne"}})
    assert play.of("Heir", "plot", "wish", "marks", "curse") == (
        "TRAITOR",
        "A throne",
        {"HUNTED": {}},
        666,
    )
    assert not re.search("TRAITOR|HUNTED|'curse': 666", known_to_ana(play), re.IGNORECASE)


@pytest.mark.parametrize("is_handed_over", [False, True])
def test_what_the_gm_writes_for_the_gm_alone_does_not_reach_the_sheets_player(is_handed_over):
    play = RulebookTable(PLOT)
    play.join("Ana")
    sheet = {"name": "Mole", "words": {"Plot": "SPY"}}
    if is_handed_over:
        play("GM", "character", sheet=sheet)
        play("GM", "reassign", name="Mole", seat="Ana")
    else:
        play("Ana", "character", sheet={"name": "Mole"})
        play("GM", "edit", name="Mole", sheet=sheet)
    assert (play.of("Mole", "plot"), "SPY" in known_to_ana(play)) == ("SPY", False)
    assert "Plot" not in str(play.prompts("Ana", "edit"))
    play("GM", "edit", name="Mole", sheet={"name": "Mole"})
    assert play.of("Mole", "plot") == ""


def test_a_players_rulebook_does_not_say_which_thing_is_cursed():
    text = """title = "A"
[lists.Loot]
values = { Worth = { start = 11 }, Curse = { start = 77, seen_by = "gm" } }
options = { Ring = { Worth = 22, Curse = 66 }, Cup = {} }
[moves.Take]
ask.Find = { new = "Loot" }
"""
    assert re.findall(r"\d\d", Rules(text).public_text()) == ["11", "22"]


def test_a_pick_that_is_rolled_is_not_asked_for():
    text = """title = "A"
picks.Animal = { options = ["Cat"], rolled = true }
tables.Animals = ["Cat"]
moves.Hatch = { on = "creation", do = 'draw "Animals" into animal' }
moves.Wait = {}
"""
    play = RulebookTable(text)
    play.join("Ana")
    assert "Animal" not in str(play.prompts("Ana", "character"))
    play("Ana", "character", sheet={"name": "Ana"})
    assert play.of("Ana", "animal") == "Cat"
