"""A foe's secret numbers: what follows from them, choosing them, and rolling with them."""

import re

import pytest
from rulebook_table import RulebookTable

from stakes.rulebook.lab.checking import problems_of

MICE = """title = "Mice"
[ratings.Stats]
names = ["Strength"]
max = 18
[resources.HP]
start = "strength"
max = "strength"
[kinds.Beast]
has = ["HP"]
ratings.Stats = { names = ["Strength"], max = 18, seen_by = "gm" }
[moves.Hurt]
do = "hp -= 1"
[foes]
Cat = { kind = "Beast", Strength = 15 }
"""


def test_a_foes_secret_rating_hides_its_own_values_and_no_players():
    play = RulebookTable(MICE, Ana={"Strength": 9})
    play("GM", "quick_start")
    play.make("Ana", "Hurt")
    play.make("GM", "Hurt", who="Cat")
    assert [play.of("Ana", "hp", seat=seat) for seat in ("GM", "Ana")] == [8, 8]
    assert play.of("Cat", "hp") == 14
    assert play.state("Ana")["characters"]["Cat"]["resources"] == {}
    assert "9 → 8" in play.told("Ana")
    assert "14" not in play.told("Ana")


@pytest.mark.parametrize("seen_by", ["everyone", "owner"])
def test_a_value_that_follows_from_a_secret_by_way_of_another_is_not_shown(seen_by):
    text = f"""title = "A"
[resources.Luck]
start = "fate"
max = "fate"
seen_by = "{seen_by}"
[derived]
Fate = "2 * doom"
[gm.resources.Doom]
start = 7
seen_by = "gm"
[moves.Hurt]
do = "luck -= 1"
"""
    play = RulebookTable(text, Ana={})
    play.make("Ana", "Hurt")
    assert play.of("Ana", "luck") == 13
    assert play.state("Ana")["characters"]["Ana"]["resources"] == {}
    assert "13" not in play.told("Ana")


def test_the_gm_is_warned_of_a_rulebook_that_shows_what_was_secret():
    play = RulebookTable(MICE, Ana={})
    shown = play.preview("GM", "rulebook", rulebook=MICE.replace(', seen_by = "gm"', ""))
    assert shown["warnings"] == ["More players will see HP and Stats."]


SAVE = """title = "Save"
[ratings.Stats]
names = ["Will"]
max = 20
[kinds.Monster]
ratings.Stats = { names = ["Will"], max = 20, seen_by = "gm" }
traits.Powers = { max = 9, seen_by = "gm" }
[foes]
Rat = { kind = "Monster", Will = 13, Powers = ["Venom 7"] }
[moves.Save]
ask.Stat = { from = ["Stats", "Powers"] }
roll = "die = 1d20; Pass: die <= stat; Fail: otherwise"
"""


@pytest.mark.parametrize(("stat", "secret"), [("Will", "13"), ("Venom", "Venom")])
def test_the_choice_of_a_secret_is_secret_and_of_an_open_rating_open(stat, secret):
    play = RulebookTable(SAVE, Ana={"Will": 4})
    play("GM", "quick_start")
    play.make("GM", "Save", who="Rat", stat=stat)
    known = play._table.log.knowledge.of(2)
    assert secret not in f"{known.attempts} {known.inputs} {known.secrets}"
    play.throw(6)
    assert [secret in play.told(seat) for seat in ("GM", "Ana")] == [True, False]
    assert "Pass" in play.told("Ana")
    play.make("Ana", "Save", stat="Will")
    play.throw(6)
    assert "Ana chooses Will 4." in play.told("Ana")
    assert "Fail" in play.told("Ana")


MAUL = """title = "Maul"
[ratings.Stats]
names = ["Might", "Bite"]
max = 20
[resources.HP]
start = 20
[kinds.Monster]
has = ["HP"]
ratings.Stats = { names = ["Might", "Bite"], max = 20, seen_by = "gm" }
[foes]
Ghoul = { kind = "Monster", Might = 7, Bite = 4 }
[moves.Maul]
roll = "die = 1d20; total = die + might; Hit: total > 5; Miss: otherwise"
outcome.Hit.do = "opponent.hp -= 1d(bite)"
[moves.Swarm]
roll = "pool = (bite)d6; Hit: highest(pool) > 3; Miss: otherwise"
[moves.Wear]
by = "gm"
against = "foes"
do = "opponent.hp -= 1"
"""


@pytest.fixture
def mauling():
    play = RulebookTable(MAUL, Ana={"Might": 2, "Bite": 6})
    play("GM", "quick_start")
    return play


def dice_seen(play, seat):
    lines = (told["line"] for entry in play.log(seat) for told in entry["lines"])
    return [throw["faces"] for line in lines for throw in line.get("dice", ())]


def test_no_total_or_size_of_dice_shows_a_foes_secret(mauling):
    mauling.make("GM", "Maul", who="Ghoul", against="Ana")
    mauling.throw(14, 3)
    mauling.make("GM", "Swarm", who="Ghoul")
    mauling.throw([4, 3, 2, 1])
    assert dice_seen(mauling, "GM") == [[14], [3], [4, 3, 2, 1]]
    assert dice_seen(mauling, "Ana") == [[14]]
    assert "Hit. Ana: HP 20 → 17." in mauling.told("Ana")


def test_a_players_file_does_not_say_which_dice_were_thrown_behind_the_screen(server):
    text = MAUL.replace("Bite = 4", "Bite = 13").replace("total > 5", "total > 0")
    text = text.replace("1d(bite)", "1d(bite) + 1d6")
    table = server.table("rulebook", "GM", "Ana", rulebook=text)
    table.move("Ana", "character", sheet={"name": "Ana"})
    table.move("GM", "quick_start")
    table.move("GM", "attempt", name="Maul", choices={"who": "Ghoul", "against": "Ana"})
    files = [table.get(seat, "/export").text for seat in ("GM", "Ana")]
    assert [bool(re.search(r'"sides": ?13|/13"', file)) for file in files] == [True, False]


def test_a_player_sees_their_own_total_and_dice_under_the_same_names(mauling):
    mauling.make("Ana", "Maul", against="Ghoul")
    mauling.throw(14, 5)
    assert dice_seen(mauling, "Ana") == [[14], [5]]
    assert "Hit (16)." in mauling.told("Ana")


def test_the_gms_move_against_foes_is_against_npcs(mauling):
    mauling.refuses("needs a foe", "GM", "attempt", name="Wear", choices={"against": "Ana"})
    mauling.make("GM", "Wear", against="Ghoul")
    assert mauling.of("Ghoul", "hp") == 19


def test_a_secret_that_is_rolled_is_rolled_behind_the_screen():
    text = MAUL.replace("[foes]", 'resources.Grip = { start = "1d8", seen_by = "gm" }\n[foes]')
    play = RulebookTable(text, Ana={})
    play("GM", "quick_start")
    play.throw(7)
    assert [dice_seen(play, seat) for seat in ("GM", "Ana")] == [[[7]], []]
    assert "7" not in play.told("Ana")


SLEEP = """title = "Sleep"
[kinds.Monster]
ratings.Stats = { names = ["HD"], max = 20, seen_by = "gm" }
[foes]
Goblin = { kind = "Monster", HD = 1 }
Troll = { kind = "Monster", HD = 13 }
[moves.Sleep]
against = "foes"
ask.Victim = { from = "foes", where = "hd <= 4" }
do = "victim.out = 1"
"""


def test_a_secret_cannot_narrow_a_players_choice():
    ((line, cause),) = problems_of(SLEEP)
    assert (line, cause.startswith("Players cannot see HD")) == (9, True)
    assert problems_of(SLEEP.replace('against = "foes"', 'by = "gm"')) == []


def test_an_answer_that_a_secret_rules_out_is_not_swapped_for_another():
    ask = 'ask.Way.options = { Lull = { when = "opponent.hd <= 4" }, Shout = { do = "out = 1" } }'
    text = SLEEP[: SLEEP.index("ask.Victim")] + ask
    play = RulebookTable(text, Ana={})
    play("GM", "quick_start")
    play.make("Ana", "Sleep", against="Troll", way="Lull")
    assert (play.of("Ana", "out"), "cannot settle this" in play.told("Ana")) == (False, True)


def test_the_secret_that_rules_an_answer_out_is_not_told():
    ask = 'ask.Effort = { min = "opponent.hd", max = 20 }'
    play = RulebookTable(SLEEP[: SLEEP.index("ask.Victim")] + ask, Ana={})
    play("GM", "quick_start")
    play.make("Ana", "Sleep", against="Troll", effort=1)
    assert "cannot settle this" in play.told("Ana")
    assert "13" not in play.told("Ana")


@pytest.mark.parametrize(
    "steps", ["let size = bite", "let part = bite; let size = 0; size += part"]
)
def test_a_secret_that_a_step_has_named_is_still_secret(steps):
    text = MAUL.replace("opponent.hp -= 1d(bite)", f"{steps}; opponent.hp -= 1d(size)")
    play = RulebookTable(text, Ana={})
    play("GM", "quick_start")
    play.make("GM", "Maul", who="Ghoul", against="Ana")
    play.throw(14, 3)
    assert [dice_seen(play, seat) for seat in ("GM", "Ana")] == [[[14], [3]], [[14]]]
